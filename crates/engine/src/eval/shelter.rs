//! Shelter and storm: the terms that depend on the pawns and one king alone.

use rokade_chess::{Bitboard, Color, Piece, Position, Square, attacks};

use super::{
    geometry::{distance, files, fill, rank_key, rearmost, square_key},
    sum::Sum,
};
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color) {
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
}

/// The squares between a king and the nearest of some pawns; 0 if there is none.
#[inline(always)]
fn gap(king: Square, pawns: Bitboard) -> u32 {
    pawns.into_iter().map(|pawn| distance(king, pawn) as u32 - 1).min().unwrap_or(0)
}
