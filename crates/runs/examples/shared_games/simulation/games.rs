//! How pairs end. A pair's score is a noisy draw, shifted by the first player's lead and cut into
//! five cells, so the effects of changes add up until the score nears 0 or 1.

use std::f64::consts::{LN_10, SQRT_2, TAU};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_scheduler::{GameOutcome, PairOutcome};
use rokade_stats::Sprt;

/// The logits at which equal players' pairs fall 5, 24, 42, 24 and 5 times in 100.
const CUTS: [f64; 4] = [-2.944_439, -0.895_384, 0.895_384, 2.944_439];

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.0.next_u64() % bound
    }

    /// Between 0 and 1, and neither of them.
    pub fn share(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 4_294_967_296.0
    }

    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(self.share()));
        mean + deviation * radius * libm::cos(TAU * self.share())
    }

    /// What a developer's change is worth: N(−2, 4²) nElo at bounds 0,5, and in proportion at others.
    pub fn usual_lead(&mut self, sprt: &Sprt) -> f64 {
        lead_of_nelo(self.normal(-2.0, 4.0) * sprt.elo1() / 5.0)
    }

    /// A pair in which the first player has this `lead`.
    pub fn pair(&mut self, lead: f64) -> PairOutcome {
        let share = self.share();
        let draw = lead + libm::log(share / (1.0 - share));
        let score = CUTS.iter().filter(|&&cut| draw > cut).count() as u8;
        let games = [score / 2, score - score / 2]
            .map(|half_points| GameOutcome { half_points, forfeit: None });
        PairOutcome { games, single: false, mirrored: false, digest: 0 }
    }
}

/// The lead of a change that alone is worth this much normalized Elo.
pub fn lead_of_nelo(nelo: f64) -> f64 {
    solve(nelo, |mean, variance| (mean - 0.5) / variance.sqrt() / SQRT_2 * 800.0 / LN_10)
}

/// The same for logistic Elo.
pub fn lead_of_elo(elo: f64) -> f64 {
    solve(elo, |mean, _| 400.0 * libm::log10(mean / (1.0 - mean)))
}

fn solve(wanted: f64, strength: impl Fn(f64, f64) -> f64) -> f64 {
    let (mut low, mut high) = (-10.0, 10.0);
    for _ in 0..40 {
        let lead = f64::midpoint(low, high);
        let above = CUTS.map(|cut| 1.0 / (1.0 + libm::exp(cut - lead)));
        let mean = above.iter().sum::<f64>() / 4.0;
        let square: f64 = above.iter().zip([1.0, 3.0, 5.0, 7.0]).map(|(p, n)| p * n / 16.0).sum();
        if strength(mean, square - mean * mean) < wanted { low = lead } else { high = lead }
    }
    low
}
