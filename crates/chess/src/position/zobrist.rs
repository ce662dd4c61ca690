//! The random numbers of position keys. Keys are stored, so these must never change.

use crate::{Bitboard, Color, Piece, Square};

/// The `index`th output of SplitMix64, seeded with the bytes of "Rokade".
const fn random(index: usize) -> u64 {
    let mut x =
        (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(0x526F_6B61_6465);
    x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

const CASTLING: usize = 12;
const EN_PASSANT: usize = 13;

/// A row of squares for each coloured piece, for castling rooks and for en passant.
static KEYS: [[u64; 64]; 14] = {
    let mut keys = [[0; 64]; 14];
    let mut index = 0;
    while index < 14 * 64 {
        keys[index / 64][index % 64] = random(index);
        index += 1;
    }
    keys
};

pub(super) const BLACK_TO_MOVE: u64 = random(14 * 64);

#[inline(always)]
pub(super) fn piece(color: Color, piece: Piece, square: Square) -> u64 {
    KEYS[piece.index() * 2 + color.index()][square.index()]
}

#[inline(always)]
pub(super) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[CASTLING][rook.index()])
}

#[inline(always)]
pub(super) fn en_passant(square: Square) -> u64 {
    KEYS[EN_PASSANT][square.index()]
}
