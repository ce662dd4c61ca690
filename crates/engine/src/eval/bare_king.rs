//! Mating a bare king.

use rokade_chess::{Bitboard, Color, Piece, Position};

use super::{geometry::officers, sum::Sum};
use crate::params::weights::*;

/// The side that has a piece against a bare king.
#[inline(always)]
pub(super) fn hunter(position: &Position) -> Option<Color> {
    let hunts = |us: Color| !position.side(!us).several() && officers(position, us).any();
    Color::ALL.into_iter().find(|&us| hunts(us))
}

/// Fence the king in with the `attacked` squares, drive it to a corner, and bring the other king
/// after it.
#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color, attacked: Bitboard) {
    let (ours, theirs) = (position.king(us), position.king(!us));
    let apart = ours.file().abs_diff(theirs.file()) + ours.rank().abs_diff(theirs.rank());
    sum.count(us, BARE_KING_APPROACH, (14 - apart).into());
    sum.count(us, BARE_KING_CORNER, cornered(position, us).into());
    sum.count(us, BARE_KING_FENCE, 64 - room(theirs.bit(), !attacked).len());
}

/// From 0 to 6, as the bare king nears a corner in which it can be mated.
#[inline(always)]
fn cornered(position: &Position, us: Color) -> u8 {
    let (file, rank) = (position.king(!us).file(), position.king(!us).rank());
    let bishops = position.kind(Piece::Bishop);
    if position.orthogonal_sliders().is_empty() && bishops.len() == 1 {
        // With a knight, the corner must be of the bishop's colour.
        let file = if (bishops & Bitboard::DARK).any() { 7 - file } else { file };
        file.abs_diff(rank).saturating_sub(1)
    } else {
        6 - file.min(7 - file) - rank.min(7 - rank)
    }
}

/// The squares that a king can walk to over `open` ones.
#[inline(always)]
fn room(mut reached: Bitboard, open: Bitboard) -> Bitboard {
    loop {
        let row = reached | reached.east() | reached.west();
        let next = reached | (row | row.forward(Color::White) | row.forward(Color::Black)) & open;
        if next == reached {
            return reached;
        }
        reached = next;
    }
}
