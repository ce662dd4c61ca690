//! The squares that the opponent attacks, which tell much about a quiet move before it is made.

use rokade_chess::{Bitboard, Piece, Position, attacks, cpu::Cpu};

#[derive(Clone, Copy)]
pub(super) struct Threats {
    pub all: Bitboard,
    /// For each kind of piece, the squares that a cheaper one attacks.
    pub by_lesser: [Bitboard; 6],
}

impl Threats {
    pub const NONE: Self = Self { all: Bitboard::EMPTY, by_lesser: [Bitboard::EMPTY; 6] };

    /// The threats against the side to move.
    #[inline(always)]
    pub fn of<C: Cpu>(cpu: C, position: &Position) -> Self {
        let (them, occupied) = (!position.side_to_move(), position.occupied());
        let pawns = attacks::pawns(them, position.pieces(them, Piece::Pawn));
        let mut minors = pawns;
        for from in position.pieces(them, Piece::Knight) {
            minors |= attacks::knight(from);
        }
        for from in position.pieces(them, Piece::Bishop) {
            minors |= cpu.bishop_attacks(from, occupied);
        }
        let mut rooks = minors;
        for from in position.pieces(them, Piece::Rook) {
            rooks |= cpu.rook_attacks(from, occupied);
        }
        let mut all = rooks | attacks::king(position.king(them));
        for from in position.pieces(them, Piece::Queen) {
            all |= cpu.bishop_attacks(from, occupied) | cpu.rook_attacks(from, occupied);
        }
        Self { all, by_lesser: [Bitboard::EMPTY, pawns, pawns, minors, rooks, Bitboard::EMPTY] }
    }

    /// For each kind of piece, the unattacked squares from which it would give check.
    #[inline(always)]
    pub fn safe_checks<C: Cpu>(&self, cpu: C, position: &Position) -> [Bitboard; 6] {
        let (them, occupied, safe) = (!position.side_to_move(), position.occupied(), !self.all);
        let king = position.king(them);
        let bishop = cpu.bishop_attacks(king, occupied) & safe;
        let rook = cpu.rook_attacks(king, occupied) & safe;
        [
            Bitboard::EMPTY,
            attacks::knight(king) & safe,
            bishop,
            rook,
            bishop | rook,
            Bitboard::EMPTY,
        ]
    }
}
