//! The squares that pieces attack. Sliding pieces among blockers are in [`Cpu`](crate::cpu::Cpu).

/// A table filled at compile time.
macro_rules! table {
    ($len:expr, $zero:expr, |$index:ident| $value:expr) => {{
        let mut table = [$zero; $len];
        let mut $index = 0;
        while $index < $len {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}

pub(crate) mod multiply;
#[cfg(target_arch = "x86_64")]
pub(crate) mod pext;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod rays;

use crate::{Bitboard, Color, Square};
use rays::{Direction, slide};

const KNIGHT_STEPS: [Direction; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: [Direction; 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
const PAWN_STEPS: [[Direction; 2]; 2] = [[(-1, 1), (1, 1)], [(-1, -1), (1, -1)]];

static KNIGHT: [u64; 64] = table!(64, 0, |square| slide(square, &KNIGHT_STEPS, !0));
static KING: [u64; 64] = table!(64, 0, |square| slide(square, &KING_STEPS, !0));
static BISHOP: [u64; 64] = table!(64, 0, |square| slide(square, &rays::BISHOP, 0));
static ROOK: [u64; 64] = table!(64, 0, |square| slide(square, &rays::ROOK, 0));
static PAWN: [[u64; 64]; 2] =
    table!(2, [0; 64], |color| table!(64, 0, |square| slide(square, &PAWN_STEPS[color], !0)));
static BETWEEN: [[u64; 64]; 64] =
    table!(64, [0; 64], |from| table!(64, 0, |to| ray_towards(from, to, 1 << to) & !(1 << to)));
static RAY: [[u64; 64]; 64] =
    table!(64, [0; 64], |from| table!(64, 0, |to| ray_towards(from, to, 0)));

const fn ray_towards(from: usize, to: usize, occupied: u64) -> u64 {
    let (files, ranks) = ((to % 8) as i8 - (from % 8) as i8, (to / 8) as i8 - (from / 8) as i8);
    if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
        slide(from, &[(files.signum(), ranks.signum())], occupied)
    } else {
        0
    }
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    Bitboard(KNIGHT[from.index()])
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    Bitboard(KING[from.index()])
}

/// The squares that a pawn of `color` attacks.
#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][from.index()])
}

/// The squares that any of these pawns of `color` attacks.
#[inline(always)]
pub fn pawns(color: Color, from: Bitboard) -> Bitboard {
    let ahead = from.forward(color);
    ahead.east() | ahead.west()
}

/// The squares that a bishop attacks on an empty board.
#[inline(always)]
pub fn diagonals(from: Square) -> Bitboard {
    Bitboard(BISHOP[from.index()])
}

/// The squares that a rook attacks on an empty board.
#[inline(always)]
pub fn orthogonals(from: Square) -> Bitboard {
    Bitboard(ROOK[from.index()])
}

/// The squares strictly between two on one line; none if they share no line.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from.index()][to.index()])
}

/// The squares after `from`, through `through`, to the edge; none if the two share no line.
#[inline(always)]
pub(crate) fn ray(from: Square, through: Square) -> Bitboard {
    Bitboard(RAY[from.index()][through.index()])
}
