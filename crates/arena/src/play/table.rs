use std::fmt;
use std::path::PathBuf;

use rokade_engine::Control;

use super::mover::{Extras, Mover};
use super::seat::Seat;
use super::{PairSetup, PlayError, game_loop};
use crate::process::Pinned;
use crate::{GameRecord, PairRecord};

/// Where one game at a time is played, on the caller's thread.
///
/// A table keeps its two engines from game to game, and kills them when it is dropped. It builds
/// the embedded engine anew only when its threads or hash size change. It starts a UCI player anew
/// after a forfeit, or to return an option to its default. A table stays usable after any error.
pub struct Table {
    pub(super) movers: [Box<dyn Mover + Send>; 2],
    pub(super) transcript: Option<PathBuf>,
    pub(super) cpus: Vec<usize>,
    pub(super) soft_nodes: Option<u64>,
}

impl Table {
    /// Ample stack for a thread that plays, as the search recurses on it.
    pub const STACK_BYTES: usize = 16 << 20;

    /// A table with no engines yet.
    pub fn new() -> Self {
        let movers = [Box::<Seat>::default() as _, Box::<Seat>::default() as _];
        Self { movers, transcript: None, cpus: Vec::new(), soft_nodes: None }
    }

    /// Names the file to which the UCI traffic of the next games is appended.
    pub fn keep_transcripts(&mut self, file: Option<PathBuf>) {
        self.transcript = file;
    }

    /// Gives the embedded engine a soft limit in the next games: it starts no iteration after so
    /// many nodes. A player's own limit still holds.
    pub fn set_soft_nodes(&mut self, nodes: Option<u64>) {
        self.soft_nodes = nodes;
    }

    /// Keeps the engines on these CPUs, and the caller's thread too while it plays. An empty list
    /// frees them. It has no effect but on Linux, nor if this process may use none of the CPUs.
    pub fn pin(&mut self, cpus: &[usize]) {
        if self.cpus != cpus {
            self.cpus = cpus.to_vec();
            // Threads and processes get their CPUs as they start.
            self.movers.iter_mut().for_each(|mover| mover.discard());
        }
    }

    /// Plays the opening twice, with the first player as White and then as Black. Stopping
    /// `control` cancels the pair.
    pub fn play_pair(
        &mut self,
        setup: &PairSetup<'_>,
        control: &Control,
    ) -> Result<PairRecord, PlayError> {
        let first_game = self.play_game(setup, control)?;
        let swapped = PairSetup { players: [setup.players[1], setup.players[0]], ..*setup };
        self.movers.reverse();
        let second_game = self.play_game(&swapped, control);
        self.movers.reverse();
        Ok(PairRecord { games: [first_game, second_game?] })
    }

    /// The games of a pair, or if `single` only its first.
    pub fn play_games(
        &mut self,
        setup: &PairSetup<'_>,
        single: bool,
        control: &Control,
    ) -> Result<Vec<GameRecord>, PlayError> {
        match single {
            true => self.play_game(setup, control).map(|game| vec![game]),
            false => self.play_pair(setup, control).map(|pair| pair.games.into()),
        }
    }

    /// Plays the opening once, with the first player as White.
    pub fn play_game(
        &mut self,
        setup: &PairSetup<'_>,
        control: &Control,
    ) -> Result<GameRecord, PlayError> {
        let fit = |mover: usize, player: usize| self.movers[mover].fit(setup.players[player]);
        if fit(0, 1) + fit(1, 0) > fit(0, 0) + fit(1, 1) {
            self.movers.reverse();
        }
        let _pinned = Pinned::to(&self.cpus);
        let [white, black] = &mut self.movers;
        let extras = Extras { transcript: self.transcript.as_deref(), soft_nodes: self.soft_nodes };
        game_loop::play([&mut **white, &mut **black], setup, extras, control)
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
