//! How the rules end a game.

use std::fmt;

use crate::Color;

/// The rule that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The side to move is in check and has no move.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move is not in check and has no move.
    Stalemate,
    /// The position stands for the third time.
    Repetition,
    /// Each side has made fifty moves with no capture and no pawn move.
    FiftyMoves,
    /// Neither side has the material to mate.
    InsufficientMaterial,
}

impl Outcome {
    /// Who won, if anybody.
    pub fn result(self) -> GameResult {
        match self {
            Self::Checkmate { winner } => GameResult::win_for(winner),
            _ => GameResult::Draw,
        }
    }
}

/// The result of a finished game. It displays as in PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`
    WhiteWins,
    /// `0-1`
    BlackWins,
    /// `1/2-1/2`
    Draw,
}

impl GameResult {
    /// The result in which `winner` wins.
    pub fn win_for(winner: Color) -> Self {
        match winner {
            Color::White => Self::WhiteWins,
            Color::Black => Self::BlackWins,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
        })
    }
}
