//! A run's results by score, by ending and by worker.

use rokade_arena::Ending;
use rokade_runs::kinds::Unit;
use rokade_runs::{Contribution, Run, RunDetail};
use rokade_stats::Estimate;

use crate::figures::{has_elo, with_margin};
use crate::text::plain;
use crate::tone::Tone;

pub struct Bar {
    pub label: String,
    /// What it counts, as a filter names it.
    pub name: String,
    pub count: u64,
    /// Of the longest bar.
    pub length: f64,
    pub tone: Tone,
}

pub(crate) fn bars<'a>(counts: impl Iterator<Item = (&'a str, u64, Tone)> + Clone) -> Vec<Bar> {
    let most = counts.clone().map(|(_, count, _)| count).max().unwrap_or(0).max(1);
    let bar = |(label, count, tone): (&str, u64, Tone)| Bar {
        label: plain(&label.replace('_', " ")),
        name: label.to_owned(),
        count,
        length: count as f64 / most as f64,
        tone,
    };
    counts.map(bar).collect()
}

/// A heading and the pentanomial, or for single games their results.
pub fn scores(run: &Run) -> (&'static str, Vec<Bar>) {
    use Tone::{Bad, Busy, Calm, Good};
    let [ll, ld, dd, dw, ww] = run.tally.penta.counts();
    if run.spec.goal.unit() == Unit::Games {
        let counts = [("1-0", ww, Busy), ("draw", dd, Calm), ("0-1", ll, Busy)];
        return ("Games by result", bars(counts.into_iter()));
    }
    let counts =
        [("0", ll, Bad), ("½", ld, Bad), ("1", dd, Calm), ("1½", dw, Good), ("2", ww, Good)];
    ("Pairs by score", bars(counts.into_iter()))
}

pub fn endings(detail: &RunDetail) -> Vec<Bar> {
    bars(detail.endings.iter().map(|(ending, games)| {
        let is_forfeit = Ending::ALL.iter().any(|it| it.is_forfeit() && it.name() == ending);
        (&**ending, *games, if is_forfeit { Tone::Bad } else { Tone::Busy })
    }))
}

/// Headings, and for each worker its name, its pairs, the Elo that they show, and their forfeits.
pub fn contributions(detail: &RunDetail) -> Vec<[String; 4]> {
    let run = &detail.run;
    let row = |contribution: &Contribution| {
        let (penta, forfeits) = (contribution.tally.penta, contribution.tally.forfeited());
        let Estimate { elo, elo_margin, .. } = Estimate::of(&penta);
        let elo = if has_elo(run) { with_margin(elo, elo_margin) } else { String::new() };
        [plain(&contribution.name), penta.pairs().to_string(), elo, forfeits.to_string()]
    };
    let played = if run.spec.goal.unit() == Unit::Games { "Games" } else { "Pairs" };
    let headings = ["Worker", played, if has_elo(run) { "Elo" } else { "" }, "Forfeits"];
    [headings.map(String::from)].into_iter().chain(detail.contributions.iter().map(row)).collect()
}
