//! Mating a bare king, and endings that are more drawn than their material says.

use rokade_chess::{Bitboard, Color, Piece, Position};

use super::sum::Sum;
use crate::params::{knobs::Knobs, weights::*};

/// The king's table drives a bare king to a corner; this brings the other king after it.
#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color) {
    if !position.side(!us).several() {
        let (ours, theirs) = (position.king(us), position.king(!us));
        let apart = ours.file().abs_diff(theirs.file()) + ours.rank().abs_diff(theirs.rank());
        sum.count(us, KING_APPROACH, (14 - apart).into());
    }
}

/// The percentage to take off an evaluation that favours `better`.
#[inline(always)]
pub(super) fn discount(knobs: &Knobs, position: &Position, better: Color) -> i32 {
    let (knights, bishops) = (position.kind(Piece::Knight), position.kind(Piece::Bishop));
    if position.pieces(better, Piece::Pawn).is_empty() {
        let lead = force(position, better) - force(position, !better);
        let only_knights = (position.side(better) & !knights).len() == 1;
        if lead <= 3 || only_knights && lead <= 6 {
            return knobs.discount_no_pawns;
        }
    }
    let opposite_bishops = (knights | position.orthogonal_sliders()).is_empty()
        && bishops.len() == 2
        && (bishops & Bitboard::DARK).len() == 1
        && (bishops & position.side(better)).len() == 1;
    if opposite_bishops { knobs.discount_opposite_bishops } else { 0 }
}

/// A side's pieces in pawns, as the textbook counts them.
#[inline(always)]
fn force(position: &Position, color: Color) -> i32 {
    let value =
        |piece: Piece| position.pieces(color, piece).len() as i32 * (TEXTBOOK[piece.index()] / 100);
    value(Piece::Knight) + value(Piece::Bishop) + value(Piece::Rook) + value(Piece::Queen)
}
