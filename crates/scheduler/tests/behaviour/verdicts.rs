//! Pairs count once and in order, and a run ends at the first that decides it.

use rokade_scheduler::{Conclusion, PairOutcome, Receipt, SAME_PLAY_PAIRS};

use crate::rig::{RUN, Rig, Task, level, pairs, scored, sprt, timed};

const MIRRORED: fn(&Task) -> (PairOutcome, f64) =
    |_| (PairOutcome { mirrored: true, ..scored(2) }, 0.1);

#[test]
fn pairs_count_in_index_order() {
    let mut rig = Rig::new(pairs(3), &[3]);
    let tasks = rig.tasks.clone();
    for (task, counted) in [(2, 0), (0, 1), (1, 3)] {
        rig.report(tasks[task], scored(2), 1.0);
        assert_eq!(rig.tally().pairs(), counted);
    }
    assert_eq!(rig.verdict(), Some(Conclusion::PairLimit));
}

#[test]
fn wins_that_take_ten_times_as_long_as_losses_give_the_same_verdict() {
    let ends = [(1.0, 1.0), (10.0, 1.0), (1.0, 10.0)].map(|(win, loss)| {
        let mut rig = Rig::new(timed(sprt(0.0, 50.0)), &[64, 64]);
        rig.play(10_000, |task| match task.pair.0 % 5 {
            0 | 2 => (scored(1), loss),
            _ => (scored(3), win),
        });
        (rig.verdict(), rig.tally())
    });
    assert_eq!(ends[0].0, Some(Conclusion::Accepted));
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn pairs_past_the_verdict_count_nowhere_even_if_they_came_first() {
    let mut rig = Rig::new(sprt(0.0, 100.0), &[200]);
    let outcome =
        |task: &Task| scored(if task.pair.0 < 50 { 3 + (task.pair.0 % 2) as u8 } else { 0 });
    for task in rig.tasks.clone().into_iter().rev() {
        rig.report(task, outcome(&task), 1.0);
    }
    assert_eq!(rig.verdict(), Some(Conclusion::Accepted));
    assert_eq!(rig.tally().games[0], 0);
}

#[test]
fn a_decided_run_is_cancelled_at_once_and_late_results_change_nothing() {
    let mut rig = Rig::new(sprt(0.0, 100.0), &[100, 100]);
    let mut tasks = rig.tasks.clone().into_iter();
    while rig.verdict().is_none() {
        rig.report(tasks.next().unwrap(), scored(3), 1.0);
    }
    assert_eq!(rig.tasks, []);
    let end = (rig.verdict(), rig.tally());
    assert!(tasks.len() > 100);
    assert!(tasks.all(|task| rig.report(task, scored(0), 1.0) == Receipt::Unwanted));
    assert_eq!((rig.verdict(), rig.tally()), end);
}

#[test]
fn a_result_sent_again_counts_once_even_after_a_restart() {
    for plan in [pairs(10), timed(pairs(10))] {
        let mut rig = Rig::new(plan.clone(), &[4]);
        let (counted, waiting) = (rig.tasks[0], rig.tasks[2]);
        for task in [counted, waiting] {
            assert_eq!(rig.report(task, scored(4), 1.0), Receipt::Store { audit: false });
            assert_eq!(rig.report(task, scored(0), 1.0), Receipt::Duplicate);
        }
        rig.restart(plan);
        for task in [counted, waiting] {
            assert_eq!(rig.report(task, scored(0), 1.0), Receipt::Duplicate);
        }
        assert_eq!(rig.tally().penta.counts(), [0, 0, 0, 0, 1]);
    }
}

#[test]
fn a_run_that_is_paused_mid_pair_and_resumed_counts_each_pair_once() {
    let mut rig = Rig::new(timed(pairs(50)), &[4]);
    let game = |task: &Task| (level(task.pair), 0.3 + (task.pair.0 % 3) as f64);
    rig.play(45, game);
    rig.scheduler.deactivate(RUN);
    rig.wait(0.0);
    assert!(rig.tasks.is_empty() && rig.tally().pairs() > 0);
    rig.activate(RUN, timed(pairs(50)));
    rig.play(1000, game);
    assert_eq!((rig.tally().penta.counts(), rig.stored.len()), ([5, 10, 20, 10, 5], 50));
}

#[test]
fn mirrored_pairs_end_a_test_as_no_difference_whatever_its_bounds() {
    for (elo0, elo1) in [(0.0, 5.0), (-5.0, 0.0), (0.0, 100.0), (-100.0, 0.0)] {
        let mut rig = Rig::new(sprt(elo0, elo1), &[8]);
        rig.play(1000, MIRRORED);
        assert_eq!(rig.verdict(), Some(Conclusion::NoDifference));
        assert!(rig.tally().pairs() <= SAME_PLAY_PAIRS);
    }
}

#[test]
fn an_extended_test_of_mirrored_pairs_plays_to_its_limit_and_proves_nothing() {
    let mut plan = sprt(-100.0, 0.0);
    let mut rig = Rig::new(plan.clone(), &[8]);
    rig.play(1000, MIRRORED);
    (plan.goal.extended, plan.goal.max_pairs) = (true, Some(400));
    rig.activate(RUN, plan);
    rig.play(1000, MIRRORED);
    assert_eq!((rig.verdict(), rig.tally().pairs()), (Some(Conclusion::NoDifference), 400));
}

#[test]
fn no_pair_goes_out_before_the_one_a_lag_earlier_is_counted() {
    let mut rig = Rig::new(rokade_scheduler::RunPlan { lag: Some(3), ..pairs(9) }, &[2, 2, 2]);
    let out = |rig: &Rig| rig.tasks.iter().map(|task| task.pair.0).max();
    assert_eq!(out(&rig), Some(2));
    assert_eq!(rig.scheduler.activity()[&RUN].idle_cores, 3);
    let task = |rig: &Rig, pair| *rig.tasks.iter().find(|task| task.pair.0 == pair).unwrap();
    rig.report(task(&rig, 1), scored(2), 1.0);
    assert_eq!(out(&rig), Some(2));
    rig.report(task(&rig, 0), scored(2), 1.0);
    assert_eq!(out(&rig), Some(4));
}
