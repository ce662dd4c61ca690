//! A rating list of several players.

use super::{Fold, Kind, Seating};
use crate::{Feature, Features, Result};

/// The most players in a tournament.
pub const MAX_PLAYERS: usize = 32;

/// A round-robin or a gauntlet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TournamentGoal {
    /// Pairs between each two players that meet. All play the same openings.
    pub pairs: u64,
    /// The first player meets each of the others. Otherwise all meet all.
    pub gauntlet: bool,
}

impl Kind for TournamentGoal {
    fn name(&self) -> &'static str {
        "tournament"
    }

    fn features(&self) -> Features {
        Features::of(&[Feature::Tournament])
    }

    fn seating(&self) -> Seating {
        Seating::Field
    }

    fn pairings(&self, players: usize) -> Vec<[u32; 2]> {
        let (firsts, all) = (if self.gauntlet { 1 } else { players as u32 }, players as u32);
        (0..firsts).flat_map(|a| (a + 1..all).map(move |b| [a, b])).collect()
    }

    fn fold(&self, _seed: u64) -> Result<Fold> {
        Ok(Fold::Standings)
    }

    fn rounds(&self) -> Option<u64> {
        Some(self.pairs)
    }

    fn set_limit(&mut self, rounds: u64) -> Result {
        self.extend(rounds);
        Ok(())
    }

    fn extend(&mut self, rounds: u64) {
        self.pairs = rounds;
    }
}
