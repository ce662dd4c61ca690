//! Why a job cannot be played here.

use std::fmt::Display;

use rokade_arena::{Digest, PlayError, SetupError};
use rokade_proto::{InvalidMessage, explain};
use tonic::Status;

/// What a `Failure` message says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JobFailure {
    pub error: String,
    /// The end of a build's or an engine's output.
    pub log: String,
    /// The archives of patches that cannot play together, if that is the cause.
    pub patches: Vec<Digest>,
}

impl JobFailure {
    pub fn new(error: impl Display) -> Self {
        Self::with_log(error, String::new())
    }

    pub fn with_log(error: impl Display, log: String) -> Self {
        Self { error: error.to_string(), log, patches: Vec::new() }
    }

    /// Whether it tells of a full disk, in the words that systems give to any program.
    pub fn is_for_lack_of_space(&self) -> bool {
        let signs = ["No space left on device", "uota exceeded", "not enough space on the disk"];
        signs.iter().any(|sign| self.error.contains(sign) || self.log.contains(sign))
    }

    /// Says what the failure concerns.
    pub fn about(self, subject: impl Display) -> Self {
        Self { error: format!("{subject}: {}", self.error), ..self }
    }
}

/// Turns any error into a failure that says what was being done.
pub(crate) trait Context<T> {
    fn context(self, doing: impl Display) -> Result<T, JobFailure>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn context(self, doing: impl Display) -> Result<T, JobFailure> {
        self.map_err(|error| JobFailure::new(error).about(doing))
    }
}

impl From<Status> for JobFailure {
    fn from(status: Status) -> Self {
        Self::new(explain(&status))
    }
}

impl From<InvalidMessage> for JobFailure {
    fn from(error: InvalidMessage) -> Self {
        Self::new(error)
    }
}

impl From<rokade_runs::Error> for JobFailure {
    fn from(error: rokade_runs::Error) -> Self {
        Self::new(error)
    }
}

impl From<SetupError> for JobFailure {
    fn from(error: SetupError) -> Self {
        Self::with_log(&error, error.log().to_owned())
    }
}

impl From<PlayError> for JobFailure {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Setup(error) => error.into(),
            error => Self::new(error),
        }
    }
}
