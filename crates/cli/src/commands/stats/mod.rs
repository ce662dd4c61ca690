//! `stats`.

mod dev;
mod games;
mod pairs;
mod partners;
mod pgn;
mod plan;
mod split;

use rokade_report::Figures;
use rokade_report::text::table;
use rokade_stats::{Decision, Penta, Sprt};
use serde_json::{Value, json};

use crate::args::stats::StatsArgs;
use crate::failure::Result;
use crate::terminal::Output;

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
