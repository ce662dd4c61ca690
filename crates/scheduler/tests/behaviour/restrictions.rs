//! What the host asks of a run's jobs.

use std::num::NonZeroUsize;

use rokade_scheduler::RunId;

use crate::rig::{RUN, Rig, pairs, profile};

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
