//! Priority, fair shares, and the size of jobs.

use rokade_scheduler::{RunId, RunPlan};

use crate::rig::{RUN, Rig, pairs, profile, scored, timed};

fn endless(user: &str) -> RunPlan {
    RunPlan { user: user.to_owned(), ..timed(pairs(1 << 40)) }
}

/// Each run's part of the cores once things have settled, given its user and seconds for a pair.
fn assert_shares(runs: &[(&str, f64)], expected: &[f64]) {
    let mut rig = Rig::new(endless(runs[0].0), &[8, 4, 4]);
    (2..).zip(&runs[1..]).for_each(|(id, run)| rig.activate(RunId(id), endless(run.0)));
    for tenths in [2000, 6000] {
        rig.played.clear();
        rig.play(tenths, |task| (scored(2), runs[task.run.0 as usize - 1].1));
    }
    let shares: Vec<_> = rig.played.values().map(|seconds| seconds / (16.0 * 600.0)).collect();
    assert_eq!(shares.len(), expected.len());
    assert!(shares.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.04), "{shares:?}");
}

#[test]
fn users_get_equal_core_time_and_so_do_a_users_runs() {
    assert_shares(&[("ann", 2.0), ("bob", 2.0), ("bob", 2.0)], &[0.5, 0.25, 0.25]);
}

#[test]
fn shares_do_not_depend_on_how_long_pairs_are() {
    assert_shares(&[("ann", 40.0), ("bob", 0.4), ("bob", 10.0)], &[0.5, 0.25, 0.25]);
}

#[test]
fn a_higher_priority_takes_every_core_until_its_run_ends() {
    let mut rig = Rig::new(endless("ann"), &[4, 4]);
    rig.activate(RunId(2), RunPlan { priority: 1, ..pairs(200) });
    rig.play(30, |_| (scored(2), 1.0));
    assert!(rig.tasks.iter().all(|task| task.run == RunId(2)));
    rig.play(300, |_| (scored(2), 1.0));
    assert!(rig.ended.contains_key(&RunId(2)) && rig.tasks.len() >= 8);
}

#[test]
fn a_short_test_is_not_stuck_behind_a_long_one() {
    for user in ["ann", "bob"] {
        let mut rig = Rig::new(endless("ann"), &[4, 4]);
        rig.play(3000, |_| (scored(2), 10.0));
        rig.activate(RunId(2), RunPlan { user: user.to_owned(), ..timed(pairs(80)) });
        // Twenty seconds on half the cores, after the long pairs that are leased already.
        rig.play(500, |task| (scored(2), if task.run == RUN { 10.0 } else { 1.0 }));
        assert!(rig.ended.contains_key(&RunId(2)));
    }
}

#[test]
fn a_worker_that_overstates_its_time_does_not_starve_a_run() {
    let mut rig = Rig::new(endless("ann"), &[4, 4]);
    rig.activate(RunId(2), endless("bob"));
    rig.report(rig.tasks[0], scored(2), 1e6);
    rig.play(1000, |_| (scored(2), 1.0));
    assert!(rig.played[&RUN] > 0.4 * 800.0, "{:?}", rig.played);
}

#[test]
fn jobs_follow_each_workers_speed_and_no_core_idles() {
    let mut rig = Rig::new(endless("ann"), &[4, 4]);
    rig.play(600, |task| (scored(2), [0.1, 5.0][task.worker as usize]));
    assert!(rig.played[&RUN] > 0.995 * 8.0 * 60.0, "{:?}", rig.played);
    let held = [0, 1].map(|worker| rig.tasks_of(worker).len());
    assert!((20..=50).contains(&held[0]) && held[1] == 5, "{held:?}");
}

#[test]
fn a_newcomer_is_not_flooded_because_others_are_fast() {
    let mut rig = Rig::new(endless("ann"), &[1]);
    rig.report(rig.tasks[0], scored(2), 0.0);
    rig.connect(1, profile(2));
    assert!((3..=10).contains(&rig.tasks_of(1).len()));
}

#[test]
fn the_pairs_that_a_lag_allows_go_to_idle_cores_before_any_backlog() {
    let mut rig = Rig::new(RunPlan { lag: Some(40), ..endless("ann") }, &[1; 20]);
    rig.play(2000, |task| (scored(2), 2.0 + (task.pair.0 * 7 % 11) as f64 * 0.4));
    assert!(rig.played[&RUN] > 0.98 * 20.0 * 200.0, "{:?}", rig.played);
}
