//! Turns the description of an external engine into a program that is ready to run.

mod folder;
mod workspace;

use std::collections::HashMap;
use std::sync::Arc;

use rokade_arena::{Player, UciEngine};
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
    _folder: Folder,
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
                (file.name.clone(), self.fetch(file).await?, None, None)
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
        let mut files = HashMap::new();
        let of_options = engine.options.iter().filter_map(|option| option.file.as_ref());
        for file in engine.files.iter().chain(of_options) {
            files.insert(file.digest, self.fetch(file).await?);
        }
        let engine = engine.clone();
        let set_out = move |control: &_| {
            let mut folder = Folder::new(&builder.workspace)?;
            for file in &engine.files {
                folder.add(&file.name, &files[&file.digest])?;
            }
            let mut uci = UciEngine {
                program: folder.add_anywhere(&name, &program)?,
                folder: folder.path().to_owned(),
                args: engine.args.clone(),
                env: engine.env.clone().into_iter().collect(),
                options: Vec::new(),
            };
            for option in &engine.options {
                let value = match &option.file {
                    Some(file) => {
                        let path = folder.add_anywhere(&file.name, &files[&file.digest])?;
                        path.to_string_lossy().into_owned()
                    }
                    None => option.value.clone(),
                };
                uci.options.push((option.name.clone(), value));
            }
            if let Some(expected) = bench {
                builder.check_bench(&uci, program.digest, &engine.files, expected, control)?;
            }
            Ok((uci, Installed { _folder: folder, _network: network, _builder: builder }))
        };
        self.background.blocking(set_out).await
    }

    /// Starts a player once, on cores that no game is using, to see that it can play.
    pub async fn probe(&self, player: Player) -> Result<(), JobFailure> {
        let cores = self.cores.clone();
        let probe = move |control: &_| {
            let _held = cores.hold(player.threads, control)?;
            Ok(rokade_arena::probe(&player, control).map(drop)?)
        };
        self.background.blocking(probe).await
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
