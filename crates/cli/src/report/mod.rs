//! A run as people and scripts read it.

mod block;
pub(crate) mod breakdown;
mod figures;
pub(crate) mod fit;
mod glance;
mod incidents;
mod json;
mod list;
mod outlook;
mod pgn;
mod players;
mod plot;
mod progress;
mod standings;
mod tune;

use rokade_proto::v1;

pub(crate) use self::block::{findings, introduction, setting, summary};
pub(crate) use self::figures::{Figures, bounds, sprt_json, timestamp, word};
pub(crate) use self::glance::{Gauge, Glance, Tone, counted, health, join};
use self::json::run as json;
pub(crate) use self::json::{
    build as build_json, listed as listed_json, with_tune as json_with_tune,
};
pub(crate) use self::list::listing;
pub(crate) use self::outlook::{pairs_left, speed_text};
pub(crate) use self::pgn::Pgn;
pub(crate) use self::plot::Plot;
pub(crate) use self::progress::Progress;
pub(crate) use self::standings::rating_table;
pub(crate) use self::tune::values as tuned_values;
use crate::failure::Result;
use crate::link::Link;
use crate::terminal::Output;

/// A run; if it is a tune, with its parameters and its verification.
pub(crate) async fn emit(link: &Link, output: Output, run: &v1::Run) -> Result {
    let Some(goal) = run.spec.as_ref().and_then(v1::RunSpec::tune) else {
        return output.emit(|| json(run), || block::result(run));
    };
    let tune = link.tune(run.id).await?;
    let verification = match run.verification {
        Some(id) => Some(link.run(id).await?),
        None => None,
    };
    let document = || {
        let mut document = json_with_tune(run, Some(&tune));
        document["verification"] = verification.as_ref().map(json).into();
        document
    };
    output.emit(document, || {
        let test = verification.as_ref().map(|test| format!("\n{}", block::result(test)));
        format!("{}\n{}{}", block::result(run), tune::table(goal, &tune), test.unwrap_or_default())
    })
}
