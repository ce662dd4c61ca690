//! Good and bad posts for pieces, and the space that they have.

use rokade_chess::{Bitboard, Color, Piece, Position};

use super::{
    geometry::{CENTRE_FILES, files, fill},
    mobility::Activity,
    sum::Sum,
};
use crate::params::weights::*;

/// d4, e4, d5 and e5.
const CENTRE: Bitboard = Bitboard(0x18_1800_0000);

#[inline(always)]
pub(super) fn add(
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    ours: &Activity,
    theirs: &Activity,
) {
    let (knights, bishops) =
        (position.pieces(us, Piece::Knight), position.pieces(us, Piece::Bishop));
    let advanced = Bitboard::rank(us, 3) | Bitboard::rank(us, 4) | Bitboard::rank(us, 5);
    let holes = advanced & !fill(!us, theirs.by(Piece::Pawn));
    let outposts = holes & ours.by(Piece::Pawn);
    sum.count(us, KNIGHT_HOLE, (knights & holes & !outposts).len());
    sum.count(us, KNIGHT_OUTPOST, (knights & outposts).len());
    sum.count(us, BISHOP_OUTPOST, (bishops & outposts).len());
    sum.count(us, OUTPOST_IN_REACH, (ours.by(Piece::Knight) & outposts & !position.side(us)).len());

    let behind_pawn = position.kind(Piece::Pawn).forward(!us);
    sum.add_times(us, BEHIND_PAWN.at(Piece::Knight.index()), (knights & behind_pawn).len());
    sum.add_times(us, BEHIND_PAWN.at(Piece::Bishop.index()), (bishops & behind_pawn).len());

    let loose = position.side(us) & !ours.all;
    let far_half = fill(us, Bitboard::rank(us, 4)) & !theirs.by(Piece::Pawn);
    for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen] {
        sum.add_times(us, FORWARD.at(piece.index()), (ours.by(piece) & far_half).len());
    }
    for piece in [Piece::Knight, Piece::Bishop, Piece::Rook] {
        sum.add_times(us, UNGUARDED.at(piece.index()), (loose & position.kind(piece)).len());
    }

    if bishops.any() {
        add_bishops(sum, position, us, ours, theirs);
    }
    if position.pieces(us, Piece::Rook).any() {
        add_rooks(sum, position, us, ours);
    }

    let rear = position.pieces(us, Piece::Pawn).forward(!us);
    let rear = rear | rear.forward(!us) | rear.forward(!us).forward(!us);
    let room = CENTRE_FILES & !Bitboard::rank(us, 0) & !theirs.all;
    sum.count(us, SPACE_BEHIND_PAWNS, (rear & room).len());
    sum.count(us, SPACE_CONTESTED, (ours.all & theirs.all & !theirs.firm(ours)).len());
}

#[inline(always)]
fn add_bishops(
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    ours: &Activity,
    theirs: &Activity,
) {
    let (bishops, pawns) = (position.pieces(us, Piece::Bishop), position.pieces(us, Piece::Pawn));
    let if_held = |colour: Bitboard| Bitboard(colour.0 * u64::from((bishops & colour).any()));
    let colours = if_held(Bitboard::DARK) | if_held(!Bitboard::DARK);
    let blocked = pawns & position.occupied().forward(!us);
    sum.count(us, BISHOP_PAWNS, (pawns & colours).len());
    sum.count(us, BISHOP_BLOCKED_PAWNS, (blocked & colours).len());
    sum.count(us, BISHOP_ENEMY_PAWNS, (position.pieces(!us, Piece::Pawn) & colours).len());
    sum.count(us, BISHOP_CENTRE, (ours.by(Piece::Bishop) & CENTRE).len());
    let walls = position.pieces(!us, Piece::Pawn) & theirs.by(Piece::Pawn);
    sum.count(us, BISHOP_WALLS, (ours.by(Piece::Bishop) & walls).len());
}

#[inline(always)]
fn add_rooks(sum: &mut impl Sum, position: &Position, us: Color, ours: &Activity) {
    let (rooks, pawns) = (position.pieces(us, Piece::Rook), position.pieces(us, Piece::Pawn));
    let (unhindered, enemy_files) =
        (rooks & !files(pawns), files(position.pieces(!us, Piece::Pawn)));
    sum.count(us, ROOK_OPEN_FILE, (unhindered & !enemy_files).len());
    sum.count(us, ROOK_HALF_OPEN_FILE, (unhindered & enemy_files).len());
    let closed = files(pawns & position.occupied().forward(!us));
    sum.count(us, ROOK_CLOSED_FILE, (rooks & closed).len());

    let confined = Bitboard::rank(us, 7).contains(position.king(!us));
    sum.count(us, ROOK_SEVENTH, (rooks & Bitboard::rank(us, 6)).len() * u32::from(confined));
    sum.count(us, ROOKS_CONNECTED, (rooks & ours.by(Piece::Rook)).len());
}
