//! One side of a run's games.

use std::collections::BTreeMap;
use std::time::Duration;

use rokade_arena::{self as arena, Digest, Limit, PlayerEngine, UciEngine};
use rokade_engine::ParamSet;

use crate::{Error, ExternalEngine, Feature, Features, Program, Result, Source};

/// Values of the embedded engine's parameters, by name.
pub type Values = BTreeMap<String, i32>;

/// A player as a request gives it: its parameters are yet to be looked up.
pub type RequestedPlayer = Player<Parameters>;

/// A player. In a pinned spec, the embedded engine's parameters are the digest of a blob.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player<P = Digest> {
    /// `dev`, `base`, or its name in a tournament.
    pub name: String,
    /// Where it came from, for people to read.
    pub label: String,
    /// What plays.
    pub engine: Engine<P>,
    /// How long it thinks.
    pub limit: Limit,
    /// Its search threads.
    pub threads: u32,
    /// The size of its hash table.
    pub hash_mb: u32,
    /// Nobody asked for that size: it was chosen to suit the limit. An external engine gets the
    /// nearest size that it takes.
    pub default_hash: bool,
    /// By how much a move may overrun a wall clock.
    pub time_margin: Duration,
}

/// What plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Engine<P = Digest> {
    /// The engine that is built into every worker, with these parameters.
    Embedded(P),
    /// A program that speaks UCI.
    External(ExternalEngine),
}

/// Parameter values for the coordinator to look up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// The values to start from.
    pub start: Start,
    /// Values that replace those of the start.
    pub changes: Values,
}

/// Values that the coordinator holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// A built-in or saved set.
    Set(String),
    /// A blob.
    Digest(Digest),
}

impl Parameters {
    /// The set of this name, unchanged.
    pub fn set(name: &str) -> Self {
        Self { start: Start::Set(name.to_owned()), changes: Values::new() }
    }

    /// Exactly these values.
    pub fn of(params: &ParamSet) -> Self {
        let changes = params.iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { changes, ..Self::set("default") }
    }
}

impl<P> Player<P> {
    /// A player with one thread, and the default hash size and time margin.
    pub fn new(name: String, label: String, engine: Engine<P>, limit: Limit) -> Self {
        let time_margin = arena::Player::DEFAULT_TIME_MARGIN;
        let mut player = Self {
            name,
            label,
            engine,
            limit,
            threads: 1,
            hash_mb: 0,
            default_hash: true,
            time_margin,
        };
        player.set_limit(limit);
        player
    }

    /// Changes the limit. A hash size that nobody asked for follows it.
    pub fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
        if self.default_hash {
            self.hash_mb = arena::Player::of(self.blank_engine(), limit).hash_mb as u32;
        }
    }

    /// Takes its hash size for one that nobody asked for, if that is the limit's default.
    pub fn presume_default_hash(&mut self) {
        let usual = arena::Player::of(self.blank_engine(), self.limit).hash_mb;
        self.default_hash |= self.hash_mb as usize == usual;
    }

    /// Its parameters, if it is the embedded engine.
    pub fn parameters(&self) -> Option<&P> {
        match &self.engine {
            Engine::Embedded(parameters) => Some(parameters),
            Engine::External(_) => None,
        }
    }

    /// Its program, unless it is the embedded engine.
    pub fn external(&self) -> Option<&ExternalEngine> {
        match &self.engine {
            Engine::Embedded(_) => None,
            Engine::External(engine) => Some(engine),
        }
    }

    /// Its commit, if it is built from one.
    pub fn source(&self) -> Option<&Source> {
        self.external()?.source()
    }

    /// The same player, with its parameters in another form.
    pub fn try_map<Q, E>(self, map: impl FnOnce(P) -> Result<Q, E>) -> Result<Player<Q>, E> {
        let Self { name, label, engine, limit, threads, hash_mb, default_hash, time_margin } = self;
        let engine = match engine {
            Engine::Embedded(parameters) => Engine::Embedded(map(parameters)?),
            Engine::External(engine) => Engine::External(engine),
        };
        Ok(Player { name, label, engine, limit, threads, hash_mb, default_hash, time_margin })
    }

    /// The player as the arena takes it, given its parameter values or its installed program.
    pub fn with_engine(&self, engine: PlayerEngine) -> arena::Player {
        let Self { limit, time_margin, .. } = *self;
        let (threads, hash_mb) = (self.threads as usize, self.hash_mb as usize);
        arena::Player { engine, limit, threads, hash_mb, time_margin }
    }

    /// The player with a blank engine of the right sort, which is enough to check its games.
    pub fn outline(&self) -> arena::Player {
        self.with_engine(self.blank_engine())
    }

    /// Refuses settings with which no game can be played.
    pub fn check(&self) -> Result {
        self.outline().validate().map_err(Error::invalid)
    }

    /// What a coordinator and a worker must know to play it.
    pub fn features(&self) -> Features {
        let program = self.external().map(|engine| &engine.program);
        let mut files = self.external().into_iter().flat_map(|engine| &engine.files);
        let used = [
            (Feature::External, program.is_some()),
            (Feature::Builds, matches!(program, Some(Program::Source(_)))),
            (Feature::Folders, files.any(|file| file.name.contains('/'))),
            (Feature::VirtualClock, matches!(self.limit, Limit::VirtualClock { .. })),
        ];
        used.into_iter().filter_map(|(feature, is_used)| is_used.then_some(feature)).collect()
    }

    fn blank_engine(&self) -> PlayerEngine {
        match self.engine {
            Engine::Embedded(_) => PlayerEngine::Embedded(ParamSet::default()),
            Engine::External(_) => PlayerEngine::Uci(UciEngine::default()),
        }
    }
}

impl Player {
    /// The same player, for a new run.
    pub fn to_requested(&self) -> RequestedPlayer {
        let unchanged =
            |digest| Parameters { start: Start::Digest(digest), changes: Values::new() };
        let Ok(player) =
            self.clone().try_map(|digest| Ok::<_, std::convert::Infallible>(unchanged(digest)));
        player
    }
}

impl Player<ParamSet> {
    /// The player as the arena takes it. An external engine is only an [outline](Self::outline).
    pub fn to_arena(&self) -> arena::Player {
        match self.parameters() {
            Some(params) => self.with_engine(PlayerEngine::Embedded(params.clone())),
            None => self.outline(),
        }
    }
}

impl RequestedPlayer {
    /// Gives parameters of the embedded engine, or options of another engine, new values.
    pub fn set<'a>(&mut self, values: impl Iterator<Item = (&'a str, f64)>) {
        match &mut self.engine {
            Engine::Embedded(parameters) => parameters
                .changes
                .extend(values.map(|(name, value)| (name.to_owned(), value as i32))),
            Engine::External(engine) => {
                engine.set_options(values.map(|(name, value)| (name, value.to_string())))
            }
        }
    }
}
