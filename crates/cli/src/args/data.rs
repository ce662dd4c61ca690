//! The flags of `export` and `fit`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use rokade_client::RunName;
use rokade_fit::FitOptions;
use rokade_training::{Filter, Settings};

const POSITIONS: &str = "Positions (for bullet and text)";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// About 7 bytes a position, for `fit`
    Compact,
    /// FEN | score | result, for any trainer
    Text,
    /// Whole games in viriformat, about 4 bytes a position, for the trainer bullet
    Viri,
    /// Positions in bulletformat, 32 bytes each, for the trainer bullet
    Bullet,
}

impl From<Format> for rokade_training::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Compact => Self::Compact,
            Format::Text => Self::Text,
            Format::Viri => Self::Viri,
            Format::Bullet => Self::Bullet,
        }
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("mixed").multiple(true))]
#[command(
    after_help = "Example:\n  rokade export 12 --out games.data\n  rokade export 12 | head\n  \
                        rokade export 12 --format viri --out games.viri --split 1GB --continue --prune\n  \
                        rokade export 12 --format bullet --out positions.bullet --min-ply 16 --unique"
)]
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
    #[command(flatten)]
    pub options: ExportOptions,
}

#[derive(Args, Default, PartialEq)]
pub(crate) struct ExportOptions {
    /// Write numbered files of at most this size, such as 500MB or 2GiB, and a manifest of them
    #[arg(long, value_name = "SIZE", requires = "out", value_parser = file_size)]
    pub split: Option<u64>,
    /// Write the games that such a manifest lacks, to the next numbered files; the run may go on
    #[arg(long = "continue", requires = "out")]
    pub go_on: bool,
    /// Start at this pair, or in a datagen at this game; they are numbered from 0
    #[arg(long, value_name = "N")]
    pub from: Option<u64>,
    /// With --continue, then delete from the datagen the games that this export has read
    #[arg(long, requires_all = ["go_on", "format"])]
    pub prune: bool,
    /// Leave out the first N plies of a game, of which its opening is a part
    #[arg(long, value_name = "N", help_heading = POSITIONS)]
    min_ply: Option<u32>,
    /// Leave out positions whose score is larger than this, for either side
    #[arg(long, value_name = "CP", help_heading = POSITIONS)]
    max_score: Option<u16>,
    /// Keep positions in check, in bullet
    #[arg(long, help_heading = POSITIONS)]
    keep_checks: bool,
    /// Keep positions in which the move takes or promotes, in bullet
    #[arg(long, help_heading = POSITIONS)]
    keep_captures: bool,
    /// Shuffle the positions, through temporary files beside --out
    #[arg(long, group = "mixed", help_heading = POSITIONS)]
    shuffle: bool,
    /// Shuffle them, and keep only the first of equal ones
    #[arg(long, group = "mixed", help_heading = POSITIONS)]
    unique: bool,
    /// Decides the shuffle [default: the run's seed]
    #[arg(long, value_name = "N", requires = "mixed", help_heading = POSITIONS)]
    pub seed: Option<u64>,
}

impl ExportOptions {
    pub fn settings(&self, format: rokade_training::Format) -> Settings {
        let Self { max_score, keep_checks, keep_captures, unique, .. } = *self;
        let filter =
            Filter { min_ply: self.min_ply.unwrap_or(0), max_score, keep_checks, keep_captures };
        Settings { format, filter, shuffle: self.shuffle || unique, unique }
    }

    pub fn is_numbered(&self) -> bool {
        self.split.is_some() || self.go_on
    }
}

/// A smaller size is a slip, such as a missing unit, and would make a file of every game.
fn file_size(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::parse_size(text.trim()).ok().filter(|&bytes| bytes >= 10_000);
    bytes.ok_or("expected a size of at least 10kB, such as 500MB or 2GiB")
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
    /// endgame.bare_king.* and endgame.known.*]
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
    /// Fit to the scores that follow in the game, about PLIES plies later. The result's share is then 0 unless it is given
    #[arg(long, value_name = "PLIES", default_value_t = 0)]
    pub lookahead: u8,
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
