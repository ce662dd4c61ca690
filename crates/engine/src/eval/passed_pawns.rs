//! What the pieces around a passed pawn mean for it.

use rokade_chess::{Bitboard, Color, Piece, Position, Square};

use super::{
    geometry::{distance, fill, officers, path, rank_key, rearmost},
    mobility::Activity,
    sum::Sum,
};
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add(
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    passed: Bitboard,
    ours: &Activity,
    theirs: &Activity,
) {
    let (occupied, passed) = (position.occupied(), passed & position.side(us));
    for pawn in passed {
        let (rank, ahead) = (rank_key(us, pawn), pawn.forward(us));
        sum.add_signed(us, PASSED_OWN_KING.at(rank), distance(position.king(us), ahead));
        sum.add_signed(us, PASSED_ENEMY_KING.at(rank), distance(position.king(!us), ahead));

        let step = ahead.bit() & !occupied;
        sum.add_times(us, PASSED_BLOCKED.at(rank), step.is_empty().into());
        let (safe, to_move) = ((step & !theirs.all).any(), position.side_to_move() == us);
        sum.add_times(us, PASSED_SAFE_STEP.at(rank), safe.into());
        sum.add_times(us, MOVER_PASSED.at(rank), (safe & to_move).into());
        let firm = ours.firm(theirs);
        sum.add_times(us, PASSED_ESCORTED.at(rank), (step & theirs.all & firm).any().into());
        sum.add_times(us, PASSED_ATTACKED.at(rank), (theirs.all & !firm).contains(pawn).into());
        sum.add_times(us, PASSED_DEFENDED_STEP.at(rank), (step & ours.all).any().into());
        // On the seventh rank the path is the step.
        let hazards = path(us, pawn) & (theirs.all | position.side(!us));
        let free = hazards.is_empty() & (rank < 7);
        sum.add_times(us, PASSED_FREE_PATH.at(rank.min(6)), free.into());

        let follower = rearmost(!us, fill(!us, pawn.bit().forward(!us)) & occupied);
        let rook = follower.map_or(Bitboard::EMPTY, Square::bit) & position.kind(Piece::Rook);
        sum.count(us, PASSED_OWN_ROOK, (rook & position.side(us)).any().into());
        sum.count(us, PASSED_ENEMY_ROOK, (rook & position.side(!us)).any().into());
    }
    if officers(position, !us).is_empty() {
        let wins_race = passed.into_iter().any(|pawn| outruns_king(position, us, pawn));
        sum.count(us, PASSED_UNSTOPPABLE, wins_race.into());
    }
}

/// The rule of the square.
#[inline(always)]
fn outruns_king(position: &Position, us: Color, pawn: Square) -> bool {
    let goal = Square::new(pawn.file(), 7).relative_to(us);
    // From home, the first move is a double step.
    let moves = distance(pawn, goal).min(5);
    let chase = distance(position.king(!us), goal) - i32::from(position.side_to_move() != us);
    moves < chase && (path(us, pawn) & position.occupied()).is_empty()
}
