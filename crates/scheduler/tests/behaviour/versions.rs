//! Workers of several versions.

use std::collections::BTreeSet;

use rokade_scheduler::{Claim, Needs, Obstacle, Profile, RunId, RunProgress};

use crate::rig::{RUN, Rig, level, pairs, profile, session};

const OTHER: RunId = RunId(2);

fn activate(rig: &mut Rig, run: RunId, needs: Needs) {
    rig.scheduler.activate_with(run, pairs(1000), needs, RunProgress::default());
    rig.wait(0.0);
}

fn connect(rig: &mut Rig, worker: u64, profile: Profile, features: u64) {
    rig.scheduler.connect_with(rig.time(), session(worker), profile, features, &[]);
    rig.wait(0.0);
}

fn other_engine() -> Profile {
    Profile { fingerprint: [1; 32], ..profile(4) }
}

fn runs_of(rig: &Rig, worker: u64) -> BTreeSet<RunId> {
    rig.tasks_of(worker).iter().map(|task| task.run).collect()
}

#[test]
fn a_job_goes_only_to_a_worker_with_every_feature_that_it_needs() {
    let mut rig = Rig::auditing(0.0, 0);
    activate(&mut rig, RUN, Needs::new(0b011, false));
    activate(&mut rig, OTHER, Needs::new(0b001, false));
    connect(&mut rig, 0, profile(4), 0b101);
    connect(&mut rig, 1, profile(4), 0b111);
    rig.connect(2, profile(4));
    assert_eq!(runs_of(&rig, 0), [OTHER].into());
    assert_eq!(runs_of(&rig, 1), [RUN, OTHER].into());
    assert_eq!(runs_of(&rig, 2), [].into());
}

#[test]
fn a_run_waits_for_the_features_that_the_nearest_worker_of_its_build_lacks() {
    let mut rig = Rig::auditing(0.0, 0);
    activate(&mut rig, RUN, Needs::new(0b111, false));
    connect(&mut rig, 0, other_engine(), 0b111);
    connect(&mut rig, 1, Profile { only_run: Some(OTHER), ..profile(4) }, 0b111);
    assert_eq!(rig.scheduler.missing_features(), [].into());

    connect(&mut rig, 2, profile(4), 0b001);
    connect(&mut rig, 3, profile(4), 0b101);
    assert_eq!(rig.scheduler.activity()[&RUN].obstacle, Some(Obstacle::OtherBuild));
    assert_eq!(rig.scheduler.missing_features(), [(RUN, 0b010)].into());

    connect(&mut rig, 3, profile(4), 0b111);
    assert_eq!(rig.scheduler.missing_features(), [].into());
    assert_eq!(runs_of(&rig, 3), [RUN].into());
}

#[test]
fn a_worker_of_another_fingerprint_plays_only_the_runs_that_take_any() {
    let mut rig = Rig::auditing(0.0, 0);
    activate(&mut rig, RUN, Needs::default());
    rig.scheduler.restore_with(
        rig.time(),
        OTHER,
        pairs(1000),
        Needs::new(0, true),
        RunProgress::default(),
    );
    connect(&mut rig, 0, other_engine(), 0);
    assert_eq!(runs_of(&rig, 0), [OTHER].into());
}

#[test]
fn a_worker_of_the_stand_in_s_fingerprint_plays_beside_one_of_the_run_s_own() {
    let mut rig = Rig::auditing(0.0, 0);
    activate(&mut rig, RUN, Needs::default().with_stand_in(Some(other_engine().fingerprint)));
    connect(&mut rig, 0, other_engine(), 0);
    connect(&mut rig, 1, profile(4), 0);
    connect(&mut rig, 2, Profile { fingerprint: [2; 32], ..profile(4) }, 0);
    assert_eq!([0, 1, 2].map(|worker| runs_of(&rig, worker).len()), [1, 1, 0]);
}

#[test]
fn a_worker_that_comes_back_without_a_feature_loses_the_job_that_needs_it() {
    let mut rig = Rig::auditing(0.0, 0);
    activate(&mut rig, RUN, Needs::new(1, false));
    connect(&mut rig, 0, profile(1), 1);
    let task = rig.tasks[0];
    rig.tasks.truncate(1);
    rig.scheduler.leave(session(0));
    let claim = Claim { job: task.job, run: RUN, pairs: vec![task.pair] };
    rig.scheduler.connect_with(rig.time(), session(0), profile(1), 0, &[claim]);
    rig.wait(0.0);
    assert_eq!(rig.tasks, []);
}

#[test]
fn a_verdict_does_not_wait_for_an_audit_by_a_worker_that_lacks_a_feature() {
    let mut rig = Rig::auditing(1.0, 0);
    rig.scheduler.activate_with(RUN, pairs(1), Needs::new(1, false), RunProgress::default());
    connect(&mut rig, 0, profile(1), 1);
    connect(&mut rig, 1, profile(1), 0);
    let task = rig.tasks[0];
    rig.report(task, level(task.pair), 1.0);
    assert!(rig.verdict().is_some());
}
