//! What material is worth in the company of other material.

use rokade_chess::{
    Color::{self, Black, White},
    Piece, Position,
};

use super::{
    geometry::{QUEENSIDE, officers},
    scaling::{force, opposite_bishops},
    sum::Sum,
};
use crate::params::weights::*;

/// Pawns count from about their mean, so that their weights leave the material values alone.
const USUAL_PAWNS: i32 = 5;

#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color) {
    let pawns = position.pieces(us, Piece::Pawn);
    let rams = (pawns.forward(us) & position.pieces(!us, Piece::Pawn)).len();
    for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen] {
        let count = position.pieces(us, piece).len();
        let surplus = count as i32 * (pawns.len() as i32 - USUAL_PAWNS);
        sum.add_signed(us, IMBALANCE_PAWNS.at(piece.index()), surplus);
        sum.add_times(us, IMBALANCE_RAMS.at(piece.index()), count * rams);
    }
    sum.count(us, KNIGHT_PAIR, position.pieces(us, Piece::Knight).several().into());
    sum.count(us, BISHOP_PAIR, position.pieces(us, Piece::Bishop).several().into());
    sum.count(us, ROOK_PAIR, position.pieces(us, Piece::Rook).several().into());
}

/// What makes a lead easy or hard to convert. The textbook's values say who leads, as the sum
/// would not be linear if the weights did.
#[inline(always)]
pub(super) fn add_lead(sum: &mut impl Sum, position: &Position) {
    let material = |us| force(position, us) + position.pieces(us, Piece::Pawn).len() as i32;
    let sign = (material(White) - material(Black)).signum();
    let mut add = |term, applies: bool| sum.add_signed(White, term, sign * i32::from(applies));

    let leader = if sign > 0 { White } else { Black };
    let own_pawns = position.pieces(leader, Piece::Pawn).len() as usize;
    add(LEAD_FEW_PAWNS.at(own_pawns.min(4)), own_pawns <= 4);
    let pawns = position.kind(Piece::Pawn);
    add(LEAD_ONE_WING.at(0), (pawns & QUEENSIDE).is_empty() | (pawns & !QUEENSIDE).is_empty());
    add(LEAD_OPPOSITE_BISHOPS.at(0), opposite_bishops(position));

    let (white, black) = (officers(position, White), officers(position, Black));
    let one_each = (white.len() == 1) & (black.len() == 1);
    add(LEAD_ROOK_ENDING.at(0), one_each & ((white | black) == position.kind(Piece::Rook)));
    add(LEAD_PAWN_ENDING.at(0), (white | black).is_empty());
}
