//! A move in sixteen bits.

use std::fmt;

use crate::{Piece, Square};

const CASTLING: u16 = 1;
const EN_PASSANT: u16 = 2;
/// The first of four kinds, for knight, bishop, rook and queen.
const PROMOTION: u16 = 4;

/// A move. Castling is written as the king taking its own rook, which also suits Chess960.
///
/// The bits are a stored format: 0 to 5 hold the origin, 6 to 11 the target, and 12 to 15 the kind
/// (0 plain, 1 castling, 2 en passant, 4 to 7 promotion to knight, bishop, rook and queen).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

impl Move {
    /// A placeholder that is legal in no position.
    pub const NONE: Self = Self(0);

    pub(crate) const PROMOTIONS: [Piece; 4] =
        [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

    #[inline(always)]
    const fn of_kind(from: Square, to: Square, kind: u16) -> Self {
        Self(from.index() as u16 | (to.index() as u16) << 6 | kind << 12)
    }

    #[inline(always)]
    pub(crate) const fn plain(from: Square, to: Square) -> Self {
        Self::of_kind(from, to, 0)
    }

    #[inline(always)]
    pub(crate) const fn castling(king: Square, rook: Square) -> Self {
        Self::of_kind(king, rook, CASTLING)
    }

    #[inline(always)]
    pub(crate) const fn en_passant(from: Square, to: Square) -> Self {
        Self::of_kind(from, to, EN_PASSANT)
    }

    /// `piece` is one of [`Self::PROMOTIONS`].
    #[inline(always)]
    pub(crate) const fn promoting(from: Square, to: Square, piece: Piece) -> Self {
        Self::of_kind(from, to, PROMOTION + piece as u16 - Piece::Knight as u16)
    }

    /// The stored form.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The move with this stored form. Any bits will do: a position says whether they are legal.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    /// The square that the piece reaches; for castling, the square that the rook leaves.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    /// Whether this is anything but castling, en passant or a promotion.
    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.0 >> 12 == 0
    }

    /// Whether this is castling.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.0 >> 12 == CASTLING
    }

    /// Whether this is a capture en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.0 >> 12 == EN_PASSANT
    }

    /// The piece that a pawn becomes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Piece> {
        if self.0 >> 12 & !3 == PROMOTION {
            Some(Self::PROMOTIONS[self.0 as usize >> 12 & 3])
        } else {
            None
        }
    }

    /// Where the king and the rook stand afterwards, if this move is castling.
    #[inline(always)]
    pub const fn castling_targets(self) -> (Square, Square) {
        let rank = self.from().rank();
        if self.to().file() > self.from().file() {
            (Square::new(6, rank), Square::new(5, rank))
        } else {
            (Square::new(2, rank), Square::new(3, rank))
        }
    }
}

/// Coordinates as in UCI for Chess960: `e2e4`, `e7e8q`, `e1h1`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.from().fmt(f)?;
        self.to().fmt(f)?;
        self.promotion()
            .map_or(Ok(()), |piece| fmt::Write::write_char(f, piece.letter().to_ascii_lowercase()))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
