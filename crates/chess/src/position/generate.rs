//! Generating legal moves.

use super::Position;
use crate::{
    Bitboard, Color, Move, MoveList, Piece, Square, attacks,
    cpu::{Cpu, Portable},
};

/// Takes moves a set at a time, so that counting them needs no loop.
trait Sink {
    fn one(&mut self, mv: Move);
    fn piece(&mut self, from: Square, targets: Bitboard);
    /// Each pawn comes from the square numbered `step` less than its target.
    fn pawns(&mut self, targets: Bitboard, step: i8);
    fn promotions(&mut self, targets: Bitboard, step: i8);
}

impl Sink for MoveList {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.push(mv);
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.push(Move::plain(from, to));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: i8) {
        for to in targets {
            self.push(Move::plain(to.offset(-step), to));
        }
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, step: i8) {
        for to in targets {
            for piece in Move::PROMOTIONS {
                self.push(Move::promoting(to.offset(-step), to, piece));
            }
        }
    }
}

struct Count(u32);

impl Sink for Count {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: i8) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, _: i8) {
        self.0 += 4 * targets.len();
    }
}

impl Position {
    /// Every legal move, in an order that is the same on every machine.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.push_moves(Portable, &mut moves);
        moves
    }

    /// Whether there is a legal move. This is much faster than listing them.
    pub fn has_legal_move(&self) -> bool {
        let free_pawns = self.pieces(self.side, Piece::Pawn) & !self.pinned;
        !self.in_check() && (free_pawns.forward(self.side) & !self.occupied()).any()
            || self.count_moves(Portable, self.side) > 0
    }

    /// Appends every legal move.
    #[inline(always)]
    pub(crate) fn push_moves<C: Cpu>(&self, cpu: C, moves: &mut MoveList) {
        self.generate::<C, true, true>(cpu, self.side, moves);
    }

    /// Appends the legal captures and promotions.
    #[inline(always)]
    pub fn push_noisy_moves<C: Cpu>(&self, cpu: C, moves: &mut MoveList) {
        self.generate::<C, true, false>(cpu, self.side, moves);
    }

    /// Appends the legal moves that neither capture nor promote.
    #[inline(always)]
    pub fn push_quiet_moves<C: Cpu>(&self, cpu: C, moves: &mut MoveList) {
        self.generate::<C, false, true>(cpu, self.side, moves);
    }

    /// `us` is the side to move; a constant there specialises the code.
    #[inline(always)]
    pub(crate) fn count_moves<C: Cpu>(&self, cpu: C, us: Color) -> u32 {
        let mut count = Count(0);
        self.generate::<C, true, true>(cpu, us, &mut count);
        count.0
    }

    #[inline(always)]
    fn generate<C: Cpu, const NOISY: bool, const QUIET: bool>(
        &self,
        cpu: C,
        us: Color,
        sink: &mut impl Sink,
    ) {
        let wanted = match (NOISY, QUIET) {
            (true, true) => !self.side(us),
            (true, false) => self.side(!us),
            (false, _) => !self.occupied(),
        };
        let king = self.king(us);
        if !self.checkers.several() {
            let allowed = self.check_answers(king);
            self.pawn_moves::<C, NOISY, QUIET>(cpu, us, allowed, sink);
            self.piece_moves(cpu, us, wanted & allowed, sink);
        }
        self.king_moves::<C, QUIET>(cpu, us, wanted, sink);
    }

    #[inline(always)]
    fn pawn_moves<C: Cpu, const NOISY: bool, const QUIET: bool>(
        &self,
        cpu: C,
        us: Color,
        allowed: Bitboard,
        sink: &mut impl Sink,
    ) {
        let pawns = self.pieces(us, Piece::Pawn);
        let (up, empty, prey) = (8 - 16 * us as i8, !self.occupied(), self.side(!us) & allowed);
        let mut push = (pawns & !self.pinned).forward(us);
        let (mut east, mut west) = (push.east(), push.west());
        for from in pawns & self.pinned {
            let (ahead, line) = (from.bit().forward(us), attacks::ray(self.king(us), from));
            push |= ahead & line;
            east |= ahead.east() & line;
            west |= ahead.west() & line;
        }
        let (push, east, west) = (push & empty, east & prey, west & prey);
        let last = Bitboard::rank(us, 7);
        if NOISY {
            if ((push | east | west) & last).any() {
                sink.promotions(push & allowed & last, up);
                sink.promotions(east & last, up + 1);
                sink.promotions(west & last, up - 1);
            }
            sink.pawns(east & !last, up + 1);
            sink.pawns(west & !last, up - 1);
            if let Some(to) = self.en_passant {
                for from in attacks::pawn(!us, to) & pawns {
                    if self.en_passant_is_safe(cpu, from, to) {
                        sink.one(Move::en_passant(from, to));
                    }
                }
            }
        }
        if QUIET {
            sink.pawns(push & allowed & !last, up);
            sink.pawns((push & Bitboard::rank(us, 2)).forward(us) & empty & allowed, 2 * up);
        }
    }

    #[inline(always)]
    fn piece_moves<C: Cpu>(&self, cpu: C, us: Color, targets: Bitboard, sink: &mut impl Sink) {
        let (free, occupied) = (self.side(us) & !self.pinned, self.occupied());
        for from in self.kind(Piece::Knight) & free {
            sink.piece(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders() & free {
            sink.piece(from, cpu.bishop_attacks(from, occupied) & targets);
        }
        for from in self.orthogonal_sliders() & free {
            sink.piece(from, cpu.rook_attacks(from, occupied) & targets);
        }
        if self.pinned.any() {
            let king = self.king(us);
            for from in self.diagonal_sliders() & self.pinned & attacks::diagonals(king) {
                let line = attacks::ray(king, from);
                sink.piece(from, cpu.bishop_attacks(from, occupied) & targets & line);
            }
            for from in self.orthogonal_sliders() & self.pinned & attacks::orthogonals(king) {
                let line = attacks::ray(king, from);
                sink.piece(from, cpu.rook_attacks(from, occupied) & targets & line);
            }
        }
    }

    #[inline(always)]
    fn king_moves<C: Cpu, const QUIET: bool>(
        &self,
        cpu: C,
        us: Color,
        wanted: Bitboard,
        sink: &mut impl Sink,
    ) {
        let king = self.king(us);
        let steps = attacks::king(king) & wanted;
        let rooks = if QUIET { self.castling & self.side(us) } else { Bitboard::EMPTY };
        // To castle, the king needs a free square or the rook beside it.
        if (steps | attacks::king(king) & rooks).is_empty() {
            return;
        }
        let danger = self.king_danger(cpu, us);
        sink.piece(king, steps & !danger);
        for rook in rooks {
            let mv = Move::castling(king, rook);
            if self.can_castle(cpu, mv, danger) {
                sink.one(mv);
            }
        }
    }
}
