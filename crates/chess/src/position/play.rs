//! Making a move.

use super::{Position, zobrist};
use crate::{
    Bitboard, Color, Move, Piece, Square, attacks,
    cpu::{Cpu, Portable},
};

/// A move that the rules do not allow in the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not legal here")]
pub struct IllegalMove(pub Move);

impl Position {
    /// The position after `mv`, if it is legal.
    pub fn try_play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.play_on(Portable, mv)) } else { Err(IllegalMove(mv)) }
    }

    /// The position after a legal move. Use [`Self::try_play`] for a move of unknown origin: an
    /// illegal one gives nonsense here, and may panic.
    #[must_use]
    pub fn play(&self, mv: Move) -> Self {
        debug_assert!(self.is_legal(mv), "{mv} is not legal in {self}");
        self.play_on(Portable, mv)
    }

    /// [`Self::play`], inlined into code for one kind of CPU.
    #[inline(always)]
    #[must_use]
    pub fn play_on<C: Cpu>(&self, cpu: C, mv: Move) -> Self {
        let mut next = self.clone();
        next.apply(cpu, self, mv);
        next
    }

    /// The position with the other side to move, as if a turn could be passed; none when in check.
    /// The halfmove clock restarts, since no repetition spans a pass.
    #[inline(always)]
    pub fn pass(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = self.clone();
        next.end_turn(self.side);
        next.halfmove_clock = 0;
        next.find_checks_and_pins(!self.side);
        Some(next)
    }

    /// The key after a legal move, early enough to prefetch with. It is wrong for castling, en
    /// passant and promotions, and when a right to castle or to capture en passant changes.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.kind_at(mv.from()).unwrap_or(Piece::Pawn);
        let victim = self.kind_at(mv.to()).map_or(0, |v| zobrist::piece(!self.side, v, mv.to()));
        self.key
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::piece(self.side, piece, mv.from())
            ^ zobrist::piece(self.side, piece, mv.to())
            ^ victim
    }

    /// Plays `mv` on this copy of `before`. Reading from the original does not wait for the copy.
    #[inline(always)]
    fn apply<C: Cpu>(&mut self, cpu: C, before: &Self, mv: Move) {
        let (us, from, to) = (before.side, mv.from(), mv.to());
        let piece = before.kind_at(from).unwrap_or(Piece::King);
        self.end_turn(us);
        self.remove(us, piece, from);
        if mv.is_castling() {
            let (king_to, rook_to) = mv.castling_targets();
            self.remove(us, Piece::Rook, to);
            self.put(us, Piece::King, king_to);
            self.put(us, Piece::Rook, rook_to);
        } else {
            if let Some(victim) = before.kind_at(to) {
                self.remove(!us, victim, to);
                self.halfmove_clock = 0;
            }
            if mv.is_plain() {
                self.put(us, piece, to);
            } else if let Some(promoted) = mv.promotion() {
                self.put(us, promoted, to);
            } else {
                self.remove(!us, Piece::Pawn, to.forward(!us));
                self.put(us, Piece::Pawn, to);
            }
        }
        if piece == Piece::Pawn {
            self.halfmove_clock = 0;
            if from.index() ^ to.index() == 16 {
                self.offer_en_passant(cpu, from.forward(us));
            }
        }
        let home = if piece == Piece::King { Bitboard::rank(us, 0) } else { from.bit() };
        let lost = before.castling & (home | to.bit());
        if lost.any() {
            self.castling ^= lost;
            self.key ^= zobrist::castling(lost);
        }
        self.find_checks_and_pins(!us);
    }

    #[inline(always)]
    fn end_turn(&mut self, mover: Color) {
        self.side = !mover;
        self.key ^= zobrist::BLACK_TO_MOVE;
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(mover as u16);
    }

    #[inline(always)]
    pub(super) fn put(&mut self, color: Color, piece: Piece, square: Square) {
        self.toggle(color, piece, square);
        self.board[square.index()] = Some(piece);
    }

    #[inline(always)]
    fn remove(&mut self, color: Color, piece: Piece, square: Square) {
        self.toggle(color, piece, square);
        self.board[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, piece: Piece, square: Square) {
        self.pieces[piece.index()] ^= square.bit();
        self.colors[color.index()] ^= square.bit();
        self.key ^= zobrist::piece(color, piece, square);
    }

    /// Records the square that a pawn has just passed, if the side to move may capture there.
    #[inline(always)]
    pub(super) fn offer_en_passant<C: Cpu>(&mut self, cpu: C, square: Square) {
        for from in attacks::pawn(!self.side, square) & self.pieces(self.side, Piece::Pawn) {
            if self.en_passant_is_safe(cpu, from, square) {
                self.en_passant = Some(square);
                self.key ^= zobrist::en_passant(square);
                return;
            }
        }
    }

    /// `us` is the side to move.
    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self, us: Color) {
        let (king, theirs, occupied) = (self.king(us), self.side(!us), self.occupied());
        let mut checkers = theirs
            & (attacks::knight(king) & self.kind(Piece::Knight)
                | attacks::pawn(us, king) & self.kind(Piece::Pawn));
        let mut pinned = Bitboard::EMPTY;
        let aligned = attacks::diagonals(king) & self.diagonal_sliders()
            | attacks::orthogonals(king) & self.orthogonal_sliders();
        for slider in aligned & theirs {
            let shields = attacks::between(king, slider) & occupied;
            checkers |= if shields.is_empty() { slider.bit() } else { Bitboard::EMPTY };
            pinned |= if shields.several() { Bitboard::EMPTY } else { shields };
        }
        self.checkers = checkers;
        self.pinned = pinned & !theirs;
    }
}
