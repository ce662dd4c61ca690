//! A tune whose pairs are drawn by lot, from the strengths that a surface gives to the two sides.

use std::sync::LazyLock;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rokade_stats::spsa::{self, Plan, Report, Tuner};

use crate::surface::Surface;

/// The pentanomial of equal players.
const EQUAL: [f64; 5] = [0.05, 0.24, 0.42, 0.24, 0.05];
const MOST_ELO: f64 = 1000.0;

/// The chances of at most -2, -1, 0 and 1, for each whole Elo from `-MOST_ELO`.
static CHANCES: LazyLock<Vec<[f64; 4]>> = LazyLock::new(|| {
    (0..=2 * MOST_ELO as u32 + 1).map(|i| tilted(f64::from(i) - MOST_ELO)).collect()
});

/// The two sets of constants that are compared.
#[derive(Clone, Copy)]
pub enum Rule {
    /// With averaging and the default lag.
    Default,
    /// With neither averaging nor lag.
    Classic,
}

impl Rule {
    pub fn plan(self, surface: &Surface, pairs: u64, seed: u64) -> Plan {
        let declarations = &surface.declarations;
        let (parameters, lag, average) = match self {
            Self::Default => (spsa::defaults(declarations, pairs), spsa::default_lag(pairs), true),
            Self::Classic => (spsa::classic(declarations), 1, false),
        };
        Plan { parameters, segments: vec![pairs], lag, average, seed }
    }
}

/// Plays every pair of the plan.
pub fn tune(surface: &Surface, plan: Plan) -> Report {
    let mut rng = ChaCha8Rng::seed_from_u64(!plan.seed);
    let mut tuner = Tuner::new(plan).expect("a valid plan");
    while let Some([plus, minus]) = tuner.values(tuner.pairs()) {
        tuner.push(result(surface.loss(&minus) - surface.loss(&plus), uniform(&mut rng)));
    }
    tuner.report()
}

/// The Elo by which the rounded result of the plan falls short of the optimum.
pub fn final_loss(surface: &Surface, plan: Plan) -> f64 {
    let values: Vec<_> = tune(surface, plan).values.iter().map(|v| v.value.round()).collect();
    surface.loss(&values)
}

pub fn uniform(rng: &mut ChaCha8Rng) -> f64 {
    f64::from(rng.next_u32()) / (1u64 << 32) as f64
}

/// Wins less losses of a side that is stronger by `elo`.
fn result(elo: f64, lot: f64) -> i8 {
    let place = elo.clamp(-MOST_ELO, MOST_ELO) + MOST_ELO;
    let (below, above) = (CHANCES[place as usize], CHANCES[place as usize + 1]);
    let chances =
        below.iter().zip(above).map(|(below, above)| below + (above - below) * place.fract());
    chances.filter(|&chance| lot >= chance).count() as i8 - 2
}

/// Tilts `EQUAL` exponentially until its score is that of `elo`, so that large leads saturate.
fn tilted(elo: f64) -> [f64; 4] {
    let score = 1.0 / (1.0 + libm::pow(10.0, -elo / 400.0));
    let shares = |tilt: f64| {
        let weights = [0, 1, 2, 3, 4].map(|i| EQUAL[i] * libm::exp(tilt * i as f64));
        weights.map(|weight| weight / weights.iter().sum::<f64>())
    };
    let (mut low, mut high) = (-20.0, 20.0);
    for _ in 0..40 {
        let tilt = (low + high) / 2.0;
        let mean: f64 = shares(tilt).iter().zip(0..).map(|(p, i)| p * f64::from(i) / 4.0).sum();
        *if mean < score { &mut low } else { &mut high } = tilt;
    }
    let shares = shares(low);
    [1, 2, 3, 4].map(|count| shares[..count].iter().sum())
}
