//! Internal to Rokade: installs an external engine for a command, as a worker would for a job, with
//! the same builder and the same cache.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::{Digest, PlayerEngine, Tried, UciEngine};
use rokade_proto::Client;
use rokade_runs::{ExternalEngine, Player};
use tokio_util::sync::CancellationToken;

use crate::Config;
use crate::background::Background;
use crate::cache::Entry;
use crate::downloader::Downloader;
use crate::external::Installer;
use crate::failure::{Context, JobFailure};
use crate::slots::Cores;
use crate::workspace::Installed;

/// This machine, as a place to install engines.
pub struct Local {
    installer: Installer,
    downloader: Arc<Downloader>,
    background: Background,
    stop: CancellationToken,
    /// The files that were given, which the cache keeps while they are here.
    given: Vec<Entry>,
    is_connected: bool,
    /// Those that the run takes.
    pub compilers: Vec<rokade_runs::Compiler>,
}

/// An installed engine. Its folder is removed when this is dropped.
pub struct LocalEngine {
    uci: UciEngine,
    _installed: Installed,
}

/// Why an engine could not be installed or tried.
#[derive(Debug, thiserror::Error)]
#[error("{}", .failure.error)]
pub struct LocalError {
    failure: JobFailure,
    is_interruption: bool,
}

impl Local {
    /// Takes the `cache`, the `cores` and the `host` of `config`. A worker with the same cache and
    /// host finds the builds. Once `stop` fires, each method ends its programs and fails.
    pub fn start(config: &Config, stop: CancellationToken) -> Self {
        let background = Background::default();
        let downloader = Arc::new(Downloader::new(background.clone()));
        let cores = Cores::without_games(config);
        let installer =
            Installer::new(config.clone(), Arc::clone(&downloader), background.clone(), cores);
        Self {
            installer,
            downloader,
            background,
            stop,
            given: Vec::new(),
            is_connected: false,
            compilers: Vec::new(),
        }
    }

    /// From now on, a file that was not given is fetched from this coordinator.
    pub fn connect(&mut self, client: Client) {
        self.downloader.connect(client);
        self.is_connected = true;
    }

    /// Gives it a file that an engine needs, such as the archive of a commit.
    pub async fn add_file(&mut self, path: &Path) -> Result<Digest, LocalError> {
        self.add(File::open(path).context(format_args!("cannot read {}", path.display()))?).await
    }

    /// Builds the engine unless the cache has its build, and checks its bench if it declares one.
    pub async fn install(&self, engine: &ExternalEngine) -> Result<LocalEngine, LocalError> {
        let is_given = |digest| self.given.iter().any(|entry| entry.digest == digest);
        if !self.is_connected
            && let Some(file) = engine.all_files().find(|file| !is_given(file.digest))
        {
            return Err(JobFailure::new(format!("{} is not on this machine", file.name)).into());
        }
        let mut engine = engine.clone();
        crate::build::choose_compiler(&mut engine, &self.compilers);
        let (uci, _installed) = self.unless_stopped(self.installer.install(&engine)).await?;
        Ok(LocalEngine { uci, _installed })
    }

    /// The nodes that the engine's `bench` reports. It fails if the engine has no `bench`, or if
    /// that takes longer than is `allowed`.
    pub async fn bench(&self, engine: &LocalEngine, allowed: Duration) -> Result<u64, LocalError> {
        let uci = engine.uci.clone();
        let count = move |control: &_| crate::build::count_nodes(&uci, None, allowed, control);
        self.unless_stopped(self.background.blocking(count)).await
    }

    /// Starts a player once, to see that it speaks UCI, takes its options and keeps its limit. With
    /// `fit_hash`, it gets the nearest hash size that it takes.
    pub async fn try_out(
        &self,
        player: rokade_arena::Player,
        fit_hash: bool,
    ) -> Result<Tried, LocalError> {
        self.unless_stopped(self.installer.try_out(player, fit_hash)).await
    }

    async fn add(&mut self, content: impl Read + Send + 'static) -> Result<Digest, LocalError> {
        let put = async {
            let cache = self.installer.cache().await?;
            self.background.blocking(move |_| cache.put(content).context("cannot cache it")).await
        };
        let entry = self.unless_stopped(put).await?;
        Ok(self.given.push_mut(entry).digest)
    }

    async fn unless_stopped<T>(
        &self,
        work: impl Future<Output = Result<T, JobFailure>>,
    ) -> Result<T, LocalError> {
        let Some(outcome) = self.stop.run_until_cancelled(work).await else {
            self.background.wind_down().await;
            let failure = JobFailure::new("it was interrupted");
            return Err(LocalError { failure, is_interruption: true });
        };
        Ok(outcome?)
    }
}

impl LocalEngine {
    /// A run's player with this engine, as the arena takes it. It plays only while `self` lives.
    pub fn player<P>(&self, player: &Player<P>) -> rokade_arena::Player {
        player.with_engine(PlayerEngine::Uci(self.uci.clone()))
    }
}

impl LocalError {
    /// The end of the build's or the engine's output. It may be empty, and is not safe to print as
    /// it is.
    pub fn log(&self) -> &str {
        &self.failure.log
    }

    /// Whether it failed only because it was stopped.
    pub fn is_interruption(&self) -> bool {
        self.is_interruption
    }
}

impl From<JobFailure> for LocalError {
    fn from(failure: JobFailure) -> Self {
        Self { failure, is_interruption: false }
    }
}
