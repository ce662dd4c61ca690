//! Mating a bare king, and endings that are more drawn than their material says.

use rokade_chess::{Bitboard, Color, Piece, Position};

use super::{pieces::Activity, sum::Sum};
use crate::params::{knobs::Knobs, weights::*};

/// Against a bare king: fence it in, drive it to a corner, and bring the other king after it.
#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position, us: Color, activity: &Activity) {
    if position.side(!us).several() || !(position.side(us) & !position.kind(Piece::Pawn)).several()
    {
        return;
    }
    let (ours, theirs) = (position.king(us), position.king(!us));
    let apart = ours.file().abs_diff(theirs.file()) + ours.rank().abs_diff(theirs.rank());
    sum.count(us, BARE_KING_APPROACH, (14 - apart).into());
    sum.count(us, BARE_KING_CORNER, cornered(position, us).into());
    sum.count(us, BARE_KING_FENCE, 64 - room(theirs.bit(), !activity.all).len());
}

/// From 0 to 6, as the bare king nears a corner in which it can be mated.
#[inline(always)]
fn cornered(position: &Position, us: Color) -> u8 {
    let (file, rank) = (position.king(!us).file(), position.king(!us).rank());
    let bishops = position.kind(Piece::Bishop);
    if position.orthogonal_sliders().is_empty() && bishops.len() == 1 {
        // With a knight, the corner must be of the bishop's colour.
        let file = if (bishops & Bitboard::DARK).any() { 7 - file } else { file };
        file.abs_diff(rank).saturating_sub(1)
    } else {
        6 - file.min(7 - file) - rank.min(7 - rank)
    }
}

/// The squares that a king can walk to over `open` ones.
#[inline(always)]
fn room(mut reached: Bitboard, open: Bitboard) -> Bitboard {
    loop {
        let row = reached | reached.east() | reached.west();
        let next = reached | (row | row.forward(Color::White) | row.forward(Color::Black)) & open;
        if next == reached {
            return reached;
        }
        reached = next;
    }
}

/// The percentage to take off an evaluation that favours `better`.
#[inline(always)]
pub(super) fn discount(knobs: &Knobs, position: &Position, better: Color) -> i32 {
    let (knights, bishops) = (position.kind(Piece::Knight), position.kind(Piece::Bishop));
    if position.pieces(better, Piece::Pawn).is_empty() {
        let lead = force(position, better) - force(position, !better);
        let only_knights = (position.side(better) & !knights).len() == 1;
        if lead <= 3 || only_knights && lead <= 6 {
            return knobs.discount_no_pawns;
        }
    }
    let opposite_bishops = (knights | position.orthogonal_sliders()).is_empty()
        && bishops.len() == 2
        && (bishops & Bitboard::DARK).len() == 1
        && (bishops & position.side(better)).len() == 1;
    if opposite_bishops { knobs.discount_opposite_bishops } else { 0 }
}

/// A side's pieces in pawns, as the textbook counts them.
#[inline(always)]
fn force(position: &Position, color: Color) -> i32 {
    let value =
        |piece: Piece| position.pieces(color, piece).len() as i32 * (TEXTBOOK[piece.index()] / 100);
    value(Piece::Knight) + value(Piece::Bishop) + value(Piece::Rook) + value(Piece::Queen)
}
