//! Searching deeper the moves on which a position hangs.

use rokade_chess::{Move, cpu::Cpu};

use super::{Searcher, Window, exchange, is_quiet, node::Node};
use crate::score::is_mate;

/// What a search of all moves but the table's has shown.
pub(super) enum Singularity {
    /// The table's move gains so many plies, or loses them.
    Extend(i32),
    /// The node ends with this value.
    CutOff(i32),
}

impl<C: Cpu> Searcher<'_, C> {
    /// The table's move is singular, and gains depth, if a shallow search finds no other near it.
    /// If another beats beta too, one of the two will hold and the node ends (multi-cut). If
    /// another merely comes near where a cut-off is likely, the table's move matters less.
    #[inline(always)]
    pub(super) fn test_singularity<const PV: bool>(&mut self, node: &Node<'_>) -> Singularity {
        let Some(stored) = self.value_to_rival(node) else {
            return Singularity::Extend(self.is_lifeline(node).into());
        };
        let (knobs, ply, beta) = (&self.tuning.knobs, node.ply, node.window.beta);
        let goal = stored - knobs.singular_margin * node.depth / 100;
        let (window, depth) = (Window::above(goal - 1), (node.depth - 1) / 2);
        self.memory.frames[ply].excluded = node.hash_move;
        let rival = self.search::<false>(node.board, window, depth, ply, node.cut);
        self.memory.frames[ply].excluded = Move::NONE;
        if self.budget.aborted {
            Singularity::CutOff(0)
        } else if rival < goal {
            let has_room = ply as i32 + node.depth < self.iteration + knobs.singular_double_room;
            let by_far = rival < goal - knobs.singular_double_margin;
            let alone = (1..goal - rival).contains(&knobs.singular_triple_margin)
                && is_quiet(&node.board.position, node.hash_move);
            Singularity::Extend(1 + i32::from(!PV && by_far && has_room) * (1 + i32::from(alone)))
        } else if !PV && rival >= beta && !is_mate(rival) {
            Singularity::CutOff(rival)
        } else if !PV && (stored >= beta || node.cut) {
            Singularity::Extend(
                -knobs.singular_negative - knobs.singular_negative_cut * i32::from(node.cut),
            )
        } else {
            Singularity::Extend(0)
        }
    }

    /// Too near the leaves for a test, the table's move counts as singular if it has cut off in a
    /// position that looks lost.
    #[inline(always)]
    fn is_lifeline(&self, node: &Node<'_>) -> bool {
        let knobs = &self.tuning.knobs;
        node.cut
            && node.depth <= knobs.lifeline_depth
            && !node.in_check
            && node.is_whole()
            && node.eval + knobs.lifeline_margin <= node.window.alpha
            && node.entry.is_some_and(|it| it.decides(it.value(node.ply), node.ply))
            && self.may_extend(node)
    }

    /// What the table's move is worth at least, if that is known well enough to test against.
    #[inline(always)]
    fn value_to_rival(&self, node: &Node<'_>) -> Option<i32> {
        let (knobs, entry) = (&self.tuning.knobs, node.entry?);
        let value = entry.value(node.ply);
        let worth_testing = node.depth >= knobs.singular_depth
            && node.ply > 0
            && node.is_whole()
            && node.hash_move != Move::NONE
            && entry.depth() >= node.depth - knobs.singular_table_depth
            && entry.decides(value, node.ply)
            && !is_mate(value)
            && self.may_extend(node);
        worth_testing.then_some(value)
    }

    /// A sound check gains a ply, as it leaves few replies.
    #[inline(always)]
    pub(super) fn extends_check(&self, node: &Node<'_>, mv: Move) -> bool {
        node.depth <= self.tuning.knobs.check_extension_depth
            && self.may_extend(node)
            && exchange::gains(self.cpu, &self.tuning.exchange_values, &node.board.position, mv, 0)
    }

    /// Extensions end at twice the depth of the last iteration, which keeps depth 1 free of them.
    #[inline(always)]
    fn may_extend(&self, node: &Node<'_>) -> bool {
        (node.ply as i32) < 2 * (self.iteration - 1)
    }
}
