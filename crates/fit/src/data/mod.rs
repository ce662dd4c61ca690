//! Labelled positions, and the files that hold them.

mod compact;
mod error;
mod label;
mod quiet;
mod reader;
mod text;
mod writer;

use rokade_arena::GameRecord;
use rokade_chess::{Game, GameResult, Position};

pub use error::ReadError;
pub use reader::Reader;
pub use writer::{Format, Totals, Writer};

/// A position to learn from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The position.
    pub position: Position,
    /// What a search made of it, in centipawns from White's side.
    pub score: Option<i16>,
}

/// The positions taken from one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledGame {
    /// The positions, in the order of play.
    pub samples: Vec<Sample>,
    /// How the game ended.
    pub result: GameResult,
}

impl LabelledGame {
    /// The quiet positions of a game: those that a [`Writer`] stores.
    pub fn quiet(opening: &Game, record: &GameRecord) -> Self {
        let plies = quiet::plies(opening, record).into_iter();
        let samples = plies.map(|ply| Sample { position: ply.position, score: ply.score });
        Self {
            samples: samples.filter(|sample| sample.score.is_some()).collect(),
            result: record.result,
        }
    }
}

/// White's score: 0 for a loss, 1 for a draw and 2 for a win.
pub(crate) fn half_points(result: GameResult) -> u8 {
    match result {
        GameResult::BlackWins => 0,
        GameResult::Draw => 1,
        GameResult::WhiteWins => 2,
    }
}
