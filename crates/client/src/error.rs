//! Why a call or a draft failed.

use std::fmt::{self, Display};
use std::path::Path;

use rokade_proto::{InvalidMessage, explain, is_proxy_outage, is_transient};
use tonic::{Code, Status};

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// What an engine or a tool said about it.
    pub log: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// What the user typed makes no sense.
    Usage,
    NotFound,
    /// The token is unknown, or does not allow it.
    Denied,
    /// It makes sense, but not as things stand.
    Conflict,
    /// The address is right, but the coordinator or its proxy takes no calls for now.
    Busy,
    /// The coordinator did not answer.
    Unreachable,
    Other,
}

impl Error {
    pub fn new(cause: impl Display) -> Self {
        Self::of(ErrorKind::Other, cause)
    }

    pub fn usage(cause: impl Display) -> Self {
        Self::of(ErrorKind::Usage, cause)
    }

    pub(crate) fn of(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: cause.to_string(), log: String::new() }
    }

    /// Whether the same call may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self.kind, ErrorKind::Busy | ErrorKind::Unreachable)
    }

    /// Says where the fault is.
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn with_log(self, log: &str) -> Self {
        Self { log: log.to_owned(), ..self }
    }

    /// The same fault, when it lies in a file and not on the command line.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { kind: ErrorKind::Other, ..self.at(path.display()) }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        let kind = match status.code() {
            Code::ResourceExhausted => ErrorKind::Busy,
            _ if is_proxy_outage(&status) => ErrorKind::Busy,
            _ if is_transient(&status) => ErrorKind::Unreachable,
            Code::InvalidArgument => ErrorKind::Usage,
            Code::FailedPrecondition | Code::AlreadyExists => ErrorKind::Conflict,
            Code::NotFound => ErrorKind::NotFound,
            Code::Unauthenticated | Code::PermissionDenied => ErrorKind::Denied,
            _ => ErrorKind::Other,
        };
        Self::of(kind, explain(&status))
    }
}

impl From<InvalidMessage> for Error {
    fn from(error: InvalidMessage) -> Self {
        Self::new(error)
    }
}

impl From<rokade_runs::Error> for Error {
    fn from(error: rokade_runs::Error) -> Self {
        Self::new(error)
    }
}
