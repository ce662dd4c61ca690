//! When a search ends.

use std::time::Duration;

/// The deepest iteration of a search.
pub const MAX_DEPTH: u8 = 100;

/// The limits of one search. The first one reached ends it; with none, it goes on to
/// [`MAX_DEPTH`] or until it is stopped.
///
/// Depth 1 is finished even past a limit, which takes at most about 2,500 nodes. Only a virtual
/// clock that is about to run out cuts it short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The most nodes, of all threads together. A node is one move made in search or quiescence.
    pub nodes: Option<u64>,
    /// The deepest iteration.
    pub depth: Option<u8>,
    /// The time to spend on this move.
    pub move_time: Option<Duration>,
    /// The clock of the side to move, from which the engine allots its own time.
    pub clock: Option<Clock>,
    /// If set, time is not read from the wall: each node takes one second divided by this.
    pub virtual_nps: Option<u64>,
}

/// A player's clock before a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is added, this one included.
    pub moves_to_go: Option<u32>,
}
