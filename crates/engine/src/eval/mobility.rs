//! Mobility and the distances to the kings. The attacks found here serve the other terms too.

use rokade_chess::{Bitboard, Color, Piece, Position, attacks, cpu::Cpu};

use super::{
    geometry::{distance, king_zone, near_key},
    sum::Sum,
};
use crate::params::weights::*;

/// Distances count from about their means, so that their weights leave the material values alone.
const USUAL_TO_OWN_KING: i32 = 3;
const USUAL_TO_ENEMY_KING: i32 = 5;

/// What one side attacks. Bishops see through their queen, and rooks through it and each other.
pub(super) struct Activity {
    by: [Bitboard; 6],
    pub all: Bitboard,
    /// The squares with two or more attackers.
    pub twice: Bitboard,
    /// How many pieces attack the enemy king's zone.
    pub king_attackers: u32,
    /// How many squares of that zone they attack, added up.
    pub zone_attacks: u32,
}

impl Activity {
    #[inline(always)]
    pub fn by(&self, piece: Piece) -> Bitboard {
        self.by[piece.index()]
    }

    /// The squares that this side holds firmly: with a pawn, or twice where `other` does not.
    #[inline(always)]
    pub fn firm(&self, other: &Self) -> Bitboard {
        self.by(Piece::Pawn) | self.twice & !other.twice
    }

    #[inline(always)]
    fn record(&mut self, piece: Piece, reach: Bitboard) {
        self.by[piece.index()] |= reach;
        self.twice |= self.all & reach;
        self.all |= reach;
    }
}

#[inline(always)]
pub(super) fn add<C: Cpu>(cpu: C, sum: &mut impl Sum, position: &Position, us: Color) -> Activity {
    let none = Bitboard::EMPTY;
    let mut activity =
        Activity { by: [none; 6], all: none, twice: none, king_attackers: 0, zone_attacks: 0 };
    let ahead = position.pieces(us, Piece::Pawn).forward(us);
    activity.record(Piece::Pawn, ahead.east());
    activity.record(Piece::Pawn, ahead.west());
    activity.record(Piece::King, attacks::king(position.king(us)));
    add_kind(cpu, sum, position, us, Piece::Knight, MOBILITY_KNIGHT, &mut activity);
    add_kind(cpu, sum, position, us, Piece::Bishop, MOBILITY_BISHOP, &mut activity);
    add_kind(cpu, sum, position, us, Piece::Rook, MOBILITY_ROOK, &mut activity);
    add_kind(cpu, sum, position, us, Piece::Queen, MOBILITY_QUEEN, &mut activity);
    activity
}

/// All squares but those of the king, of pawns that are blocked or still at home, and those that
/// enemy pawns attack.
#[inline(always)]
fn safe_squares(position: &Position, us: Color) -> Bitboard {
    let settled = position.occupied().forward(!us) | Bitboard::rank(us, 1) | Bitboard::rank(us, 2);
    !(position.pieces(us, Piece::Pawn) & settled
        | position.pieces(us, Piece::King)
        | attacks::pawns(!us, position.pieces(!us, Piece::Pawn)))
}

#[inline(always)]
fn add_kind<C: Cpu>(
    cpu: C,
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    piece: Piece,
    terms: Terms,
    activity: &mut Activity,
) {
    let (occupied, safe) = (position.occupied(), safe_squares(position, us));
    let (own_king, enemy_king) = (position.king(us), position.king(!us));
    let zone = king_zone(enemy_king);
    let (mut zone_attacks, mut to_own_king, mut to_enemy_king) = (0, 0, 0);
    for from in position.pieces(us, piece) {
        let reach = match piece {
            Piece::Knight => attacks::knight(from),
            Piece::Bishop => cpu.bishop_attacks(from, occupied ^ position.pieces(us, Piece::Queen)),
            Piece::Rook => cpu.rook_attacks(
                from,
                occupied & !(position.orthogonal_sliders() & position.side(us)),
            ),
            _ => cpu.bishop_attacks(from, occupied) | cpu.rook_attacks(from, occupied),
        };
        sum.add(us, terms.at((reach & safe).len() as usize));
        let near = [NEAR_PAWN, NEAR_KNIGHT, NEAR_BISHOP, NEAR_ROOK, NEAR_QUEEN][piece.index()];
        sum.add(us, near.at(near_key(!us, enemy_king, from)));
        zone_attacks += (reach & zone).len();
        to_own_king += distance(own_king, from) - USUAL_TO_OWN_KING;
        to_enemy_king += distance(enemy_king, from) - USUAL_TO_ENEMY_KING;
        activity.king_attackers += u32::from((reach & zone).any());
        activity.record(piece, reach);
    }
    activity.zone_attacks += zone_attacks;
    sum.add_times(us, KING_ZONE.at(piece.index()), zone_attacks);
    sum.add_signed(us, OWN_KING_DISTANCE.at(piece.index()), to_own_king);
    sum.add_signed(us, ENEMY_KING_DISTANCE.at(piece.index()), to_enemy_king);
}
