//! What a fit tells while it runs, and at its end.

use std::time::Duration;

use rokade_engine::ParamSet;

/// The mean squared difference between predicted and target scores, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// Over the positions that are trained on.
    pub training: f64,
    /// Over the held-out games, if there are any.
    pub validation: Option<f64>,
}

/// How far a fit has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// The files are being read.
    Loading {
        /// The bytes read.
        bytes: u64,
        /// The size of all files, unless one is a pipe.
        total_bytes: Option<u64>,
        /// The positions read.
        positions: u64,
    },
    /// An epoch has ended.
    Epoch {
        /// Its number, from 1.
        epoch: u32,
        /// Its loss. That of training is the mean while the weights moved.
        loss: Loss,
        /// The share of the fit that is done, from 0 to 1. It never falls, and is 1 at the end.
        done: f64,
    },
}

/// The outcome of a fit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The start, with the fitted weights.
    pub params: ParamSet,
    /// How it went.
    pub report: Report,
}

/// The figures of a fit. All but the times follow from the data and the options.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The positions read.
    pub positions: u64,
    /// The games read. Those of text files are inferred.
    pub games: u64,
    /// The positions among them that were held out.
    pub validation_positions: u64,
    /// The games among them that were held out.
    pub validation_games: u64,
    /// The number of parameters selected.
    pub parameters: usize,
    /// The sigmoid's scale: an evaluation of `x` predicts a score of 1 / (1 + e^(−x / scale)).
    pub scale: f64,
    /// The same for the search scores, if the target uses any.
    pub score_scale: Option<f64>,
    /// The result's share of the target.
    pub result_share: f64,
    /// The mean plies from a position to the scores in its target.
    pub lookahead: u8,
    /// The loss of the start.
    pub before: Loss,
    /// The loss of the result, in whole centipawns.
    pub after: Loss,
    /// The epochs run.
    pub epochs: u32,
    /// The epoch whose weights were kept; 0 if none was better than the start.
    pub best_epoch: u32,
    /// The time to read and trace the positions.
    pub load_time: Duration,
    /// The mean time of an epoch, with its validation.
    pub epoch_time: Duration,
    /// The selected parameters that count in fewer than 100 positions.
    pub rare: Vec<&'static str>,
    /// The selected parameters that ended at a limit of their range.
    pub at_limit: Vec<&'static str>,
}

impl Report {
    /// A parameter needs this many training positions, each counted by its share of that phase.
    pub(crate) const RARE_POSITIONS: u32 = 100;
}
