//! Standard Algebraic Notation.

use std::fmt::{self, Write};

use super::{Position, excerpt};
use crate::{Bitboard, Move, Piece, Square};

/// A move ready to display in Standard Algebraic Notation.
#[derive(Clone, Copy, Debug)]
pub struct San {
    mv: Move,
    piece: Piece,
    show_file: bool,
    show_rank: bool,
    capture: bool,
    suffix: &'static str,
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, to) = (self.mv.from(), self.mv.to());
        if self.mv.is_castling() {
            f.write_str(if to > from { "O-O" } else { "O-O-O" })?;
        } else {
            let prefix = [
                (self.piece != Piece::Pawn, self.piece.letter()),
                (self.show_file, from.file_letter()),
                (self.show_rank, from.rank_digit()),
                (self.capture, 'x'),
            ];
            prefix.iter().filter(|(shown, _)| *shown).try_for_each(|&(_, c)| f.write_char(c))?;
            to.fmt(f)?;
            if let Some(piece) = self.mv.promotion() {
                write!(f, "={}", piece.letter())?;
            }
        }
        f.write_str(self.suffix)
    }
}

/// Why a SAN move was refused. Quoted text is shortened and has its control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SanError {
    /// The text is not a move.
    #[error("`{0}` is not a move such as e4, Nxf3 or O-O")]
    Syntax(String),
    /// The rules do not allow the move.
    #[error("{0} is not legal here")]
    Illegal(String),
    /// Several legal moves fit.
    #[error("{0} fits more than one move here; add the file or rank that the piece leaves")]
    Ambiguous(String),
}

impl Position {
    /// A legal move in Standard Algebraic Notation.
    ///
    /// ```
    /// use rokade_chess::Position;
    ///
    /// let position = Position::from_fen("6nr/5Ppk/6pp/8/8/8/8/K7 w - -")?;
    /// assert_eq!(position.san(position.parse_san("f8N!")?).to_string(), "f8=N#");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn san(&self, mv: Move) -> San {
        let from = mv.from();
        let piece = self.kind_at(from).unwrap_or(Piece::Pawn);
        let capture = self.is_capture(mv);
        let (show_file, show_rank) = if piece == Piece::Pawn {
            (capture, false)
        } else {
            let rivals = (self.pieces(self.side, piece) & !from.bit())
                .into_iter()
                .filter(|&other| self.is_legal(Move::plain(other, mv.to())))
                .fold(Bitboard::EMPTY, |set, other| set | other.bit());
            let share_file = (rivals & Bitboard::file(from.file())).any();
            let share_rank = rivals.into_iter().any(|other| other.rank() == from.rank());
            (rivals.any() && (!share_file || share_rank), share_file)
        };
        let suffix = match self.try_play(mv) {
            Ok(next) if next.in_check() && next.has_legal_move() => "+",
            Ok(next) if next.in_check() => "#",
            _ => "",
        };
        San { mv, piece, show_file, show_rank, capture, suffix }
    }

    /// Reads a legal move in Standard Algebraic Notation. It also takes `0-0`, `e8Q`, `Ng1-f3`,
    /// `e2e4` and marks such as `!?`, and does not mind whether `x`, `+` and `#` are right.
    pub fn parse_san(&self, text: &str) -> Result<Move, SanError> {
        let marks = ['+', '#', '!', '?', ' '];
        let bare = text.trim_end_matches(marks).trim_end_matches("e.p.").trim_end_matches(marks);
        let wing = match bare {
            "O-O" | "0-0" | "o-o" => Some(true),
            "O-O-O" | "0-0-0" | "o-o-o" => Some(false),
            _ => None,
        };
        let illegal = || SanError::Illegal(excerpt(text));
        if let Some(kingside) = wing {
            let king = self.king(self.side);
            let mut moves = self.castling.into_iter().map(|rook| Move::castling(king, rook));
            return moves
                .find(|&mv| (mv.to() > king) == kingside && self.is_legal(mv))
                .ok_or_else(illegal);
        }
        let pattern = Pattern::read(bare).ok_or_else(|| SanError::Syntax(excerpt(text)))?;
        let mut moves = (self.pieces(self.side, pattern.piece) & pattern.origins)
            .into_iter()
            .map(|from| match pattern.promotion {
                Some(piece) => Move::promoting(from, pattern.to, piece),
                None if pattern.piece == Piece::Pawn && self.en_passant == Some(pattern.to) => {
                    Move::en_passant(from, pattern.to)
                }
                None => Move::plain(from, pattern.to),
            })
            .filter(|&mv| self.is_legal(mv));
        match (moves.next(), moves.next()) {
            (Some(mv), None) => Ok(mv),
            (Some(_), Some(_)) => Err(SanError::Ambiguous(excerpt(text))),
            (None, _) => Err(illegal()),
        }
    }
}

/// What the text of a move other than castling says.
struct Pattern {
    piece: Piece,
    origins: Bitboard,
    to: Square,
    promotion: Option<Piece>,
}

impl Pattern {
    fn read(text: &str) -> Option<Self> {
        let (piece, rest) = match text.as_bytes() {
            [letter @ b'A'..=b'Z', rest @ ..] => (Piece::from_letter(char::from(*letter))?, rest),
            rest => (Piece::Pawn, rest),
        };
        let (promotion, rest) = match rest {
            [rest @ .., letter] if letter.is_ascii_alphabetic() => {
                let piece = Piece::from_letter(char::from(*letter));
                let piece = piece.filter(|piece| Move::PROMOTIONS.contains(piece))?;
                (Some(piece), rest.strip_suffix(b"=").unwrap_or(rest))
            }
            _ => (None, rest),
        };
        let [rest @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] = rest else { return None };
        let to = Square::new(file - b'a', rank - b'1');
        let rest = if let [rest @ .., b'x' | b'-' | b':'] = rest { rest } else { rest };
        let (files, rest) = match rest {
            [file @ b'a'..=b'h', rest @ ..] => (Bitboard::file(file - b'a'), rest),
            // A pawn that names no file stays on its own.
            _ if piece == Piece::Pawn => (Bitboard::file(to.file()), rest),
            _ => (Bitboard::FULL, rest),
        };
        let ranks = match rest {
            [] => Bitboard::FULL,
            [rank @ b'1'..=b'8'] => Bitboard::rank(crate::Color::White, rank - b'1'),
            _ => return None,
        };
        Some(Self { piece, origins: files & ranks, to, promotion })
    }
}
