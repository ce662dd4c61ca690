//! Runs that are played for other runs.

use rokade_scheduler::{PairIndex, Profile, RunId, RunPlan};

use crate::rig::{RUN, Rig, level, pairs, profile, scored, timed};

fn endless(user: &str) -> RunPlan {
    RunPlan { user: user.to_owned(), ..timed(pairs(1 << 40)) }
}

/// The part of the cores that a joint run of these `owners` gets, and then a run of each of `users`.
fn assert_shares(owners: &[&str], users: &[&str], expected: &[f64]) {
    let mut rig = Rig::new(endless("nobody"), &[8, 4, 4]);
    (2..).zip(users).for_each(|(id, user)| rig.activate(RunId(id), endless(user)));
    let owners: Vec<_> = owners.iter().map(|&name| (name, 0)).collect();
    for seconds in [50, 200] {
        rig.played.clear();
        // A host says it again whenever a member comes or goes.
        for _ in 0..seconds / 5 {
            rig.scheduler.share_among(RUN, &owners);
            rig.play(50, |_| (scored(2), 2.0));
        }
    }
    let shares: Vec<_> = rig.played.values().map(|seconds| seconds / (16.0 * 200.0)).collect();
    assert_eq!(shares.len(), expected.len(), "{shares:?}");
    assert!(shares.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.04), "{shares:?}");
}

#[test]
fn a_joint_run_is_charged_to_its_owners_in_equal_parts() {
    assert_shares(&["ann", "bob"], &["cat"], &[2.0 / 3.0, 1.0 / 3.0]);
    assert_shares(&["ann", "ann"], &["cat"], &[0.5, 0.5]);
    // Ann pays three quarters, so her share is used up first.
    assert_shares(&["ann", "ann", "ann", "bob"], &["cat"], &[4.0 / 7.0, 3.0 / 7.0]);
}

#[test]
fn a_joint_run_and_its_owners_own_runs_do_not_starve_each_other() {
    assert_shares(&["ann", "bob"], &["ann"], &[2.0 / 3.0, 1.0 / 3.0]);
    assert_shares(&["ann", "bob"], &["ann", "bob"], &[0.5, 0.25, 0.25]);
    assert_shares(&["ann", "ann", "ann", "bob"], &["ann", "bob"], &[1.0 / 3.0, 0.25, 5.0 / 12.0]);
}

#[test]
fn a_joint_run_has_the_highest_priority_of_its_owners() {
    let mut rig = Rig::new(endless("ann"), &[]);
    rig.activate(RunId(2), RunPlan { priority: 1, ..endless("cat") });
    rig.connect(0, profile(4));
    for (priority, first) in [(2, RUN), (0, RunId(2))] {
        rig.scheduler.share_among(RUN, &[("ann", -1), ("bob", priority)]);
        rig.play(50, |_| (scored(2), 1.0));
        assert!(rig.tasks.len() >= 4 && rig.tasks.iter().all(|task| task.run == first));
    }
}

#[test]
fn a_worker_that_was_brought_for_a_member_plays_its_pool_while_that_is_a_patron() {
    let mut rig = Rig::new(pairs(1000), &[]);
    for worker in [0, 1] {
        rig.connect(worker, Profile { only_run: Some(RunId(7 + worker)), ..profile(2) });
    }
    assert!(rig.tasks.is_empty());
    for worker in [0, 1] {
        rig.scheduler.play_for(RUN, vec![RunId(7 + worker)]);
        rig.play(50, |task| (level(task.pair), 1.0));
        assert!(rig.tasks.len() >= 2 && rig.tasks.iter().all(|task| task.worker == worker));
    }
}

fn can_trust(rig: &mut Rig, end: u64) -> bool {
    let now = rig.time();
    rig.scheduler.can_trust(now, RUN, PairIndex(end))
}

/// Worker 0 has played the first two pairs, and worker 1 is to play them again.
fn awaiting_audits() -> Rig {
    let mut rig = Rig::auditing(1.0, 0).with(pairs(1000), &[2]);
    rig.scheduler.issue_before(RUN, PairIndex(0));
    for task in rig.tasks_of(0).into_iter().take(2) {
        rig.report(task, level(task.pair), 1.0);
    }
    assert!(can_trust(&mut rig, 2), "no other worker could do the audits");
    rig.connect(1, profile(2));
    rig
}

#[test]
fn pairs_are_trusted_as_far_as_their_audits_have_passed() {
    let mut rig = awaiting_audits();
    assert_eq!([0, 1, 2].map(|end| can_trust(&mut rig, end)), [true, false, false]);
    rig.report(rig.tasks_of(1)[0], level(PairIndex(0)), 1.0);
    assert_eq!([1, 2].map(|end| can_trust(&mut rig, end)), [true, false]);
    rig.scheduler.deactivate(RUN);
    assert!(!can_trust(&mut rig, 1));
}

#[test]
fn no_pair_is_trusted_while_one_of_its_runs_workers_is_in_a_dispute() {
    let mut rig = awaiting_audits();
    rig.report(rig.tasks_of(1)[0], level(PairIndex(0)), 1.0);
    rig.report(rig.tasks_of(1)[0], scored(4), 1.0);
    assert!(!can_trust(&mut rig, 1));
    rig.referee();
    assert!(can_trust(&mut rig, 2));
}

#[test]
fn a_worker_that_stands_out_is_found_before_its_pairs_are_trusted() {
    let mut rig = Rig::new(timed(pairs(1000)), &[1, 1, 1]);
    // No time passes, so nothing else compares the workers.
    for _ in 0..100 {
        for worker in 0..3 {
            let task = rig.tasks_of(worker)[0];
            rig.report(task, if worker == 2 { scored(4) } else { level(task.pair) }, 1.0);
        }
    }
    assert!(rig.quarantined.is_empty() && !can_trust(&mut rig, 10));
    rig.wait(0.0);
    assert_eq!(rig.quarantined[0].0, 2);
}
