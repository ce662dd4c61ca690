//! What is tuned, for how long, and the limits of both.

use std::collections::HashSet;

use thiserror::Error;

/// The most parameters in a tune.
pub(crate) const MAX_PARAMETERS: usize = 10_000;
/// The most pairs in a tune, over all its segments.
pub const MAX_PAIRS: u64 = 100_000_000;
/// The most segments in a tune.
const MAX_SEGMENTS: usize = 1000;
/// The greatest lag.
pub const MAX_LAG: u64 = 1_000_000;

/// The least step that always gives the two sides different whole numbers.
pub(super) const LEAST_WHOLE_STEP: f64 = 0.5;

const MAX_NAME_BYTES: usize = 200;
/// Whole numbers of this size are exact, and no sum of squares overflows.
const MAX_MAGNITUDE: f64 = 1e15;

/// One dimension of a tune.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// A parameter's name, or a UCI option's.
    pub name: String,
    /// Its first value.
    pub start: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The size of the step in the last pair of a segment.
    pub c_end: f64,
    /// The gain in the last pair of a segment, over the square of that step.
    pub r_end: f64,
    /// The engine is given fractions, not whole numbers.
    pub fractional: bool,
}

/// Everything that decides a tune, but for its results.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What is tuned.
    pub parameters: Vec<Parameter>,
    /// The pairs of each segment. Each has its own schedule, and starts from the last one's result.
    pub segments: Vec<u64>,
    /// The most pairs in flight: pair `k` is played with the updates of the pairs up to `k - lag`.
    pub lag: u64,
    /// A segment ends at the mean of its second half, not at its last values.
    pub average: bool,
    /// Decides the directions of the steps, and the rounding.
    pub seed: u64,
}

/// Why a [`Plan`] is refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpsaError {
    /// There are no parameters, or too many.
    #[error("a tune needs from 1 to {MAX_PARAMETERS} parameters, not {0}")]
    Parameters(usize),
    /// A name is empty, too long, or has a control character. This is how it begins.
    #[error("{0:?} is not a name: use from 1 to {MAX_NAME_BYTES} bytes of printable text")]
    Name(String),
    /// Two parameters have one name. As in UCI, case does not tell names apart.
    #[error("{0} is listed twice: remove one")]
    Duplicate(String),
    /// A parameter's numbers make no sense.
    #[error("{name}: {problem}")]
    Numbers {
        /// The parameter.
        name: String,
        /// What is wrong with them.
        problem: String,
    },
    /// There are no segments, or too many.
    #[error("a tune has from 1 to {MAX_SEGMENTS} segments, not {0}")]
    Segments(usize),
    /// A segment is empty, or the tune is too long.
    #[error("a tune needs at least 1 pair in each segment, and at most {MAX_PAIRS} in all")]
    Pairs,
    /// The lag is 0, or too great.
    #[error("the lag must be from 1 to {MAX_LAG} pairs, not {0}")]
    Lag(u64),
}

impl Parameter {
    /// Checks the name and the numbers.
    pub fn validate(&self) -> Result<(), SpsaError> {
        let name = &self.name;
        if name.trim().is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control)
        {
            return Err(SpsaError::Name(name.chars().take(40).collect()));
        }
        match self.problem() {
            Some(problem) => Err(SpsaError::Numbers { name: name.clone(), problem }),
            None => Ok(()),
        }
    }

    /// The same with a step of at least a half, if it takes whole numbers. Below that, both sides
    /// would often be given the same one. As in OpenBench, the gain `r_end * c_end²` stays.
    #[must_use]
    pub fn with_least_step(self) -> Self {
        if self.fractional || self.c_end >= LEAST_WHOLE_STEP {
            return self;
        }
        let shrink = self.c_end / LEAST_WHOLE_STEP;
        Self { c_end: LEAST_WHOLE_STEP, r_end: self.r_end * shrink * shrink, ..self }
    }

    fn problem(&self) -> Option<String> {
        let &Self { start, min, max, c_end, r_end, .. } = self;
        let all =
            [("start", start), ("min", min), ("max", max), ("c_end", c_end), ("r_end", r_end)];
        let absurd = all.iter().find(|(_, x)| !(-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(x));
        Some(if let Some((what, x)) = absurd {
            format!("{what} must be a number within ±{MAX_MAGNITUDE:e}, not {x:e}")
        } else if min > max {
            format!("min {min} is above max {max}")
        } else if !(min..=max).contains(&start) {
            format!("start {start} is outside the range from {min} to {max}")
        } else if c_end <= 0.0 {
            format!("c_end must be above 0, not {c_end}")
        } else if r_end <= 0.0 {
            format!("r_end must be above 0, not {r_end}")
        } else if !self.fractional && min.ceil() > max.floor() {
            format!("there is no whole number from {min} to {max}: mark it as a float")
        } else {
            return None;
        })
    }

    /// What an engine is given for `value`. `dither`, from 0 to below 1, decides the rounding.
    pub(super) fn sent(&self, value: f64, dither: f64) -> f64 {
        if self.fractional {
            return value.clamp(self.min, self.max);
        }
        // Adding zero turns -0 into 0.
        (value + dither).floor().clamp(self.min.ceil(), self.max.floor()) + 0.0
    }
}

impl Plan {
    /// Checks the parameters and the sizes.
    pub fn validate(&self) -> Result<(), SpsaError> {
        if !(1..=MAX_PARAMETERS).contains(&self.parameters.len()) {
            return Err(SpsaError::Parameters(self.parameters.len()));
        }
        let mut names = HashSet::new();
        for parameter in &self.parameters {
            parameter.validate()?;
            if !names.insert(parameter.name.to_ascii_lowercase()) {
                return Err(SpsaError::Duplicate(parameter.name.clone()));
            }
        }
        if !(1..=MAX_SEGMENTS).contains(&self.segments.len()) {
            return Err(SpsaError::Segments(self.segments.len()));
        }
        if self.segments.contains(&0) || self.pairs() > MAX_PAIRS {
            return Err(SpsaError::Pairs);
        }
        if !(1..=MAX_LAG).contains(&self.lag) {
            return Err(SpsaError::Lag(self.lag));
        }
        Ok(())
    }

    /// The pairs of all segments.
    pub fn pairs(&self) -> u64 {
        self.segments.iter().fold(0, |sum, &pairs| sum.saturating_add(pairs))
    }
}
