//! The flags of `stats`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rokade_client::settings::BoundsArgs;
use rokade_stats::Penta;

#[derive(Args)]
#[command(after_help = "Examples:
  rokade stats --penta 26,6712,17798,7081,27 --bounds 0.5,2.5
  rokade stats games.pgn --dev new
  rokade stats --bounds 0,5 --true-elo 0,2,4")]
#[command(group = ArgGroup::new("results").args(["file", "penta"]))]
#[command(group = ArgGroup::new("task").args(["file", "penta", "plan", "true_elo"]).multiple(true).required(true))]
pub(crate) struct StatsArgs {
    /// Games from fastchess, Cute Chess or Rokade; - is standard input
    #[arg(value_name = "FILE.pgn")]
    pub file: Option<PathBuf>,
    /// Pairs by score, worst first
    #[arg(long, value_name = "LL,LD,DD,DW,WW")]
    pub penta: Option<Penta>,
    /// The player from whose side the games count [default: by names such as dev, new and base,
    /// else the one who has White first]
    #[arg(long, value_name = "NAME", conflicts_with = "penta")]
    pub dev: Option<String>,
    /// Plan a test: its chance to pass and its length, for strengths around the bounds. Pairs are
    /// taken to spread as those of --penta [default: 5,24,42,24,5]
    #[arg(long, conflicts_with_all = ["file", "dev"])]
    pub plan: bool,
    /// Plan for these true strengths, in the bounds' unit
    #[arg(long, value_name = "ELO,...", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["file", "dev"])]
    pub true_elo: Vec<f64>,
    #[command(flatten)]
    pub bounds: BoundsArgs,
}
