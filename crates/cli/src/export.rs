//! What a run has made, as a file: the quiet positions of its games, or a tune's values.

use std::fmt;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;

use rokade_client::Connection;
use rokade_fit::{Totals, Writer};
use rokade_report::tuned_values;
use rokade_runs::Run;
use serde_json::{Value, json};

use crate::args::data::Format;
use crate::failure::{Failure, Result};
use crate::replacement::Replacement;
use crate::terminal;

pub(crate) struct Export {
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Option<Format>,
}

/// What an export held.
pub(crate) struct Written {
    path: PathBuf,
    /// `None` for a tune's values.
    totals: Option<Totals>,
}

impl Export {
    /// Fails now, and not after the games, if the file cannot be written.
    pub fn to_file(path: PathBuf, format: Option<Format>) -> Result<Self> {
        Replacement::check(&path)?;
        Ok(Self { path: Some(path), format })
    }

    pub fn to_stdout(format: Option<Format>) -> Result<Self> {
        if format == Some(Format::Compact) && io::stdout().is_terminal() {
            return Err(Failure::usage("the compact form is not for a terminal: give --out"));
        }
        Ok(Self { path: None, format })
    }

    pub async fn write(&self, connection: &Connection, run: &Run) -> Result<Written> {
        let Some(path) = self.path.clone() else {
            let totals = self.write_to(connection, run, io::stdout()).await?;
            return Ok(Written { path: PathBuf::new(), totals });
        };
        let mut file = Replacement::of(&path)?;
        let totals = self.write_to(connection, run, &mut file).await?;
        file.finish()?;
        Ok(Written { path, totals })
    }

    async fn write_to(
        &self,
        connection: &Connection,
        run: &Run,
        mut out: impl Write,
    ) -> Result<Option<Totals>> {
        let failed = |error| self.unwritable(error);
        if run.flagged {
            terminal::warn(&[format!("run {} has games from a quarantined worker", run.id)]);
        }
        if let Some(goal) = run.spec.goal.tune().filter(|_| self.format.is_none()) {
            let lines = tuned_values(goal, &connection.tune(run.id).await?);
            return out.write_all(lines.as_bytes()).map(|()| None).map_err(failed);
        }
        connection.require_games(run).await?;

        let book = connection.book(run.spec.book.sha256).await?;
        let mut writer = Writer::new(out, self.form()).map_err(failed)?;
        let (mut pairs, mut read) = (connection.pairs(run.id, 0..run.tally.pairs(), false), 0);
        while let Some(pair) = pairs.next().await? {
            let opening = pair.assignment.to_opening(&book)?;
            pair.games
                .iter()
                .try_for_each(|game| writer.write_game(&opening, game))
                .map_err(failed)?;
            read += pair.games.len() as u64;
        }
        warn_of_pruned(run, read);
        let totals = writer.totals();
        writer.finish().map(|_| Some(totals)).map_err(failed)
    }

    fn form(&self) -> rokade_fit::Format {
        let is_text = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            ["txt", "epd"].iter().any(|text| extension.eq_ignore_ascii_case(text))
        };
        match self.format {
            Some(Format::Compact) => rokade_fit::Format::Compact,
            None if !self.path.as_ref().is_none_or(is_text) => rokade_fit::Format::Compact,
            Some(Format::Text) | None => rokade_fit::Format::Text,
        }
    }

    fn unwritable(&self, error: io::Error) -> Failure {
        match &self.path {
            _ if error.kind() == ErrorKind::BrokenPipe => Failure::OUTPUT_CLOSED,
            Some(path) => Failure::new(format!("cannot write {}: {error}", path.display())),
            None => Failure::new(format!("cannot write the output: {error}")),
        }
    }
}

/// Says so if a run has played more games than were `read`.
pub(crate) fn warn_of_pruned(run: &Run, read: u64) {
    let games = run.tally.pairs() * run.spec.goal.unit().games();
    if read < games {
        terminal::warn(&[format!("{} games were pruned from run {}", games - read, run.id)]);
    }
}

impl Written {
    pub fn json(&self) -> Value {
        json!({
            "file": self.path.to_string_lossy(),
            "games": self.totals.map(|totals| totals.games),
            "positions": self.totals.map(|totals| totals.positions),
        })
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match self.totals {
            Some(Totals { games, positions }) => {
                write!(f, "Wrote {positions} positions of {games} games to {path}.")
            }
            None => write!(f, "Wrote the values to {path}."),
        }
    }
}
