//! The totals of the terms that depend on the material alone, for recent sets of pieces.

use rokade_chess::{
    Bitboard,
    Color::{self, Black, White},
    Piece, Position, Square,
};

use super::{
    imbalance, phase,
    sum::{Pair, Weights},
};

/// How many pieces of each kind each side has, in four bits each. Bishops on dark squares are a
/// kind of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Census(u64);

impl Census {
    #[inline(always)]
    fn unit(color: Color, piece: Piece, square: Square) -> u64 {
        let is_dark_bishop = (piece == Piece::Bishop) & Bitboard::DARK.contains(square);
        1 << (4 * (8 * color.index() + piece.index() + 4 * usize::from(is_dark_bishop)))
    }

    #[inline(always)]
    pub fn add(&mut self, color: Color, piece: Piece, square: Square) {
        self.0 += Self::unit(color, piece, square);
    }

    #[inline(always)]
    pub fn remove(&mut self, color: Color, piece: Piece, square: Square) {
        self.0 -= Self::unit(color, piece, square);
    }
}

/// What one [`Census`] comes to. The default belongs to none, since every position has kings.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Material {
    census: Census,
    pub total: Pair,
    /// What each two pawns that stand head to head add.
    pub per_ram: Pair,
    pub phase: u8,
    /// The sign of White's [`imbalance::lead`].
    pub leader: i8,
}

const INDEX_BITS: u32 = 11;

/// Like the pawn cache, it cannot change a result.
pub(super) struct MaterialCache(Box<[Material; 1 << INDEX_BITS]>);

impl MaterialCache {
    pub fn new() -> Self {
        Self(crate::search::boxed_array(Material::default()))
    }

    pub fn clear(&mut self) {
        self.0.fill(Material::default());
    }

    #[inline(always)]
    pub fn get(&mut self, weights: &Weights, position: &Position, census: Census) -> &Material {
        let index = census.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - INDEX_BITS);
        let entry = &mut self.0[index as usize];
        if entry.census != census {
            *entry = Material::of(weights, position, census);
        }
        entry
    }
}

impl Material {
    #[cold]
    fn of(weights: &Weights, position: &Position, census: Census) -> Self {
        let [mut all, mut ram] = [(); 2].map(|()| weights.tally(Pair::default()));
        imbalance::add(&mut all, position);
        imbalance::add_rams(&mut ram, position, White, 1);
        imbalance::add_rams(&mut ram, position, Black, 1);
        let (phase, leader) = (phase(position) as u8, imbalance::lead(position).signum() as i8);
        Self { census, total: all.total, per_ram: ram.total, phase, leader }
    }
}
