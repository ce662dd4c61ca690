//! Endings whose outcome is known.

use rokade_chess::{
    Bitboard, Color, Piece, Position, Square, attacks,
    cpu::{Cpu, Portable},
};

use super::{
    geometry::{distance, fill, officers, path, same_colour},
    lone_pawn,
    scaling::{force, opposite_bishops},
    sum::Sum,
};
use crate::params::weights::*;

/// Steps count from near the corner, or the engine would give away a pawn to reach this ending.
const USUAL_CORNER: i32 = 5;

/// Leads the search to the wins that it is too shallow to find.
#[inline(always)]
pub(super) fn add(sum: &mut impl Sum, position: &Position) {
    if position.occupied().len() <= 4 {
        add_wins(sum, position, Color::White);
        add_wins(sum, position, Color::Black);
    }
}

#[cold]
fn add_wins(sum: &mut impl Sum, position: &Position, us: Color) {
    let (men, king) = (position.side(us) & !position.kind(Piece::King), position.king(!us));
    if position.side(!us).several() {
        return;
    }
    if men.len() == 1 && men == position.kind(Piece::Pawn) {
        sum.count(us, KNOWN_WIN, lone_pawn::wins(position, us).into());
    }
    let pair = position.kind(Piece::Bishop).first().zip(position.kind(Piece::Knight).first());
    if let Some((bishop, knight)) = pair {
        let file = if Bitboard::DARK.contains(bishop) { 7 - king.file() } else { king.file() };
        sum.add_signed(
            us,
            KNOWN_CORNER.at(0),
            i32::from(file.abs_diff(king.rank())) - USUAL_CORNER,
        );
        sum.add_signed(us, KNOWN_KNIGHT.at(0), 7 - distance(knight, king));
    }
}

/// Whether `better` cannot win, but by a tactic that is left to the search.
pub(super) fn is_drawn(position: &Position, better: Color) -> bool {
    let (pawns, pieces) = (position.pieces(better, Piece::Pawn), officers(position, better));
    let Some(pawn) = pawns.first() else { return cannot_force_mate(position, better) };
    if pieces.several() {
        return false;
    }
    if position.occupied().len() == 3 {
        return !lone_pawn::wins(position, better);
    }
    let king = position.king(!better);
    if wrong_corner(position, better).is_some_and(|it| wins_race_to(it, position, better)) {
        // An enemy pawn on the next file could be made to step where it is taken.
        let beside = fill(better, attacks::pawns(better, pawns));
        return (beside & position.pieces(!better, Piece::Pawn)).is_empty();
    }
    let only_bishops = pieces | officers(position, !better) == position.kind(Piece::Bishop);
    if only_bishops && opposite_bishops(position) && !pawns.several() {
        // The bishop is given for the pawn, or the king can never be driven from its way.
        let (path, bishop) = (path(better, pawn), position.pieces(!better, Piece::Bishop));
        let guarded = bishop
            .into_iter()
            .fold(bishop, |all, it| all | Portable.bishop_attacks(it, position.occupied()));
        return (path & (guarded | king.bit())).any();
    }
    false
}

/// Whether the ending [`is_drawn`], but `better` would win if it trapped a piece. That can take many
/// moves, and if every position on the way scored 0, nothing would lead the search there.
#[inline(always)]
pub(super) fn has_hope(position: &Position, better: Color) -> bool {
    position.pieces(better, Piece::Pawn).is_empty()
        && officers(position, !better).any()
        && force(position, better) > 3
        && cannot_force_mate(position, better)
}

/// For a side without pawns.
fn cannot_force_mate(position: &Position, better: Color) -> bool {
    let (ours, theirs) = (force(position, better), force(position, !better));
    let pieces = officers(position, better);
    if pieces.len() == 2 && pieces == position.pieces(better, Piece::Knight) {
        // Two knights can win against a pawn, which spares the defender stalemate.
        return theirs > 0 || position.pieces(!better, Piece::Pawn).is_empty();
    }
    match pieces.len() {
        0 | 1 => ours <= 3 || ours - theirs <= 2,
        2 => ours - theirs <= 1 || holds_two_minors(position, better),
        _ => false,
    }
}

/// One minor piece holds two, unless it is a knight against the bishops.
fn holds_two_minors(position: &Position, better: Color) -> bool {
    let beaten = position.pieces(better, Piece::Bishop).several()
        && position.pieces(!better, Piece::Bishop).is_empty();
    force(position, better) == 6 && force(position, !better) == 3 && !beaten
}

/// The corner in which `better` promotes, if it has only pawns of that file and perhaps the bishop
/// that cannot drive a king from there.
#[inline(always)]
pub(super) fn wrong_corner(position: &Position, better: Color) -> Option<Square> {
    [0, 7].map(|file| Square::new(file, 7).relative_to(better)).into_iter().find(|&corner| {
        let harmless = position.kind(Piece::Pawn) & Bitboard::file(corner.file())
            | position.kind(Piece::Bishop) & !same_colour(corner)
            | position.kind(Piece::King);
        (position.side(better) & !harmless).is_empty()
    })
}

/// Whether the other king is there, or nearer than the pawns and the king of `better`. If the
/// bishop can bar its way, the search finds the positions in which it has lost the race.
fn wins_race_to(corner: Square, position: &Position, better: Color) -> bool {
    let steps = distance(position.king(!better), corner);
    let rivals = position.side(better) & !position.kind(Piece::Bishop);
    let head_start = i32::from(position.side_to_move() != better);
    steps <= 1 || rivals.into_iter().all(|rival| steps - head_start <= distance(rival, corner))
}
