//! Games of dev against itself, as data to fit an evaluation to.

use super::{Kind, Seating, Unit};
use crate::{Feature, Features, Result};

/// Single games, each from an opening of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DatagenGoal {
    /// Games to play.
    pub games: u64,
}

impl Kind for DatagenGoal {
    fn name(&self) -> &'static str {
        "datagen"
    }

    fn features(&self) -> Features {
        Features::of(&[Feature::Datagen])
    }

    fn seating(&self) -> Seating {
        Seating::SelfPlay
    }

    fn unit(&self) -> Unit {
        Unit::Games
    }

    /// Two datagens with different seeds must not share games.
    fn varies_every_opening(&self) -> bool {
        true
    }

    fn rounds(&self) -> Option<u64> {
        Some(self.games)
    }

    fn set_limit(&mut self, rounds: u64) -> Result {
        self.extend(rounds);
        Ok(())
    }

    fn extend(&mut self, rounds: u64) {
        self.games = rounds;
    }
}
