//! What is kept of a game.

mod codec;
mod ending;
mod pgn;
mod report;

use std::time::Duration;

use rokade_chess::{GameResult, Move};
use rokade_engine::Score;

use crate::Digest;

pub use codec::DecodeError;
pub use ending::Ending;
pub use pgn::{PgnHeader, write_pgn};
pub(crate) use report::{MAX_REPORT_BYTES, illegal_move_headline, printable};

/// A move, with what its player said about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayedMove {
    /// The move.
    pub mv: Move,
    /// The score, from the mover's side.
    pub score: Option<Score>,
    /// The depth searched.
    pub depth: u8,
    /// The time taken: virtual time on a virtual clock, else wall time.
    pub time: Duration,
}

/// A finished game, without its opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// The moves after the opening.
    pub moves: Vec<PlayedMove>,
    /// Who won.
    pub result: GameResult,
    /// How the game ended.
    pub ending: Ending,
    /// After a forfeit: one line on what happened, then the end of a UCI engine's
    /// output. Otherwise empty. It is safe to print, and has at most 2,048 bytes.
    pub report: String,
}

impl GameRecord {
    /// White's score: 0 for a loss, 1 for a draw and 2 for a win.
    pub fn white_half_points(&self) -> u8 {
        white_half_points(self.result)
    }

    /// A stable hash of what [`same_play`](Self::same_play) compares.
    pub fn play_digest(&self) -> u64 {
        play_digest(std::slice::from_ref(self))
    }

    /// Whether two games are the same in all but the time that their moves took.
    pub fn same_play(&self, other: &Self) -> bool {
        let play = |played: &PlayedMove| (played.mv, played.score, played.depth);
        (self.result, self.ending) == (other.result, other.ending)
            && self.moves.iter().map(play).eq(other.moves.iter().map(play))
    }
}

/// One opening played twice, with the first player as White and then as Black.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairRecord {
    /// The two games.
    pub games: [GameRecord; 2],
}

impl PairRecord {
    /// The first player's score in each game: 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(&self) -> [u8; 2] {
        let [first, second] = self.games.each_ref().map(|game| white_half_points(game.result));
        [first, 2 - second]
    }

    /// Whether both games have the same moves, so that the pair shows no difference in play.
    pub fn is_mirrored(&self) -> bool {
        let [first, second] = self.games.each_ref().map(|game| game.moves.iter().map(|m| m.mv));
        first.eq(second)
    }

    /// Whether two pairs are the same in all but the time that their moves took.
    pub fn same_play(&self, other: &Self) -> bool {
        self.games.iter().zip(&other.games).all(|(ours, theirs)| ours.same_play(theirs))
    }

    /// A stable hash of what [`same_play`](Self::same_play) compares.
    pub fn play_digest(&self) -> u64 {
        play_digest(&self.games)
    }
}

fn play_digest(games: &[GameRecord]) -> u64 {
    let mut bytes = Vec::new();
    for game in games {
        game.encode_into(&mut bytes, |_| Duration::ZERO);
    }
    Digest::of(&bytes).as_bytes()[..8].iter().fold(0, |hash, &b| hash << 8 | u64::from(b))
}

fn white_half_points(result: GameResult) -> u8 {
    match result {
        GameResult::BlackWins => 0,
        GameResult::Draw => 1,
        GameResult::WhiteWins => 2,
    }
}
