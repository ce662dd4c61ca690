//! What the game loop asks of a player, and what it gets back.

use std::path::Path;
use std::time::Duration;

use rokade_chess::{Color, Game, Move, Position};
use rokade_engine::{Clock, Control, Limits, Score};

use super::PlayError;
use crate::{Ending, Limit, Player};

/// A delay beyond this means that we were not running, which is not the player's fault.
pub(crate) const MAX_DELAY: Duration = Duration::from_secs(1);

/// Whatever chooses the moves for a [`Player`].
pub(super) trait Mover {
    /// How much of what `player` needs is at hand already. More is better.
    fn fit(&self, player: &Player) -> u8;

    /// Gets ready for a game, remembering nothing of earlier ones. No clock runs.
    fn new_game(&mut self, role: &Role<'_>, control: &Control) -> Result<(), PlayError>;

    fn think(&mut self, task: &Task<'_>, control: &Control) -> Result<Reply, NoReply>;

    /// Drops all state, which a panic may have left half updated.
    fn discard(&mut self);
}

/// A mover's part in one game.
pub(super) struct Role<'a> {
    pub player: &'a Player,
    pub color: Color,
    /// The position before the opening's moves.
    pub start: &'a Position,
    pub chess960: bool,
    pub extras: Extras<'a>,
}

/// What a table adds to the setup of its games.
#[derive(Clone, Copy)]
pub(super) struct Extras<'a> {
    pub transcript: Option<&'a Path>,
    pub soft_nodes: Option<u64>,
}

/// What a player is asked to do on its turn.
pub(crate) struct Task<'a> {
    pub game: &'a Game,
    pub limit: Limit,
    /// White's and Black's clocks, if they have any.
    pub clocks: [Option<Clock>; 2],
    /// When the player's flag falls, margin included.
    pub flag: Option<Duration>,
}

impl Task<'_> {
    /// The clock of the side to move.
    pub fn clock(&self) -> Option<Clock> {
        self.clocks[self.game.position().side_to_move().index()]
    }

    /// The task as the embedded engine takes it.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits { clock: self.clock(), ..Limits::default() };
        match self.limit {
            Limit::Nodes(nodes) => limits.nodes = Some(nodes),
            Limit::Depth(depth) => limits.depth = Some(depth),
            Limit::MoveTime(time) => limits.move_time = Some(time),
            Limit::Clock(_) => {}
            Limit::VirtualClock { nps, .. } => limits.virtual_nps = Some(nps),
        }
        limits
    }
}

pub(crate) struct Reply {
    pub mv: Move,
    pub score: Option<Score>,
    pub depth: u8,
    pub nodes: u64,
    /// Measured by the mover, which alone knows when its thinking began and ended.
    pub elapsed: Duration,
}

pub(crate) enum NoReply {
    /// The search was cancelled, or else we are at fault.
    NoMove,
    /// An external engine forfeits in this way, with this report.
    Forfeit(Ending, String),
    /// Its flag fell across a gap in which we did not run. This is the report, should that count.
    Suspended(String),
}
