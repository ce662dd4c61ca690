//! What can go wrong.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use rokade_proto::InvalidMessage;
use tonic::Status;

/// Why a coordinator did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// Another coordinator has the data folder.
    #[error("another coordinator is running on {0}")]
    Locked(PathBuf),
    /// A file could not be read or written.
    #[error("cannot use {0}: {1}")]
    File(PathBuf, io::Error),
    /// The database could not be opened.
    #[error("cannot open {0}: {1}")]
    Database(PathBuf, String),
    /// The address could not be bound.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The certificate or its key is not usable.
    #[error("cannot set up TLS: {0}")]
    Tls(String),
}

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The call is at fault, and has changed nothing.
    #[error("{}", .0.message())]
    Refused(Box<Status>),
    /// The database is at fault, and the batch must be undone.
    #[error("the coordinator cannot use its database: {0}")]
    Storage(#[from] rusqlite::Error),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn invalid(cause: impl ToString) -> Self {
        Status::invalid_argument(cause.to_string()).into()
    }

    pub fn not_found(cause: impl Into<String>) -> Self {
        Status::not_found(cause).into()
    }

    pub fn conflict(cause: impl Into<String>) -> Self {
        Status::failed_precondition(cause).into()
    }
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        Self::Refused(Box::new(status))
    }
}

impl From<InvalidMessage> for Error {
    fn from(error: InvalidMessage) -> Self {
        Self::invalid(error)
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(status) => *status,
            Error::Storage(_) => Status::unavailable(error.to_string()),
        }
    }
}
