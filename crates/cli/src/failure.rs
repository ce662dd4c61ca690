//! How a command ends other than well, and its exit status.

use std::fmt::Display;

use rokade_client::ErrorKind;

pub(crate) type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub(crate) struct Failure {
    /// Empty if all has been said.
    pub message: String,
    /// What an engine or a tool said about it.
    pub log: String,
    pub status: u8,
}

impl Failure {
    /// Nobody reads the output any more, which is no fault.
    pub const OUTPUT_CLOSED: Self = Self::silent(0);
    pub const REJECTED: Self = Self::silent(3);
    pub const INCONCLUSIVE: Self = Self::silent(4);
    pub const INTERRUPTED: Self = Self::silent(130);

    const fn silent(status: u8) -> Self {
        Self { message: String::new(), log: String::new(), status }
    }

    pub fn new(cause: impl Display) -> Self {
        Self { message: cause.to_string(), ..Self::silent(1) }
    }

    pub fn usage(cause: impl Display) -> Self {
        Self { message: cause.to_string(), ..Self::silent(2) }
    }

    /// Lets a command whose output nobody reads go on to the exit status of its outcome.
    pub fn unless_output_closed(self) -> Result {
        if self.status == Self::OUTPUT_CLOSED.status { Ok(()) } else { Err(self) }
    }

    /// Says where the fault is.
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<rokade_client::Error> for Failure {
    fn from(rokade_client::Error { kind, message, log }: rokade_client::Error) -> Self {
        Self { message, log, status: if kind == ErrorKind::Usage { 2 } else { 1 } }
    }
}

impl From<rokade_runs::Error> for Failure {
    fn from(error: rokade_runs::Error) -> Self {
        Self::new(error)
    }
}
