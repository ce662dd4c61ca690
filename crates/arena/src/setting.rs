use std::fmt::Display;
use std::ops::RangeInclusive;

/// A limit, player or rule that cannot be used. The message says why, and what can be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(pub(crate) String);

pub(crate) fn check_range<T: PartialOrd + Display>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(SettingError(format!("{what} is {value}, but must be from {low} to {high}")))
}
