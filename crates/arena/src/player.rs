use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use rokade_engine::{MAX_HASH_MB, MAX_THREADS, ParamSet};

use crate::Limit;
use crate::setting::{SettingError, check_range};

/// Engines other than the embedded one often refuse a smaller hash table.
const LEAST_DEFAULT_UCI_HASH_MB: usize = 16;
const MAX_TIME_MARGIN_MS: u128 = 60_000;

/// One side of a game: an engine, with its settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// What chooses its moves.
    pub engine: PlayerEngine,
    /// How long it may think.
    pub limit: Limit,
    /// Its search threads.
    pub threads: usize,
    /// The size of its hash table.
    pub hash_mb: usize,
    /// By how much a move may overrun a wall clock, for delays that are not the engine's doing.
    pub time_margin: Duration,
}

/// What chooses a player's moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerEngine {
    /// The embedded engine, with these parameters.
    Embedded(ParamSet),
    /// Another program.
    Uci(UciEngine),
}

/// A program that speaks UCI, and how to start it. Checking a game needs none of these fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UciEngine {
    /// The program's absolute path.
    pub program: PathBuf,
    /// The folder in which it runs.
    pub folder: PathBuf,
    /// Its arguments.
    pub args: Vec<String>,
    /// Added to its environment.
    pub env: Vec<(String, String)>,
    /// Each option's name and value, but for `Threads` and `Hash`.
    pub options: Vec<(String, String)>,
}

impl Player {
    /// The [`time_margin`](Self::time_margin) of a new player.
    pub const DEFAULT_TIME_MARGIN: Duration = Duration::from_millis(100);

    /// The embedded engine, with one thread and the limit's default hash size.
    pub fn new(params: ParamSet, limit: Limit) -> Self {
        Self::of(PlayerEngine::Embedded(params), limit)
    }

    /// Any engine, with one thread and a hash size that suits it and the limit.
    pub fn of(engine: PlayerEngine, limit: Limit) -> Self {
        let hash_mb = match engine {
            PlayerEngine::Embedded(_) => limit.default_hash_mb(),
            PlayerEngine::Uci(_) => limit.default_hash_mb().max(LEAST_DEFAULT_UCI_HASH_MB),
        };
        Self { engine, limit, threads: 1, hash_mb, time_margin: Self::DEFAULT_TIME_MARGIN }
    }

    /// Its parameters, if it is the embedded engine.
    pub const fn params(&self) -> Option<&ParamSet> {
        match &self.engine {
            PlayerEngine::Embedded(params) => Some(params),
            PlayerEngine::Uci(_) => None,
        }
    }

    /// Whether it is sure to play the same moves in the same game, on any machine.
    pub const fn is_deterministic(&self) -> bool {
        self.params().is_some() && self.may_be_deterministic()
    }

    /// Whether nothing in its conditions varies its play.
    pub const fn may_be_deterministic(&self) -> bool {
        self.threads == 1 && !self.limit.is_timed()
    }

    /// Gives a parameter of the embedded engine, or an option of another, a new value. The embedded
    /// engine gets the nearest whole number.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), SettingError> {
        self.set_all(&[name], &[value])
    }

    /// Does [`set`](Self::set) for each name, with the value in the same place.
    pub fn set_all(
        &mut self,
        names: &[impl AsRef<str>],
        values: &[f64],
    ) -> Result<(), SettingError> {
        let mut all = names.iter().map(AsRef::as_ref).zip(values);
        match &mut self.engine {
            PlayerEngine::Embedded(params) => all.try_for_each(|(name, value)| {
                params.set(name, value.round() as i64).map_err(|e| SettingError(e.to_string()))
            }),
            PlayerEngine::Uci(engine) => {
                let new: HashSet<_> =
                    all.clone().map(|(name, _)| name.to_ascii_lowercase()).collect();
                engine.options.retain(|(name, _)| !new.contains(&name.to_ascii_lowercase()));
                engine
                    .options
                    .extend(all.map(|(name, value)| (name.to_owned(), value.to_string())));
                Ok(())
            }
        }
    }

    /// Refuses settings with which no game can be played.
    pub fn validate(&self) -> Result<(), SettingError> {
        self.limit.validate()?;
        if self.params().is_none() && matches!(self.limit, Limit::VirtualClock { .. }) {
            return Err(SettingError(
                "only the embedded engine can play on a virtual clock".into(),
            ));
        }
        check_range("the time margin in ms", self.time_margin.as_millis(), 0..=MAX_TIME_MARGIN_MS)?;
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_range("the hash size in MB", self.hash_mb, 1..=MAX_HASH_MB)
    }
}
