//! What a run has made, as files: the positions of its games, or a tune's values.

mod destination;
mod numbered;
mod written;

use std::io::{self, ErrorKind, IsTerminal};
use std::ops::Range;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rokade_client::Connection;
use rokade_report::tuned_values;
use rokade_runs::Run;
use rokade_training::{Exporter, Files, Format, Heading, Part, Settings, Totals};

use self::destination::Destination;
use self::numbered::Numbered;
pub(crate) use self::written::Written;
use crate::args::data::{self, ExportOptions};
use crate::failure::{Failure, Result};
use crate::replacement::{self, Replacement};
use crate::terminal;

/// Games, or positions of a shuffle, between two updates of the bar.
const BAR_STEP: u64 = 1024;

pub(crate) struct Export {
    /// `None` for standard output.
    path: Option<PathBuf>,
    /// Without one, a tune gives its values.
    has_format: bool,
    settings: Settings,
    options: ExportOptions,
}

impl Export {
    /// One with the default options.
    pub fn to_file(path: PathBuf, format: Option<data::Format>) -> Result<Self> {
        Self::new(Some(path), format, ExportOptions::default())
    }

    /// Fails now, and not after the games, if the file cannot be written.
    pub fn new(
        path: Option<PathBuf>,
        format: Option<data::Format>,
        options: ExportOptions,
    ) -> Result<Self> {
        let settings =
            options.settings(format.map_or_else(|| usual_format(path.as_deref()), Into::into));
        settings.check().map_err(Failure::usage)?;
        match &path {
            Some(path) if replacement::is_stream(path) && options.is_numbered() => {
                return Err(Failure::usage("--split and --continue need --out to name a file"));
            }
            Some(path) => Replacement::check(path)?,
            None if settings.format != Format::Text && io::stdout().is_terminal() => {
                let name = format!("{:?}", settings.format).to_lowercase();
                return Err(Failure::usage(format!(
                    "the {name} form is not for a terminal: give --out"
                )));
            }
            None => {}
        }
        Ok(Self { path, has_format: format.is_some(), settings, options })
    }

    pub async fn write(&self, connection: &Connection, run: &Run) -> Result<Written> {
        if run.flagged {
            terminal::warn(&[format!("run {} has games from a quarantined worker", run.id)]);
        }
        if let Some(goal) = run.spec.goal.tune().filter(|_| !self.has_format) {
            if self.options != ExportOptions::default() {
                return Err(Failure::usage(
                    "a tune gives its values; for its positions, give --format",
                ));
            }
            let lines = tuned_values(goal, &connection.tune(run.id).await?);
            let mut file = Destination::one(self.path.as_deref())?;
            file.write(lines.as_bytes())
                .and_then(|()| file.close(Part::default(), None))
                .map_err(failed)?;
            return Ok(Written::values(self.path.clone().unwrap_or_default()));
        }
        let (destination, pairs) = self.open(connection, run).await?;
        let (destination, totals) =
            self.write_pairs(connection, run, pairs.clone(), destination).await?;
        let files = destination.finish(pairs.end).map_err(failed)?;
        let mut pruned = 0;
        if self.options.prune && totals.positions > 0 {
            pruned = connection.prune_part(&[run.id], pairs.clone(), false).await?.games;
        }
        let path = self.path.clone().unwrap_or_default();
        Ok(Written { path, files, totals: Some(totals), pairs, pruned })
    }

    /// Gives the pairs that are to be written too. All that can be refused is refused here.
    async fn open(&self, connection: &Connection, run: &Run) -> Result<(Destination, Range<u64>)> {
        let (ExportOptions { from, go_on, prune, .. }, id) = (&self.options, run.id);
        let (counted, unit) = (run.tally.pairs(), run.spec.goal.unit().plural());
        if from.is_some_and(|from| from > counted) {
            return Err(Failure::new(format!("--from is past the {counted} {unit} of run {id}")));
        }
        if *prune {
            connection.prune_part(&[id], 0..0, true).await?;
        }
        let (destination, from) = match &self.path {
            Some(path) if self.options.is_numbered() => {
                let heading =
                    Heading { run: id.0, run_seed: run.spec.seed, settings: self.settings };
                let (files, next) = Numbered::open(path, heading, *go_on, *from)?;
                (Destination::Numbered(files), next)
            }
            path => (Destination::one(path.as_deref())?, from.unwrap_or(0)),
        };
        if from < counted {
            connection.require_games(run).await?;
        }
        if *prune && let games @ 1.. = connection.prune_part(&[id], 0..from, true).await?.games {
            terminal::warn(&[format!(
                "run {id} still has {games} games before game {from}, which were not pruned, or were played \
                 again after a quarantine; an export under another name has them, and \
                 `rokade prune {id} --before {from}` deletes them"
            )]);
        }
        Ok((destination, from..counted.max(from)))
    }

    async fn write_pairs(
        &self,
        connection: &Connection,
        run: &Run,
        range: Range<u64>,
        destination: Destination,
    ) -> Result<(Destination, Totals)> {
        let book = connection.book(run.spec.book.sha256).await?;
        let most_bytes = self.options.is_numbered().then(|| self.options.split.unwrap_or(u64::MAX));
        let (seed, scratch) = (self.options.seed.unwrap_or(run.spec.seed), self.scratch());
        let mut exporter = Exporter::new(destination, self.settings, most_bytes, seed, &scratch)
            .map_err(failed)?;
        let (bar, unit) = (self.bar(range.end - range.start), run.spec.goal.unit());
        bar.set_message(unit.plural());
        let (mut pairs, mut read) = (connection.pairs(run.id, range.clone(), false), 0);
        while let Some(pair) = pairs.next().await? {
            let (index, opening) = (pair.assignment.index, pair.assignment.to_opening(&book)?);
            exporter.add(index, &opening, &pair.games).map_err(failed)?;
            read += pair.games.len() as u64;
            if index % BAR_STEP == 0 {
                bar.set_position(index.saturating_sub(range.start));
            }
        }
        bar.finish_and_clear();
        warn_of_missing(run, (range.end - range.start) * unit.games(), read);
        let bar = self.bar(exporter.positions()).with_message("positions shuffled");
        let show = |done| {
            if done % BAR_STEP == 0 {
                bar.set_position(done)
            }
        };
        exporter.finish(range.end, show).map_err(failed)
    }

    /// A folder for large temporary files. The system's own may be in memory.
    fn scratch(&self) -> PathBuf {
        let file = self.path.as_deref().filter(|path| !replacement::is_stream(path));
        let folder =
            file.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        folder.unwrap_or_else(std::env::temp_dir)
    }

    /// It is drawn on a terminal, unless the data goes there too.
    fn bar(&self, length: u64) -> ProgressBar {
        if self.path.is_none() && io::stdout().is_terminal() || terminal::notes_are_json() {
            return ProgressBar::hidden();
        }
        let template = "{bar:30} {human_pos} of {human_len} {msg}, {eta} left";
        let style = ProgressStyle::with_template(template).expect("a valid template");
        ProgressBar::new(length).with_style(style.progress_chars("━●─"))
    }
}

/// That of a file for which none is given.
fn usual_format(path: Option<&Path>) -> Format {
    let Some(path) = path else { return Format::Text };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ["viri", "vf", "binpack", "bullet", "bf"].iter().any(|it| extension == *it) {
        let warning =
            "gets Rokade's compact form; a trainer needs --format viri or --format bullet";
        terminal::warn(&[format!("{} {warning}", path.display())]);
    }
    if extension == "txt" || extension == "epd" { Format::Text } else { Format::Compact }
}

fn failed(error: io::Error) -> Failure {
    if error.kind() == ErrorKind::BrokenPipe { Failure::OUTPUT_CLOSED } else { Failure::new(error) }
}

/// Says so if a run has played more games than were `read`.
pub(crate) fn warn_of_pruned(run: &Run, read: u64) {
    warn_of_missing(run, run.tally.pairs() * run.spec.goal.unit().games(), read);
}

fn warn_of_missing(run: &Run, games: u64, read: u64) {
    if read < games {
        terminal::warn(&[format!("{} games were pruned from run {}", games - read, run.id)]);
    }
}
