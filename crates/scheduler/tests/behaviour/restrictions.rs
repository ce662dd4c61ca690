//! What the host asks of a run's jobs.

use std::num::NonZeroUsize;

use rokade_scheduler::{PairIndex, RunId};

use crate::rig::{RUN, Rig, level, pairs, profile, session};

#[test]
fn a_held_run_leaves_the_workers_to_others_until_it_is_let_go() {
    let mut rig = Rig::new(pairs(100), &[]);
    rig.scheduler.hold(RUN, true);
    rig.activate(RunId(7), pairs(1));
    rig.connect(0, profile(4));
    assert_eq!(rig.tasks.iter().map(|task| task.run).collect::<Vec<_>>(), [RunId(7)]);
    rig.scheduler.hold(RUN, false);
    rig.wait(0.1);
    assert!(rig.tasks.iter().any(|task| task.run == RUN));
}

#[test]
fn no_job_has_more_pairs_than_the_host_can_send() {
    let mut rig = Rig::new(pairs(1000), &[]);
    rig.scheduler.limit_jobs(RUN, NonZeroUsize::new(3).unwrap());
    rig.connect(0, profile(64));
    assert!(rig.tasks.len() >= 64);
    assert!(rig.tasks.chunk_by(|a, b| a.job == b.job).all(|job| job.len() <= 3));
}

#[test]
fn no_pair_goes_out_from_a_barrier_on_until_it_moves() {
    let mut rig = Rig::new(pairs(100), &[]);
    rig.scheduler.issue_before(RUN, PairIndex(5));
    rig.connect(0, profile(8));
    for (barrier, played) in [(5, 5), (0, 5), (12, 12)] {
        rig.scheduler.issue_before(RUN, PairIndex(barrier));
        rig.wait(0.0);
        rig.play(100, |task| (level(task.pair), 1.0));
        assert_eq!((rig.tally().pairs(), rig.tasks.len()), (played, 0));
    }
    rig.activate(RUN, pairs(100));
    assert!(rig.tasks.len() >= 8);
}

#[test]
fn a_lost_pair_is_played_again_though_a_barrier_came_before_it() {
    let mut rig = Rig::new(pairs(100), &[2]);
    let issued = rig.tasks.len() as u64;
    rig.scheduler.issue_before(RUN, PairIndex(0));
    rig.scheduler.leave(session(0));
    rig.tasks.clear();
    rig.connect(1, profile(8));
    rig.play(100, |task| (level(task.pair), 1.0));
    assert_eq!(rig.tally().pairs(), issued);
}
