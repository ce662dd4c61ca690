//! What a run's counted pairs show beyond their totals.

use rokade_stats::Penta;

use crate::{DataSummary, Run, Tally, WorkerId};

/// A run with its history.
#[derive(Clone, Debug, PartialEq)]
pub struct RunDetail {
    /// All of it.
    pub run: Run,
    /// Its totals at evenly spaced points. The last is the present.
    pub path: Vec<Penta>,
    /// The name of each way in which games ended, and their number; the most common first.
    pub endings: Vec<(String, u64)>,
    /// The workers that played the most of its pairs, in that order.
    pub contributions: Vec<Contribution>,
    /// How many workers played any.
    pub contributors: u32,
    /// Its parameters, if it is a tune.
    pub tune: Option<TuneReport>,
    /// What its games hold, if it is a datagen.
    pub data: Option<DataSummary>,
}

impl RunDetail {
    /// A run without its history.
    pub fn new(run: Run, tune: Option<TuneReport>) -> Self {
        let (path, endings, contributions) = Default::default();
        Self { run, path, endings, contributions, contributors: 0, tune, data: None }
    }
}

/// One worker's part in a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Contribution {
    /// The worker.
    pub worker: WorkerId,
    /// Its name.
    pub name: String,
    /// Its counted pairs.
    pub tally: Tally,
}

/// Where a tune's parameters stand, and how they got there.
#[derive(Clone, Debug, PartialEq)]
pub struct TuneReport {
    /// In the order of the goal's parameters.
    pub values: Vec<TunedValue>,
    /// The pairs that were counted at each point of the paths.
    pub path_pairs: Vec<u64>,
}

/// Where one parameter of a tune stands.
#[derive(Clone, Debug, PartialEq)]
pub struct TunedValue {
    /// Its name.
    pub name: String,
    /// Its first value.
    pub start: f64,
    /// What the tune gives if it ends now, before any rounding.
    pub value: f64,
    /// The standard deviation of `value - start`, were the parameter to have no effect.
    pub noise: f64,
    /// It has been at the end of its range.
    pub hit_range: bool,
    /// Its value at each of [`TuneReport::path_pairs`].
    pub path: Vec<f64>,
}
