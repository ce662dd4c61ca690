use std::fmt;
use std::str::FromStr;

use crate::setting::{SettingError, check_range};

const MAX_SCORE: i32 = 30_000;
const MAX_MOVES: u32 = 10_000;
/// A lower score with a greater number of moves is a rule the wrong way round.
const LEAST_LIKELY_RESIGN_SCORE: u32 = 50;

/// When a game ends early on the players' scores. The rules are those of fastchess, with
/// `twosided=true` for resignation; a move without a score restarts both counts.
///
/// ```
/// use rokade_arena::Adjudication;
///
/// let (resign, draw) = (Some("3,600".parse()?), Some("34,8,20".parse()?));
/// assert_eq!(Adjudication { resign, draw, syzygy_pieces: None }, Adjudication::default());
/// # Ok::<(), rokade_arena::SettingError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Adjudication {
    /// When a player resigns; `None` for never.
    pub resign: Option<ResignRule>,
    /// When a draw is agreed; `None` for never.
    pub draw: Option<DrawRule>,
    /// Syzygy tables decide a game with at most this many pieces; `None` for never.
    pub syzygy_pieces: Option<u8>,
}

/// A player resigns after a move with a negative score, if the last `moves` scores of both players
/// were all mates or at least `score` in size. Written `MOVES,SCORE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResignRule {
    /// The threshold in centipawns.
    pub score: i32,
    /// The moves in a row, for each player.
    pub moves: u32,
}

/// A game is drawn once move `from_move` is complete, if the last `moves` scores of both players
/// were all at most `score` in size. A capture or pawn move starts the count again. Written
/// `FROM_MOVE,MOVES,SCORE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawRule {
    /// The move number, which counts the opening too.
    pub from_move: u32,
    /// The moves in a row, for each player.
    pub moves: u32,
    /// The threshold in centipawns.
    pub score: i32,
}

impl Adjudication {
    /// Every game is played to its end.
    pub const NONE: Self = Self { resign: None, draw: None, syzygy_pieces: None };

    /// Refuses rules that would end games on no evidence.
    pub fn validate(&self) -> Result<(), SettingError> {
        if let Some(ResignRule { score, moves }) = self.resign {
            check_range("the resign score", score, 1..=MAX_SCORE)?;
            check_range("the number of moves before resigning", moves, 1..=MAX_MOVES)?;
        }
        if let Some(DrawRule { from_move, moves, score }) = self.draw {
            check_range("the first move for a draw", from_move, 0..=MAX_MOVES)?;
            check_range("the number of moves before a draw", moves, 1..=MAX_MOVES)?;
            check_range("the draw score", score, 0..=MAX_SCORE)?;
        }
        self.syzygy_pieces.map_or(Ok(()), |n| check_range("the pieces for Syzygy tables", n, 3..=7))
    }
}

impl Default for Adjudication {
    fn default() -> Self {
        Self {
            resign: Some(ResignRule { score: 600, moves: 3 }),
            draw: Some(DrawRule { from_move: 34, moves: 8, score: 20 }),
            syzygy_pieces: None,
        }
    }
}

/// Exactly `N` numbers with commas between them, each of which also fits an `i32`.
fn parse_numbers<const N: usize>(text: &str) -> Option<[u32; N]> {
    let number = |field: &str| u32::try_from(field.trim().parse::<i32>().ok()?).ok();
    text.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl FromStr for ResignRule {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let [moves, score] = parse_numbers(text).ok_or_else(|| {
            SettingError(format!("{text:?} is not a resign rule; give MOVES,SCORE, as in 3,600"))
        })?;
        if (1..LEAST_LIKELY_RESIGN_SCORE).contains(&score) && moves > score {
            return Err(SettingError(format!(
                "{text:?} resigns at {score} cp after {moves} moves; the moves come first, as in {score},{moves}"
            )));
        }
        let rule = Self { score: score.cast_signed(), moves };
        Adjudication { resign: Some(rule), ..Adjudication::NONE }.validate().map(|()| rule)
    }
}

impl FromStr for DrawRule {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let [from_move, moves, score] = parse_numbers(text).ok_or_else(|| {
            SettingError(format!(
                "{text:?} is not a draw rule; give FROM_MOVE,MOVES,SCORE, as in 34,8,20"
            ))
        })?;
        let rule = Self { from_move, moves, score: score.cast_signed() };
        Adjudication { draw: Some(rule), ..Adjudication::NONE }.validate().map(|()| rule)
    }
}

impl fmt::Display for ResignRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.moves, self.score)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.from_move, self.moves, self.score)
    }
}
