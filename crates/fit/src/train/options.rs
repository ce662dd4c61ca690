//! What a fit is asked to do, and why it may fail.

use std::ops::RangeInclusive;

use rokade_engine::{ParamSet, params, trace::WEIGHTS};

use crate::ReadError;

/// These lead the search to a mate. Every game in which they count is won, so results say nothing
/// of them, and a fit would only wear them down.
const GUIDES: [&str; 2] = ["endgame.bare_king.", "endgame.known."];

/// The most positions in one fit. They take some 60 GB of memory.
pub(crate) const MAX_POSITIONS: u64 = 250_000_000;

const MAX_THREADS: usize = 1_024;

/// The settings of a fit. The defaults suit from a few hundred thousand positions up.
#[derive(Clone, Debug, PartialEq)]
pub struct FitOptions {
    /// The values to start from. What is not fitted keeps them.
    pub start: ParamSet,
    /// Patterns that select the weights to fit; none for all but `endgame.bare_king.*` and
    /// `endgame.known.*`.
    pub patterns: Vec<String>,
    /// The result's share of the target, from 0 to 1. The search score has the rest. With `None`
    /// it grows with the number of games, up to a half.
    pub result_share: Option<f64>,
    /// The share of the games that is held out, from 0 to 0.5. With 0, the training loss decides
    /// when to stop.
    pub validation_share: f64,
    /// How firmly each weight is held near its start; 0 for not at all.
    pub regularization: f64,
    /// Adam's first learning rate, in tuning steps of each weight.
    pub learning_rate: f64,
    /// The most epochs. The fit ends sooner once the validation loss stops falling.
    pub max_epochs: u32,
    /// The seed of the held-out games and of the order of positions.
    pub seed: u64,
    /// The threads. They do not affect the result.
    pub threads: usize,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            start: ParamSet::default(),
            patterns: Vec::new(),
            result_share: None,
            validation_share: 0.1,
            regularization: 1.0,
            learning_rate: 0.2,
            max_epochs: 500,
            seed: 1,
            threads: std::thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS)),
        }
    }
}

impl FitOptions {
    /// Refuses settings with which no fit can run. [`fit`](crate::fit) does so too.
    pub fn validate(&self) -> Result<(), FitError> {
        within("the result's share", self.result_share.unwrap_or(0.0), 0.0..=1.0)?;
        within("the validation share", self.validation_share, 0.0..=0.5)?;
        within("the regularization", self.regularization, 0.0..=1e6)?;
        within("the learning rate", self.learning_rate, 1e-6..=10.0)?;
        within("the number of epochs", self.max_epochs.into(), 1.0..=1e6)?;
        within("the number of threads", self.threads as f64, 1.0..=MAX_THREADS as f64)?;
        self.selected().map(|_| ())
    }

    /// For each value of each weight, whether it is to be fitted.
    pub(super) fn selected(&self) -> Result<Vec<bool>, FitError> {
        let weights = &params::all()[..2 * WEIGHTS];
        let mut selected = Vec::from_iter(weights.iter().map(|info| {
            self.patterns.is_empty() && !GUIDES.iter().any(|it| info.name.starts_with(it))
        }));
        for pattern in &self.patterns {
            let (matches, mut any) = (params::select(pattern), false);
            for (info, selected) in weights.iter().zip(&mut selected) {
                if matches.iter().any(|other| other.name == info.name) {
                    (*selected, any) = (true, true);
                }
            }
            if !any {
                return Err(FitError::Setting(format!(
                    "{pattern:?} selects no evaluation weight; give names that end in .mg or .eg, \
                     or patterns such as 'material.*'"
                )));
            }
        }
        Ok(selected)
    }
}

fn within(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), FitError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(FitError::Setting(format!("{what} must be from {min} to {max}, not {value}")))
}

/// Why a fit gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// One of the [`FitOptions`] is not valid.
    #[error("{0}")]
    Setting(String),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A file has no positions.
    #[error("{0:?} has no positions")]
    Empty(std::path::PathBuf),
    /// The files have more than 250 million positions.
    #[error("a fit takes at most {MAX_POSITIONS} positions; give fewer")]
    TooManyPositions,
    /// With this number of games, none was left for training or none for validation.
    #[error("too few games ({0}) to train on some and hold others out; give more")]
    TooFewGames(u64),
    /// The results do not follow the start's evaluation, so no scale fits them.
    #[error(
        "the results do not follow the evaluation; they must be from White's side, with enough wins and losses"
    )]
    UnrelatedResults,
    /// The results do not follow the scores, so no scale fits them.
    #[error(
        "the results do not follow the scores; give centipawns from White's side, or fit to the results alone"
    )]
    UnrelatedScores,
    /// A position's trace does not add up to its evaluation.
    #[error(
        "the evaluation of {fen} is {evaluation}, but its trace gives {traced}; a term bypasses the evaluation's `Sum`"
    )]
    Trace {
        /// The position.
        fen: String,
        /// What the engine makes of it, from White's side.
        evaluation: i32,
        /// What its trace adds up to.
        traced: i32,
    },
    /// The threads could not be started.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// The `Control` was stopped.
    #[error("the fit was cancelled")]
    Cancelled,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_lead_to_mate_are_fitted_only_when_named() {
        let left_out = |patterns: &[&str]| -> Vec<_> {
            let patterns = patterns.iter().map(|&pattern| pattern.into()).collect();
            let selected = FitOptions { patterns, ..FitOptions::default() }.selected().unwrap();
            params::all()
                .iter()
                .zip(selected)
                .filter(|(_, is)| !is)
                .map(|(it, _)| it.name)
                .collect()
        };
        let guides = ["endgame.known.*", "endgame.bare_king.*"].map(params::select).concat();
        let guides: Vec<_> = guides.iter().map(|it| it.name).collect();
        assert_eq!((guides.len(), left_out(&[])), (12, guides));
        assert!(left_out(&["*"]).is_empty());
    }
}
