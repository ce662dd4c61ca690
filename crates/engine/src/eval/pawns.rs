//! Pawn structure: the terms that depend on the pawns alone.

use rokade_chess::{Bitboard, Color, Piece, Position, attacks};

use super::{
    geometry::{file_key, files, fill, rank_key, square_key},
    sum::Sum,
};
use crate::params::weights::*;

/// Adds the terms of one side's pawns, and gives those that are passed.
#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    let (guarded, attacked) = (attacks::pawns(us, ours), attacks::pawns(!us, theirs));
    let beside = ours.east() | ours.west();

    let doubled = ours & fill(!us, ours.forward(!us));
    let isolated = ours & !files(beside);
    let backward = ours & !isolated & !fill(us, beside) & attacked.forward(!us);
    let unopposed = ours & !fill(!us, theirs);
    let passed = unopposed & !doubled & !fill(!us, attacked);

    sum.count(us, PAWN_DOUBLED, doubled.len());
    sum.count(us, PAWN_ISOLATED, isolated.len());
    sum.count(us, PAWN_DOUBLED_ISOLATED, (doubled & isolated).len());
    sum.count(us, PAWN_BACKWARD, backward.len());
    sum.count(us, PAWN_EXPOSED, ((isolated | backward) & unopposed).len());
    sum.count(us, PAWN_GUARDED, (ours & guarded).len());
    for rank in 1..7 {
        let (on_rank, key) = (ours & Bitboard::rank(us, rank), usize::from(rank) + 1);
        sum.add_times(us, PAWN_CONNECTED.at(key), (on_rank & (guarded | beside)).len());
        sum.add_times(us, PAWN_PHALANX.at(key), (on_rank & beside).len());
        if matches!(key, 5 | 6) {
            sum.add_times(us, PAWN_RAMMED.at(key), (on_rank & theirs.forward(!us)).len());
            sum.add_times(us, PAWN_LEVER.at(key), (on_rank & attacked).len());
        }
    }
    for pawn in ours {
        let key = square_key(us, pawn);
        // A set has no pawn on a square that its table lacks, so any key will do there.
        for (set, table, key) in [
            (isolated, ISOLATED_AT, key),
            (backward, BACKWARD_AT, key.min(19)),
            (beside, PHALANX_AT, key),
            (guarded, GUARDED_AT, key.max(8)),
            (unopposed & !Bitboard::rank(us, 6), UNOPPOSED_AT, key.min(23)),
            (doubled, DOUBLED_FILE, key % 4),
        ] {
            sum.add_times(us, table.at(key), set.contains(pawn).into());
        }
    }
    for pawn in passed {
        let rank = rank_key(us, pawn);
        sum.add(us, PASSED.at(rank));
        sum.add(us, PASSED_FILE.at(file_key(pawn)));
        sum.add_times(us, PASSED_CONNECTED.at(rank), (guarded | beside).contains(pawn).into());
    }
    // None of these is on the seventh rank, where every pawn is passed.
    for pawn in unopposed & !doubled & !passed {
        let sentries = theirs & fill(us, attacks::pawn(us, pawn));
        let helpers = ours & fill(!us, pawn.bit().east() | pawn.bit().west());
        let outnumbers = helpers.len() >= sentries.len();
        sum.add_times(us, PAWN_CANDIDATE.at(rank_key(us, pawn)), outnumbers.into());
    }
    passed
}
