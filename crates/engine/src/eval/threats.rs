//! Attacks that win material unless they are answered, and those that one move would make.

use rokade_chess::{
    Bitboard, Color,
    Piece::{self, Bishop, King, Knight, Pawn, Queen, Rook},
    Position, attacks,
    cpu::Cpu,
};

use super::{geometry::officers, mobility::Activity, sum::Sum};
use crate::params::weights::*;

#[inline(always)]
pub(super) fn add<C: Cpu>(
    cpu: C,
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    ours: &Activity,
    theirs: &Activity,
) {
    let (enemies, prey) = (position.side(!us), officers(position, !us));
    let by_pawn = prey & ours.by(Pawn);
    let by_minor = prey & position.orthogonal_sliders() & (ours.by(Knight) | ours.by(Bishop));
    let by_rook = prey & position.kind(Queen) & ours.by(Rook);
    let hanging = enemies & ours.all & !theirs.all;
    sum.count(us, THREAT_HANGING_PAWN, (hanging & position.kind(Pawn)).len());

    let (pawns, safe) = (position.pieces(us, Pawn), ours.all | !theirs.all);
    // In most positions there is none of these.
    let pressing = by_pawn | by_minor | by_rook | hanging & prey;
    if pressing.any() {
        sum.count(us, THREAT_BY_PAWN, by_pawn.len());
        sum.count(us, THREAT_BY_MINOR, by_minor.len());
        sum.count(us, THREAT_BY_ROOK, by_rook.len());
        sum.count(us, THREAT_HANGING, (hanging & prey).len());
        sum.count(us, THREAT_SEVERAL, pressing.several().into());
        let targets = prey & attacks::pawns(us, pawns & safe);
        by_victim(sum, position, us, THREAT_PAWN, targets, [Knight, Bishop, Rook, Queen]);
    }

    let (loose, weak) = (enemies & !theirs.by(Pawn), enemies & !theirs.firm(ours));
    sum.count(us, THREAT_OUTNUMBERED, (loose & ours.twice & theirs.all & !theirs.twice).len());
    let (all, lesser) = ([Pawn, Knight, Bishop, Rook, Queen], [Pawn, Knight, Bishop, Rook]);
    by_victim(sum, position, us, THREAT_KNIGHT, loose & ours.by(Knight), all);
    by_victim(sum, position, us, THREAT_BISHOP, loose & ours.by(Bishop), all);
    by_victim(sum, position, us, THREAT_ROOK, weak & ours.by(Rook), lesser);
    by_victim(sum, position, us, THREAT_QUEEN, weak & ours.by(Queen), lesser);
    if (weak & ours.by(King)).any() {
        by_victim(sum, position, us, THREAT_KING, weak & ours.by(King), lesser);
    }

    let empty = !position.occupied();
    let single = pawns.forward(us) & empty;
    let pushes = single | (single & Bitboard::rank(us, 2)).forward(us) & empty;
    let forked = prey & attacks::pawns(us, pushes & safe & !theirs.by(Pawn));
    sum.count(us, THREAT_PAWN_PUSH, forked.len());

    if let Some(queen) = position.pieces(!us, Queen).first()
        && !position.pieces(!us, Queen).several()
    {
        let posts = !(position.side(us) | theirs.firm(ours));
        let (diagonal, orthogonal) =
            (cpu.bishop_attacks(queen, !empty), cpu.rook_attacks(queen, !empty));
        // The queen attacks a slider back, so that needs a guard.
        for (piece, origins) in [
            (Knight, attacks::knight(queen)),
            (Bishop, diagonal & ours.twice),
            (Rook, orthogonal & ours.twice),
        ] {
            let count = (origins & posts & ours.by(piece)).len();
            sum.add_times(us, THREAT_NEXT_ON_QUEEN.at(piece.index()), count);
            sum.count(us, MOVER_ON_QUEEN, count * u32::from(position.side_to_move() == us));
        }
        let behind = cpu.bishop_attacks(queen, !(empty | diagonal))
            & !diagonal
            & position.kind(Bishop)
            | cpu.rook_attacks(queen, !(empty | orthogonal)) & !orthogonal & position.kind(Rook);
        sum.count(us, THREAT_QUEEN_LINE, (behind & position.side(us)).len());
    }
}

/// Counts each of the `targets` under its kind.
#[inline(always)]
fn by_victim<const N: usize>(
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    terms: Terms,
    targets: Bitboard,
    victims: [Piece; N],
) {
    for victim in victims {
        sum.add_times(us, terms.at(victim.index()), (targets & position.kind(victim)).len());
    }
}
