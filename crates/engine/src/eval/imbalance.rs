//! What material is worth in the company of other material.

use rokade_chess::{
    Color::{self, Black, White},
    Piece::{self, Bishop, Knight, Pawn, Queen, Rook},
    Position,
};

use super::{
    geometry::{QUEENSIDE, officers},
    scaling::{force, opposite_bishops},
    sum::Sum,
};
use crate::params::weights::*;

/// Pawns count from about their mean, so that their weights leave the material values alone.
const USUAL_PAWNS: i32 = 5;
/// A greater lead, in pawns, wins whatever the ending.
const MAX_MARGIN: i32 = 3;

const OFFICERS: [Piece; 4] = [Knight, Bishop, Rook, Queen];

/// The terms that depend on the numbers of pieces and the colours of the bishops alone.
pub(super) fn add(sum: &mut impl Sum, position: &Position) {
    add_company(sum, position, White);
    add_company(sum, position, Black);
    add_lead(sum, position);
}

fn add_company(sum: &mut impl Sum, position: &Position, us: Color) {
    let count = |color, piece| position.pieces(color, piece).len() as i32;
    let (own_pawns, enemy_pawns) = (count(us, Pawn) - USUAL_PAWNS, count(!us, Pawn) - USUAL_PAWNS);
    sum.add(us, PAWN_COUNT.at(count(us, Pawn) as usize));
    for piece in OFFICERS {
        sum.add_signed(us, IMBALANCE_PAWNS.at(piece.index()), count(us, piece) * own_pawns);
        sum.add_signed(us, IMBALANCE_ENEMY_PAWNS.at(piece.index()), count(us, piece) * enemy_pawns);
    }
    for (greater, with, against) in [
        (Bishop, WITH_BISHOP, AGAINST_BISHOP),
        (Rook, WITH_ROOK, AGAINST_ROOK),
        (Queen, WITH_QUEEN, AGAINST_QUEEN),
    ] {
        for piece in OFFICERS.into_iter().take_while(|&piece| piece != greater) {
            sum.add_signed(us, with.at(piece.index()), count(us, piece) * count(us, greater));
            sum.add_signed(us, against.at(piece.index()), count(us, piece) * count(!us, greater));
        }
    }
    sum.count(us, KNIGHT_PAIR, (count(us, Knight) > 1).into());
    sum.count(us, ROOK_PAIR, (count(us, Rook) > 1).into());
    if count(us, Bishop) > 1 {
        sum.count(us, BISHOP_PAIR, 1);
        sum.count(us, PAIR_UNOPPOSED, (count(!us, Bishop) == 0).into());
        sum.add_signed(us, PAIR_PAWNS.at(0), own_pawns + enemy_pawns);
    }
}

/// How many of White's pawns stand head to head with one of Black's.
#[inline(always)]
pub(super) fn rams(position: &Position) -> u32 {
    (position.pieces(White, Pawn).forward(White) & position.pieces(Black, Pawn)).len()
}

pub(super) fn add_rams(sum: &mut impl Sum, position: &Position, us: Color, rams: u32) {
    for piece in OFFICERS {
        sum.add_times(
            us,
            IMBALANCE_RAMS.at(piece.index()),
            position.pieces(us, piece).len() * rams,
        );
    }
}

/// White's lead in pawns. The textbook's values say who leads, as the sum would not be linear if the
/// weights did.
pub(super) fn lead(position: &Position) -> i32 {
    let material = |us| force(position, us) + position.pieces(us, Pawn).len() as i32;
    material(White) - material(Black)
}

/// What makes a lead easy or hard to convert.
fn add_lead(sum: &mut impl Sum, position: &Position) {
    let lead = lead(position);
    if lead == 0 {
        return;
    }
    let (us, margin) = (if lead > 0 { White } else { Black }, lead.abs().min(MAX_MARGIN) as u32);
    let own_pawns = position.pieces(us, Pawn).len() as usize;
    if own_pawns <= 4 {
        sum.add(us, LEAD_FEW_PAWNS.at(own_pawns));
    }
    sum.add_times(us, MARGIN.at(own_pawns), margin);
    if opposite_bishops(position) {
        sum.count(us, LEAD_OPPOSITE_BISHOPS, 1);
        sum.count(us, MARGIN_OPPOSITE_BISHOPS, margin);
    }

    let (ours, theirs) = (officers(position, us), officers(position, !us));
    if (ours | theirs).is_empty() {
        sum.count(us, LEAD_PAWN_ENDING, 1);
        sum.add_times(us, MARGIN_ENDING.at(Pawn.index()), margin);
    } else if let Some(piece) = OFFICERS.into_iter().find(|&it| ours | theirs == position.kind(it))
        && ours.len() == theirs.len()
    {
        sum.count(us, LEAD_ROOK_ENDING, (piece == Rook && ours.len() == 1).into());
        sum.add_times(us, MARGIN_ENDING.at(piece.index()), margin);
    }
}

/// A lead is harder to convert on one wing. `leader` is the sign of White's.
#[inline(always)]
pub(super) fn add_one_wing(sum: &mut impl Sum, position: &Position, leader: i32) {
    let pawns = position.kind(Pawn);
    let one_wing = (pawns & QUEENSIDE).is_empty() | (pawns & !QUEENSIDE).is_empty();
    sum.add_signed(White, LEAD_ONE_WING.at(0), leader * i32::from(one_wing));
}
