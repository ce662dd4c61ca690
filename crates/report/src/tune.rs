//! Where a tune's parameters went.

use rokade_runs::kinds::{TuneGoal, TunedParameter};
use rokade_runs::{TuneReport, TunedValue};
use serde_json::{Value, json};

use crate::text;

/// A parameter has moved if it is this many standard deviations of noise from its start.
pub(crate) const NOISES: f64 = 2.0;
const PATH_CELLS: usize = 16;
const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub(crate) struct Line<'a> {
    pub parameter: &'a TunedParameter,
    pub outcome: &'a TunedValue,
}

pub(crate) fn lines<'a>(
    goal: &'a TuneGoal,
    tune: &'a TuneReport,
) -> impl Iterator<Item = Line<'a>> {
    goal.parameters.iter().zip(&tune.values).map(|(parameter, outcome)| Line { parameter, outcome })
}

impl Line<'_> {
    pub(crate) fn end(&self) -> f64 {
        self.parameter.as_played(self.outcome.value)
    }

    fn moved(&self) -> bool {
        (self.outcome.value - self.outcome.start).abs() > NOISES * self.outcome.noise
    }

    pub(crate) fn finding(&self) -> String {
        let verdict = if self.moved() { "moved" } else { "noise" };
        format!("{verdict}{}", if self.outcome.hit_range { ", hit range" } else { "" })
    }

    /// With the decimals that a hundredth of the step needs, if it takes fractions.
    pub(crate) fn number(&self, value: f64) -> String {
        let decimals = (2.0 - self.parameter.c_end.log10()).ceil().clamp(0.0, 12.0) as usize;
        format!("{value:.*}", if self.parameter.fractional { decimals } else { 0 })
    }

    /// No taller than the noise warrants, so that a parameter which only wanders looks flat.
    fn sparkline(&self) -> String {
        let path = &self.outcome.path;
        let (low, high) = path.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
        let height = (high - low).max(2.0 * NOISES * self.outcome.noise).max(f64::MIN_POSITIVE);
        let cells = PATH_CELLS.min(path.len());
        let level = |cell: usize| {
            let value = path[cell * (path.len() - 1) / (cells - 1).max(1)];
            let place = 0.5 + (value - low.midpoint(high)) / height;
            LEVELS[((place * LEVELS.len() as f64) as usize).min(LEVELS.len() - 1)]
        };
        (0..cells).map(level).collect()
    }

    fn json_number(&self, value: f64) -> Value {
        if value.fract() == 0.0 && !self.parameter.fractional {
            json!(value as i64)
        } else {
            json!(value)
        }
    }
}

/// What it is to play.
pub(crate) fn length(goal: &TuneGoal) -> String {
    let segments: Vec<_> = goal.segments.iter().map(u64::to_string).collect();
    format!("{} pairs, with a lag of {}", segments.join(" + "), goal.lag)
}

pub(crate) fn table(goal: &TuneGoal, tune: &TuneReport) -> String {
    let row = |line: Line<'_>| {
        let TunedValue { name, start, noise, .. } = line.outcome;
        let noise = format!("±{}", line.number(NOISES * noise));
        [
            name.clone(),
            line.number(*start),
            line.number(line.end()),
            line.number(line.parameter.c_end),
            noise,
            line.sparkline(),
            line.finding(),
        ]
    };
    text::listing(
        ["Parameter", "Start", "End", "Step", "Noise", "Path", ""],
        lines(goal, tune).map(row),
    )
}

/// The result as `name, value` lines.
pub fn values(goal: &TuneGoal, tune: &TuneReport) -> String {
    let line = |line: Line<'_>| format!("{}, {}\n", text::plain(&line.outcome.name), line.end());
    lines(goal, tune).map(line).collect()
}

/// Lists of runs have no `tune`, and so no parameters.
pub(crate) fn json(goal: &TuneGoal, saved: bool, tune: Option<&TuneReport>) -> Value {
    let parameter = |line: Line<'_>| {
        let Line { parameter, outcome } = line;
        json!({
            "name": outcome.name,
            "start": line.json_number(outcome.start),
            "end": line.json_number(line.end()),
            "unrounded": outcome.value,
            "noise_sd": outcome.noise,
            "moved": line.moved(),
            "hit_range": outcome.hit_range,
            "min": line.json_number(parameter.min),
            "max": line.json_number(parameter.max),
            "c_end": parameter.c_end,
            "r_end": parameter.r_end,
            "path": outcome.path,
        })
    };
    json!({
        "segments": goal.segments,
        "lag": goal.lag,
        "average": goal.average,
        "save": goal.save.as_ref().map(|save| &save.name),
        "saved": saved,
        "parameters": tune.map(|tune| lines(goal, tune).map(parameter).collect::<Value>()),
        "path_pairs": tune.map(|tune| &tune.path_pairs),
    })
}
