//! How a command ends other than well, and its exit status.

use std::fmt::Display;
use std::process::ExitCode;

use rokade_proto::{InvalidMessage, explain};
use tonic::{Code, Status};

use crate::terminal;

const LOG_LINES: usize = 20;

pub(crate) type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub(crate) struct Failure {
    /// Empty if all has been said.
    pub message: String,
    /// What an engine or a tool said about it.
    log: String,
    status: u8,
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

    pub fn with_log(self, log: &str) -> Self {
        Self { log: log.to_owned(), ..self }
    }

    /// The same fault, when it lies in a file and not on the command line.
    pub fn in_file(self, path: &std::path::Path) -> Self {
        Self { status: 1, ..self.at(path.display()) }
    }

    pub fn report(self) -> ExitCode {
        if !self.message.is_empty() {
            terminal::error(&self.message);
        }
        terminal::quoted(&self.log, LOG_LINES).iter().for_each(|line| terminal::note(line));
        ExitCode::from(self.status)
    }
}

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        match status.code() {
            Code::InvalidArgument => Self::usage(explain(&status)),
            _ => Self::new(explain(&status)),
        }
    }
}

impl From<InvalidMessage> for Failure {
    fn from(error: InvalidMessage) -> Self {
        Self::new(error)
    }
}
