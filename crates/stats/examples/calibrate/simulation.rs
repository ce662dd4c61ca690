//! Whole tests played against a known truth. The crate's tests run a smaller number of them.

use std::f64::consts::{LN_10, SQRT_2};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_stats::{Decision, Model, Penta, Sprt};

/// Pentanomials of equal players, each with the logistic Elo that is about 20 nElo for it.
const SHAPES: [(&str, [f64; 5], f64); 3] = [
    ("balanced", [0.05, 0.24, 0.42, 0.24, 0.05], 13.0),
    ("drawish", [0.005, 0.095, 0.8, 0.095, 0.005], 7.0),
    ("98% level", [0.0005, 0.0095, 0.98, 0.0095, 0.0005], 2.0),
];

pub struct Case {
    pub name: &'static str,
    pub sprt: Sprt,
    shape: [f64; 5],
}

pub struct Tally {
    pub error_rate: f64,
    pub mean_pairs: f64,
}

pub fn cases() -> impl Iterator<Item = Case> {
    SHAPES.into_iter().flat_map(|(name, shape, logistic)| {
        [(Model::Normalized, 20.0), (Model::Logistic, logistic)].map(|(model, elo1)| {
            let sprt = Sprt::new(model, 0.0, elo1, 0.05, 0.05).expect("the settings are valid");
            Case { name, sprt, shape }
        })
    })
}

impl Case {
    /// Plays `tests` tests with the true strength at the bound for which `right` is the verdict.
    pub fn simulate(&self, right: Decision, tests: u32, seed: u64) -> Tally {
        let elo = if right == Decision::Accept { self.sprt.elo1() } else { self.sprt.elo0() };
        let (mut errors, mut pairs) = (0, 0);
        for path in self.play(elo, u64::MAX, tests, seed) {
            let end = path[path.len() - 1];
            errors += u32::from(self.sprt.decide(&end) != Some(right));
            pairs += end.pairs();
        }
        let tests = f64::from(tests);
        Tally { error_rate: f64::from(errors) / tests, mean_pairs: pairs as f64 / tests }
    }

    /// Plays tests of at most `limit` pairs, and gives the counts after each pair of each.
    pub fn play(
        &self,
        elo: f64,
        limit: u64,
        tests: u32,
        seed: u64,
    ) -> impl Iterator<Item = Vec<Penta>> {
        let (truth, mut rng) = (self.distribution(elo), ChaCha8Rng::seed_from_u64(seed));
        (0..tests).map(move |_| {
            let (mut penta, mut path) = (Penta::default(), Vec::new());
            while penta.pairs() < limit && self.sprt.decide(&penta).is_none() {
                let mut draw = f64::from(rng.next_u32()) / 4_294_967_296.0;
                let cell = (0..4).find(|&cell| {
                    draw -= truth[usize::from(cell)];
                    draw < 0.0
                });
                penta.add(cell.unwrap_or(4));
                path.push(penta);
            }
            path
        })
    }

    /// The shape with weight moved from losses to wins until its strength is `elo`.
    fn distribution(&self, elo: f64) -> [f64; 5] {
        let tilted = |tilt: f64| {
            let [a, b, c, d, e] = self.shape;
            [a * (1.0 - tilt), b * (1.0 - tilt), c, d * (1.0 + tilt), e * (1.0 + tilt)]
        };
        let (mut low, mut high) = (-1.0, 1.0);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            if self.strength(tilted(middle)) < elo { low = middle } else { high = middle }
        }
        tilted(low)
    }

    fn strength(&self, p: [f64; 5]) -> f64 {
        let moment = |k| (0u8..).zip(p).map(|(i, p)| p * (f64::from(i) / 4.0).powi(k)).sum::<f64>();
        let (mean, variance) = (moment(1), moment(2) - moment(1) * moment(1));
        match self.sprt.model() {
            Model::Normalized => (mean - 0.5) / variance.sqrt() / SQRT_2 * 800.0 / LN_10,
            Model::Logistic => 400.0 * libm::log10(mean / (1.0 - mean)),
        }
    }
}
