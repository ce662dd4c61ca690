//! What a command that talks to a coordinator has at hand.

use std::path::Path;
use std::sync::Arc;

use rokade_client::draft::{Choice, Host};
use rokade_client::programs::ThisMachine;
use rokade_client::{Connection, Downloads};
use rokade_coordinator::{DataFolder, LocalToken};
use rokade_engine::ParamSet;
use rokade_report::{CloserLook, Forfeit, Game, Report};
use rokade_runs::{ChangeRow, GameFilter, Parameters, Run, State, Values};

use crate::args::Common;
use crate::failure::Result;
use crate::terminal::{self, Output};

/// The most forfeits that are listed of a run.
const MAX_FORFEITS: usize = 10_000;

pub(crate) struct Context {
    /// It reaches for a coordinator only when it is used.
    pub connection: Arc<Connection>,
    pub folder: DataFolder,
    pub output: Output,
}

impl Context {
    pub fn new(common: &Common) -> Result<Self> {
        let (folder, access) = (common.folder()?, common.access());
        let connection =
            Connection::new(&access, folder.clone(), LocalToken::Admin, terminal::tell)?;
        Ok(Self { connection: Arc::new(connection), folder, output: Output { json: common.json } })
    }

    /// The host of a draft: it prints on the terminal, runs the user's `git`, and fetches files.
    pub fn host(&self) -> Box<dyn Host> {
        let (folder, connection) =
            (self.folder.path().join("downloads"), Arc::clone(&self.connection));
        let downloads = Downloads { folder, connection, tell: terminal::tell };
        Box::new(ThisMachine { tell: terminal::tell, downloads: Some(downloads) })
    }

    pub async fn show(&self, run: Run) -> Result {
        self.print(&self.report(run).await?)
    }

    pub fn print(&self, report: &Report) -> Result {
        self.output.emit(|| report.json(), || report.text())
    }

    /// A run, with a tune's values, a batch's tests, and the run that followed it.
    pub async fn report(&self, run: Run) -> rokade_client::Result<Report> {
        let tune = match run.spec.goal.tune() {
            Some(_) => Some(self.connection.tune(run.id).await?),
            None => None,
        };
        let successor = match run.verification() {
            Some(id) => Some(self.connection.run(id).await?),
            None => None,
        };
        let wanted =
            |row: &ChangeRow| row.run.filter(|_| self.output.json || row.state == State::Failed);
        let tests = run.batch.iter().flat_map(|batch| &batch.rows).map(wanted).collect();
        let changes = self.connection.each_run(tests).await?;
        let closer = if self.output.json { self.look_closer(&run).await? } else { None };
        Ok(Report { run, tune, successor, changes, closer })
    }

    /// A run's totals are worth showing even if its pairs cannot be read.
    pub async fn look_closer(&self, run: &Run) -> rokade_client::Result<Option<CloserLook>> {
        let look = async {
            let (detail, forfeits) =
                (self.connection.detail(run.id).await?, self.forfeits(run).await?);
            let chain =
                if self.output.json { Vec::new() } else { self.connection.chain(run).await? };
            Ok::<_, rokade_client::Error>(CloserLook { detail, chain, forfeits })
        };
        match look.await {
            Err(error) if !error.is_transient() => {
                terminal::warn(&[format!("its workers and forfeits are left out: {error}")]);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    async fn forfeits(&self, run: &Run) -> rokade_client::Result<Option<Vec<Forfeit>>> {
        if !self.connection.has_review().await? {
            return Ok(None);
        }
        let (filter, mut forfeits) = (GameFilter::forfeits(), Vec::new());
        let mut search = self.connection.search(run, &filter).await?;
        while forfeits.len() < MAX_FORFEITS
            && let Some(pair) = search.next().await?
        {
            for game in pair.games(&filter) {
                forfeits.extend(Game::new(run, &pair, game)?.forfeit());
            }
        }
        forfeits.truncate(MAX_FORFEITS);
        Ok(Some(forfeits))
    }

    /// A value for every parameter of the coordinator's engine.
    pub async fn values(&self, parameters: &Parameters) -> Result<Values> {
        let (values, warnings) = self.connection.resolve(parameters).await?;
        terminal::warn(&warnings);
        Ok(values)
    }

    /// The same, for this build's engine.
    pub async fn params(&self, parameters: &Parameters) -> Result<ParamSet> {
        let (params, warnings) = self.connection.resolve_params(parameters).await?;
        terminal::warn(&warnings);
        Ok(params)
    }
}

/// The set or the file that the command line names.
pub(crate) fn choose(player: &str) -> Result<Choice> {
    let (choice, warnings) = Choice::named(player, Path::new(""))?;
    terminal::warn(&warnings);
    Ok(choice)
}
