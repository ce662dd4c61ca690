//! Reproducible pairs are played again elsewhere, and the referee settles a mismatch.

use rokade_scheduler::{Conclusion, Fault, PairIndex, Receipt, RunId, WorkerId};

use crate::rig::{LEASE_SECONDS, RUN, Rig, level, pairs, profile, scored, session, sprt, timed};

/// Worker 0 has reported the one pair, and worker 1 is to audit it.
fn under_audit(points: u8) -> Rig {
    let mut rig = Rig::auditing(0.01, 0).with(pairs(1), &[1, 1]);
    assert_eq!(rig.report(rig.tasks[0], scored(points), 1.0), Receipt::Store { audit: true });
    assert_eq!((rig.verdict(), rig.holders(0)), (None, vec![1]));
    rig
}

fn culprits(rig: &Rig) -> Vec<u64> {
    rig.quarantined.iter().map(|(worker, _)| *worker).collect()
}

#[test]
fn a_verdict_waits_for_an_audit_and_falls_when_it_agrees() {
    let mut rig = under_audit(2);
    assert!(rig.scheduler.activity()[&RUN].auditing);
    rig.report(rig.tasks[0], scored(2), 1.0);
    assert_eq!(rig.verdict(), Some(Conclusion::PairLimit));
}

#[test]
fn a_verdict_does_not_wait_for_an_audit_that_nobody_can_do() {
    let mut rig = Rig::auditing(1.0, 0).with(pairs(20), &[2]);
    rig.play(110, |task| (level(task.pair), 1.0));
    assert_eq!(rig.verdict(), Some(Conclusion::PairLimit));
}

#[test]
fn a_verdict_waits_one_lease_for_an_auditor_that_is_cut_off_or_stalls() {
    for cut_off in [true, false] {
        let mut rig = under_audit(4);
        if cut_off {
            rig.scheduler.disconnect(session(1));
        }
        rig.wait(LEASE_SECONDS - 1.0);
        assert_eq!(rig.verdict(), None);
        rig.wait(2.0);
        assert_eq!(rig.verdict(), Some(Conclusion::PairLimit));
    }
}

#[test]
fn timed_pairs_are_not_audited() {
    let mut rig = Rig::auditing(1.0, 0).with(timed(pairs(1)), &[1, 1]);
    assert_eq!(rig.report(rig.tasks[0], scored(2), 1.0), Receipt::Store { audit: false });
}

#[test]
fn the_referee_quarantines_whoever_was_wrong() {
    for (author, auditor, wrong) in [(4, 2, &[0][..]), (2, 4, &[1]), (4, 0, &[0, 1])] {
        let mut rig = under_audit(author);
        rig.report(rig.tasks[0], scored(auditor), 1.0);
        rig.wait(10.0 * LEASE_SECONDS);
        assert_eq!(rig.verdict(), None);
        rig.referee();
        assert_eq!(culprits(&rig), wrong);
        assert_eq!(rig.quarantined[0].1, Fault::Mismatch { run: RUN, pair: PairIndex(0) });
        rig.connect(2, profile(1));
        rig.play(100, |task| (level(task.pair), 1.0));
        assert_eq!(rig.tally().penta.counts(), [0, 0, 1, 0, 0]);
    }
}

#[test]
fn a_run_fails_if_the_referee_cannot_play_the_pair() {
    let mut rig = under_audit(4);
    rig.report(rig.tasks[0], scored(2), 1.0);
    rig.scheduler.rule(RUN, PairIndex(0), Err("it has another build".to_owned()));
    rig.wait(0.0);
    assert!(rig.ended[&RUN].is_err() && rig.quarantined.is_empty());
}

#[test]
fn a_pause_does_not_save_a_liar_from_the_referee() {
    let mut rig = under_audit(4);
    rig.report(rig.tasks[0], scored(2), 1.0);
    rig.scheduler.deactivate(RUN);
    rig.referee();
    assert_eq!(culprits(&rig), [0]);
}

#[test]
fn a_dispute_holds_back_the_other_runs_that_its_workers_played() {
    let mut rig = under_audit(4);
    rig.report(rig.tasks[0], scored(2), 1.0);
    rig.activate(RunId(2), timed(pairs(1)));
    rig.report(rig.tasks_of(0)[0], scored(4), 1.0);
    assert!(rig.ended.is_empty());
    rig.referee();
    rig.play(100, |task| (level(task.pair), 1.0));
    assert_eq!(rig.totals[&RunId(2)].0.penta.counts(), [0, 0, 1, 0, 0]);
}

#[test]
fn one_replay_settles_all_of_a_liars_disputes_and_it_can_be_let_back_in() {
    let mut rig = Rig::auditing(1.0, 0).with(pairs(40), &[4, 4]);
    rig.play(300, |task| (if task.worker == 0 { scored(4) } else { level(task.pair) }, 1.0));
    assert_eq!(rig.disputes.len(), 1);
    rig.referee();
    rig.scheduler.admit(WorkerId(0));
    rig.connect(0, profile(4));
    rig.play(300, |task| (level(task.pair), 1.0));
    assert_eq!((culprits(&rig), rig.tally().penta.counts()), (vec![0], [4, 8, 16, 8, 4]));
    assert!(rig.stored.values().any(|(pair, _)| pair.worker == WorkerId(0)));
}

/// Worker 0 is far faster than worker 1, and invents wins from some pair on.
fn liar_is_caught(secret: u64, first_lie: u64) -> bool {
    let mut rig = Rig::auditing(0.01, secret).with(sprt(0.0, 5.0), &[32, 2]);
    while rig.verdict().is_none() && rig.quarantined.is_empty() {
        rig.play(10, |task| match task.worker {
            0 if task.pair.0 >= first_lie => (scored(4), 0.1),
            0 => (level(task.pair), 0.1),
            _ => (level(task.pair), 1.0),
        });
        rig.referee();
    }
    culprits(&rig) == [0]
}

#[test]
fn a_fast_liar_cannot_finish_a_test_before_it_is_audited() {
    assert!((0..20).all(|secret| liar_is_caught(secret, 0)));
}

#[test]
fn a_fast_liar_that_first_passes_an_audit_is_caught_too() {
    assert!((0..50).all(|secret| liar_is_caught(secret, 10)));
}

#[test]
fn a_worker_that_turns_liar_late_in_a_test_is_watched_for_its_score() {
    assert!((0..10).all(|secret| liar_is_caught(secret, 2500)));
}
