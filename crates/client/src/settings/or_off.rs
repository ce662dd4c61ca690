//! A setting that can be turned off.

use std::fmt::{self, Display};
use std::str::FromStr;

/// A rule, or the word `off`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OrOff<T>(pub Option<T>);

impl<T: FromStr> FromStr for OrOff<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        (!text.trim().eq_ignore_ascii_case("off")).then(|| text.parse()).transpose().map(Self)
    }
}

impl<T: Display> Display for OrOff<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(rule) => rule.fmt(f),
            None => f.write_str("off"),
        }
    }
}
