//! Ending a node, or skipping a move, without a full search.

use rokade_chess::{Move, Piece, cpu::Cpu};

use super::{
    Board, Searcher, exchange,
    node::{Candidate, Node, Window},
};
use crate::{
    score::{MATE, MATE_BOUND, is_mate},
    table::Entry,
};

/// Stored values ignore the fifty-move rule, so they are not trusted from this many plies on.
const NEAR_FIFTY_MOVES: u32 = 90;

/// What to do with a move.
pub(super) enum Verdict {
    Search,
    Skip,
    /// Skip it, and every later quiet move.
    SkipQuietMoves,
}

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
    pub fn prune_by_table(&self, entry: Option<Entry>) -> Option<i32> {
        let entry = entry?;
        let usable = entry.depth() >= self.depth
            && entry.decides(self.window.beta, self.ply)
            && self.board.position.halfmove_clock() < NEAR_FIFTY_MOVES;
        usable.then(|| entry.value(self.ply))
    }

    /// The knights, bishops, rooks and queens of the side to move. With none, zugzwang is likely.
    #[inline(always)]
    fn pieces(&self) -> u32 {
        let position = &self.board.position;
        (position.side(position.side_to_move()) & !position.kind(Piece::Pawn)).len() - 1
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
    /// The guesses that may end a node off the principal variation and not in check.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>, entry: Option<Entry>) -> Option<i32> {
        if is_mate(node.window.beta) || self.confirming == node.ply {
            return None;
        }
        let estimate = estimate(node.eval, entry, node.ply);
        if estimate < node.window.beta {
            self.razor(node, estimate)
        } else if self.is_safely_ahead(node, estimate) {
            Some((estimate + node.window.beta) / 2)
        } else {
            self.try_null_move(node, estimate)
        }
    }

    /// Reverse futility: the opponent cannot win back so much in the plies that are left.
    #[inline(always)]
    fn is_safely_ahead(&self, node: &Node<'_>, estimate: i32) -> bool {
        let knobs = &self.tuning.knobs;
        let margin = knobs.reverse_futility_margin * node.depth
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
        let just_passed = self.memory.frames[node.ply].arrival == Move::NONE;
        if node.depth < knobs.null_move_depth || just_passed || node.pieces() == 0 {
            return None;
        }
        let hundredths = knobs.null_move_reduction
            + knobs.null_move_per_depth * node.depth
            + knobs.null_move_per_pawn * (estimate - beta).min(600) / 100;
        let child =
            Board { position: node.board.position.pass()?, placement: node.board.placement };
        self.table.prefetch(child.position.key());
        self.memory.frames[node.ply + 1].arrival = Move::NONE;
        let depth = node.depth - hundredths / 100;
        let value =
            -self.search::<false>(&child, node.window.flipped(), depth, node.ply + 1, !node.cut);
        if self.budget.aborted {
            return Some(0);
        }
        // A mate found after a pass is not a real one.
        (value >= beta && self.holds_without_passing(node, depth)).then_some(if is_mate(value) {
            beta
        } else {
            value
        })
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

    /// Whether a move is worth searching. All are, until one is known to avoid mate.
    #[inline(always)]
    pub(super) fn judge(&self, node: &Node<'_>, candidate: Candidate, best: i32) -> Verdict {
        if best <= -MATE_BOUND || node.pieces() == 0 {
            Verdict::Search
        } else if candidate.quiet && self.is_late(node, candidate) {
            Verdict::SkipQuietMoves
        } else if candidate.quiet && self.is_futile(node) {
            self.judge_futile(node, candidate.mv)
        } else if self.loses_too_much(node, candidate) {
            Verdict::Skip
        } else {
            Verdict::Search
        }
    }

    /// Near the leaves, a quiet move so far down the order hardly ever turns out best.
    #[inline(always)]
    fn is_late(&self, node: &Node<'_>, candidate: Candidate) -> bool {
        let knobs = &self.tuning.knobs;
        let growth = knobs.late_move_growth << u32::from(node.improving);
        node.depth <= knobs.late_move_depth
            && candidate.index >= knobs.late_move_base + growth * node.depth * node.depth / 100
    }

    /// No quiet move gains enough to reach alpha.
    #[inline(always)]
    fn is_futile(&self, node: &Node<'_>) -> bool {
        let knobs = &self.tuning.knobs;
        let hope = node.eval + knobs.futility_base + knobs.futility_margin * node.depth;
        !node.in_check && node.depth <= knobs.futility_depth && hope <= node.window.alpha
    }

    /// A check may win what no margin foresees, so away from the leaves it is searched all the same.
    #[inline(always)]
    fn judge_futile(&self, node: &Node<'_>, mv: Move) -> Verdict {
        if node.depth < self.tuning.knobs.futility_check_depth {
            Verdict::SkipQuietMoves
        } else if node.board.position.checks_directly(self.cpu, mv) {
            Verdict::Search
        } else {
            Verdict::Skip
        }
    }

    /// The move gives away more than the plies that are left could justify.
    #[inline(always)]
    fn loses_too_much(&self, node: &Node<'_>, candidate: Candidate) -> bool {
        let (knobs, values) = (&self.tuning.knobs, &self.tuning.exchange_values);
        let margin =
            if candidate.quiet { knobs.see_quiet_margin } else { knobs.see_capture_margin };
        (candidate.quiet || candidate.losing)
            && node.depth <= knobs.see_depth
            && !exchange::gains(
                self.cpu,
                values,
                &node.board.position,
                candidate.mv,
                -margin * node.depth,
            )
    }
}
