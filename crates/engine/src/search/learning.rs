//! What the outcome of a node teaches about moves.

use rokade_chess::{Move, cpu::Cpu};

use super::{
    Arrival, Searcher,
    history::{Context, nudge},
    is_quiet, mover,
    moves::Candidate,
    node::Node,
};

impl<C: Cpu> Searcher<'_, C> {
    /// Rewards the move that cut off, at the cost of those `tried` before it.
    #[inline(always)]
    pub(super) fn learn_from_cut_off(
        &mut self,
        node: &Node<'_>,
        context: &Context,
        best: Move,
        tried: &[Move],
    ) {
        let (knobs, position) = (&self.tuning.knobs, &node.board.position);
        let surprise =
            knobs.history_surprise * i32::from(!node.in_check && node.eval < node.window.beta);
        let bonus = (knobs.history_bonus * node.depth + surprise).min(knobs.history_max_change);
        let malus = (knobs.history_malus * node.depth).min(knobs.history_max_change);
        let (history, frame) = (&mut self.memory.history, &mut self.memory.frames[node.ply]);
        frame.cut_offs = frame.cut_offs.saturating_add(1);
        let best_is_quiet = is_quiet(position, best);
        if best_is_quiet {
            history.teach_quiet(context, mover(position, best), best, bonus);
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
                history.teach_quiet(context, mover(position, mv), mv, -malus);
            }
        }
    }

    /// Rewards the table's quiet move, if its `value` has cut off again.
    #[inline(always)]
    pub(super) fn learn_from_table(&mut self, node: &Node<'_>, value: i32) {
        let (knobs, position) = (&self.tuning.knobs, &node.board.position);
        let mv = node.entry.map_or(Move::NONE, |entry| entry.mv());
        if knobs.history_table_cut != 0
            && value >= node.window.beta
            && mv != Move::NONE
            && is_quiet(position, mv)
        {
            let bonus = (knobs.history_table_cut * node.depth).min(knobs.history_max_change);
            self.survey(position, node.ply);
            let context = Context::at(&self.memory.frames, node.ply, position.side_to_move());
            self.memory.history.teach_quiet(&context, mover(position, mv), mv, bonus);
        }
    }

    /// Credits a reduced quiet move with whether it `held` at its full depth.
    #[inline(always)]
    pub(super) fn learn_from_second_look(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        held: bool,
    ) {
        let (knobs, position) = (&self.tuning.knobs, &node.board.position);
        if candidate.quiet {
            let change = (knobs.history_second_look * node.depth).min(knobs.history_max_change);
            let context = Context::at(&self.memory.frames, node.ply, position.side_to_move());
            let (piece, change) =
                (mover(position, candidate.mv), if held { change } else { -change });
            self.memory.history.teach_quiet(&context, piece, candidate.mv, change);
        }
    }

    /// Rewards the quiet move that led here, if it was expected to be refuted and was not.
    #[inline(always)]
    pub(super) fn learn_from_fail_low(&mut self, node: &Node<'_>) {
        if node.cut
            && let Some((Arrival { mv, piece, .. }, context)) = self.quiet_arrival(node)
        {
            let knobs = &self.tuning.knobs;
            let bonus = (knobs.history_unrefuted * node.depth).min(knobs.history_max_change);
            self.memory.history.teach_quiet(&context, piece, mv, bonus);
        }
    }

    /// Credits the quiet move that led here with what it did to the evaluation, once for each
    /// position. That orders moves long before any of them has cut off.
    #[inline(always)]
    pub(super) fn learn_from_eval(&mut self, node: &Node<'_>) {
        if node.entry.is_none()
            && let Some((arrival, context)) = self.quiet_arrival(node)
            && let Some(before) = self.memory.frames[node.ply - 1].eval
        {
            let knobs = &self.tuning.knobs;
            let gain = -node.eval - before + knobs.history_eval_offset;
            let limit = knobs.history_eval_max_change;
            let change = (gain * knobs.history_eval_gain).clamp(-limit, limit);
            nudge(self.memory.history.quiet(&context, arrival.mv), change);
        }
    }

    /// The move that led to a node and the context in which it was made, if it was a quiet one.
    #[inline(always)]
    fn quiet_arrival(&self, node: &Node<'_>) -> Option<(Arrival, Context)> {
        let (frames, side) = (&self.memory.frames, !node.board.position.side_to_move());
        let arrival = frames[node.ply].arrival;
        arrival.quiet.then(|| (arrival, Context::at(frames, node.ply - 1, side)))
    }
}
