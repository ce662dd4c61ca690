//! Endings that are more drawn than their material says.

use rokade_chess::{Bitboard, Color, Piece, Position};

use super::{
    endings,
    geometry::{distance, officers, path},
};
use crate::params::{knobs::Knobs, weights::TEXTBOOK};

/// The percentage to take off an evaluation that favours `better`.
#[inline(always)]
pub(super) fn discount(knobs: &Knobs, position: &Position, better: Color) -> i32 {
    let by_material = by_material(knobs, position, better);
    if officers(position, better).len() > 2 {
        by_material
    } else {
        by_material.max(by_ending(knobs, position, better))
    }
}

/// For a side with at most two pieces.
#[inline(always)]
fn by_ending(knobs: &Knobs, position: &Position, better: Color) -> i32 {
    let (pawns, pieces) = (position.pieces(better, Piece::Pawn), officers(position, better));
    let (defenders, king) = (officers(position, !better), position.king(!better));
    if (pawns.is_empty() || !pieces.several()) && endings::is_drawn(position, better) {
        let hope = knobs.discount_hope * i32::from(endings::has_hope(position, better));
        return knobs.discount_drawn - hope;
    }
    let is_blockaded = pawns.len() == 1
        && defenders.any()
        && pawns.into_iter().any(|pawn| path(better, pawn).contains(king))
        && force(position, better) <= force(position, !better);
    knobs.discount_blockade * i32::from(is_blockaded)
}

#[inline(always)]
fn by_material(knobs: &Knobs, position: &Position, better: Color) -> i32 {
    let (pawns, pieces) = (position.pieces(better, Piece::Pawn), officers(position, better));
    let defenders = officers(position, !better);
    let lead = force(position, better) - force(position, !better);
    if pawns.is_empty() {
        let only_knights = pieces == position.pieces(better, Piece::Knight);
        return if lead <= 3 || only_knights && lead <= 6 { knobs.discount_no_pawns } else { 0 };
    }
    if !pieces.several() {
        let is_held = |corner| distance(position.king(!better), corner) <= 1;
        if endings::wrong_corner(position, better).is_some_and(is_held) {
            return knobs.discount_no_pawns;
        }
        if (pieces | defenders) == position.kind(Piece::Bishop) && opposite_bishops(position) {
            return knobs.discount_opposite_bishops;
        }
    }
    // The fewer the pawns, the sooner a piece can trade them off or be given for them. The last
    // one leaves a third of the discount for having none.
    let missing = (5 - pawns.len() as i32).max(0);
    let close = (lead <= 3) & defenders.any();
    knobs.discount_no_pawns * missing * missing / 48 * i32::from(close)
}

/// Whether each side has one bishop, and the two never meet.
#[inline(always)]
pub(super) fn opposite_bishops(position: &Position) -> bool {
    let bishops = position.kind(Piece::Bishop);
    (bishops.len() == 2)
        & ((bishops & Bitboard::DARK).len() == 1)
        & ((bishops & position.side(Color::White)).len() == 1)
}

/// A side's pieces in pawns, as the textbook counts them.
#[inline(always)]
pub(super) fn force(position: &Position, color: Color) -> i32 {
    let value =
        |piece: Piece| position.pieces(color, piece).len() as i32 * (TEXTBOOK[piece.index()] / 100);
    value(Piece::Knight) + value(Piece::Bishop) + value(Piece::Rook) + value(Piece::Queen)
}
