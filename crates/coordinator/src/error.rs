//! Why a call fails. `api/status.rs` gives each cause its status code.

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Every case but `Storage` is a refusal: the call has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    /// What was asked makes no sense.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    AlreadyExists(String),
    /// It makes sense, but not as things stand.
    #[error("{0}")]
    Conflict(String),
    /// The caller's token does not allow it.
    #[error("{0}")]
    Forbidden(String),
    /// The caller has no valid token.
    #[error("{0}")]
    Unauthenticated(&'static str),
    #[error("too many calls a second with this token")]
    TooManyCalls,
    /// It may work if it is tried again.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Internal(String),
    /// What was read is not what was stored.
    #[error("{0}")]
    Damaged(String),
    /// The database is at fault, and the batch must be undone.
    #[error("the coordinator cannot use its database: {0}")]
    Storage(String),
}

impl Error {
    pub fn invalid(cause: impl ToString) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub fn not_found(cause: impl Into<String>) -> Self {
        Self::NotFound(cause.into())
    }

    pub fn conflict(cause: impl Into<String>) -> Self {
        Self::Conflict(cause.into())
    }

    pub fn unavailable(cause: impl ToString) -> Self {
        Self::Unavailable(cause.to_string())
    }

    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::Storage(_))
    }
}

impl From<rokade_runs::Error> for Error {
    fn from(error: rokade_runs::Error) -> Self {
        match error {
            rokade_runs::Error::Invalid(cause) => Self::Invalid(cause),
            rokade_runs::Error::Conflict(cause) => Self::Conflict(cause),
        }
    }
}

impl From<rokade_proto::InvalidMessage> for Error {
    fn from(error: rokade_proto::InvalidMessage) -> Self {
        Self::invalid(error)
    }
}
