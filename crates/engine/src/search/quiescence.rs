//! Quiescence search: playing out captures, so that only calm positions are evaluated.

use rokade_chess::{Move, Piece, Position, cpu::Cpu};

use super::{
    Board, MAX_PLY, Searcher, Window, exchange, is_quiet, picker::Sorted, pruning::estimate,
};
use crate::{
    score::{MATE, MATE_BOUND, is_mate},
    table::{Bound, Entry},
};

impl<C: Cpu> Searcher<'_, C> {
    /// The value of a position at the horizon, or `beyond` plies past it.
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        board: &Board,
        window: Window,
        ply: usize,
        beyond: i32,
    ) -> i32 {
        self.cpu.call(
            #[inline(always)]
            move || self.visit_horizon(board, window, ply, beyond),
        )
    }

    #[inline(always)]
    fn visit_horizon(&mut self, board: &Board, window: Window, ply: usize, beyond: i32) -> i32 {
        let position = &board.position;
        if self.memory.path.enter(position, ply) {
            return 0;
        }
        if ply >= MAX_PLY || self.budget.hurried {
            let mated = position.in_check() && !position.has_legal_move();
            return if mated { ply as i32 - MATE } else { self.evaluate(board) };
        }
        let entry = self.table.probe(position.key());
        if let Some(entry) = entry
            && window.beta - window.alpha == 1
            && entry.decides(window.beta, ply)
        {
            return entry.value(ply);
        }
        // In check there is no standing pat: the position is lost unless a move says otherwise.
        let (mut eval, mut stand_pat) = (0, ply as i32 - MATE);
        if !position.in_check() {
            if has_bare_king(position) && !position.has_legal_move() {
                return 0;
            }
            eval = match entry {
                Some(entry) => entry.eval(),
                None => self.evaluate(board),
            };
            stand_pat = estimate(self.corrected(position, ply, eval), entry, ply);
        }
        let hash_move = entry.map_or(Move::NONE, Entry::mv);
        let (mut best, best_move) = if stand_pat >= window.beta {
            (stand_pat, Move::NONE)
        } else {
            self.search_captures(board, window, ply, beyond, stand_pat, hash_move)
        };
        if best > window.beta && !is_mate(best) && !is_mate(window.beta) {
            best -= (best - window.beta) * self.tuning.knobs.quiescence_blend / 100;
        }
        if !self.budget.aborted && !self.budget.hurried {
            let bound = if best >= window.beta { Bound::Lower } else { Bound::Upper };
            let new = Entry::new(best_move, best, eval, 0, bound, ply);
            self.table.store(position.key(), new.on_pv(entry.is_some_and(Entry::was_pv)));
        }
        best
    }

    /// Searches captures and promotions, and in check also quiet moves until one avoids mate.
    #[inline(always)]
    fn search_captures(
        &mut self,
        board: &Board,
        mut window: Window,
        ply: usize,
        beyond: i32,
        stand_pat: i32,
        hash_move: Move,
    ) -> (i32, Move) {
        let position = &board.position;
        let (mut best, mut best_move) = (stand_pat, Move::NONE);
        window.alpha = window.alpha.max(stand_pat);
        let mut moves = Sorted::new();
        moves.load_noisy(self, position, ply);
        if self.tuning.knobs.quiescence_hash_move != 0 && hash_move != Move::NONE {
            moves.favour(self, ply, hash_move);
        }
        let mut quiet_moves_wait = position.in_check();
        loop {
            let Some(mv) = moves.next(self, ply) else {
                if !std::mem::take(&mut quiet_moves_wait) {
                    break;
                }
                self.survey(position, ply);
                moves.load_quiet(self, position, ply);
                continue;
            };
            if position.in_check() {
                self.expect(position, mv);
            }
            if best > -MATE_BOUND {
                if self.budget.hurried {
                    break;
                }
                if let Some(hope) = self.futile_gain(position, mv, stand_pat, window.alpha) {
                    best = best.max(hope);
                    continue;
                }
                if !self.is_worth_playing_out(position, mv, ply, beyond) {
                    continue;
                }
            }
            if !self.budget.take_node() {
                break;
            }
            let child = self.make(board, mv, ply);
            let value = -self.quiesce(&child, window.flipped(), ply + 1, beyond + 1);
            best = best.max(value);
            if value > window.alpha {
                (best_move, window.alpha) = (mv, value);
            }
            if value >= window.beta || self.budget.aborted {
                break;
            }
            if is_quiet(position, mv) && best > -MATE_BOUND {
                break;
            }
        }
        (best, best_move)
    }

    /// The most that a capture can bring, if even that does not reach alpha: its victim, or nothing
    /// if the exchange wins nothing.
    #[inline(always)]
    fn futile_gain(
        &self,
        position: &Position,
        mv: Move,
        stand_pat: i32,
        alpha: i32,
    ) -> Option<i32> {
        let victim = position.kind_at(mv.to()).filter(|_| mv.is_plain() && !position.in_check())?;
        // With so few men, a capture may turn a loss into a draw.
        if position.occupied().len() as i32 <= self.tuning.knobs.quiescence_few_men {
            return None;
        }
        let values = &self.tuning.exchange_values;
        let even = stand_pat + self.tuning.knobs.quiescence_margin;
        if even + values[victim.index()] <= alpha {
            return Some(even + values[victim.index()]);
        }
        (even <= alpha && !exchange::gains(self.cpu, values, position, mv, 1)).then_some(even)
    }

    /// Far past the horizon only recaptures are, which bounds the tree on a board full of captures.
    #[inline(always)]
    fn is_worth_playing_out(&self, position: &Position, mv: Move, ply: usize, beyond: i32) -> bool {
        (beyond < self.tuning.knobs.quiescence_plies
            || mv.to() == self.memory.frames[ply].arrival.mv.to())
            && mv.promotion().is_none_or(|piece| piece == Piece::Queen)
            && exchange::gains(self.cpu, &self.tuning.exchange_values, position, mv, 0)
    }
}

/// The one case in which stalemate is likely enough to look for at the horizon.
#[inline(always)]
fn has_bare_king(position: &Position) -> bool {
    !position.side(position.side_to_move()).several()
}
