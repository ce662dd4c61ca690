//! Gets what a job needs before it can be played: its book, its parameters and its engines.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use rokade_arena::{Adjudication, Book, Digest, Player, PlayerEngine};
use rokade_engine::ParamSet;
use rokade_runs::{Engine, Job};
use tokio::sync::Mutex;

use crate::Config;
use crate::background::Background;
use crate::cache::Cache;
use crate::connection::Downloader;
use crate::external::{Installed, Installer};
use crate::failure::JobFailure;
use crate::slots::Cores;

/// Kept in memory beyond those that jobs are using.
const BOOKS_KEPT: usize = 4;
const PARAMETER_SETS_KEPT: usize = 256;

/// The conditions of a run's pairs, with all that they name at hand.
pub(crate) struct Conditions {
    pub run: u64,
    pub players: Vec<Player>,
    pub tuned: Vec<String>,
    pub book: Arc<Book>,
    pub adjudication: Adjudication,
    pub single_games: bool,
    /// The folder for transcripts, if there is an engine to have one.
    pub transcripts: Option<PathBuf>,
    pub installed: Vec<Installed>,
}

pub(crate) struct Preparer {
    downloader: Arc<Downloader>,
    background: Background,
    cache: Option<Cache>,
    transcripts: Option<PathBuf>,
    installer: Option<Installer>,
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
            books: Mutex::default(),
            parameters: Mutex::default(),
        }
    }

    pub async fn conditions(&self, job: &Job) -> Result<Conditions, JobFailure> {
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
        let conditions = Conditions {
            run: given.run.0,
            players,
            tuned: given.tuned.clone(),
            book: self.book(given.book).await?,
            adjudication: given.adjudication,
            single_games: given.single_games,
            transcripts: self.transcripts.clone().filter(|_| !installed.is_empty()),
            installed,
        };
        for (player, named) in as_first_seated(&conditions, job)?.into_iter().zip(&given.players) {
            if player.params().is_none() {
                self.installer()?
                    .probe(player)
                    .await
                    .map_err(|failure| failure.about(&named.name))?;
            }
        }
        Ok(conditions)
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
