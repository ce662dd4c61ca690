//! One dimension of a tune.

use rokade_engine::{ParamSet, params};
use rokade_stats::spsa;

use crate::{Error, Result};

/// A parameter of the embedded engine, or a UCI option, with its constants.
#[derive(Clone, Debug, PartialEq)]
pub struct TunedParameter {
    /// Its name.
    pub name: String,
    /// Its first value. A request may leave it out, to start from dev's.
    pub start: Option<f64>,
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

impl From<spsa::Parameter> for TunedParameter {
    fn from(parameter: spsa::Parameter) -> Self {
        let spsa::Parameter { name, start, min, max, c_end, r_end, fractional } = parameter;
        Self { name, start: Some(start), min, max, c_end, r_end, fractional }
    }
}

impl TunedParameter {
    /// The nearest value that the engine can be given.
    pub fn as_played(&self, value: f64) -> f64 {
        if self.fractional {
            return value;
        }
        // Adding zero turns a negative zero, which would be written "-0", into zero.
        value.round().max(self.min.ceil()).min(self.max.floor()) + 0.0
    }

    /// A start that is still open stands in as the least value, so that the rest can be checked.
    pub(super) fn to_spsa(&self) -> spsa::Parameter {
        let Self { name, start, min, max, c_end, r_end, fractional } = self.clone();
        spsa::Parameter { name, start: start.unwrap_or(min), min, max, c_end, r_end, fractional }
    }

    /// Holds it against the embedded engine, if that is `dev`, and sees that it has a start.
    pub(super) fn prepare(&mut self, dev: Option<&ParamSet>) -> Result {
        let name = &self.name;
        let Some(dev) = dev else {
            let missing = || Error::Invalid(format!("the option {name:.200?} needs a start"));
            return self.start.map(drop).ok_or_else(missing);
        };
        let fault = match params::all().iter().find(|info| info.name == name) {
            None => format!("the embedded engine has no parameter {name:.200?}"),
            Some(info) if self.min < info.min.into() || self.max > info.max.into() => {
                let (min, max) = (info.min, info.max);
                format!("the range of {name} goes beyond the engine's own, {min} to {max}")
            }
            Some(_) if self.fractional => format!("{name} takes whole numbers only"),
            Some(_) => {
                self.start = self.start.or(dev.get(name).map(f64::from));
                return Ok(());
            }
        };
        Err(Error::Invalid(fault))
    }
}
