//! Ending a node without a full search.

use rokade_chess::{Move, cpu::Cpu};

use super::{Arrival, Board, Searcher, Window, exchange, node::Node, picker::Sorted};
use crate::{
    score::{MATE, is_mate},
    table::{Bound, Entry},
};

/// Stored values ignore the fifty-move rule, so they are not trusted from this many plies on.
const NEAR_FIFTY_MOVES: u32 = 90;

impl Node<'_> {
    /// No mate from here can be shorter than one already found nearer the root.
    #[inline(always)]
    pub fn prune_by_mate_distance(&mut self) -> Option<i32> {
        let Window { alpha, beta } = &mut self.window;
        *alpha = (*alpha).max(self.ply as i32 - MATE);
        *beta = (*beta).min(MATE - self.ply as i32 - 1);
        (alpha >= beta).then_some(*alpha)
    }

    /// An earlier search, at least as deep, has answered the question.
    #[inline(always)]
    pub fn prune_by_table(&self) -> Option<i32> {
        let entry = self.entry?;
        let usable = entry.depth() >= self.depth
            && self.is_whole()
            && entry.decides(self.window.beta, self.ply)
            && self.board.position.halfmove_clock() < NEAR_FIFTY_MOVES;
        usable.then(|| entry.value(self.ply))
    }
}

/// The evaluation, or the stored value where its bound shows it to be nearer the truth.
#[inline(always)]
pub(super) fn estimate(eval: i32, entry: Option<Entry>, ply: usize) -> i32 {
    match entry {
        Some(entry) if entry.decides(eval, ply) && !is_mate(entry.value(ply)) => entry.value(ply),
        _ => eval,
    }
}

impl<C: Cpu> Searcher<'_, C> {
    /// The guesses that may end a node off the principal variation.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>) -> Option<i32> {
        let beta = node.window.beta;
        if node.in_check || !node.is_whole() || is_mate(beta) || self.confirming == node.ply {
            return None;
        }
        let estimate = estimate(node.eval, node.entry, node.ply);
        let value = if estimate < beta {
            self.razor(node, estimate)
        } else if self.is_safely_ahead(node, estimate) {
            Some((estimate + beta) / 2)
        } else {
            self.try_null_move(node, estimate)
        };
        if value.is_some() { value } else { self.try_probcut(node) }
    }

    /// A side that can repeat a position has at least a draw.
    #[inline(always)]
    pub(super) fn prune_by_repetition(&mut self, node: &mut Node<'_>) -> Option<i32> {
        let (path, position) = (&mut self.memory.path, &node.board.position);
        if self.tuning.knobs.repetition_ahead != 0 && path.can_repeat(self.cpu, position, node.ply)
        {
            node.window.alpha = node.window.alpha.max(0);
        }
        (node.window.alpha >= node.window.beta).then_some(0)
    }

    /// Reverse futility: the opponent cannot win back so much in the plies that are left.
    #[inline(always)]
    fn is_safely_ahead(&self, node: &Node<'_>, estimate: i32) -> bool {
        let knobs = &self.tuning.knobs;
        let margin = knobs.reverse_futility_margin * node.depth
            - knobs.reverse_futility_worsening * i32::from(node.setback > 0)
            - knobs.reverse_futility_improving * i32::from(node.improving);
        node.depth <= knobs.reverse_futility_depth && estimate - margin >= node.window.beta
    }

    /// Razoring: so far behind, only a capture can help, and quiescence will find that.
    #[inline(always)]
    fn razor(&mut self, node: &Node<'_>, estimate: i32) -> Option<i32> {
        let (knobs, alpha) = (&self.tuning.knobs, node.window.alpha);
        if node.depth > knobs.razoring_depth
            || estimate + knobs.razoring_margin * node.depth > alpha
        {
            return None;
        }
        let value = self.quiesce(node.board, node.window, node.ply, 0);
        (value <= alpha || self.budget.aborted).then_some(value)
    }

    /// Null move: if even passing keeps the value above beta, a real move will too.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<'_>, estimate: i32) -> Option<i32> {
        let (knobs, beta) = (&self.tuning.knobs, node.window.beta);
        let just_passed = self.memory.frames[node.ply].arrival.mv == Move::NONE;
        let unpromising = !node.cut && knobs.null_move_cut_only != 0;
        if node.depth < knobs.null_move_depth || just_passed || unpromising || node.pieces() == 0 {
            return None;
        }
        let hundredths = knobs.null_move_reduction + knobs.null_move_per_depth * node.depth;
        let for_lead = knobs.null_move_per_pawn * (estimate - beta).min(600) / 100;
        let child =
            Board { position: node.board.position.pass()?, placement: node.board.placement };
        self.table.prefetch(child.position.key());
        self.memory.frames[node.ply + 1].arrival = Arrival::NONE;
        let depth = node.depth - (hundredths + for_lead) / 100;
        let value =
            -self.search::<false>(&child, node.window.flipped(), depth, node.ply + 1, !node.cut);
        if self.budget.aborted {
            return Some(0);
        }
        // A lead is no guard against zugzwang, so it does not shorten the confirmation.
        let holds =
            value >= beta && self.holds_without_passing(node, node.depth - hundredths / 100);
        // A mate found after a pass is not a real one.
        holds.then_some(if is_mate(value) { beta } else { value })
    }

    /// With a single piece, zugzwang is common enough to confirm the pass by a search of real moves.
    #[inline(always)]
    fn holds_without_passing(&mut self, node: &Node<'_>, depth: i32) -> bool {
        if depth <= 0 || node.pieces() > 1 {
            return true;
        }
        let outer = std::mem::replace(&mut self.confirming, node.ply);
        let value = self.search::<false>(node.board, node.window, depth, node.ply, false);
        self.confirming = outer;
        value >= node.window.beta || self.budget.aborted
    }

    /// ProbCut: a capture that is well above beta in a shallow search will be above it in a deep one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &Node<'_>) -> Option<i32> {
        let (knobs, position, ply) = (&self.tuning.knobs, &node.board.position, node.ply);
        let (goal, depth) =
            (node.window.beta + knobs.probcut_margin, node.depth - knobs.probcut_reduction);
        let known_to_fail = |entry: Entry| entry.depth() > depth && entry.value(ply) < goal;
        if node.depth < knobs.probcut_depth
            || is_mate(goal)
            || node.entry.is_some_and(known_to_fail)
        {
            return None;
        }
        let (window, needed) = (Window::above(goal - 1).flipped(), (goal - node.eval).max(0));
        let mut moves = Sorted::new();
        moves.load_noisy(self, position, ply);
        while let Some(mv) = moves.next(self, ply) {
            if !exchange::gains(self.cpu, &self.tuning.exchange_values, position, mv, needed) {
                continue;
            }
            if !self.budget.take_node() {
                return Some(0);
            }
            let child = self.make(node.board, mv, ply);
            let mut value = -self.quiesce(&child, window, ply + 1, 0);
            if value >= goal && depth > 0 && !self.budget.aborted {
                value = -self.search::<false>(&child, window, depth, ply + 1, !node.cut);
            }
            if self.budget.aborted {
                return Some(0);
            }
            if value >= goal {
                let entry =
                    Entry::new(mv, value, node.raw_eval, depth.max(0) + 1, Bound::Lower, ply);
                self.table.store(position.key(), entry.on_pv(node.was_pv));
                return Some(if is_mate(value) { value } else { value - knobs.probcut_margin });
            }
        }
        None
    }
}
