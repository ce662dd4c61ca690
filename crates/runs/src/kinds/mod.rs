//! The kinds of run, one in each module. [`Kind`] lists all that a kind decides, so that the
//! coordinator and the workers need not know one from another.

mod batch;
mod datagen;
mod kind;
mod r#match;
mod pool;
mod race;
mod sprt;
mod tournament;
mod tune;
mod unknown;

use std::ops::{Deref, DerefMut};

pub use self::batch::{BatchGoal, MAX_CHANGES, Tested};
pub use self::datagen::DatagenGoal;
pub use self::kind::{Ended, Fold, FollowUp, Kind, Save, Seating, Successor, Unit};
pub use self::r#match::MatchGoal;
pub use self::pool::{DEFAULT_AT_ONCE, MAX_AT_ONCE, PoolGoal};
pub use self::race::{MAX_VARIANTS, Race, RaceGoal};
pub use self::sprt::{Share, SprtGoal};
pub use self::tournament::{MAX_PLAYERS, TournamentGoal};
pub use self::tune::{MAX_SKIPPED_OPENINGS, TuneGoal, TunedParameter, Tuner};
pub use self::unknown::UnknownGoal;
use crate::{Error, Result};

/// The [`Kind::name`] of each kind.
pub const NAMES: [&str; 8] =
    ["sprt", "match", "tournament", "tune", "datagen", "batch", "race", "pool"];

const MAX_PAIRS: u64 = 1_000_000_000;

/// A kind of run, with its settings. It derefs to its [`Kind`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each case is documented at its type")]
pub enum Goal {
    Sprt(SprtGoal),
    Match(MatchGoal),
    Tournament(TournamentGoal),
    Tune(TuneGoal),
    Datagen(DatagenGoal),
    Batch(BatchGoal),
    Race(RaceGoal),
    Pool(PoolGoal),
    Unknown(UnknownGoal),
}

macro_rules! as_kind {
    ($goal:expr) => {
        match $goal {
            Goal::Sprt(kind) => kind,
            Goal::Match(kind) => kind,
            Goal::Tournament(kind) => kind,
            Goal::Tune(kind) => kind,
            Goal::Datagen(kind) => kind,
            Goal::Batch(kind) => kind,
            Goal::Race(kind) => kind,
            Goal::Pool(kind) => kind,
            Goal::Unknown(kind) => kind,
        }
    };
}

impl Deref for Goal {
    type Target = dyn Kind;

    fn deref(&self) -> &Self::Target {
        as_kind!(self)
    }
}

impl DerefMut for Goal {
    fn deref_mut(&mut self) -> &mut Self::Target {
        as_kind!(self)
    }
}

impl Goal {
    /// The most pairs that it allows so many players, in all.
    pub fn pair_limit(&self, players: usize) -> Option<u64> {
        self.rounds().map(|rounds| rounds.saturating_mul(self.pairings(players).len() as u64))
    }

    /// Refuses settings that make no sense for so many players.
    pub fn check(&self, players: usize) -> Result {
        self.check_length(players)?;
        self.check_settings()
    }

    /// The part of [`Goal::check`] that holds before [`Kind::prepare`] too.
    pub(crate) fn check_length(&self, players: usize) -> Result {
        if self.pair_limit(players).is_some_and(|pairs| !(1..=MAX_PAIRS).contains(&pairs)) {
            let unit = self.unit().plural();
            return Err(Error::Invalid(format!("the number of {unit} is from 1 to {MAX_PAIRS}")));
        }
        Ok(())
    }
}
