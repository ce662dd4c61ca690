//! Why a PGN text is refused.

use super::reader::{MAX_PLIES, MAX_TAGS};
use crate::{FenError, SanError};

/// Where a PGN text cannot be read, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, game {game}{}: {problem}", .fullmove.map_or(String::new(), |n| format!(", move {n}")))]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// The game, from 1.
    pub game: usize,
    /// The number of the move, if a move is at fault.
    pub fullmove: Option<u32>,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong in a PGN text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A move is unreadable or not legal.
    #[error(transparent)]
    Move(SanError),
    /// The `FEN` tag is refused.
    #[error("in the FEN tag, {0}")]
    Fen(FenError),
    /// A tag is malformed.
    #[error("a tag is written [Name \"value\"], on one line")]
    Tag,
    /// A comment has no end.
    #[error("a comment starts here with {{ and never ends")]
    UnclosedComment,
    /// A variation has no end.
    #[error("a variation starts here with ( and never ends")]
    UnclosedVariation,
    /// This closing bracket has no opening one.
    #[error("{0} closes nothing")]
    Unopened(char),
    /// The game is longer than any real one.
    #[error("the game has more than {MAX_TAGS} tags or {MAX_PLIES} plies")]
    TooLong,
    /// This move number goes back or skips one, or a game starts with it.
    #[error("the number {0} is out of order; moves are missing, or two games were joined")]
    Number(u32),
    /// A line can be read both as a game of its own and as more moves of the one before.
    #[error("this line may start a game or go on with the last one; end each game with *")]
    Unclear,
    /// Moves start again after those from a position, and do not say from which.
    #[error("a second game starts here, without a position of its own")]
    SecondGame,
}
