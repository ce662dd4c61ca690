//! A square of the board.

use std::fmt::{self, Write};

use crate::{Bitboard, Color};

/// A square, numbered from 0 for a1 along the ranks to 63 for h8.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank, both counted from 0 and taken modulo 8.
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        Self((rank & 7) << 3 | file & 7)
    }

    /// The square with this number, taken modulo 64.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// Reads a name such as `e4`.
    pub fn parse(name: &str) -> Option<Self> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// The square's number, below 64.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // SAFETY: every constructor keeps the number below 64. Saying so removes the bounds check
        // from every table look-up.
        unsafe { std::hint::assert_unchecked(self.0 < 64) };
        self.0 as usize
    }

    /// The file, from 0 for a.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// The rank, from 0 for the first.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.index() as u8 >> 3
    }

    /// The square as `color` sees it: for Black the ranks are mirrored.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self(self.0 ^ (56 * color as u8))
    }

    /// The next square in the direction of `color`'s pawns, wrapping at the edge.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        self.offset(8 - 16 * color as i8)
    }

    /// The number of king steps to `other`.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// The set of this square alone.
    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    #[inline(always)]
    pub(crate) const fn offset(self, by: i8) -> Self {
        Self(self.0.wrapping_add_signed(by) & 63)
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    pub(crate) const fn rank_digit(self) -> char {
        (b'1' + self.rank()) as char
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.file_letter())?;
        f.write_char(self.rank_digit())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
