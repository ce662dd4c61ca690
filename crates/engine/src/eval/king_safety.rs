//! The attack on the enemy king.
//!
//! An attack is worth more than its parts. So each part counts once by itself, and again times the
//! *danger*, a plain count of all parts. That is quadratic in the position and linear in the weights.

use rokade_chess::{Bitboard, Color, Piece, Position, attacks, cpu::Cpu};

use super::{
    geometry::{CENTRE_FILES, QUEENSIDE, fill, king_zone, officers},
    mobility::Activity,
    sum::Sum,
};
use crate::params::weights::*;

/// Greater danger is too rare to be fitted.
const MAX_DANGER: u32 = 20;
/// The points of danger for which a `king.danger` weight counts once.
const DANGER_UNIT: u32 = 4;

const CHECKERS: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

#[inline(always)]
pub(super) fn add<C: Cpu>(
    cpu: C,
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    ours: &Activity,
    theirs: &Activity,
) {
    let (king, occupied) = (position.king(!us), position.occupied());
    let (zone, has_queen) = (king_zone(king), position.pieces(us, Piece::Queen).any());
    let in_force = has_queen & (ours.king_attackers > 0);
    sum.add_times(us, KING_ATTACKERS.at(ours.king_attackers.clamp(1, 4) as usize), in_force.into());

    let poorly_guarded = !theirs.all | theirs.by(Piece::King) | theirs.by(Piece::Queen);
    let weak = ours.all & !theirs.twice & poorly_guarded;
    let weak_squares = (weak & zone).len();
    sum.count(us, KING_WEAK_SQUARES, weak_squares);

    let (diagonal, orthogonal) =
        (cpu.bishop_attacks(king, occupied), cpu.rook_attacks(king, occupied));
    let open_lines = ((diagonal | orthogonal) & !occupied).len() * u32::from(has_queen);
    sum.count(us, KING_OPEN_LINES, open_lines);

    let safe = !theirs.all | weak & ours.twice;
    let origins = [attacks::knight(king), diagonal, orthogonal, diagonal | orthogonal];
    let to_move = u32::from(position.side_to_move() == us);
    let (mut safe_checks, mut unsafe_checks) = ([0; 4], Bitboard::EMPTY);
    for (index, piece) in CHECKERS.into_iter().enumerate() {
        let checks = origins[index] & ours.by(piece) & !position.side(us);
        safe_checks[index] = (checks & safe).any().into();
        sum.add_times(us, KING_SAFE_CHECK.at(piece.index()), safe_checks[index]);
        sum.add_times(us, KING_UNSAFE_CHECK.at(piece.index()), (checks & !safe).any().into());
        sum.add_times(us, KING_MORE_CHECKS.at(piece.index()), (checks & safe).several().into());
        sum.add_times(us, MOVER_CHECK.at(piece.index()), safe_checks[index] * to_move);
        unsafe_checks |= checks & !safe;
    }
    let contact = theirs.by(Piece::King) & ours.by(Piece::Queen) & safe & !position.side(us);
    sum.count(us, KING_CONTACT_CHECK, contact.any().into());

    let escapes = (theirs.by(Piece::King) & !(ours.all | position.side(!us))).len();
    sum.add(us, KING_ESCAPES.at(escapes as usize));
    let rights = (position.castling_rooks() & position.side(us)).len();
    sum.add_times(us, KING_CASTLING.at(rights.clamp(1, 2) as usize), (rights > 0).into());

    let wing = [QUEENSIDE, CENTRE_FILES, CENTRE_FILES, !QUEENSIDE][usize::from(king.file() / 2)];
    let flank = wing & fill(us, Bitboard::rank(us, 3));
    let attack = (flank & ours.all).len() + (flank & ours.twice).len();
    let defence = (flank & theirs.all).len();
    sum.count(us, KING_FLANK_ATTACK, attack);
    sum.count(!us, KING_FLANK_DEFENCE, defence);
    add_pins(sum, position, us);

    let check_kinds: u32 = safe_checks.iter().sum();
    let parts = ours.king_attackers + ours.zone_attacks / 2 + weak_squares + 2 * check_kinds;
    let danger = parts.min(MAX_DANGER) >> u32::from(!has_queen);
    if danger == 0 {
        return;
    }
    let defended = zone & (theirs.by(Piece::Knight) | theirs.by(Piece::Bishop));
    let scaled = |count: u32| count * danger / DANGER_UNIT;
    sum.count(us, DANGER_ATTACKERS, scaled(ours.king_attackers));
    sum.count(us, DANGER_ZONE, scaled(ours.zone_attacks));
    sum.count(us, DANGER_WEAK_SQUARES, scaled(weak_squares));
    sum.count(us, DANGER_OPEN_LINES, scaled(open_lines));
    sum.count(us, DANGER_UNSAFE_CHECK, scaled(unsafe_checks.len()));
    for (index, piece) in CHECKERS.into_iter().enumerate() {
        sum.add_times(us, DANGER_SAFE_CHECK.at(piece.index()), safe_checks[index] * scaled(1));
    }
    sum.count(us, DANGER_DEFENDERS, scaled(defended.len()));
    sum.count(us, DANGER_PAWNS, scaled((zone & position.pieces(!us, Piece::Pawn)).len()));
    sum.count(us, DANGER_GUARDS, scaled((zone & officers(position, !us)).len()));
    sum.count(us, DANGER_ESCAPES, scaled(escapes));
    let surplus = (attack as i32 - defence as i32) * danger as i32 / (2 * DANGER_UNIT as i32);
    sum.add_signed(us, DANGER_FLANK.at(0), surplus);
}

/// The pieces that stand alone between one of our sliders and the enemy king.
#[inline(always)]
fn add_pins(sum: &mut impl Sum, position: &Position, us: Color) {
    let king = position.king(!us);
    let aligned = attacks::diagonals(king) & position.diagonal_sliders()
        | attacks::orthogonals(king) & position.orthogonal_sliders();
    for slider in aligned & position.side(us) {
        let screen = attacks::between(king, slider) & position.occupied();
        if screen.several() {
            continue;
        }
        match screen.first().and_then(|square| position.piece_at(square)) {
            Some((color, piece)) if color != us => sum.add(us, KING_PIN.at(piece.index())),
            Some((_, piece)) if piece != Piece::Pawn => sum.count(us, KING_DISCOVERY, 1),
            _ => {}
        }
    }
}
