//! Pawn structure: the terms that depend on the pawns alone, and their cache.

use rokade_chess::{Bitboard, Color, Piece, Position, attacks};

use super::sum::{Pair, Sum, Weights};
use crate::params::weights::*;

/// The squares of a set and all those ahead of them, as `color`'s pawns go.
#[inline(always)]
pub(super) fn fill(color: Color, Bitboard(mut set): Bitboard) -> Bitboard {
    for shift in [8, 16, 32] {
        set |= if color == Color::White { set << shift } else { set >> shift };
    }
    Bitboard(set)
}

/// The whole files that a set touches.
#[inline(always)]
pub(super) fn files(set: Bitboard) -> Bitboard {
    Bitboard((fill(Color::Black, set).0 & 0xFF) * Bitboard::file(0).0)
}

/// Adds the terms of one side's pawns, and gives those that are passed.
#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    let (guarded, attacked) = (attacks::pawns(us, ours), attacks::pawns(!us, theirs));
    let beside = ours.east() | ours.west();

    let doubled = ours & fill(!us, ours.forward(!us));
    let isolated = ours & !files(beside);
    let backward = ours & !isolated & !fill(us, beside) & attacked.forward(!us);
    let passed = ours & !doubled & !fill(!us, theirs | attacked);

    sum.count(us, PAWN_DOUBLED, doubled.len());
    sum.count(us, PAWN_ISOLATED, isolated.len());
    sum.count(us, PAWN_BACKWARD, backward.len());
    for rank in 1..7 {
        let on_rank = ours & Bitboard::rank(us, rank);
        let key = usize::from(rank) + 1;
        sum.add_times(us, PAWN_CONNECTED.at(key), (on_rank & (guarded | beside)).len());
        sum.add_times(us, PASSED.at(key), (on_rank & passed).len());
    }
    passed
}

/// One structure. The default is the true entry for a board without pawns.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Structure {
    pawns: [Bitboard; 2],
    pub total: Pair,
    /// The passed pawns of both sides.
    pub passed: Bitboard,
}

const INDEX_BITS: u32 = 12;

/// Recent structures. An entry holds the pawns themselves, so it is never mistaken for another:
/// the cache cannot change a result, and needs clearing only when the weights change.
pub(crate) struct PawnCache(Box<[Structure; 1 << INDEX_BITS]>);

impl PawnCache {
    pub fn new() -> Self {
        Self(crate::search::boxed_array(Structure::default()))
    }

    pub fn clear(&mut self) {
        self.0.fill(Structure::default());
    }

    #[inline(always)]
    pub(super) fn get(&mut self, weights: &Weights, position: &Position) -> &Structure {
        let pawns = [
            position.pieces(Color::White, Piece::Pawn),
            position.pieces(Color::Black, Piece::Pawn),
        ];
        let mixed = (pawns[0].0 >> 8).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            ^ (pawns[1].0.swap_bytes() >> 8).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let entry = &mut self.0[(mixed >> (64 - INDEX_BITS)) as usize];
        if entry.pawns != pawns {
            let mut tally = weights.tally(Pair::default());
            let passed =
                add(&mut tally, position, Color::White) | add(&mut tally, position, Color::Black);
            *entry = Structure { pawns, total: tally.total, passed };
        }
        entry
    }
}
