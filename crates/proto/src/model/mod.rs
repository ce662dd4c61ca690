//! Between messages, on which every field is optional, and the plain values of `rokade-runs`.
//!
//! A message is parsed once, where it arrives. Parsing checks its form; whether a request makes
//! sense is for the coordinator to say. These conversions are internal, as their other side is.

mod change;
mod cluster;
mod data;
mod description;
mod detail;
mod enums;
mod files;
mod games;
mod goal;
mod job;
mod player;
mod requirements;
mod review;
mod run;
mod shared;
mod spec;

use crate::InvalidMessage;
use crate::convert::{digest, invalid};

type Result<T> = std::result::Result<T, InvalidMessage>;

#[doc(hidden)]
impl From<rokade_runs::Error> for InvalidMessage {
    fn from(error: rokade_runs::Error) -> Self {
        invalid(error)
    }
}

/// Parses a field that must be there.
fn required<M, T>(what: &str, message: Option<M>) -> Result<T>
where
    M: TryInto<T, Error: Into<InvalidMessage>>,
{
    message.ok_or_else(|| invalid(format!("{what} is missing")))?.try_into().map_err(Into::into)
}

fn optional<M: TryInto<T, Error = InvalidMessage>, T>(message: Option<M>) -> Result<Option<T>> {
    message.map(M::try_into).transpose()
}

fn parse_all<M: TryInto<T, Error = InvalidMessage>, T>(messages: Vec<M>) -> Result<Vec<T>> {
    messages.into_iter().map(M::try_into).collect()
}

fn write_all<'a, T: 'a, M: From<&'a T>>(values: impl IntoIterator<Item = &'a T>) -> Vec<M> {
    values.into_iter().map(M::from).collect()
}

/// The protocol has an empty text for one that is absent.
fn given(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

fn or_empty(text: &Option<String>) -> String {
    text.clone().unwrap_or_default()
}
