//! Which moves have caused cut-offs in this game.

use rokade_chess::{Move, Piece, Position, cpu::Cpu};

use super::{Searcher, is_quiet, mover, node::Node};

/// Histories lie between this and its negative.
pub(super) const MAX_HISTORY: i32 = 1 << 14;

/// Small enough to clear in a microsecond.
pub(super) struct History {
    /// By side, and by origin and target.
    quiet: [[i16; 64 * 64]; 2],
    /// By side, piece, victim and target.
    noisy: [[[[i16; 64]; 6]; 6]; 2],
    /// The quiet move that last refuted a move, by side and by that move's piece and target.
    replies: [[[Move; 64]; 6]; 2],
}

impl History {
    pub const EMPTY: Self = Self {
        quiet: [[0; 64 * 64]; 2],
        noisy: [[[[0; 64]; 6]; 6]; 2],
        replies: [[[Move::NONE; 64]; 6]; 2],
    };

    pub fn clear(&mut self) {
        *self = Self::EMPTY;
    }

    #[inline(always)]
    pub fn quiet(&mut self, position: &Position, mv: Move) -> &mut i16 {
        &mut self.quiet[position.side_to_move().index()][usize::from(mv.to_bits()) % (64 * 64)]
    }

    #[inline(always)]
    pub fn noisy(&mut self, position: &Position, mv: Move) -> &mut i16 {
        let victim = position.kind_at(mv.to()).unwrap_or(Piece::King);
        let by_piece =
            &mut self.noisy[position.side_to_move().index()][mover(position, mv).index()];
        &mut by_piece[victim.index()][mv.to().index()]
    }

    /// `arrival` is the move that led to `position`.
    #[inline(always)]
    pub fn reply(&mut self, position: &Position, arrival: Move) -> &mut Move {
        let piece = position.kind_at(arrival.to()).unwrap_or(Piece::King);
        &mut self.replies[position.side_to_move().index()][piece.index()][arrival.to().index()]
    }
}

/// The nearer a history is to a limit, the less it moves that way, so recent results count most.
#[inline(always)]
fn nudge(history: &mut i16, change: i32) {
    let old = i32::from(*history);
    *history = (old + change - old * change.abs() / MAX_HISTORY) as i16;
}

impl<C: Cpu> Searcher<'_, C> {
    /// Rewards the move that cut off, at the cost of those `tried` before it.
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node<'_>, best: Move, tried: &[Move]) {
        let (knobs, position) = (&self.tuning.knobs, &node.board.position);
        let bonus = (knobs.history_bonus * node.depth).min(knobs.history_max_change);
        let malus = (knobs.history_malus * node.depth).min(knobs.history_max_change);
        let (history, frame) = (&mut self.memory.history, &mut self.memory.frames[node.ply]);
        let best_is_quiet = is_quiet(position, best);
        if best_is_quiet {
            nudge(history.quiet(position, best), bonus);
            *history.reply(position, frame.arrival) = best;
            if frame.killers[0] != best {
                frame.killers = [best, frame.killers[0]];
            }
        } else {
            nudge(history.noisy(position, best), bonus);
        }
        for &mv in tried {
            if !is_quiet(position, mv) {
                nudge(history.noisy(position, mv), -malus);
            } else if best_is_quiet {
                nudge(history.quiet(position, mv), -malus);
            }
        }
    }
}
