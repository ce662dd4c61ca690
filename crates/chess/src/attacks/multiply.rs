//! Sliding attacks for any CPU, from 10 kB of tables ("kindergarten" bitboards).
//!
//! One multiplication gathers the six inner squares of a line into an index.

use super::rays::{BISHOP, ROOK, slide};
use crate::{Bitboard, Square};

const FILE_A: u64 = Bitboard::file(0).0;
const FILE_B: u64 = Bitboard::file(1).0;
/// The diagonal from c2 to h7, which turns the a-file into the top six bits.
const FILE_GATHER: u64 = 0x0080_4020_1008_0400;

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = table!(64, [0; 2], |square| {
    [slide(square, BISHOP.split_at(2).0, 0), slide(square, BISHOP.split_at(2).1, 0)]
});

/// By file and inner occupancy: the attacks along a rank, repeated on every rank.
static ACROSS: [[u64; 64]; 8] = table!(8, [0; 64], |file| {
    table!(64, 0, |inner| slide(file, ROOK.split_at(2).0, (inner as u64) << 1) * FILE_A)
});

/// By rank and gathered occupancy: the attacks along the a-file.
static ALONG: [[u64; 64]; 8] = table!(8, [0; 64], |rank| {
    let mut attacks = [0; 64];
    let inner = FILE_A << 16 >> 8 & !(0xFF << 56);
    let mut occupied = 0u64;
    loop {
        attacks[gather_file(occupied)] = slide(rank * 8, ROOK.split_at(2).1, occupied);
        occupied = occupied.wrapping_sub(inner) & inner;
        if occupied == 0 {
            break attacks;
        }
    }
});

#[inline(always)]
const fn gather_file(occupied: u64) -> usize {
    ((occupied & FILE_A).wrapping_mul(FILE_GATHER) >> 58) as usize
}

#[inline(always)]
pub(crate) fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let across = &ACROSS[from.file() as usize];
    let along =
        |line: u64| line & across[((occupied.0 & line).wrapping_mul(FILE_B) >> 58) as usize];
    let [rising, falling] = DIAGONALS[from.index()];
    Bitboard(along(rising) | along(falling))
}

#[inline(always)]
pub(crate) fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank_start) = (from.file(), from.index() & 56);
    let across = ACROSS[file as usize][(occupied.0 >> (rank_start + 1) & 63) as usize];
    let along = ALONG[from.rank() as usize][gather_file(occupied.0 >> file)];
    Bitboard(across & 0xFF << rank_start | along << file)
}
