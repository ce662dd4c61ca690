//! The flags of `export` and `fit`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use rokade_client::RunName;
use rokade_fit::FitOptions;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// About 7 bytes a position, for `fit`
    Compact,
    /// FEN | score | result, for any trainer
    Text,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade export 12 --out games.data\n  rokade export 12 | head")]
pub(crate) struct ExportArgs {
    /// The run's number, or `latest`
    pub run: RunName,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write positions, also of a tune, in this form [default: compact for a file that does not
    /// end in .txt or .epd, and otherwise text]
    #[arg(long)]
    pub format: Option<Format>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("positions").args(["files", "run"]).required(true).multiple(true))]
#[command(
    after_help = "Example:\n  rokade fit games.data --save fitted && rokade sprt --dev fitted"
)]
pub(crate) struct FitArgs {
    /// Positions from `datagen`, or labelled EPD; plain, .zip, .gz or .zst
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Take the positions of this run's games too
    #[arg(long, value_name = "RUN")]
    pub run: Vec<RunName>,
    /// The values to start from: a set's name or a TOML file
    #[arg(long, value_name = "PLAYER", default_value = "baseline")]
    pub start: String,
    /// Fit only these weights; * is a wildcard. It may be repeated [default: all but
    /// endgame.bare_king.*]
    #[arg(long, value_name = "PATTERN")]
    pub params: Vec<String>,
    /// Save the result as a set of this name
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
    /// Replace a set of that name
    #[arg(long, requires = "save")]
    pub force: bool,
    /// Write the result to this TOML file [default: standard output, unless it is saved]
    #[arg(long, value_name = "FILE.toml")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub method: Method,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub(crate) struct Method {
    /// The result's share of the target; the search score has the rest [default: more with more games, up to 0.5]
    #[arg(long, value_name = "0..1")]
    pub result_share: Option<f64>,
    /// The share of the games that is held out
    #[arg(long, value_name = "0..0.5", default_value_t = FitOptions::default().validation_share)]
    pub validation_share: f64,
    /// How firmly rare weights are held near their start
    #[arg(long, value_name = "X", default_value_t = FitOptions::default().regularization)]
    pub regularization: f64,
    /// Adam's first learning rate, in tuning steps
    #[arg(long, value_name = "X", default_value_t = FitOptions::default().learning_rate)]
    pub learning_rate: f64,
    /// The most epochs
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().max_epochs)]
    pub max_epochs: u32,
    /// Decides which games are held out
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().seed)]
    pub seed: u64,
    /// Cores to use, which do not change the result [default: all]
    #[arg(long, value_name = "N")]
    pub cores: Option<usize>,
}
