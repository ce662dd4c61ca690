//! Sets of squares and distances that several terms need.

use rokade_chess::{Bitboard, Color, Piece, Position, Square};

use crate::params::weights::offset_key;

/// Files a to d.
pub(super) const QUEENSIDE: Bitboard = Bitboard(0x0F0F_0F0F_0F0F_0F0F);

/// Files c to f.
pub(super) const CENTRE_FILES: Bitboard = Bitboard(0x3C3C_3C3C_3C3C_3C3C);

/// The squares of a set and all those ahead of them, as `color`'s pawns go.
#[inline(always)]
pub(super) fn fill(color: Color, Bitboard(mut set): Bitboard) -> Bitboard {
    for shift in [8, 16, 32] {
        set |= if color == Color::White { set << shift } else { set >> shift };
    }
    Bitboard(set)
}

/// The squares that a pawn has yet to cross.
#[inline(always)]
pub(super) fn path(us: Color, pawn: Square) -> Bitboard {
    fill(us, pawn.bit().forward(us))
}

/// The whole files that a set touches.
#[inline(always)]
pub(super) fn files(set: Bitboard) -> Bitboard {
    Bitboard((fill(Color::Black, set).0 & 0xFF) * Bitboard::file(0).0)
}

/// The square of a set that is nearest to `color`'s end of the board.
#[inline(always)]
pub(super) fn rearmost(color: Color, set: Bitboard) -> Option<Square> {
    if color == Color::White { set.first() } else { set.last() }
}

/// The squares of the same colour as this one.
#[inline(always)]
pub(super) fn same_colour(square: Square) -> Bitboard {
    if Bitboard::DARK.contains(square) { Bitboard::DARK } else { !Bitboard::DARK }
}

/// A side's knights, bishops, rooks and queens.
#[inline(always)]
pub(super) fn officers(position: &Position, color: Color) -> Bitboard {
    position.side(color) & !(position.kind(Piece::Pawn) | position.kind(Piece::King))
}

/// The key of a square's rank as `color` sees it, from 1.
#[inline(always)]
pub(super) fn rank_key(color: Color, square: Square) -> usize {
    usize::from(square.relative_to(color).rank()) + 1
}

/// The key of a square's file, where e to h mirror d to a.
#[inline(always)]
pub(super) fn file_key(square: Square) -> usize {
    square.file().min(7 - square.file()).into()
}

/// The key of a square as `color` sees it, where files e to h mirror d to a.
#[inline(always)]
pub(super) fn square_key(color: Color, square: Square) -> usize {
    4 * usize::from(square.relative_to(color).rank()) + file_key(square)
}

/// The key of a square as the king of `owner` sees it.
#[inline(always)]
pub(super) fn near_key(owner: Color, king: Square, square: Square) -> usize {
    static KEYS: [[u8; 64]; 64] = {
        let (mut table, mut pair) = ([[0; 64]; 64], 0_i32);
        while pair < 64 * 64 {
            let (king, square) = (pair / 64, pair % 64);
            let key = offset_key(square % 8 - king % 8, square / 8 - king / 8);
            table[king as usize][square as usize] = key as u8;
            pair += 1;
        }
        table
    };
    KEYS[king.relative_to(owner).index()][square.relative_to(owner).index()].into()
}

/// [`Square::distance`] in one look-up.
#[inline(always)]
pub(super) fn distance(from: Square, to: Square) -> i32 {
    static DISTANCES: [[u8; 64]; 64] = {
        let (mut table, mut pair) = ([[0; 64]; 64], 0_usize);
        while pair < 64 * 64 {
            let (from, to) = (pair / 64, pair % 64);
            let (files, ranks) = ((from % 8).abs_diff(to % 8), (from / 8).abs_diff(to / 8));
            table[from][to] = (if files > ranks { files } else { ranks }) as u8;
            pair += 1;
        }
        table
    };
    DISTANCES[from.index()][to.index()].into()
}

/// The nine squares around a king, moved inwards if it stands at an edge.
#[inline(always)]
pub(super) fn king_zone(king: Square) -> Bitboard {
    const AROUND_B2: u64 = 0x07_0707;
    Bitboard(AROUND_B2 << (8 * (king.rank().clamp(1, 6) - 1) + king.file().clamp(1, 6) - 1))
}
