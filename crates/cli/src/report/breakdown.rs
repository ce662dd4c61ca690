//! A run's results by score, by ending and by worker.

use rokade_arena::Ending;
use rokade_proto::v1;
use rokade_stats::Estimate;

use super::figures::{Figures, has_elo, unit, with_margin};
use super::glance::Tone;
use crate::terminal::plain;

pub(crate) struct Bar {
    pub label: String,
    pub count: u64,
    /// Of the longest bar.
    pub length: f64,
    pub tone: Tone,
}

fn bars<'a>(counts: impl Iterator<Item = (&'a str, u64, Tone)> + Clone) -> Vec<Bar> {
    let most = counts.clone().map(|(_, count, _)| count).max().unwrap_or(0).max(1);
    let bar = |(label, count, tone): (&str, u64, Tone)| Bar {
        label: plain(&label.replace('_', " ")),
        count,
        length: count as f64 / most as f64,
        tone,
    };
    counts.map(bar).collect()
}

/// A heading and the pentanomial, or for single games their results.
pub(crate) fn scores(run: &v1::Run) -> (&'static str, Vec<Bar>) {
    use Tone::{Bad, Busy, Calm, Good};
    let [ll, ld, dd, dw, ww] = Figures::of(run).penta.counts();
    if unit(run) == "games" {
        let counts = [("1-0", ww, Busy), ("draw", dd, Calm), ("0-1", ll, Busy)];
        return ("Games by result", bars(counts.into_iter()));
    }
    let counts =
        [("0", ll, Bad), ("½", ld, Bad), ("1", dd, Calm), ("1½", dw, Good), ("2", ww, Good)];
    ("Pairs by score", bars(counts.into_iter()))
}

pub(crate) fn endings(detail: &v1::RunDetail) -> Vec<Bar> {
    bars(detail.endings.iter().map(|count| {
        let is_forfeit = Ending::ALL.iter().any(|it| it.is_forfeit() && it.name() == count.ending);
        (&*count.ending, count.games, if is_forfeit { Tone::Bad } else { Tone::Busy })
    }))
}

/// Headings, and for each worker its name, its pairs, the Elo that they show, and their forfeits.
pub(crate) fn contributions(run: &v1::Run, detail: &v1::RunDetail) -> Vec<[String; 4]> {
    let row = |contribution: &v1::Contribution| {
        let tally = contribution.tally.clone().unwrap_or_default();
        let (penta, sides) = (tally.to_penta(), [tally.forfeits, tally.opponent_forfeits]);
        let forfeits: u64 = sides.iter().flatten().map(|side| side.time + side.failures()).sum();
        let Estimate { elo, elo_margin, .. } = Estimate::of(&penta);
        let elo = if has_elo(run) { with_margin(elo, elo_margin) } else { String::new() };
        [plain(&contribution.name), penta.pairs().to_string(), elo, forfeits.to_string()]
    };
    let played = if unit(run) == "games" { "Games" } else { "Pairs" };
    let headings = ["Worker", played, if has_elo(run) { "Elo" } else { "" }, "Forfeits"];
    [headings.map(String::from)].into_iter().chain(detail.contributions.iter().map(row)).collect()
}
