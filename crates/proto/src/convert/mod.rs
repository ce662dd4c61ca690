//! Between messages, which may hold anything, and the values of the released crates.
//!
//! These methods are released, and so stay. Rokade itself parses a message through `model`.

mod blobs;
mod conditions;
mod pairs;
mod players;
mod runs;

use std::fmt::Display;

use rokade_arena::Digest;

/// A message lacks a field, or holds a value that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidMessage(String);

pub(crate) fn invalid(cause: impl Display) -> InvalidMessage {
    InvalidMessage(cause.to_string())
}

pub(crate) fn digest(what: &str, bytes: &[u8]) -> Result<Digest, InvalidMessage> {
    let bytes = <[u8; 32]>::try_from(bytes);
    bytes.map(Digest::from).map_err(|_| invalid(format!("{what} must be 32 bytes long")))
}
