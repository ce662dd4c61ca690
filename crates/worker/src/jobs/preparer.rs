//! Gets what a job needs before it can be played: its book, its parameters and its engines.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::{Book, Digest, EngineInfo, Player, PlayerEngine, Tried};
use rokade_engine::ParamSet;
use rokade_runs::{Assignment, ClockScaling, Engine, Genfens, Job, JobConditions, OpeningRule};
use tokio::sync::Mutex;

use super::combinations;
use crate::Config;
use crate::background::Background;
use crate::cache::Cache;
use crate::downloader::Downloader;
use crate::external::Installer;
use crate::failure::{Context, JobFailure};
use crate::slots::{Conditions, Cores, OpeningMaker};

/// Kept in memory beyond those that jobs are using.
const BOOKS_KEPT: usize = 4;
const PARAMETER_SETS_KEPT: usize = 256;
/// In this time, this worker and others on its disk let go of the files of ended runs.
const RELEASE_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Preparer {
    downloader: Arc<Downloader>,
    background: Background,
    cache: Option<Cache>,
    transcripts: Option<PathBuf>,
    installer: Option<Installer>,
    memory_mb: u64,
    /// Locked during a download, so that a book is fetched once.
    books: Mutex<VecDeque<Arc<Book>>>,
    parameters: Mutex<HashMap<Digest, ParamSet>>,
}

impl Preparer {
    pub fn new(
        config: &Config,
        downloader: Arc<Downloader>,
        background: Background,
        cores: Cores,
    ) -> Self {
        let installer =
            || Installer::new(config.clone(), downloader.clone(), background.clone(), cores);
        Self {
            installer: config.allow_external.then(installer),
            downloader,
            background,
            cache: config.cache.clone().map(Cache::new),
            transcripts: config.transcripts.clone(),
            memory_mb: config.memory_mb,
            books: Mutex::default(),
            parameters: Mutex::default(),
        }
    }

    pub async fn conditions(&self, job: &Job) -> Result<Conditions, JobFailure> {
        let Some(installer) = &self.installer else { return self.prepare(job).await };
        let job = &with_compiler(job);
        combinations::check(installer, &job.conditions.players).await?;
        match self.prepare(job).await {
            Err(it) => Err(combinations::explain(installer, &job.conditions.players, it).await),
            conditions => conditions,
        }
    }

    /// What an external engine says of itself, once it is built.
    pub async fn describe(&self, player: &rokade_runs::Player) -> Result<EngineInfo, JobFailure> {
        let engine =
            player.external().ok_or_else(|| JobFailure::new("it is no external engine"))?;
        let (engine, _files) = self.installer()?.install(engine).await?;
        let seated = player.with_engine(PlayerEngine::Uci(engine));
        Ok(self.installer()?.try_out(seated, player.default_hash).await?.info)
    }

    async fn prepare(&self, job: &Job) -> Result<Conditions, JobFailure> {
        let (mut players, mut installed) = (Vec::new(), Vec::new());
        let given = &job.conditions;
        for player in &given.players {
            let engine = match &player.engine {
                Engine::External(engine) => {
                    let outcome = self.installer()?.install(engine).await;
                    let (engine, files) = outcome.map_err(|failure| failure.about(&player.name))?;
                    installed.push(files);
                    PlayerEngine::Uci(engine)
                }
                Engine::Embedded(digest) => PlayerEngine::Embedded(self.parameters(*digest).await?),
            };
            players.push(player.with_engine(engine));
        }
        let mut conditions = Conditions {
            time_scale_permille: self.time_scale(given).await?,
            run: given.run.0,
            memory_mb: players.iter().map(|player| player.hash_mb).collect(),
            players,
            tuned: given.tuned.clone(),
            book: self.book(given.book).await?,
            opening_maker: given.made_openings.clone().map(OpeningMaker::new),
            soft_nodes: given.soft_nodes,
            adjudication: given.adjudication,
            single_games: given.single_games,
            transcripts: self.transcripts.clone().filter(|_| !installed.is_empty()),
            installed,
        };
        let seated = as_first_seated(&conditions, job)?.into_iter().zip(&given.players);
        for (at, (player, named)) in seated.enumerate().filter(|(_, it)| it.0.params().is_none()) {
            let tried = self.installer()?.try_out(player, named.default_hash).await;
            let Tried { hash_mb, memory_mb, .. } = tried.map_err(|it| it.about(&named.name))?;
            if hash_mb != conditions.players[at].hash_mb {
                let (run, player) = (given.run.0, &named.name);
                tracing::warn!(
                    run,
                    ?player,
                    hash_mb,
                    "the engine gets the nearest hash size that it takes"
                );
            }
            (conditions.players[at].hash_mb, conditions.memory_mb[at]) = (hash_mb, memory_mb);
        }
        let of_pair = |pair: &Assignment| {
            Some(pair.seats(&conditions.memory_mb).ok()?.into_iter().sum::<usize>())
        };
        if let Some(needed) = job.pairs.iter().filter_map(of_pair).max()
            && needed as u64 > self.memory_mb
        {
            tracing::warn!(
                run = given.run.0,
                "a pair takes {needed} MB, which is more than --memory, so it is played alone"
            );
        }
        match given.made_openings.as_ref().map(|it| &it.rule) {
            Some(OpeningRule::Genfens(rule)) if rule.with_book => self.lend_book(conditions).await,
            _ => Ok(conditions),
        }
    }

    /// Puts the book where dev's `genfens` finds it.
    async fn lend_book(&self, mut conditions: Conditions) -> Result<Conditions, JobFailure> {
        let lent = self.background.blocking(move |_| {
            if let Some(dev) = conditions.installed.first_mut() {
                let file = File::create_new(dev.folder.path().join(Genfens::BOOK_FILE));
                let written = file.and_then(|file| conditions.book.write_epd(file));
                written.context(format_args!("cannot write {}", Genfens::BOOK_FILE))?;
                dev.folder.complete();
            }
            Ok(conditions)
        });
        lent.await
    }

    /// The factor of the clocks, if the run leaves that to the worker.
    async fn time_scale(&self, given: &JobConditions) -> Result<Option<u32>, JobFailure> {
        let base =
            given.players.iter().rev().find_map(|player| Some((&player.name, player.external()?)));
        let Some((reference, (name, engine))) = given.engine_nps.zip(base) else { return Ok(None) };
        let nps = self.installer()?.speed(engine).await.map_err(|failure| failure.about(name))?;
        Ok(Some(ClockScaling::factor(reference, nps)))
    }

    /// Frees what it can of a full disk, but for what this job needs.
    pub async fn make_room(&self, job: &Job) -> Result<(), JobFailure> {
        tracing::warn!("the disk is full; clearing the cache, and trying again");
        tokio::time::sleep(RELEASE_TIME).await;
        self.background.advance();
        let engines = job.conditions.players.iter().filter_map(|player| player.external());
        let files = engines.flat_map(|engine| engine.all_files()).map(|file| file.digest);
        self.installer()?.clear_cache(files.chain([job.conditions.book]).collect()).await
    }

    fn installer(&self) -> Result<&Installer, JobFailure> {
        let refusal = "this worker runs other engines only if it is started with --allow-external";
        self.installer.as_ref().ok_or_else(|| JobFailure::new(refusal))
    }

    async fn parameters(&self, digest: Digest) -> Result<ParamSet, JobFailure> {
        let mut kept = self.parameters.lock().await;
        if let Some(params) = kept.get(&digest) {
            return Ok(params.clone());
        }
        let params = self.downloader.parameters(digest).await?;
        if kept.len() >= PARAMETER_SETS_KEPT {
            kept.clear();
        }
        kept.insert(digest, params.clone());
        Ok(params)
    }

    async fn book(&self, sha256: Digest) -> Result<Arc<Book>, JobFailure> {
        let mut books = self.books.lock().await;
        let kept = books.iter().position(|book| book.sha256() == sha256);
        let book = match kept.and_then(|at| books.remove(at)) {
            Some(book) => book,
            None => self.load_book(sha256).await?,
        };
        books.push_front(Arc::clone(&book));
        books.truncate(BOOKS_KEPT);
        Ok(book)
    }

    async fn load_book(&self, sha256: Digest) -> Result<Arc<Book>, JobFailure> {
        let cache = self.cache.clone();
        let at_hand = self.background.blocking(move |_| {
            let built_in = Some(Book::builtin()).filter(|book| book.sha256() == sha256);
            let cached = || Book::from_copy(cache?.read(sha256)?, sha256).ok().map(Arc::new);
            Ok(built_in.or_else(cached))
        });
        if let Some(book) = at_hand.await? {
            return Ok(book);
        }
        let (bytes, cache) = (self.downloader.blob(sha256).await?, self.cache.clone());
        let book = self.background.blocking(move |_| {
            if let Some(Err(error)) = cache.map(|cache| cache.put(&bytes[..])) {
                tracing::warn!("cannot cache a book: {error}");
            }
            Book::from_copy(bytes, sha256).map(Arc::new).map_err(JobFailure::new)
        });
        book.await
    }
}

/// The same job, in which each source has its compiler.
fn with_compiler(job: &Job) -> Job {
    let mut built = job.clone();
    for player in &mut built.conditions.players {
        if let Engine::External(engine) = &mut player.engine {
            crate::build::choose_compiler(engine, &job.conditions.compilers);
        }
    }
    built
}

/// The players, with the values of the job's first pair if it is of a tune.
fn as_first_seated(conditions: &Conditions, job: &Job) -> Result<Vec<Player>, JobFailure> {
    let Conditions { players, tuned, book, adjudication, .. } = conditions;
    let mut seated = players.clone();
    if let Some(first) = job.pairs.first() {
        first.with_setup(players, tuned, book, *adjudication, |setup| {
            for (at, player) in first.players.iter().zip(setup.players) {
                seated[*at as usize] = player.clone();
            }
        })?;
    }
    Ok(seated)
}
