//! An engine instance: its parameters, its table and its threads.

use std::{fmt, io, sync::Arc};

use rokade_chess::{Game, Move, cpu::Backend};

use crate::{
    Control, Limits, ParamSet, Score,
    eval::Tuning,
    pool::{Pool, Shared},
    search::{Finding, Forget, Memory, Request, Root, Search, Signals, Watcher},
    table::Table,
};

/// The most threads of one engine.
pub const MAX_THREADS: usize = 1_024;
/// The largest transposition table, in megabytes.
pub const MAX_HASH_MB: usize = 262_144;

/// The resources of an engine. The default is one thread and 16 MB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EngineConfig {
    /// The threads that search, the caller's included: from 1 to [`MAX_THREADS`].
    pub threads: usize,
    /// The size of the transposition table in megabytes: from 1 to [`MAX_HASH_MB`].
    pub hash_mb: usize,
}

impl Default for EngineConfig {
    fn default() -> Self {
        Self { threads: 1, hash_mb: 16 }
    }
}

/// Why an engine could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The number of threads is out of range.
    #[error("an engine has from 1 to {MAX_THREADS} threads, not {0}")]
    Threads(usize),
    /// The size of the table is out of range.
    #[error("the hash table has from 1 to {MAX_HASH_MB} MB, not {0}")]
    HashSize(usize),
    /// The system refused this many megabytes.
    #[error("cannot allocate a hash table of {0} MB ({1}); choose a smaller one")]
    Allocation(usize, io::Error),
    /// The system refused one of this many threads.
    #[error("cannot start {0} search threads ({1}); choose fewer")]
    Spawn(usize, io::Error),
}

/// The answer of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to play.
    pub best_move: Move,
    /// The score of the last finished iteration, for the side to move.
    pub score: Score,
    /// The last finished iteration. It is 0, and the score a static evaluation, only when a virtual
    /// clock had no time for depth 1.
    pub depth: u8,
    /// The moves made in search and quiescence, by all threads.
    pub nodes: u64,
}

/// A chess engine. Instances share nothing, so both sides of a game can live in one process.
pub struct Engine {
    config: EngineConfig,
    params: ParamSet,
    tuning: Arc<Tuning>,
    shared: Arc<Shared>,
    memory: Box<Memory>,
    pool: Pool,
    soft_nodes: Option<u64>,
}

impl Engine {
    /// An engine ready for its first game. It starts `threads - 1` threads, which end with it.
    pub fn new(config: EngineConfig, params: &ParamSet) -> Result<Self, EngineError> {
        Self::with_backend(config, params, Backend::current())
    }

    pub(crate) fn with_backend(
        config: EngineConfig,
        params: &ParamSet,
        backend: Backend,
    ) -> Result<Self, EngineError> {
        let EngineConfig { threads, hash_mb } = config;
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(EngineError::Threads(threads));
        }
        if !(1..=MAX_HASH_MB).contains(&hash_mb) {
            return Err(EngineError::HashSize(hash_mb));
        }
        let table = Table::new(hash_mb).map_err(|error| EngineError::Allocation(hash_mb, error))?;
        let shared = Arc::new(Shared { backend, table, signals: Signals::default() });
        let pool =
            Pool::new(threads - 1, &shared).map_err(|error| EngineError::Spawn(threads, error))?;
        let tuning = Arc::new(Tuning::new(params));
        let (params, memory) = (params.clone(), Memory::new());
        Ok(Self { config, params, tuning, shared, memory, pool, soft_nodes: None })
    }

    /// The resources that the engine was made with.
    pub fn config(&self) -> EngineConfig {
        self.config
    }

    /// Takes other parameters. If they differ, all that was learnt with the old ones is forgotten,
    /// as by [`Self::new_game`].
    pub fn set_params(&mut self, params: &ParamSet) {
        if *params != self.params {
            self.params = params.clone();
            self.tuning = Arc::new(Tuning::new(params));
            self.forget(Forget::Parameters);
        }
    }

    /// From now on, a search also ends with the first iteration that takes it to so many nodes.
    /// [`Limits::nodes`] is then the cap at which an iteration is broken off.
    pub fn set_soft_nodes(&mut self, nodes: Option<u64>) {
        self.soft_nodes = nodes;
    }

    /// Makes the engine play exactly as a new one would. The cost does not depend on the hash size.
    pub fn new_game(&mut self) {
        self.forget(Forget::Game);
    }

    fn forget(&mut self, what: Forget) {
        self.shared.table.clear();
        self.memory.forget(what);
        self.pool.forget(what);
    }

    /// Searches the game's present position on the caller's thread and the engine's own.
    /// `None` if there is no legal move.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut control: &Control,
    ) -> Option<SearchResult> {
        let request = Request { soft_nodes: self.soft_nodes, ..Request::new(*limits) };
        let (finding, own_nodes) = self.think(game, &request, &mut control)?;
        let Finding { line, score, depth, nodes } = finding;
        if nodes > own_nodes {
            control.add_nodes(nodes - own_nodes);
        }
        Some(SearchResult { best_move: line.first(), score, depth, nodes })
    }

    /// The finding of all threads, and how many of its nodes the watcher was told of.
    pub(crate) fn think(
        &mut self,
        game: &Game,
        request: &Request<'_>,
        watcher: &mut dyn Watcher,
    ) -> Option<(Finding, u64)> {
        let (shared, knobs) = (&*self.shared, &self.tuning.knobs);
        let root = Root::new(game, request, knobs, self.config.threads)?;
        shared.table.next_search();
        shared.signals.reset();
        self.pool.start(&root, &self.tuning);
        let own = shared.backend.run(Search {
            root: &root,
            tuning: &self.tuning,
            table: shared.table.view(),
            signals: &shared.signals,
            memory: &mut self.memory,
            watcher: Some(watcher),
        });
        let own_nodes = own.nodes;
        Some((self.pool.finish(own, &root, knobs.vote_base), own_nodes))
    }

    pub(crate) fn shared(&self) -> Arc<Shared> {
        Arc::clone(&self.shared)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Engine");
        fields.field("config", &self.config).field("params", &self.params).finish_non_exhaustive()
    }
}
