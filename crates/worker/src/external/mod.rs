//! Turns the description of an external engine into a program that is ready to run.

mod folder;
mod scratch;
mod workspace;

use std::sync::Arc;

use rokade_arena::{Digest, Player, Tried, UciEngine};
use rokade_runs::{Binary, ExternalEngine, File, Program, Source};
use tokio::sync::{Mutex, OnceCell};

pub(crate) use self::folder::Folder;
pub(crate) use self::workspace::Workspace;
use crate::Config;
use crate::background::Background;
use crate::build::{Build, Builder, Builds};
use crate::cache::Entry;
use crate::connection::Downloader;
use crate::failure::{Context, JobFailure};
use crate::slots::Cores;

/// The files of an engine, which are there while this lives.
pub(crate) struct Installed {
    pub folder: Folder,
    /// A program may read its EVALFILE when it starts, from where that was when it was built.
    _network: Option<Arc<Entry>>,
    _builder: Arc<Builder>,
}

/// Only a worker that allows external engines has one.
pub(crate) struct Installer {
    config: Config,
    downloader: Arc<Downloader>,
    background: Background,
    cores: Cores,
    /// Made for the first engine.
    builder: OnceCell<Arc<Builder>>,
    builds: Builds,
    /// One at a time, so that two runs do not both fetch a file.
    fetching: Mutex<()>,
}

impl Installer {
    pub fn new(
        config: Config,
        downloader: Arc<Downloader>,
        background: Background,
        cores: Cores,
    ) -> Self {
        let (builder, builds, fetching) = Default::default();
        Self { config, downloader, background, cores, builder, builds, fetching }
    }

    pub async fn install(
        &self,
        engine: &ExternalEngine,
    ) -> Result<(UciEngine, Installed), JobFailure> {
        let builder = self.builder().await?;
        let (name, program, network, bench) = match &engine.program {
            Program::Binary(Binary { file, .. }) => {
                (engine.place_of(file).to_owned(), self.fetch(file).await?, None, None)
            }
            Program::Source(source) => {
                let network = match &source.network {
                    Some(network) => Some(self.fetch(network).await?),
                    None => None,
                };
                let program = self.build(source, network.clone()).await?;
                (format!("engine{}", std::env::consts::EXE_SUFFIX), program, network, source.bench)
            }
        };
        let workspace = Arc::clone(&builder);
        let mut folder =
            self.background.blocking(move |_| Folder::new(&workspace.workspace)).await?;
        // One at a time, since each entry of the cache holds a file open.
        for file in &engine.files {
            let (name, entry) = (file.name.clone(), self.fetch(file).await?);
            let add = move |_: &_| folder.add(&name, &entry).map(|_| folder);
            folder = self.background.blocking(add).await?;
        }
        let mut files = Vec::new();
        for file in engine.options.iter().filter_map(|option| option.file.as_ref()) {
            files.push((engine.place_of(file).to_owned(), self.fetch(file).await?));
        }
        let engine = engine.clone();
        let set_out = move |control: &_| {
            let mut uci = UciEngine {
                program: folder.add_anywhere(&name, &program)?,
                folder: folder.path().to_owned(),
                args: engine.args.clone(),
                env: engine.env.clone().into_iter().collect(),
                options: Vec::new(),
            };
            let mut files = files.iter();
            for option in &engine.options {
                let value = match option.file.as_ref().and_then(|_| files.next()) {
                    Some((name, entry)) => {
                        folder.add_anywhere(name, entry)?.to_string_lossy().into_owned()
                    }
                    None => option.value.clone(),
                };
                uci.options.push((option.name.clone(), value));
            }
            folder.complete();
            if let Some(expected) = bench {
                builder.check_bench(&uci, program.digest, &engine.files, expected, control)?;
            }
            Ok((uci, Installed { folder, _network: network, _builder: builder }))
        };
        self.background.blocking(set_out).await
    }

    /// Starts a player once, on cores that no game is using, to see that it can play.
    pub async fn try_out(&self, player: Player, fit_hash: bool) -> Result<Tried, JobFailure> {
        let cores = self.cores.clone();
        let try_out = move |control: &_| {
            let _held = cores.hold(player.threads, control)?;
            rokade_arena::try_out(&player, fit_hash, control).map_err(|error| {
                let advice = error.is_of_start().then_some(ExternalEngine::START_ADVICE);
                let mut failure = JobFailure::from(error);
                failure.error.extend(advice.map(|advice| format!(". {advice}")));
                failure
            })
        };
        self.background.blocking(try_out).await
    }

    /// Removes all that is cached and that nobody is using, but for these blobs.
    pub async fn clear_cache(&self, kept: Vec<Digest>) -> Result<(), JobFailure> {
        let cache = self.builder().await?.workspace.cache.clone();
        self.background
            .blocking(move |_| cache.clear(&kept).context("cannot clear the cache"))
            .await
    }

    async fn builder(&self) -> Result<Arc<Builder>, JobFailure> {
        let (config, cores) = (self.config.clone(), self.cores.clone());
        let open = move |_: &_| {
            let workspace = Workspace::open(config.cache.as_deref());
            let workspace = workspace.context("cannot make a folder for engines")?;
            Ok(Arc::new(Builder::new(workspace, cores, &config)))
        };
        self.builder.get_or_try_init(|| self.background.blocking(open)).await.cloned()
    }

    async fn fetch(&self, file: &File) -> Result<Arc<Entry>, JobFailure> {
        let (digest, builder) = (file.digest, self.builder().await?);
        let _turn = self.fetching.lock().await;
        let cache = builder.workspace.cache.clone();
        let entry = match self.background.blocking(move |_| Ok(cache.get(digest))).await? {
            Some(entry) => Ok(entry),
            None => self.downloader.download(digest, &builder.workspace.cache).await,
        };
        entry
            .map(Arc::new)
            .map_err(|failure| failure.about(format_args!("cannot fetch {}", file.name)))
    }

    async fn build(
        &self,
        source: &Source,
        network: Option<Arc<Entry>>,
    ) -> Result<Arc<Entry>, JobFailure> {
        let archive = self.fetch(&source.archive).await?;
        let build = Build { source: source.clone(), archive, network };
        self.builds.get(build, self.builder().await?, &self.background).await
    }
}
