//! A tune's values: a function of its spec and of the results that are counted.

use rokade_scheduler::PairOutcome;
use rokade_stats::spsa::{self, Plan};

use crate::{Error, Result, TuneReport, TunedValue};

/// Where a tune stands after the pairs that it was given.
pub struct Tuner(spsa::Tuner);

impl Tuner {
    pub(super) fn new(plan: Plan) -> Result<Self> {
        spsa::Tuner::new(plan).map(Self).map_err(Error::invalid)
    }

    /// Applies the next counted pair.
    pub fn push(&mut self, pair: &PairOutcome) {
        self.0.push(pair.games.iter().map(|game| game.half_points.cast_signed() - 1).sum());
    }

    /// Both players' values in a pair; `None` if they depend on a pair that is not counted yet.
    pub fn values(&self, pair: u64) -> Option<[Vec<f64>; 2]> {
        self.0.values(pair)
    }

    /// Where each parameter stands, and how it got there.
    pub fn report(&self) -> TuneReport {
        let spsa::Report { values, path_pairs, .. } = self.0.report();
        let named = |(parameter, outcome): (&spsa::Parameter, spsa::Outcome)| {
            let spsa::Outcome { start, value, noise, hit_range, path, .. } = outcome;
            TunedValue { name: parameter.name.clone(), start, value, noise, hit_range, path }
        };
        let values = self.0.plan().parameters.iter().zip(values).map(named).collect();
        TuneReport { values, path_pairs }
    }
}
