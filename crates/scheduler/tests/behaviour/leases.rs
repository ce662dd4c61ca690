//! Who gets a job, and for how long.

use rokade_scheduler::{Extras, Obstacle, Profile, Receipt, RunId, RunPlan};

use crate::rig::{LEASE_SECONDS, RUN, Rig, pairs, profile, scored, session, timed};

/// Worker 0 holds the one pair, and worker 1 has nothing to do.
fn one_pair(plan: RunPlan) -> Rig {
    let mut rig = Rig::new(plan, &[1]);
    rig.connect(1, profile(1));
    assert_eq!(rig.holders(0), [0]);
    rig
}

#[test]
fn a_slow_game_that_progresses_keeps_its_lease() {
    let mut rig = one_pair(timed(pairs(1)));
    for work in 1..100 {
        rig.heartbeat(0, work);
        rig.wait(5.0);
    }
    assert_eq!(rig.holders(0), [0]);
}

#[test]
fn work_moves_on_from_a_worker_that_heartbeats_or_reconnects_without_progress() {
    for reconnects in [false, true] {
        let mut rig = one_pair(timed(pairs(1)));
        let stalled = rig.tasks[0];
        while rig.now <= LEASE_SECONDS {
            if reconnects {
                rig.connect(0, profile(1));
            }
            rig.heartbeat(0, 7);
            rig.wait(5.0);
        }
        assert_eq!(rig.holders(0), [1]);
        assert_eq!(rig.report(stalled, scored(4), 1.0), Receipt::Unwanted);
    }
}

#[test]
fn a_worker_that_reconnects_while_its_lease_is_live_keeps_it() {
    let mut rig = one_pair(timed(pairs(1)));
    let task = rig.tasks[0];
    rig.scheduler.disconnect(session(0));
    rig.wait(10.0);
    rig.connect(0, profile(1));
    assert_eq!(rig.tasks, [task]);
    assert_eq!(rig.report(task, scored(2), 1.0), Receipt::Store { audit: false });
}

#[test]
fn after_a_restart_a_timed_pair_waits_one_lease_for_the_worker_that_had_it() {
    for (absence, holder) in [(LEASE_SECONDS - 1.0, 0), (LEASE_SECONDS + 1.0, 1)] {
        let mut rig = one_pair(timed(pairs(1)));
        rig.restart(timed(pairs(1)));
        rig.connect(1, profile(1));
        rig.wait(absence);
        rig.connect(0, profile(1));
        assert_eq!(rig.holders(0), [holder]);
    }
}

#[test]
fn a_worker_that_leaves_hands_its_work_back() {
    let mut rig = one_pair(timed(pairs(1)));
    rig.scheduler.leave(session(0));
    rig.tasks.clear();
    rig.wait(0.5);
    assert_eq!(rig.holders(0), [1]);
}

#[test]
fn stragglers_are_raced_only_when_reproducible() {
    for (plan, seconds) in [(pairs(20), 1.0..15.0), (timed(pairs(20)), 100.0..300.0)] {
        let mut rig = Rig::new(plan, &[1, 4]);
        rig.play(3000, |task| (scored(2), if task.worker == 0 { 100.0 } else { 1.0 }));
        assert!(rig.verdict().is_some() && seconds.contains(&rig.now), "{} s", rig.now);
    }
}

#[test]
fn a_worker_that_cannot_play_a_run_gets_none_of_it_and_the_run_says_why() {
    let extras = Extras { external: true, platform: Some([7; 32]), syzygy_pieces: 5 };
    let able = Profile { memory_mb: 64, extras, ..profile(2) };
    let having = |extras| Profile { extras, ..able };
    let cases = [
        (Profile { fingerprint: [1; 32], ..able }, Obstacle::OtherBuild),
        (having(Extras { external: false, ..extras }), Obstacle::ExternalNotAllowed),
        (having(Extras { platform: Some([8; 32]), ..extras }), Obstacle::OtherPlatform),
        (having(Extras { syzygy_pieces: 4, ..extras }), Obstacle::NoTables),
        (Profile { cores: 1, ..able }, Obstacle::TooFewCores),
        (Profile { memory_mb: 63, ..able }, Obstacle::TooLittleMemory),
        (Profile { calibrated: false, ..able }, Obstacle::NoWorkers),
        (Profile { only_run: Some(RunId(9)), ..able }, Obstacle::NoWorkers),
    ];
    for (unable, obstacle) in cases {
        let mut rig =
            Rig::new(RunPlan { threads: 2, memory_mb: 64, extras, ..timed(pairs(9)) }, &[]);
        rig.connect(0, unable);
        rig.wait(1.0);
        assert_eq!(rig.scheduler.activity()[&RUN].obstacle, Some(obstacle));
        rig.connect(1, Profile { only_run: Some(RUN), ..able });
        assert_eq!((rig.tasks_of(0).len(), rig.tasks_of(1).len()), (0, 2));
        let activity = &rig.scheduler.activity()[&RUN];
        assert_eq!((activity.workers, &activity.obstacle), (1, &None));
    }
}

#[test]
fn a_worker_that_comes_back_with_another_build_loses_its_jobs() {
    let mut rig = one_pair(pairs(1));
    rig.connect(0, Profile { fingerprint: [1; 32], ..profile(1) });
    rig.wait(0.5);
    assert_eq!(rig.holders(0), [1]);
}

#[test]
fn one_worker_that_fails_is_set_aside_and_a_second_fails_the_run() {
    let mut rig = one_pair(pairs(1));
    rig.scheduler.job_failed(rig.time(), session(0), rig.tasks[0].job, "no engine");
    rig.wait(0.5);
    assert_eq!((rig.holders(0), rig.ended.len()), (vec![1], 0));
    rig.scheduler.job_failed(rig.time(), session(1), rig.tasks[0].job, "no engine");
    rig.wait(0.0);
    assert_eq!(rig.ended[&RUN], Err("no engine".to_owned()));
}
