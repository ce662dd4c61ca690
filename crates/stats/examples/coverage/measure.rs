//! Holds intervals and forecasts against simulated tests. The crate's tests run fewer of them.

use rokade_stats::{Decision, Estimate, Model, Penta};

use crate::simulation::Case;

/// Shares of the tests, but for `pairs`.
#[derive(Debug, Default)]
pub struct Found {
    /// The plain interval held the truth.
    pub plain: f64,
    /// The adjusted one did.
    pub adjusted: f64,
    /// The plain estimate was above the truth.
    pub plain_above: f64,
    /// The adjusted one was.
    pub adjusted_above: f64,
    pub passed: f64,
    /// The mean length.
    pub pairs: f64,
    /// Of those that got to `CHECKPOINT`, the range forecast there held what remained.
    pub forecast: f64,
}

const CHECKPOINT: usize = 100;

pub fn measure(case: &Case, truth: f64, limit: u64, tests: u32, seed: u64) -> Found {
    let (sprt, mut found, mut forecasts) = (case.sprt, Found::default(), 0.0);
    let share = |holds: bool| f64::from(u8::from(holds)) / f64::from(tests);
    for path in case.play(truth, limit, tests, seed) {
        let end: Penta = path[path.len() - 1];
        let (plain, adjusted) = (Estimate::of(&end), sprt.adjusted(&end));
        let (plain, adjusted) = match sprt.model() {
            Model::Normalized => (plain.nelo.zip(plain.nelo_margin), adjusted.map(|a| a.nelo)),
            Model::Logistic => (plain.elo.zip(plain.elo_margin), adjusted.and_then(|a| a.elo)),
        };
        found.plain += share(plain.is_some_and(|(value, margin)| (value - truth).abs() <= margin));
        found.plain_above += share(plain.is_some_and(|(value, _)| value > truth));
        found.adjusted += share(adjusted.is_some_and(|it| (it.low..=it.high).contains(&truth)));
        found.adjusted_above += share(adjusted.is_some_and(|it| it.value > truth));
        found.passed += share(sprt.decide(&end) == Some(Decision::Accept));
        found.pairs += path.len() as f64 / f64::from(tests);
        if path.len() > CHECKPOINT
            && let Some(range) = sprt.remaining(&path[CHECKPOINT - 1])
        {
            let remained = (path.len() - CHECKPOINT) as f64;
            found.forecast += f64::from(u8::from((range.low..=range.high).contains(&remained)));
            forecasts += 1.0;
        }
    }
    Found { forecast: found.forecast / forecasts, ..found }
}
