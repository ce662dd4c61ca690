//! Constants for those who have none. `examples/spsa` measures them.

use super::plan::LEAST_WHOLE_STEP;
use super::{MAX_PAIRS, Parameter};

/// The span of a parameter with a declared step is at most this many steps.
const MOST_STEPS: f64 = 40.0;
/// A span is at most this many times the room between the default and the nearer end of the range.
const MOST_ROOMS: f64 = 5.0;
/// `c_end`, in spans, for 20 parameters and 10,000 pairs.
const STEP: f64 = 0.155;
/// `r_end * c_end`, in spans, for the same.
const GAIN: f64 = 0.00033;
/// The most that this may be when multiplied by the lag, for one parameter.
const MOST_LAGGED_GAIN: f64 = 0.025;

/// What an engine says about a parameter, and where its tune starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// A parameter's name, or a UCI option's.
    pub name: String,
    /// Its first value in the tune.
    pub start: f64,
    /// The engine's own default, which hints at the parameter's scale.
    pub default: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// A small change that matters, if one is declared. A UCI option has none.
    pub step: Option<f64>,
    /// The engine takes fractions.
    pub fractional: bool,
}

impl Declaration {
    /// The width of the values that are worth trying: the range, unless that is generous.
    fn span(&self) -> f64 {
        let range = self.max - self.min;
        // A step that is clipped on one side pushes the parameter towards that side.
        let room = (self.default - self.min).min(self.max - self.default);
        let span = match self.step.filter(|&step| step > 0.0) {
            Some(step) => (MOST_ROOMS * room.max(step)).min(MOST_STEPS * step),
            None if room > 0.0 => (MOST_ROOMS * room).max(range / 25.0),
            // A default at the very end says nothing about the scale.
            None => range / 2.0,
        };
        span.min(range)
    }

    fn with(&self, c_end: f64, r_end: f64) -> Parameter {
        let &Self { start, min, max, fractional, .. } = self;
        // Any step will do for a range of one value, but 0 is not valid.
        let c_end = if c_end > 0.0 { c_end } else { 0.5 };
        Parameter { name: self.name.clone(), start, min, max, c_end, r_end, fractional }
    }
}

/// The default constants for tuning these parameters together over this many pairs.
///
/// They are meant for a plan that averages, at the [`default_lag`] or less.
pub fn defaults(declarations: &[Declaration], pairs: u64) -> Vec<Parameter> {
    defaults_at_lag(declarations, pairs, default_lag(pairs))
}

/// The [`defaults`], with a gain that is low enough for this lag.
pub fn defaults_at_lag(declarations: &[Declaration], pairs: u64, lag: u64) -> Vec<Parameter> {
    let count = declarations.len() as f64;
    let (many, long) = (count / 20.0, pairs.max(1000) as f64 / 10_000.0);
    // A wide step shows through noise, but is biased on a lopsided surface, so it narrows as each
    // parameter gets more pairs. Hundreds at once would make both sides unlike the tuned engine.
    let crowding = libm::pow(100.0 / count, 0.4).min(1.0);
    let step = STEP * libm::pow(many, 0.15) * libm::pow(long, -0.1) * crowding;
    let gain = GAIN * libm::pow(many, -0.15) * libm::pow(long, -0.6);
    // A parameter that crosses its optimum before the results come in swings ever wider. The fewer
    // the parameters, the steeper each may be.
    let gain = gain.min(MOST_LAGGED_GAIN * count.sqrt() / lag.max(1) as f64);
    let constants = |declaration: &Declaration| {
        let least = if declaration.fractional { 0.0 } else { LEAST_WHOLE_STEP };
        declaration.with((step * declaration.span()).max(least), gain / step)
    };
    declarations.iter().map(constants).collect()
}

/// The customary constants: `c_end` is a twentieth of the range, and `r_end` is 0.002.
///
/// They are meant for a plan that does not average.
pub fn classic(declarations: &[Declaration]) -> Vec<Parameter> {
    declarations.iter().map(|d| d.with((d.max - d.min) / 20.0, 0.002)).collect()
}

/// The default lag of a tune of this many pairs: their square root, and at least 16.
pub fn default_lag(pairs: u64) -> u64 {
    pairs.min(MAX_PAIRS).isqrt().max(16)
}
