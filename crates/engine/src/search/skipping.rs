//! Skipping a move without a search.

use rokade_chess::{Move, cpu::Cpu};

use super::{Searcher, exchange, moves::Candidate, node::Node};
use crate::score::MATE_BOUND;

/// What to do with a move.
pub(super) enum Verdict {
    Search,
    Skip,
    /// Skip it, and every later quiet move.
    SkipQuietMoves,
}

impl<C: Cpu> Searcher<'_, C> {
    /// Whether a move is worth searching. All are, until one is known to avoid mate.
    #[inline(always)]
    pub(super) fn judge(&self, node: &Node<'_>, candidate: Candidate, best: i32) -> Verdict {
        if best <= -MATE_BOUND || node.pieces() == 0 {
            Verdict::Search
        } else if candidate.quiet {
            self.judge_quiet(node, candidate)
        } else {
            let allowance = self.tuning.knobs.see_capture_margin * node.depth;
            skip_if(candidate.losing && self.loses_more_than(node, candidate.mv, allowance))
        }
    }

    /// The margins go by the depth that the move is likely to get, and so by its history.
    #[inline(always)]
    fn judge_quiet(&self, node: &Node<'_>, candidate: Candidate) -> Verdict {
        if self.is_late(node, candidate) {
            return Verdict::SkipQuietMoves;
        }
        let depth = self.likely_depth(node, candidate);
        if self.is_futile(node, depth) {
            return self.judge_futile(node, candidate.mv);
        }
        let allowance = self.tuning.knobs.see_quiet_margin * depth;
        skip_if(
            self.has_often_failed(node, candidate)
                || self.loses_more_than(node, candidate.mv, allowance),
        )
    }

    /// Near the leaves, a quiet move so far down the order hardly ever turns out best.
    #[inline(always)]
    fn is_late(&self, node: &Node<'_>, candidate: Candidate) -> bool {
        let knobs = &self.tuning.knobs;
        let growth = knobs.late_move_growth << u32::from(node.improving);
        node.depth <= knobs.late_move_depth
            && candidate.index >= knobs.late_move_base + growth * node.depth * node.depth / 100
    }

    /// No quiet move gains enough in `depth` plies to reach alpha.
    #[inline(always)]
    fn is_futile(&self, node: &Node<'_>, depth: i32) -> bool {
        let knobs = &self.tuning.knobs;
        let hope = node.eval + knobs.futility_base + knobs.futility_margin * depth;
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

    /// The move has failed in so many positions like this that it will fail here too.
    #[inline(always)]
    fn has_often_failed(&self, node: &Node<'_>, candidate: Candidate) -> bool {
        let knobs = &self.tuning.knobs;
        node.depth <= knobs.bad_history_depth
            && candidate.history < -knobs.bad_history_margin * node.depth
    }

    /// The move gives away more than the plies that are left could justify.
    #[inline(always)]
    fn loses_more_than(&self, node: &Node<'_>, mv: Move, allowance: i32) -> bool {
        let (values, position) = (&self.tuning.exchange_values, &node.board.position);
        node.depth <= self.tuning.knobs.see_depth
            && !exchange::gains(self.cpu, values, position, mv, -allowance)
    }
}

#[inline(always)]
fn skip_if(hopeless: bool) -> Verdict {
    if hopeless { Verdict::Skip } else { Verdict::Search }
}
