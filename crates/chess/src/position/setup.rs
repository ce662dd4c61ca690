//! Checking a position that comes from outside.

use super::{Position, zobrist};
use crate::{Bitboard, Color, Piece, Square, attacks, cpu::Portable};

/// Why no game can reach a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A side has no king, or several.
    #[error("{0} has {1} kings, and needs exactly one")]
    Kings(Color, u32),
    /// A pawn stands on the first or the last rank.
    #[error("a pawn cannot stand on {0}")]
    PawnOnBackRank(Square),
    /// A side's pawns and promoted pieces come to more than eight.
    #[error("{0} has more than eight pawns and promoted pieces")]
    TooMuchMaterial(Color),
    /// The king could be taken.
    #[error("{0} is in check but it is not {0}'s move")]
    OpponentInCheck(Color),
    /// No one move gives all of the checks.
    #[error("no move could have given all the checks on {0}'s king")]
    ImpossibleCheck(Color),
    /// A castling right lacks its king or its rook, or shares a wing with another.
    #[error("{0}'s castling rights do not fit the king and rooks on the back rank")]
    Castling(Color),
    /// No pawn has just passed the en passant square.
    #[error("no pawn can have just passed the en passant square {0}")]
    EnPassant(Square),
    /// The bytes were not written by [`Position::pack`].
    #[error("the bytes are not a packed position")]
    Malformed,
}

/// A position as read, not checked yet.
pub(super) struct Setup {
    pub board: [Option<(Color, Piece)>; 64],
    pub side: Color,
    /// The rooks that may castle.
    pub castling: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u16,
}

impl Setup {
    pub fn check(&self) -> Result<Position, SetupError> {
        let turn = if self.side == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 };
        let mut position = Position {
            board: [None; 64],
            pieces: [Bitboard::EMPTY; 6],
            colors: [Bitboard::EMPTY; 2],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: turn ^ zobrist::castling(self.castling),
            castling: self.castling,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number.max(1),
            side: self.side,
            en_passant: None,
        };
        for (index, content) in self.board.iter().enumerate() {
            if let Some((color, piece)) = *content {
                position.put(color, piece, Square::from_index(index));
            }
        }
        for color in Color::ALL {
            check_material(&position, color)?;
            check_castling(&position, color)?;
        }
        position.find_checks_and_pins(self.side);
        check_checks(&position)?;
        if let Some(square) = self.en_passant {
            check_en_passant(&position, square)?;
            position.offer_en_passant(Portable, square);
        }
        Ok(position)
    }
}

fn check_material(position: &Position, color: Color) -> Result<(), SetupError> {
    let count = |piece| position.pieces(color, piece).len();
    if count(Piece::King) != 1 {
        return Err(SetupError::Kings(color, count(Piece::King)));
    }
    let back_ranks = Bitboard::rank(color, 0) | Bitboard::rank(color, 7);
    if let Some(square) = (position.pieces(color, Piece::Pawn) & back_ranks).first() {
        return Err(SetupError::PawnOnBackRank(square));
    }
    let at_start = [(Piece::Knight, 2), (Piece::Bishop, 2), (Piece::Rook, 2), (Piece::Queen, 1)];
    let promoted: u32 = at_start.iter().map(|&(piece, n)| count(piece).saturating_sub(n)).sum();
    if count(Piece::Pawn) + promoted > 8 {
        return Err(SetupError::TooMuchMaterial(color));
    }
    Ok(())
}

fn check_castling(position: &Position, color: Color) -> Result<(), SetupError> {
    let (home, king) = (Bitboard::rank(color, 0), position.king(color));
    let rooks = position.castling & (home | position.side(color));
    let queenside = Bitboard(king.bit().0 - 1);
    let fits = home.contains(king)
        && (rooks & !(position.pieces(color, Piece::Rook) & home)).is_empty()
        && !(rooks & queenside).several()
        && !(rooks & !queenside).several();
    if rooks.is_empty() || fits { Ok(()) } else { Err(SetupError::Castling(color)) }
}

fn check_checks(position: &Position) -> Result<(), SetupError> {
    let (us, checkers) = (position.side, position.checkers);
    let attackers = position.attackers(Portable, position.king(!us), position.occupied());
    if (attackers & position.side(us)).any() {
        return Err(SetupError::OpponentInCheck(!us));
    }
    // A double check uncovers a sliding piece, and never comes from both ends of one line.
    let sliders = position.diagonal_sliders() | position.orthogonal_sliders();
    let from_both_ends = checkers
        .first()
        .zip(checkers.last())
        .is_some_and(|(first, last)| attacks::between(first, last).contains(position.king(us)));
    if checkers.len() > 2 || (checkers & !sliders).several() || from_both_ends {
        return Err(SetupError::ImpossibleCheck(us));
    }
    Ok(())
}

fn check_en_passant(position: &Position, square: Square) -> Result<(), SetupError> {
    let us = position.side;
    let fits = Bitboard::rank(us, 5).contains(square)
        && position.pieces(!us, Piece::Pawn).contains(square.forward(!us))
        && (position.occupied() & (square.bit() | square.forward(us).bit())).is_empty();
    if fits { Ok(()) } else { Err(SetupError::EnPassant(square)) }
}
