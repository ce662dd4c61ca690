//! The pawns before a king, and the attack on the other one.

use rokade_chess::{Color, Piece, Position, attacks, cpu::Cpu};

use super::{pawns::files, pieces::Activity, sum::Sum};
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add_shelter(sum: &mut impl Sum, position: &Position, us: Color) {
    let (king, pawns) = (position.pieces(us, Piece::King), position.pieces(us, Piece::Pawn));
    let row = king | king.east() | king.west();
    sum.add_times(us, KING_SHELTER.at(1), (row.forward(us) & pawns).len());
    sum.add_times(us, KING_SHELTER.at(2), (row.forward(us).forward(us) & pawns).len());
    sum.count(us, KING_OPEN_FILE, (row & !files(pawns)).len());
}

#[inline(always)]
pub(super) fn add_attack<C: Cpu>(
    cpu: C,
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    ours: &Activity,
    theirs: &Activity,
) {
    let in_force = position.pieces(us, Piece::Queen).any() & (ours.king_attackers > 0);
    sum.add_times(us, KING_ATTACKERS.at(ours.king_attackers.clamp(1, 4) as usize), in_force.into());

    let (king, safe) = (position.king(!us), !(theirs.all | position.side(us)));
    let diagonal = cpu.bishop_attacks(king, position.occupied());
    let orthogonal = cpu.rook_attacks(king, position.occupied());
    for (piece, checks) in [
        (Piece::Knight, attacks::knight(king)),
        (Piece::Bishop, diagonal),
        (Piece::Rook, orthogonal),
        (Piece::Queen, diagonal | orthogonal),
    ] {
        let can_check = (checks & safe & ours.by(piece)).any();
        sum.add_times(us, KING_SAFE_CHECK.at(piece.index()), can_check.into());
    }
}
