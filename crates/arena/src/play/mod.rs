//! Playing games.

mod embedded;
mod game_loop;
mod last_search;
mod mover;
mod seat;
mod table;
#[cfg(test)]
mod tests;
mod timer;

use rokade_chess::Game;
use rokade_engine::EngineError;

use crate::{Adjudication, Player, SettingError, SetupError, SyzygyError};

pub use last_search::LastSearch;
pub(crate) use mover::{MAX_DELAY, NoReply, Reply, Task};
pub use table::Table;

/// Everything that decides the games of a pair.
#[derive(Clone, Copy, Debug)]
pub struct PairSetup<'a> {
    /// The players. The first has White in the first game, and Black in the second.
    pub players: [&'a Player; 2],
    /// The game up to the point where the players take over.
    pub opening: &'a Game,
    /// Whether the game is Chess960.
    pub chess960: bool,
    /// When a game ends early.
    pub adjudication: Adjudication,
}

/// Why there is no result. None of these counts as a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The `Control` was stopped.
    #[error("the game was cancelled")]
    Cancelled,
    /// A player or the adjudication is not valid.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A UCI player does not start, or cannot take its options.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The adjudication needs tables that this process cannot read.
    #[error(transparent)]
    Syzygy(#[from] SyzygyError),
    /// The embedded engine could not be started.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// An engine panicked, with this message.
    #[error("the engine panicked: {0}; this is a bug in Rokade")]
    Panicked(String),
    /// An engine gave no legal move in the position with this FEN.
    #[error("the engine gave no legal move in {0}; this is a bug in Rokade")]
    NoLegalMove(String),
}
