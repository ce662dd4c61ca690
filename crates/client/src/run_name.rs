//! How people name a run.

use std::str::FromStr;

use rokade_runs::{Run, RunFilter, RunId};

use crate::{Connection, Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub enum RunName {
    Number(RunId),
    /// The newest run, whoever submitted it. A batch stands for its tests.
    Latest,
}

impl FromStr for RunName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("latest") {
            return Ok(Self::Latest);
        }
        let number = text.parse().map_err(|_| "expected a run's number, or `latest`")?;
        Ok(Self::Number(RunId(number)))
    }
}

impl RunName {
    pub async fn id(self, connection: &Connection) -> Result<RunId> {
        let Self::Number(id) = self else {
            let (newest, _) = connection.runs(&RunFilter::default(), 1).await?;
            let none = || Error::of(ErrorKind::NotFound, "there are no runs yet");
            let run = newest.first().ok_or_else(none)?;
            return Ok(run.sharing.filter(|it| it.is_in_batch).map_or(run.id, |it| it.pool));
        };
        Ok(id)
    }

    /// The run, if this version sees all its settings, and so can copy or replay it.
    pub async fn known_run(self, connection: &Connection) -> Result<Run> {
        let run = self.run(connection).await?;
        run.spec.check_known()?;
        Ok(run)
    }

    pub async fn run(self, connection: &Connection) -> Result<Run> {
        connection.run(self.id(connection).await?).await
    }
}
