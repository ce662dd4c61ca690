//! How a fit went.

use std::path::Path;

use rokade_fit::{Fitted, Loss, Report};
use rokade_runs::Parameters;
use serde_json::{Value, json};

use crate::text::{FEW, first, row, table};

pub fn text(report: &Report, set: Option<&str>, file: Option<&Path>) -> String {
    let Report { positions, games, validation_games, before, after, epochs, best_epoch, .. } =
        *report;
    let change = |before: f64, after: f64| format!("{before:.6} -> {after:.6}");
    let held_out = before.validation.zip(after.validation);
    let held_out = held_out.map(|(before, after)| format!("{} held out, ", change(before, after)));
    let (load, epoch) = (report.load_time.as_secs_f64(), report.epoch_time.as_secs_f64());
    let ahead = match report.lookahead {
        0 => String::new(),
        plies => format!(", and the scores {plies} plies ahead"),
    };
    let mut rows = vec![
        row(
            "Data",
            format!("{positions} positions of {games} games, {validation_games} of them held out"),
        ),
        row(
            "Fitted",
            format!(
                "{} parameters, at scale {:.1}, with the result as {:.0}% of the target{ahead}",
                report.parameters,
                report.scale,
                100.0 * report.result_share
            ),
        ),
        row(
            "Loss",
            format!(
                "{}{} in training",
                held_out.unwrap_or_default(),
                change(before.training, after.training)
            ),
        ),
        row(
            "Epochs",
            format!(
                "{epochs} of {epoch:.3} s, after {load:.1} s of reading; the best was {best_epoch}"
            ),
        ),
    ];
    for (heading, names) in [("Rare", &report.rare), ("At limit", &report.at_limit)] {
        let names = first(FEW, names.iter().map(|&name| name.to_owned()).collect());
        rows.extend((!names.is_empty()).then(|| row(heading, names.join(", "))));
    }
    rows.extend(file.map(|file| row("File", file.display().to_string())));
    rows.extend(set.map(|set| match best_epoch {
        0 => row("Saved", set.to_owned()),
        _ => row("Saved", format!("{set}; `rokade sprt --dev {set}` tests it")),
    }));
    table(rows)
}

pub fn warnings(report: &Report) -> Vec<String> {
    let stayed = "no epoch was better than the start, so the result is the start; give more games";
    let shuffled = "few positions are followed by another of their game, so --lookahead has \
        little but the results to fit to; give the games in the order of play";
    let is_shuffled = report.lookahead > 0 && report.positions < 2 * report.games;
    let all = [(report.best_epoch == 0, stayed), (is_shuffled, shuffled)];
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.to_owned()).collect()
}

pub fn json(Fitted { params, report, .. }: &Fitted) -> Value {
    let loss = |loss: Loss| json!({"training": loss.training, "validation": loss.validation});
    json!({
        "positions": report.positions,
        "games": report.games,
        "validation_positions": report.validation_positions,
        "validation_games": report.validation_games,
        "parameter_count": report.parameters,
        "scale": report.scale,
        "score_scale": report.score_scale,
        "result_share": report.result_share,
        "lookahead": report.lookahead,
        "loss_before": loss(report.before),
        "loss_after": loss(report.after),
        "epochs": report.epochs,
        "best_epoch": report.best_epoch,
        "load_seconds": report.load_time.as_secs_f64(),
        "epoch_seconds": report.epoch_time.as_secs_f64(),
        "rare": report.rare,
        "at_limit": report.at_limit,
        "values": Parameters::of(params).changes,
    })
}
