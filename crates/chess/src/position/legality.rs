//! Whether a single move is legal.

use super::Position;
use crate::{
    Bitboard, Color, Move, Piece, Square, attacks,
    cpu::{Cpu, Portable},
};

impl Position {
    /// Whether the rules allow `mv`, which may be made of any bits.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.is_legal_on(Portable, mv)
    }

    /// [`Self::is_legal`], inlined into code for one kind of CPU.
    #[inline(always)]
    pub fn is_legal_on<C: Cpu>(&self, cpu: C, mv: Move) -> bool {
        let (us, from, to) = (self.side, mv.from(), mv.to());
        let (ours, occupied, king) = (self.side(us), self.occupied(), self.king(us));
        if !ours.contains(from) {
            return false;
        }
        if !mv.is_plain() && mv.promotion().is_none() {
            return cpu.call(
                #[inline(always)]
                || self.is_legal_castling_or_en_passant(cpu, mv),
            );
        }
        let is_pawn = self.kind(Piece::Pawn).contains(from);
        let must_promote = is_pawn && Bitboard::rank(us, 7).contains(to);
        if ours.contains(to) || must_promote == mv.is_plain() {
            return false;
        }
        if from == king {
            return attacks::king(king).contains(to)
                && (self.attackers(cpu, to, occupied ^ king.bit()) & !ours).is_empty();
        }
        let reach = match self.kind_at(from) {
            Some(Piece::Knight) => attacks::knight(from),
            Some(Piece::Bishop) => attacks::diagonals(from),
            Some(Piece::Rook) => attacks::orthogonals(from),
            Some(Piece::Queen) => attacks::diagonals(from) | attacks::orthogonals(from),
            _ => {
                let push = from.bit().forward(us);
                let pushes = push | (push & Bitboard::rank(us, 2)).forward(us);
                pushes & !occupied | attacks::pawn(us, from) & occupied
            }
        };
        (reach & self.check_answers(king)).contains(to)
            && (attacks::between(from, to) & occupied).is_empty()
            && !self.checkers.several()
            && (!self.pinned.contains(from) || attacks::ray(king, from).contains(to))
    }

    /// Whether the piece that makes a plain legal move then attacks the enemy king itself.
    /// Discovered checks are not seen.
    #[inline(always)]
    pub fn checks_directly<C: Cpu>(&self, cpu: C, mv: Move) -> bool {
        let (king, occupied, from) = (self.king(!self.side), self.occupied(), mv.from());
        let if_among =
            |kind: Bitboard, squares| if kind.contains(from) { squares } else { Bitboard::EMPTY };
        let checking = if_among(self.kind(Piece::Pawn), attacks::pawn(!self.side, king))
            | if_among(self.kind(Piece::Knight), attacks::knight(king))
            | if_among(self.diagonal_sliders(), cpu.bishop_attacks(king, occupied))
            | if_among(self.orthogonal_sliders(), cpu.rook_attacks(king, occupied));
        checking.contains(mv.to())
    }

    #[inline(always)]
    fn is_legal_castling_or_en_passant<C: Cpu>(&self, cpu: C, mv: Move) -> bool {
        let (us, from, to) = (self.side, mv.from(), mv.to());
        if mv.is_castling() {
            from == self.king(us)
                && (self.castling & self.side(us)).contains(to)
                && self.can_castle(cpu, mv, self.king_danger(cpu, us))
        } else {
            mv.is_en_passant()
                && self.en_passant == Some(to)
                && (attacks::pawn(!us, to) & self.kind(Piece::Pawn)).contains(from)
                && self.en_passant_is_safe(cpu, from, to)
        }
    }

    /// The squares on which a piece takes or blocks a single checker; all of them without a check.
    #[inline(always)]
    pub(super) fn check_answers(&self, king: Square) -> Bitboard {
        match self.checkers.first() {
            Some(checker) => attacks::between(king, checker) | self.checkers,
            None => Bitboard::FULL,
        }
    }

    /// The squares that the opponent attacks, seeing through the king of `us`.
    #[inline(always)]
    pub(super) fn king_danger<C: Cpu>(&self, cpu: C, us: Color) -> Bitboard {
        let (theirs, occupied) = (self.side(!us), self.occupied() ^ self.pieces(us, Piece::King));
        let mut danger =
            attacks::pawns(!us, self.pieces(!us, Piece::Pawn)) | attacks::king(self.king(!us));
        for from in self.kind(Piece::Knight) & theirs {
            danger |= attacks::knight(from);
        }
        for from in self.diagonal_sliders() & theirs {
            danger |= cpu.bishop_attacks(from, occupied);
        }
        for from in self.orthogonal_sliders() & theirs {
            danger |= cpu.rook_attacks(from, occupied);
        }
        danger
    }

    /// Whether castling, for which the right exists, is possible now.
    #[inline(always)]
    pub(super) fn can_castle<C: Cpu>(&self, cpu: C, mv: Move, danger: Bitboard) -> bool {
        let (king, rook) = (mv.from(), mv.to());
        let (king_to, rook_to) = mv.castling_targets();
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        let king_path = attacks::between(king, king_to) | king_to.bit() | king.bit();
        let rook_path = attacks::between(rook, rook_to) | rook_to.bit();
        // In Chess960 the rook may have been shielding the king's target from a piece behind it.
        ((king_path | rook_path) & others | king_path & danger).is_empty()
            && (cpu.rook_attacks(king_to, others)
                & self.orthogonal_sliders()
                & self.side(!self.side))
            .is_empty()
    }

    /// Two pawns leave their squares at once, so pins do not tell: the capture is tried out.
    #[inline(always)]
    pub(super) fn en_passant_is_safe<C: Cpu>(&self, cpu: C, from: Square, to: Square) -> bool {
        let victim = to.forward(!self.side).bit();
        let occupied = self.occupied() ^ from.bit() ^ victim | to.bit();
        (self.attackers(cpu, self.king(self.side), occupied) & self.side(!self.side) & !victim)
            .is_empty()
    }
}
