use rokade_engine::{MAX_HASH_MB, MAX_THREADS, ParamSet};

use crate::Limit;
use crate::setting::{SettingError, check_range};

/// One side of a game: the embedded engine, with its settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// The engine's parameters.
    pub params: ParamSet,
    /// How long it may think.
    pub limit: Limit,
    /// Its search threads.
    pub threads: usize,
    /// The size of its hash table.
    pub hash_mb: usize,
}

impl Player {
    /// A player with one thread and the limit's default hash size.
    pub fn new(params: ParamSet, limit: Limit) -> Self {
        Self { params, limit, threads: 1, hash_mb: limit.default_hash_mb() }
    }

    /// Whether it always plays the same moves in the same game.
    pub const fn is_deterministic(&self) -> bool {
        self.threads == 1 && !self.limit.is_timed()
    }

    /// Refuses settings with which no game can be played.
    pub fn validate(&self) -> Result<(), SettingError> {
        self.limit.validate()?;
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_range("the hash size in MB", self.hash_mb, 1..=MAX_HASH_MB)
    }
}
