//! Shelter and storm: the terms that depend on the pawns and one king alone.

use rokade_chess::{Bitboard, Color, Piece, Position, Square, attacks};

use super::{
    geometry::{files, fill, near_key, rank_key, rearmost, square_key},
    sum::Sum,
};
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color, passed: Bitboard) {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    let king = position.king(us);
    let row = king.bit() | king.bit().east() | king.bit().west();
    sum.add_times(us, KING_SHELTER.at(1), (row.forward(us) & ours).len());
    sum.add_times(us, KING_SHELTER.at(2), (row.forward(us).forward(us) & ours).len());
    sum.count(us, KING_OPEN_FILE, (row & !files(ours)).len());

    let own_file = Bitboard::file(king.file());
    sum.count(us, KING_FILE_NO_OWN_PAWN, (own_file & ours).is_empty().into());
    sum.count(us, KING_FILE_NO_ENEMY_PAWN, (own_file & theirs).is_empty().into());

    let (front, middle) =
        (fill(us, Bitboard::rank(Color::White, king.rank())), king.file().clamp(1, 6));
    for file in [middle - 1, middle, middle + 1] {
        let lane = front & Bitboard::file(file);
        if let Some(cover) = rearmost(us, lane & ours) {
            sum.add(us, KING_COVER.at(square_key(us, cover)));
        }
        if let Some(stormer) = rearmost(us, lane & theirs) {
            if ours.contains(stormer.forward(!us)) {
                sum.add(us, KING_BLOCKED_STORM.at(rank_key(us, stormer)));
            } else {
                sum.add(us, KING_STORM.at(square_key(us, stormer)));
            }
        }
    }

    sum.count(us, KING_OWN_PAWN, gap(king, ours));
    sum.count(us, KING_ENEMY_PAWN, gap(king, theirs & !attacks::pawns(!us, theirs)));
    for (owner, pawns, any, advanced) in
        [(us, ours, NEAR_OWN_PAWN, NEAR_OWN_PASSED), (!us, theirs, NEAR_PAWN, NEAR_PASSED)]
    {
        let runners = passed & fill(owner, Bitboard::rank(owner, 3));
        for pawn in pawns {
            let key = near_key(us, king, pawn);
            sum.add(owner, any.at(key));
            sum.add_times(owner, advanced.at(key), runners.contains(pawn).into());
        }
    }
}

/// The squares between a king and the nearest of some pawns; 0 if there is none.
#[inline(always)]
fn gap(king: Square, pawns: Bitboard) -> u32 {
    /// For each square, those that are at most one to six steps from it.
    static WITHIN: [[Bitboard; 6]; 64] = {
        let (mut table, mut pair) = ([[Bitboard::EMPTY; 6]; 64], 0_usize);
        while pair < 64 * 64 * 6 {
            let (from, to, steps) = (pair / 6 / 64, pair / 6 % 64, pair % 6 + 1);
            if (from % 8).abs_diff(to % 8) <= steps && (from / 8).abs_diff(to / 8) <= steps {
                table[from][steps - 1].0 |= 1 << to;
            }
            pair += 1;
        }
        table
    };
    let empty = WITHIN[king.index()].iter().map(|&ring| u32::from((ring & pawns).is_empty()));
    empty.sum::<u32>() * u32::from(pawns.any())
}
