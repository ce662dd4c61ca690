//! `stats`.

mod games;
mod pairs;
mod pgn;
mod plan;
mod split;

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rokade_stats::{Decision, Penta, Sprt};
use serde_json::{Value, json};

use crate::bounds::BoundsArgs;
use crate::failure::Result;
use crate::report::Figures;
use crate::terminal::{Output, table};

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
    file: Option<PathBuf>,
    /// Pairs by score, worst first
    #[arg(long, value_name = "LL,LD,DD,DW,WW")]
    penta: Option<Penta>,
    /// The player from whose side the games count [default: dev... against base..., else the one
    /// who has White first]
    #[arg(long, value_name = "NAME", conflicts_with = "penta")]
    dev: Option<String>,
    /// Plan a test: its chance to pass and its length, for strengths around the bounds. Pairs are
    /// taken to spread as those of --penta [default: 5,24,42,24,5]
    #[arg(long, conflicts_with_all = ["file", "dev"])]
    plan: bool,
    /// Plan for these true strengths, in the bounds' unit
    #[arg(long, value_name = "ELO,...", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["file", "dev"])]
    true_elo: Vec<f64>,
    #[command(flatten)]
    bounds: BoundsArgs,
}

pub(super) fn run(output: Output, args: &StatsArgs) -> Result {
    let sprt = args.bounds.sprt()?;
    if args.plan || !args.true_elo.is_empty() {
        return plan::run(output, sprt, &args.true_elo, args.penta);
    }
    if let Some(path) = &args.file {
        return pgn::run(output, path, args.dev.as_deref(), sprt);
    }
    let (document, rows) = summary(args.penta.unwrap_or_default(), Some(sprt));
    output.emit(|| document, || table(rows))
}

/// The verdict and the figures, as JSON and as rows.
fn summary(penta: Penta, sprt: Option<Sprt>) -> (Value, Vec<[String; 2]>) {
    let figures = Figures::new(penta, sprt);
    let verdict = sprt.and_then(|sprt| sprt.decide(&penta)).map(|decision| match decision {
        Decision::Accept => "accepted",
        Decision::Reject => "rejected",
    });
    let mut document = figures.json();
    document["verdict"] = json!(verdict);
    let result = ["Result".to_owned(), verdict.unwrap_or("no verdict yet").to_owned()];
    (document, [result].into_iter().chain(figures.rows()).collect())
}
