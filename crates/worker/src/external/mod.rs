//! Turns the description of an external engine into a program that is ready to run.

mod committed;

use std::collections::VecDeque;
use std::sync::Arc;

use rokade_arena::{Digest, Player, Tried, UciEngine};
use rokade_runs::{Binary, ExternalEngine, File, Patch, Program, Source};
use rokade_sandbox::Loan;
use tokio::sync::{Mutex, OnceCell};

use crate::Config;
use crate::background::Background;
use crate::build::{Build, Builder, Builds};
use crate::cache::{Cache, Entry};
use crate::downloader::Downloader;
use crate::failure::{Context, JobFailure};
use crate::slots::Cores;
use crate::workspace::{Folder, Installed, Workspace};

const SPEEDS_KEPT: usize = 64;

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
    /// Of the engines that were measured last. It is locked while one is.
    speeds: Mutex<VecDeque<(ExternalEngine, u64)>>,
}

impl Installer {
    pub fn new(
        config: Config,
        downloader: Arc<Downloader>,
        background: Background,
        cores: Cores,
    ) -> Self {
        let (builder, builds, fetching, speeds) = Default::default();
        Self { config, downloader, background, cores, builder, builds, fetching, speeds }
    }

    pub async fn install(
        &self,
        engine: &ExternalEngine,
    ) -> Result<(UciEngine, Installed), JobFailure> {
        let builder = self.builder().await?;
        let (name, program, build) = match &engine.program {
            Program::Binary(Binary { file, .. }) => {
                (engine.place_of(file).to_owned(), self.fetch(file).await?, None)
            }
            Program::Source(source) => {
                let build = self.build_of(source).await?;
                let program =
                    self.builds.get(build.clone(), Arc::clone(&builder), &self.background).await?;
                (format!("engine{}", std::env::consts::EXE_SUFFIX), program, Some(build))
            }
        };
        let workspace = Arc::clone(&builder.workspace);
        let mut folder = self.background.blocking(move |_| Folder::new(&workspace)).await?;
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
        let (engine, cores) = (engine.clone(), self.cores.clone());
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
            if let Some((name, entry)) = build.as_ref().and_then(Build::local_network) {
                folder.add(&name, entry)?;
            }
            let lend =
                |entry: Arc<Entry>| (Arc::clone(&entry), Loan::new(folder.path(), &entry.path));
            let network = build.as_ref().and_then(|build| build.network.clone()).map(lend);
            let mut files = engine.files.clone();
            if let Some(build) = &build {
                let _held = cores.hold(1, control)?;
                let workspace = &builder.workspace;
                files.extend(committed::bring(build, &mut uci, &mut folder, workspace, control)?);
            }
            folder.complete();
            let mut merged_bench = None;
            if let Some(Build { source: Source { bench: Some(declared), .. }, patches, .. }) =
                &build
            {
                // That is base's, so a merge is only measured.
                let expected = patches.is_empty().then_some(*declared);
                let nodes = builder.bench(&uci, program.digest, &files, expected, control)?;
                merged_bench = expected.is_none().then_some(nodes);
            }
            let workspace = Arc::clone(&builder.workspace);
            Ok((uci, Installed { folder, merged_bench, _network: network, _workspace: workspace }))
        };
        self.background.blocking(set_out).await
    }

    /// The bench speed of an engine without its patches or its plain options, which is measured once.
    pub async fn speed(&self, engine: &ExternalEngine) -> Result<u64, JobFailure> {
        let (mut plain, mut speeds) =
            (engine.patched(Vec::new()).anonymous(), self.speeds.lock().await);
        plain.options.retain(|option| option.file.is_some());
        if let Some((_, nps)) = speeds.iter().find(|(known, _)| *known == plain) {
            return Ok(*nps);
        }
        let ((uci, files), builder) = (self.install(&plain).await?, self.builder().await?);
        let measure = move |control: &_| builder.speed(&uci, control).inspect(|_| drop(files));
        let nps = self.background.blocking(measure).await?;
        speeds.push_front((plain, nps));
        speeds.truncate(SPEEDS_KEPT);
        Ok(nps)
    }

    /// Refuses a source whose patches conflict, which takes no build.
    pub async fn check_merge(&self, source: &Source) -> Result<(), JobFailure> {
        let build = self.build_of(source).await?;
        self.background.blocking(move |control| build.check_merge(control)).await
    }

    async fn build_of(&self, source: &Source) -> Result<Build, JobFailure> {
        let (mut source, mut patches) = (source.clone(), Vec::new());
        // Base with one patch is that branch, which may be built already.
        if let [Patch { archive, bench }] = &source.patches[..] {
            (source.archive, source.bench) = (archive.clone(), *bench);
            source.patches.clear();
        }
        for patch in &source.patches {
            patches.push(self.fetch(&patch.archive).await?);
        }
        let network = match &source.network {
            Some(network) => Some(self.fetch(network).await?),
            None => None,
        };
        Ok(Build { archive: self.fetch(&source.archive).await?, source, patches, network })
    }

    /// Starts a player once, on cores that no game is using, to see that it can play.
    pub async fn try_out(&self, player: Player, fit_hash: bool) -> Result<Tried, JobFailure> {
        let cores = self.cores.clone();
        let try_out = move |control: &_| {
            let _held = cores.hold(player.threads, control)?;
            rokade_arena::try_out(&player, fit_hash, control).map_err(|error| {
                let advice = error
                    .is_of_start()
                    .then(|| [ExternalEngine::START_ADVICE, rokade_sandbox::advice()].concat());
                let mut failure = JobFailure::from(error);
                failure.error.extend(advice.map(|advice| format!(". {advice}")));
                failure
            })
        };
        self.background.blocking(try_out).await
    }

    /// Removes all that is cached and that nobody is using, but for these blobs.
    pub async fn clear_cache(&self, kept: Vec<Digest>) -> Result<(), JobFailure> {
        let cache = self.cache().await?;
        self.background
            .blocking(move |_| cache.clear(&kept).context("cannot clear the cache"))
            .await
    }

    pub async fn cache(&self) -> Result<Cache, JobFailure> {
        Ok(self.builder().await?.workspace.cache.clone())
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
}
