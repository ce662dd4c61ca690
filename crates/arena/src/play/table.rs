use std::fmt;

use rokade_engine::Control;

use super::embedded::Embedded;
use super::game_loop::{self, Mover};
use super::{PairSetup, PlayError};
use crate::{GameRecord, PairRecord};

/// Where one game at a time is played, on the caller's thread.
///
/// A table keeps its two engines, and builds them anew only when their threads or hash size
/// change. Nothing of one game reaches the next, and a table stays usable after any error.
pub struct Table {
    pub(super) movers: [Box<dyn Mover + Send>; 2],
}

impl Table {
    /// Ample stack for a thread that plays, as the search recurses on it.
    pub const STACK_BYTES: usize = 16 << 20;

    /// A table with no engines yet.
    pub fn new() -> Self {
        Self { movers: [Box::<Embedded>::default(), Box::<Embedded>::default()] }
    }

    /// Plays the opening twice, with the first player as White and then as Black. Stopping
    /// `control` cancels the pair.
    pub fn play_pair(
        &mut self,
        setup: &PairSetup<'_>,
        control: &Control,
    ) -> Result<PairRecord, PlayError> {
        let first_game = self.play_game(setup, control)?;
        let [first, second] = &mut self.movers;
        let swapped = PairSetup { players: [setup.players[1], setup.players[0]], ..*setup };
        let second_game = game_loop::play([&mut **second, &mut **first], &swapped, control)?;
        Ok(PairRecord { games: [first_game, second_game] })
    }

    /// Plays the opening once, with the first player as White.
    pub fn play_game(
        &mut self,
        setup: &PairSetup<'_>,
        control: &Control,
    ) -> Result<GameRecord, PlayError> {
        let [first, second] = &mut self.movers;
        game_loop::play([&mut **first, &mut **second], setup, control)
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}
