//! Why a run cannot be as somebody asks.

use std::fmt::Display;

/// The outcome of a check.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A refusal, in words for the one who asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// What was asked makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// It makes sense, but not for the run as it stands.
    #[error("{0}")]
    Conflict(String),
}

impl Error {
    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }
}
