use rokade_scheduler::{Forfeit, GameOutcome};
use rokade_stats::{Model, Sprt};

use super::*;
use crate::{Change, File, Patch};

const LAG: u64 = 10;

fn rules(max_pairs: Option<u64>) -> Option<StopRules> {
    let sprt = Sprt::new(Model::Normalized, 0.0, 5.0, 0.05, 0.05).ok();
    Some(StopRules { sprt, max_pairs, ..StopRules::default() })
}

/// Each member sets one name, and ends after so many pairs.
fn pool(at_once: u32, members: &[(&str, u64)]) -> Pool {
    let mut pool = Pool::new(PoolGoal { at_once, lag: Some(LAG) }, 1, Tally::default(), Vec::new());
    for &(name, pairs) in members {
        let change = Change::new(name.into(), vec![(name.into(), "1".into())]);
        let at = pool.join(Member::new(change, true));
        pool.set_rules(at, rules(Some(pairs)));
    }
    pool.arrange(0);
    pool
}

fn outcome(points: [u8; 2], forfeit: Option<Forfeit>) -> PairOutcome {
    let games = points.map(|half_points| GameOutcome { half_points, forfeit });
    PairOutcome { games, single: false, mirrored: false, digest: 0 }
}

fn level(_: &Pool, index: u64) -> PairOutcome {
    outcome([[2, 1], [1, 1], [0, 1]][index as usize % 3], None)
}

/// Member 0 loses both games whenever it plays.
fn lost_by_first(forfeit: Option<Forfeit>) -> impl Fn(&Pool, u64) -> PairOutcome {
    move |pool, index| match pool.members[0].plays(index) {
        true => seen_from(Coin::Own(0).side(1, index), &outcome([0, 0], forfeit)),
        false => level(pool, index),
    }
}

/// Plays while the pool needs pairs, up to pair `end`, and gives those pairs.
fn play(pool: &mut Pool, end: u64, result: impl Fn(&Pool, u64) -> PairOutcome) -> Vec<PairOutcome> {
    let mut pairs = Vec::new();
    while pool.needs_pairs() && pool.total.pairs() < end {
        let index = pool.total.pairs();
        pairs.push(result(pool, index));
        let _ = pool.count(&result(pool, index), index + 1);
    }
    pairs
}

fn stints(pool: &Pool) -> Vec<Vec<[u64; 2]>> {
    let bounds = |stint: &Stint| [stint.pairs().start, stint.pairs().end];
    pool.members.iter().map(|it| it.record.stints.iter().map(bounds).collect()).collect()
}

fn recount(pool: &mut Pool, pairs: &[PairOutcome], discredited: impl Fn(u64) -> bool) {
    let mut recount = pool.recount(0..pool.members.len());
    recount.pairs().for_each(|at| recount.add(at, &pairs[at as usize], |_| discredited(at)));
    recount.finish();
}

#[test]
fn a_place_is_handed_on_a_lag_after_the_verdict_and_the_last_verdict_ends_the_pool() {
    let mut pool = pool(2, &[("a", 20), ("b", 100), ("c", 30)]);
    assert_eq!(play(&mut pool, 999, level).len(), 100);
    assert_eq!(stints(&pool), [[[0, 29]], [[0, 100]], [[29, 68]]]);
    assert_eq!(pool.members[2].record.counted.ranges().first(), Some(&(29..59)));
    assert!(pool.members.iter().all(|member| member.record.others == 1));
}

#[test]
fn changes_to_the_same_name_never_meet_and_do_not_hold_up_those_behind_them() {
    let mut pool = pool(2, &[("a", 20), ("A", 20), ("b", 100)]);
    play(&mut pool, 999, level);
    assert_eq!(stints(&pool), [[[0, 29]], [[29, 58]], [[0, 100]]]);
}

#[test]
fn no_pair_is_played_for_nobody() {
    let mut pool = pool(1, &[("a", 20), ("b", 20)]);
    assert_eq!(play(&mut pool, 999, level).len(), 40);
    assert_eq!(pool.members[1].record.others, 0);
}

#[test]
fn a_cut_brings_forward_the_moves_that_were_to_come() {
    let mut pool = pool(2, &[("a", 20), ("b", 22), ("A", 5)]);
    assert_eq!(play(&mut pool, 999, level).len(), 27);
    assert_eq!(stints(&pool), [vec![[0, 22]], vec![[0, 22]], vec![[22, 22], [22, 27]]]);
}

#[test]
fn a_very_bad_change_leaves_at_its_verdict_without_the_lag() {
    let mut pool = pool(2, &[("bad", 999), ("b", 999), ("c", 999)]);
    play(&mut pool, 500, lost_by_first(None));
    let Decision { end, after } = pool.members[0].record.decision.unwrap();
    assert_eq!(end, End::Concluded(Conclusion::Rejected));
    assert_eq!((stints(&pool)[0][0], stints(&pool)[2][0][0]), ([0, after], after));
}

#[test]
fn the_others_count_no_pair_from_when_a_change_is_clearly_very_bad_until_it_leaves() {
    let mut pool = pool(2, &[("bad", 999), ("b", 999)]);
    let pairs = play(&mut pool, 500, lost_by_first(None));
    recount(&mut pool, &pairs, |_| false);
    let left = pool.members[0].gone_at();
    assert_eq!(pool.members[0].tally.pairs(), left);
    assert_eq!(pool.members[1].record.counted.ranges(), [0..10, left..500]);
}

#[test]
fn a_change_that_crashes_is_blamed_with_its_games_and_no_other_counts_them() {
    let mut pool = pool(3, &[("crash", 999), ("b", 50), ("c", 50)]);
    let pairs = play(&mut pool, 999, lost_by_first(Some(Forfeit::Crash)));
    recount(&mut pool, &pairs, |_| false);
    let (end, after) = (End::Blamed(Breakdowns { own: 23, other: 0 }), 23);
    assert_eq!(pool.members[0].record.decision, Some(Decision { end, after }));
    assert_eq!(pool.members[0].tally.forfeits, [[0, 46, 0, 0], [0; 4]]);
    for Member { tally, record, .. } in &pool.members[1..] {
        assert_eq!((tally.pairs(), tally.forfeited(), record.skipped), (50, 0, 23));
    }
}

#[test]
fn a_base_that_always_breaks_down_ends_its_tests_and_blames_nobody() {
    let mut pool = pool(2, &[("a", 9999), ("b", 9999)]);
    play(&mut pool, 9999, |_, _| outcome([0, 0], Some(Forfeit::Stall)));
    let ends = pool.members.iter().map(|member| member.record.decision.map(|it| it.end));
    assert!(ends.eq([Some(End::Swamped); 2]));
}

#[test]
fn a_paused_member_counts_nothing_and_queues_again() {
    let mut pool = pool(2, &[("a", 40), ("b", 99)]);
    play(&mut pool, 10, level);
    pool.set_rules(0, None);
    pool.arrange(13);
    play(&mut pool, 20, level);
    pool.set_rules(0, rules(Some(40)));
    pool.arrange(22);
    play(&mut pool, 999, level);
    assert_eq!(stints(&pool)[0], [[0, 13], [22, 61]]);
    assert_eq!(pool.members[0].record.counted.ranges(), [0..10, 22..52]);
}

#[test]
fn a_rewind_to_any_pair_brings_the_same_history_again() {
    let fresh = || pool(2, &[("crash", 99), ("b", 20), ("B", 5), ("c", 40), ("d", 7)]);
    let (mut whole, result) = (fresh(), lost_by_first(Some(Forfeit::Crash)));
    let pairs = play(&mut whole, 999, &result);
    recount(&mut whole, &pairs, |_| false);
    for kept in 0..pairs.len() {
        let (mut pool, mut total) = (whole.clone(), Tally::default());
        pairs[..kept].iter().for_each(|pair| total.add(pair));
        pool.rewind(total);
        recount(&mut pool, &pairs, |_| false);
        pool.arrange(kept as u64);
        assert_eq!(play(&mut pool, 999, &result), pairs[kept..]);
        recount(&mut pool, &pairs, |_| false);
        let state = |member: &Member| (member.tally, member.record.clone());
        assert!(pool.members.iter().map(state).eq(whole.members.iter().map(state)), "{kept}");
    }
}

#[test]
fn a_member_that_loses_discredited_pairs_plays_others_for_them() {
    let mut pool = pool(2, &[("a", 20), ("b", 99)]);
    let pairs = play(&mut pool, 40, level);
    recount(&mut pool, &pairs, |index| (5..8).contains(&index));
    pool.arrange(40);
    play(&mut pool, 999, level);
    assert_eq!(pool.members[0].record.counted.ranges(), [0..5, 8..20, 40..43]);
}

/// Adds a patch that ends after so many pairs.
fn join_patch(pool: &mut Pool, pairs: u64) {
    let label = pool.members.len().to_string();
    let archive = File { digest: rokade_arena::Digest::of(label.as_bytes()), name: label.clone() };
    let patch = Some(Patch { archive, bench: None });
    let at = pool.join(Member::new(Change { patch, ..Change::new(label, Vec::new()) }, true));
    pool.set_rules(at, rules(Some(pairs)));
}

fn of_patches(lengths: &[u64]) -> Pool {
    let mut pool = pool(32, &[]);
    lengths.iter().for_each(|&pairs| join_patch(&mut pool, pairs));
    pool.arrange(0);
    pool
}

/// The sets of changes that these pairs need.
fn builds(pool: &Pool, pairs: std::ops::Range<u64>) -> BTreeSet<Vec<String>> {
    let schedule = pool.schedule();
    let labels =
        |side: Vec<std::sync::Arc<Change>>| side.iter().map(|it| it.label.clone()).collect();
    pairs.flat_map(|index| schedule.changes(index)).map(labels).collect()
}

#[test]
fn eight_patches_need_sixteen_builds_in_which_any_two_meet_equally_often_in_each_way() {
    for (patches, wanted) in [(1, 2), (2, 4), (5, 16), (8, 16), (9, 32), (16, 32)] {
        let builds = builds(&of_patches(&vec![9999; patches]), 0..999);
        assert_eq!(builds.len(), wanted);
        let with = |some: [usize; 2]| {
            builds.iter().filter(|it| some.iter().all(|at| it.contains(&at.to_string()))).count()
        };
        for a in 0..patches {
            assert_eq!(with([a, a]), wanted / 2);
            assert!((0..a).all(|b| with([a, b]) == wanted / 4));
        }
    }
}

#[test]
fn a_patch_with_a_verdict_stays_in_the_builds_until_one_test_is_left() {
    let mut pool = of_patches(&[20, 100, 200]);
    play(&mut pool, 999, level);
    assert_eq!(stints(&pool), [[[0, 109]], [[0, 109]], [[0, 200]]]);
    assert_eq!(pool.members.iter().map(|it| it.tally.pairs()).collect::<Vec<_>>(), [20, 100, 200]);
}

#[test]
fn a_new_patch_takes_the_column_of_one_that_has_its_verdict() {
    let mut pool = of_patches(&[200, 20, 200, 200]);
    play(&mut pool, 50, level);
    join_patch(&mut pool, 100);
    pool.arrange(50);
    assert_eq!(stints(&pool)[1], [[0, 50]]);
    assert_eq!(pool.members[4].record.stints[0].column, Some(1));
    assert_eq!(builds(&pool, 50..999).len(), 8);
}

#[test]
fn a_patch_that_counts_no_pairs_leaves_at_a_breakdown_as_it_cannot_be_blamed() {
    let mut pool = of_patches(&[20, 200, 200]);
    play(&mut pool, 60, level);
    let _ = pool.count(&outcome([0, 1], Some(Forfeit::Crash)), 61);
    assert_eq!(stints(&pool)[0], [[0, 70]]);
}
