//! Endings that are more drawn than their material says.

use rokade_chess::{Bitboard, Color, Piece, Position, Square};

use super::geometry::{distance, officers, same_colour};
use crate::params::{knobs::Knobs, weights::TEXTBOOK};

/// The percentage to take off an evaluation that favours `better`.
#[inline(always)]
pub(super) fn discount(knobs: &Knobs, position: &Position, better: Color) -> i32 {
    let (pawns, pieces) = (position.pieces(better, Piece::Pawn), officers(position, better));
    let defenders = officers(position, !better);
    let lead = force(position, better) - force(position, !better);
    if pawns.is_empty() {
        let only_knights = pieces == position.pieces(better, Piece::Knight);
        return if lead <= 3 || only_knights && lead <= 6 { knobs.discount_no_pawns } else { 0 };
    }
    if !pieces.several() {
        if holds_the_corner(position, better) {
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

/// Whether `better` has only pawns of one rook's file and perhaps the wrong bishop, and the other
/// king has reached their corner.
#[inline(always)]
fn holds_the_corner(position: &Position, better: Color) -> bool {
    [0, 7].into_iter().any(|file| {
        let corner = Square::new(file, 7).relative_to(better);
        let harmless = position.kind(Piece::Pawn) & Bitboard::file(file)
            | position.kind(Piece::Bishop) & !same_colour(corner)
            | position.kind(Piece::King);
        (position.side(better) & !harmless).is_empty()
            && distance(position.king(!better), corner) <= 1
    })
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
