//! Moves as the Universal Chess Interface writes them.

use std::fmt;

use super::{Position, excerpt, is_standard_castling};
use crate::{Move, Piece, Square};

/// A move ready to display in UCI's notation.
#[derive(Clone, Copy, Debug)]
pub struct UciMove(Move);

impl fmt::Display for UciMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why a UCI move was refused. Quoted text is shortened and has its control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UciMoveError {
    /// The text is not a move.
    #[error("`{0}` is not a move such as e2e4 or e7e8q")]
    Syntax(String),
    /// The rules do not allow the move.
    #[error("{0} is not legal here")]
    Illegal(String),
}

impl Position {
    /// A move in UCI's notation. Castling is `e1g1`, or the king taking its rook if `chess960` is
    /// set or standard chess has no such castling.
    pub fn uci(&self, mv: Move, chess960: bool) -> UciMove {
        if mv.is_castling() && !chess960 && is_standard_castling(mv.from(), mv.to()) {
            UciMove(Move::plain(mv.from(), mv.castling_targets().0))
        } else {
            UciMove(mv)
        }
    }

    /// Reads a legal move in UCI's notation, with castling written either way.
    pub fn parse_uci(&self, text: &str) -> Result<Move, UciMoveError> {
        let mv = self.read_uci(text).ok_or_else(|| UciMoveError::Syntax(excerpt(text)))?;
        if self.is_legal(mv) { Ok(mv) } else { Err(UciMoveError::Illegal(excerpt(text))) }
    }

    fn read_uci(&self, text: &str) -> Option<Move> {
        let (from, to) = (Square::parse(text.get(..2)?)?, Square::parse(text.get(2..4)?)?);
        if let [letter] = text.as_bytes()[4..] {
            let piece =
                Piece::from_letter(letter.into()).filter(|p| Move::PROMOTIONS.contains(p))?;
            return Some(Move::promoting(from, to, piece));
        }
        (text.len() == 4).then(|| match (self.kind_at(from), from.file(), to.file()) {
            (Some(Piece::King), ..) if self.side(self.side).contains(to) => {
                Move::castling(from, to)
            }
            (Some(Piece::King), 4, 6) => Move::castling(from, Square::new(7, to.rank())),
            (Some(Piece::King), 4, 2) => Move::castling(from, Square::new(0, to.rank())),
            (Some(Piece::Pawn), ..) if self.en_passant == Some(to) => Move::en_passant(from, to),
            _ => Move::plain(from, to),
        })
    }
}
