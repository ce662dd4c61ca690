//! Mobility and the posts of pieces. The attacks found here serve king safety and threats too.

use rokade_chess::{Bitboard, Color, Piece, Position, attacks, cpu::Cpu};

use super::{
    pawns::{files, fill},
    sum::Sum,
};
use crate::params::weights::*;

/// What one side attacks.
pub(super) struct Activity {
    by: [Bitboard; 6],
    pub all: Bitboard,
    /// How many pieces attack a square next to the enemy king.
    pub king_attackers: u32,
}

impl Activity {
    #[inline(always)]
    pub fn by(&self, piece: Piece) -> Bitboard {
        self.by[piece.index()]
    }
}

#[inline(always)]
pub(super) fn add<C: Cpu>(cpu: C, sum: &mut impl Sum, position: &Position, us: Color) -> Activity {
    let mut activity =
        Activity { by: [Bitboard::EMPTY; 6], all: Bitboard::EMPTY, king_attackers: 0 };
    activity.by[Piece::Pawn.index()] = attacks::pawns(us, position.pieces(us, Piece::Pawn));
    activity.by[Piece::King.index()] = attacks::king(position.king(us));
    activity.all = activity.by(Piece::Pawn) | activity.by(Piece::King);
    mobility(cpu, sum, position, us, Piece::Knight, MOBILITY_KNIGHT, &mut activity);
    mobility(cpu, sum, position, us, Piece::Bishop, MOBILITY_BISHOP, &mut activity);
    mobility(cpu, sum, position, us, Piece::Rook, MOBILITY_ROOK, &mut activity);
    mobility(cpu, sum, position, us, Piece::Queen, MOBILITY_QUEEN, &mut activity);
    posts(sum, position, us, activity.by(Piece::Pawn));
    activity
}

#[inline(always)]
fn mobility<C: Cpu>(
    cpu: C,
    sum: &mut impl Sum,
    position: &Position,
    us: Color,
    piece: Piece,
    terms: Terms,
    activity: &mut Activity,
) {
    let occupied = position.occupied();
    let safe = !(position.pieces(us, Piece::Pawn)
        | position.pieces(us, Piece::King)
        | attacks::pawns(!us, position.pieces(!us, Piece::Pawn)));
    let zone = attacks::king(position.king(!us));
    let mut zone_attacks = 0;
    for from in position.pieces(us, piece) {
        let reach = match piece {
            Piece::Knight => attacks::knight(from),
            Piece::Bishop => cpu.bishop_attacks(from, occupied),
            Piece::Rook => cpu.rook_attacks(from, occupied),
            _ => cpu.bishop_attacks(from, occupied) | cpu.rook_attacks(from, occupied),
        };
        sum.add(us, terms.at((reach & safe).len() as usize));
        zone_attacks += (reach & zone).len();
        activity.king_attackers += u32::from((reach & zone).any());
        activity.by[piece.index()] |= reach;
    }
    sum.add_times(us, KING_ZONE.at(piece.index()), zone_attacks);
    activity.all |= activity.by(piece);
}

#[inline(always)]
fn posts(sum: &mut impl Sum, position: &Position, us: Color, guarded: Bitboard) {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    sum.count(us, BISHOP_PAIR, position.pieces(us, Piece::Bishop).several().into());

    let advanced = Bitboard::rank(us, 3) | Bitboard::rank(us, 4) | Bitboard::rank(us, 5);
    let outposts = advanced & guarded & !fill(!us, attacks::pawns(!us, theirs));
    sum.count(us, KNIGHT_OUTPOST, (position.pieces(us, Piece::Knight) & outposts).len());

    let rooks = position.pieces(us, Piece::Rook) & !files(ours);
    sum.count(us, ROOK_OPEN_FILE, (rooks & !files(theirs)).len());
    sum.count(us, ROOK_HALF_OPEN_FILE, (rooks & files(theirs)).len());
}
