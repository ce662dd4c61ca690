//! In timed runs, workers are compared with one another.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_scheduler::{Conclusion, Fault, Forfeit, PairOutcome};

use crate::rig::{RUN, Rig, level, pairs, profile, scored, timed};

fn forfeited(points: u8) -> PairOutcome {
    let mut outcome = scored(points);
    outcome.games.iter_mut().for_each(|game| game.forfeit = Some(Forfeit::Time));
    outcome
}

/// Worker 0 of four gives these results; returns why it was quarantined.
fn fault_of(outcome: impl Fn(u64) -> PairOutcome) -> Fault {
    let mut rig = Rig::new(timed(pairs(600)), &[4; 4]);
    rig.play(1000, |t| (if t.worker == 0 { outcome(t.pair.0) } else { level(t.pair) }, 1.0));
    assert_eq!(rig.verdict(), Some(Conclusion::PairLimit));
    assert_eq!(rig.tally().penta.counts(), [60, 120, 240, 120, 60]);
    let [(0, fault)] = &rig.quarantined[..] else { panic!("{:?}", rig.quarantined) };
    fault.clone()
}

#[test]
fn a_worker_that_loses_most_games_on_time_is_quarantined_and_its_pairs_replaced() {
    let fault = fault_of(|pair| forfeited([0, 4, 1, 3][pair as usize % 4]));
    assert!(matches!(fault, Fault::Forfeits { .. }));
    assert!(fault.to_string().starts_with("it forfeited"));
}

#[test]
fn a_biased_worker_is_quarantined_and_its_pairs_replaced() {
    assert!(matches!(fault_of(|pair| scored(3 + (pair % 2) as u8)), Fault::Score { .. }));
}

#[test]
fn a_change_that_forfeits_on_every_worker_is_held_against_none() {
    let mut rig = Rig::new(timed(pairs(600)), &[1, 4, 16]);
    rig.play(1000, |task| (forfeited((task.pair.0 % 3) as u8), 1.0));
    assert!(rig.verdict().is_some() && rig.quarantined.is_empty());
}

#[test]
fn a_worker_that_comes_with_a_player_that_forfeits_is_spared_if_all_are_compared_afresh() {
    let quarantines = |afresh: bool| {
        let mut rig = Rig::new(timed(pairs(1_000_000)), &[4]);
        rig.play(500, |task| (level(task.pair), 1.0));
        if afresh {
            rig.scheduler.compare_afresh(RUN);
        }
        rig.connect(1, profile(4));
        rig.play(20, |_| (forfeited(0), 1.0));
        rig.quarantined.len()
    };
    assert_eq!([false, true].map(quarantines), [1, 0]);
}

#[test]
fn five_thousand_honest_workers_of_mixed_sizes_raise_no_alarm() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let cores: Vec<_> = (0..5000).map(|worker| [1, 1, 1, 2, 2, 4, 8][worker % 7]).collect();
    let mut rig = Rig::new(timed(pairs(1 << 40)), &cores);
    for _ in 0..10 {
        // A batch is well over the share of new results that has the workers compared.
        let mut next = Vec::new();
        for task in std::mem::take(&mut rig.tasks) {
            let mut outcome = scored([0, 1, 1, 2, 2, 2, 2, 3, 3, 4][rng.next_u32() as usize % 10]);
            for game in &mut outcome.games {
                game.forfeit = rng.next_u32().is_multiple_of(50).then_some(Forfeit::Time);
            }
            rig.report(task, outcome, 5.0);
            next.append(&mut rig.tasks);
        }
        rig.tasks = next;
        rig.wait(5.0);
    }
    assert!(rig.tally().pairs() > 150_000);
    assert_eq!(rig.quarantined, []);
}
