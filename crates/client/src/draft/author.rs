//! Who chose the programs of a run, and so whether this machine should run them.

use rokade_runs::Run;

use crate::{Connection, Error, Result};

#[derive(Clone, PartialEq, Eq)]
pub enum Author {
    /// The one who gives this command.
    User,
    /// Another user of the coordinator.
    Other(String),
    /// A spec file, which names something that is not on this machine.
    SpecFile,
}

impl Author {
    pub async fn of(run: &Run, connection: &Connection) -> Result<Self> {
        let is_own =
            connection.server().await?.caller.is_some_and(|caller| caller.user == run.user);
        Ok(if is_own { Self::User } else { Self::Other(run.user.clone()) })
    }

    /// Refuses to run others' programs on this machine.
    pub fn require_trust(&self) -> Result {
        let whose = match self {
            Self::User => return Ok(()),
            Self::Other(user) => format!("that run's programs came from {user}"),
            Self::SpecFile => {
                "the spec names programs or files that are not on this machine".to_owned()
            }
        };
        Err(Error::usage(format!("{whose}; give --allow-external to run them here")))
    }
}
