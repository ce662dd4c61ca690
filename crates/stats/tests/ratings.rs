//! Ratings of several players.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_stats::{Estimate, Penta, Rating, ratings};

const EVEN: Penta = Penta::new([5, 20, 50, 20, 5]);
const AHEAD: Penta = Penta::new([2, 10, 40, 38, 10]);
const SWEEP: Penta = Penta::new([0, 0, 0, 0, 9]);
const DRAWS: Penta = Penta::new([0, 0, 9, 0, 0]);

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn rated(table: &[Rating]) -> Vec<bool> {
    table.iter().map(|rating| rating.elo.is_some()).collect()
}

#[test]
fn two_players_share_the_estimate_of_their_match() {
    for counts in [[52, 2212, 5759, 2484, 57], [2, 10, 40, 38, 10], [900, 80, 20, 0, 0]] {
        let penta = Penta::new(counts);
        let (estimate, table) = (Estimate::of(&penta), ratings(2, &[(1, 0, penta)]));
        for (rating, sign) in table.iter().zip([-2.0, 2.0]) {
            assert!((sign * rating.elo.unwrap() - estimate.elo.unwrap()).abs() < 1e-6);
            let ratio = 2.0 * rating.elo_margin.unwrap() / estimate.elo_margin.unwrap();
            assert!((ratio - 1.0).abs() < 0.02, "{counts:?}: {ratio}");
        }
    }
}

#[test]
fn the_ratings_expect_each_player_to_score_what_it_scored() {
    let results = [(0, 1, AHEAD), (1, 2, AHEAD), (2, 0, EVEN), (3, 1, SWEEP), (2, 3, AHEAD)];
    let elo: Vec<f64> = ratings(4, &results).iter().map(|rating| rating.elo.unwrap()).collect();
    let mut surplus = [0.0; 4];
    for (a, b, penta) in results {
        let score: f64 = (0..5).map(|at| penta.counts()[at] as f64 * at as f64 / 4.0).sum();
        let above = score - penta.pairs() as f64 * expected_score(elo[a] - elo[b]);
        surplus[a] += above;
        surplus[b] -= above;
    }
    assert!(surplus.iter().all(|points| points.abs() < 0.01), "{surplus:?}");
    assert!(elo.iter().sum::<f64>().abs() < 1e-9);
}

#[test]
fn the_order_and_the_side_of_results_make_no_difference() {
    let whole = ratings(3, &[(0, 1, AHEAD), (1, 2, EVEN)]);
    let parts = [(1, 0, Penta::new([10, 38, 0, 0, 0])), (0, 1, Penta::new([2, 10, 40, 0, 0]))];
    assert_eq!(ratings(3, &[(2, 1, EVEN), parts[0], (1, 1, SWEEP), parts[1], (0, 3, EVEN)]), whole);
}

#[test]
fn what_the_results_do_not_define_is_left_out() {
    assert_eq!(ratings(0, &[]), []);
    for results in [&[][..], &[(0, 1, Penta::default())], &[(0, 1, SWEEP)]] {
        assert_eq!(ratings(2, results), [Rating::default(); 2]);
    }
    for rating in ratings(3, &[(0, 1, DRAWS), (1, 2, DRAWS)]) {
        assert_eq!((rating.elo.map(f64::to_bits), rating.elo_margin), (Some(0), None));
    }
    let perfect = ratings(4, &[(0, 1, SWEEP), (1, 2, AHEAD), (2, 3, SWEEP)]);
    assert_eq!(rated(&perfect), [false, true, true, false]);
    assert_eq!(perfect[1..3], ratings(2, &[(0, 1, AHEAD)]));

    let apart = [(0, 1, EVEN), (2, 3, EVEN), (3, 4, EVEN)];
    assert_eq!(rated(&ratings(5, &apart)), [false, false, true, true, true]);
    assert_eq!(rated(&ratings(4, &apart)), [true, true, false, false]);
    assert_eq!(rated(&ratings(3, &[(0, 1, SWEEP), (1, 2, SWEEP), (2, 0, SWEEP)])), [true; 3]);
}

#[test]
fn a_single_pair_does_not_pin_a_rating() {
    let table = ratings(3, &[(0, 1, AHEAD), (0, 2, Penta::new([0, 0, 1, 0, 0]))]);
    assert!(table[2].elo_margin.unwrap() > 200.0, "{table:?}");
}

#[test]
fn any_counts_give_finite_figures() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |limit: usize| rng.next_u32() as usize % limit;
    for _ in 0..2000 {
        let mut result = |_| {
            let counts = [(); 5].map(|()| [0, 0, 0, 0, 1, 7, 1 << 30, u64::MAX][below(8)]);
            (below(5), below(5), Penta::new(counts))
        };
        let results: Vec<_> = (0..6).map(&mut result).collect();
        for Rating { elo, elo_margin, .. } in ratings(5, &results) {
            assert!(elo.is_none_or(f64::is_finite), "{results:?}");
            assert!(elo_margin.is_none_or(|m| m.is_finite() && m > 0.0 && elo.is_some()));
        }
    }
}

/// Most pairs start from a lopsided opening, whose games are won by the same colour if they can be.
fn play_pairs(score: f64, rng: &mut ChaCha8Rng) -> Penta {
    let mut uniform = || f64::from(rng.next_u32()) / 2f64.powi(32);
    let draws = 0.5 * score.min(1.0 - score);
    let game = |luck: f64| u8::from(luck < score - draws) + u8::from(luck < score + draws);
    let mut penta = Penta::default();
    for _ in 0..100 {
        let luck = uniform();
        penta.add(game(luck) + game(if uniform() < 0.7 { 1.0 - luck } else { uniform() }));
    }
    penta
}

#[test]
fn the_margins_cover_the_true_ratings_95_times_in_100() {
    const TRUTH: [f64; 4] = [20.0, 110.0, -30.0, -100.0];
    const TOURNAMENTS: usize = 1000;
    let round_robin = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for pairings in [&round_robin[..3], &round_robin] {
        let mut covered = 0;
        for _ in 0..TOURNAMENTS {
            let play = |&(a, b): &(usize, usize)| {
                (a, b, play_pairs(expected_score(TRUTH[a] - TRUTH[b]), &mut rng))
            };
            let table = ratings(4, &pairings.iter().map(play).collect::<Vec<_>>());
            for (rating, truth) in table.iter().zip(TRUTH) {
                covered +=
                    u32::from((rating.elo.unwrap() - truth).abs() < rating.elo_margin.unwrap());
            }
        }
        let share = f64::from(covered) / (4 * TOURNAMENTS) as f64;
        println!("{} pairings: {share}", pairings.len());
        assert!((0.935..0.965).contains(&share), "{share}");
    }
}
