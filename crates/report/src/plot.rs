//! A run's paths, ready to be drawn in a terminal or on a page.

use std::collections::HashMap;

use rokade_runs::{Baseline, TunedValue};
use rokade_stats::{Estimate, Penta, Sprt};

use crate::figures::with_margin;
use crate::text::plain;
use crate::tone::Tone;
use crate::tune::{Line, NOISES};

/// Something over the pairs played, or over promotions. All its values are within `range`.
pub struct Plot {
    pub title: String,
    /// What it has come to.
    pub caption: String,
    /// How far it goes, in its `unit`.
    pub pairs: f64,
    pub unit: &'static str,
    pub range: [f64; 2],
    /// The range's low end, middle and high end.
    pub ticks: [String; 3],
    pub line: Vec<(f64, f64)>,
    /// The two edges of an interval around the line, if it has one.
    pub band: [Vec<(f64, f64)>; 2],
    /// Levels to compare it with.
    pub guides: Vec<(f64, Tone)>,
}

impl Plot {
    fn new(
        title: &str,
        [low, high]: [f64; 2],
        tick: impl Fn(f64) -> String,
        points: impl Iterator<Item = (u64, f64)>,
    ) -> Self {
        let line = within([low, high], points);
        Self {
            title: plain(title),
            caption: String::new(),
            pairs: line.last().map_or(1.0, |&(pairs, _)| pairs.max(1.0)),
            unit: "pairs",
            range: [low, high],
            ticks: [low, low.midpoint(high), high].map(tick),
            line,
            band: Default::default(),
            guides: Vec::new(),
        }
    }

    pub(crate) fn llr(sprt: &Sprt, path: &[Penta]) -> Self {
        let (lower, upper) = sprt.llr_bounds();

        let points = path.iter().filter_map(|penta| Some((penta.pairs(), sprt.llr(penta)?)));
        let tick = |llr: f64| format!("{:.2}", (llr * 100.0).round() / 100.0 + 0.0);
        Self {
            guides: vec![(upper, Tone::Good), (0.0, Tone::Calm), (lower, Tone::Bad)],
            ..Self::new("LLR", [lower, upper], tick, [(0, 0.0)].into_iter().chain(points))
        }
    }

    /// The first pairs swing far more than the rest, so the range follows the last interval.
    pub(crate) fn elo(last: &Estimate, path: &[Penta]) -> Self {
        let path: Vec<_> = path.iter().map(|penta| (penta.pairs(), Estimate::of(penta))).collect();
        let edge = |side: f64| {
            path.iter()
                .filter_map(move |(pairs, it)| Some((*pairs, it.elo? + side * it.elo_margin?)))
        };
        let (elo, reach) = (last.elo.unwrap_or(0.0), 3.0 * last.elo_margin.unwrap_or(30.0));
        let range = [-1.0, 1.0].map(|side| elo.round() + side * reach.ceil().max(1.0));
        Self {
            caption: "with its 95% interval".to_owned(),
            band: [-1.0, 1.0].map(|side| within(range, edge(side))),
            guides: Vec::from_iter((range[0] < 0.0 && range[1] > 0.0).then_some((0.0, Tone::Calm))),
            ..Self::new("Elo", range, |elo| format!("{elo:+.0}"), edge(0.0))
        }
    }

    /// The sum of what the tests of some baselines measured, from the first. A baseline without a
    /// test adds nothing, unless it brings back earlier values, and with them their level.
    pub fn progress(baselines: &[Baseline]) -> Self {
        let (mut levels, mut known, mut level) = (Vec::new(), HashMap::new(), (0.0, 0.0));
        for baseline in baselines {
            level = match baseline.penta.map(|penta| Estimate::of(&penta)) {
                // A margin that is not known leaves those after it unknown too.
                Some(Estimate { elo, elo_margin, .. }) => (
                    level.0 + elo.unwrap_or(0.0),
                    f64::hypot(level.1, elo_margin.unwrap_or(f64::NAN)),
                ),
                None => known.get(&baseline.digest).copied().unwrap_or(level),
            };
            known.insert(baseline.digest, level);
            levels.push(level);
        }
        let edge = |side: f64| {
            let shifted = move |&(elo, margin): &(f64, f64)| {
                if margin.is_nan() { elo } else { elo + side * margin }
            };
            (0..).zip(levels.iter().map(shifted))
        };
        let reach =
            |side: f64, least: f64| edge(side).fold(least, |most, (_, it)| most.max(side * it));
        let range = [0.0 - reach(-1.0, 0.0).ceil(), reach(1.0, 1.0).ceil()];
        Self {
            caption: format!(
                "{} since the first",
                with_margin(Some(level.0), Some(level.1).filter(|it| !it.is_nan()))
            ),
            unit: "promotions",
            band: [-1.0, 1.0].map(|side| within(range, edge(side))),
            guides: vec![(0.0, Tone::Calm)],
            ..Self::new("Elo gained", range, |elo| format!("{elo:+.0}"), edge(0.0))
        }
    }

    /// No taller than the noise warrants, so that a parameter which only wanders looks flat.
    pub(crate) fn parameter(line: &Line<'_>, pairs: &[u64]) -> Self {
        let TunedValue { name, start, noise, path, .. } = line.outcome;
        let reach = (NOISES * noise).max(line.parameter.c_end / 4.0);
        let spanned = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
        let range = path.iter().fold([start - reach, start + reach], spanned);
        let points = pairs.iter().copied().zip(path.iter().copied());
        let [from, to] = [*start, line.end()].map(|value| line.number(value));
        Self {
            caption: match pairs.last() {
                None | Some(0) => from,
                Some(_) => format!("{from} → {to}, {}", line.finding()),
            },
            guides: vec![(*start, Tone::Calm)],
            ..Self::new(name, range, |value| line.number(value), points)
        }
    }
}

fn within([low, high]: [f64; 2], points: impl Iterator<Item = (u64, f64)>) -> Vec<(f64, f64)> {
    points.map(|(pairs, value)| (pairs as f64, value.max(low).min(high))).collect()
}

#[cfg(test)]
mod tests {
    use rokade_arena::Digest;

    use super::*;

    #[test]
    fn progress_adds_up_the_tests_and_follows_a_step_back() {
        let penta = Penta::new([1, 10, 20, 20, 4]);
        let baseline = |(values, is_tested): (u8, bool)| Baseline {
            version: 1,
            digest: Digest::of(&[values]),
            label: String::new(),
            run: None,
            user: None,
            promoted_at: 0,
            flagged: false,
            penta: is_tested.then_some(penta),
        };
        let history = [(0, false), (1, true), (2, true), (3, false), (1, false)].map(baseline);
        let gain = Estimate::of(&penta).elo.unwrap();
        let levels: Vec<_> = Plot::progress(&history).line.iter().map(|point| point.1).collect();
        assert_eq!(levels, [0.0, gain, 2.0 * gain, 2.0 * gain, gain]);
    }
}
