//! What to expect of a test before it is played.

use rokade_report::bounds;
use rokade_report::text::listing;
use rokade_stats::{Penta, Plan, Sprt};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};

use crate::terminal::Output;

/// Equal engines on a balanced book.
const USUAL_PAIRS: Penta = Penta::new([5, 24, 42, 24, 5]);

pub(super) fn run(output: Output, sprt: Sprt, truths: &[f64], like: Option<Penta>) -> Result {
    let (like, model) = (like.unwrap_or(USUAL_PAIRS), sprt.model());
    if !like.has_spread() {
        return Err(Failure::usage("to plan by --penta, its pairs must differ in score"));
    }
    let most = model.max_bound();
    if let Some(truth) = truths.iter().find(|truth| !(-most..=most).contains(truth)) {
        return Err(Failure::usage(format!(
            "--true-elo {truth} is out of range; use one from -{most} to {most} {}",
            model.unit()
        )));
    }
    let around = [-2.0, 0.0, 1.0, 2.0, 3.0, 4.0, 6.0];
    let around = around.map(|quarters| sprt.elo0() + quarters * (sprt.elo1() - sprt.elo0()) / 4.0);
    let truths = if truths.is_empty() { &around } else { truths };
    let plans: Vec<_> = truths.iter().map(|&truth| sprt.plan(truth, &like)).collect();
    let games =
        |plan: &Plan| [plan.pairs, plan.length.low, plan.length.high].map(|n| (2.0 * n).round());
    let one = |plan: &Plan| {
        let [mean, low, high] = games(plan).map(|games| games as u64);
        json!({"nelo": plan.nelo, "elo": plan.elo, "accept_probability": plan.pass, "games": mean, "games_range": [low, high]})
    };
    let row = |plan: &Plan| {
        let [mean, low, high] = games(plan);
        let signed = |elo: f64| format!("{:+.2}", (elo * 100.0).round() / 100.0 + 0.0);
        [
            signed(plan.nelo),
            plan.elo.map_or_else(|| "-".to_owned(), signed),
            format!("{:.1}%", 100.0 * plan.pass),
            format!("{mean}"),
            format!("{low} to {high}"),
        ]
    };
    let headings = ["True nElo", "True Elo", "Passes", "Mean games", "Four times in five"];
    output.emit(
        || json!({"sprt": rokade_report::sprt_json(&sprt), "penta": like.counts(), "plans": plans.iter().map(one).collect::<Value>()}),
        || format!("SPRT {}, with pairs that spread as {like}\n{}", bounds(&sprt), listing(headings, plans.iter().map(row))),
    )
}
