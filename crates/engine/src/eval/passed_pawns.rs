//! What the pieces around a passed pawn mean for it.

use rokade_chess::{Bitboard, Color, Position};

use super::sum::Sum;
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color, passed: Bitboard) {
    for pawn in passed & position.side(us) {
        let (rank, ahead) = (usize::from(pawn.relative_to(us).rank()) + 1, pawn.forward(us));
        sum.add_times(us, PASSED_BLOCKED.at(rank), position.occupied().contains(ahead).into());
        sum.add_times(us, PASSED_OWN_KING.at(rank), position.king(us).distance(ahead).into());
        sum.add_times(us, PASSED_ENEMY_KING.at(rank), position.king(!us).distance(ahead).into());
    }
}
