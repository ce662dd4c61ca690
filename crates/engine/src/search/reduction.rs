//! Searching late moves less deep.

use rokade_chess::{Move, cpu::Cpu};

use super::{Searcher, history::MAX_HISTORY, is_quiet, moves::Candidate, node::Node};

/// Base-two logarithms in sixteenths, rounded down: the integer logarithm of the sixteenth power.
static LOG2: [u8; 64] = {
    let mut table = [0; 64];
    let mut number = 1;
    while number < table.len() {
        table[number] = (number as u128).pow(16).ilog2() as u8;
        number += 1;
    }
    table
};

#[inline(always)]
fn log2_sixteenths(number: i32) -> i32 {
    LOG2[(number as usize).min(LOG2.len() - 1)].into()
}

impl<C: Cpu> Searcher<'_, C> {
    /// Late-move reduction, in plies; it may be negative or more than the depth.
    #[inline(always)]
    pub(super) fn reduction<const PV: bool>(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        gives_check: bool,
    ) -> i32 {
        let knobs = &self.tuning.knobs;
        if node.depth < knobs.lmr_depth || candidate.index <= i32::from(PV) {
            return 0;
        }
        let noisy_hash_move =
            node.hash_move != Move::NONE && !is_quiet(&node.board.position, node.hash_move);
        let often_refuted = self.memory.frames[node.ply + 1].cut_offs > knobs.lmr_refutations;
        let alpha = node.window.alpha;
        let has_failed_low = node
            .entry
            .is_some_and(|it| it.value(node.ply) <= alpha && it.decides(alpha + 1, node.ply));
        let hundredths = self.plain_reduction(node, candidate)
            + knobs.lmr_cut_node * i32::from(node.cut)
            + knobs.lmr_not_improving * i32::from(!node.improving)
            + knobs.lmr_noisy_hash_move * i32::from(noisy_hash_move && candidate.quiet)
            + knobs.lmr_refuted * i32::from(often_refuted)
            + knobs.lmr_failed_pv * i32::from(node.was_pv && has_failed_low)
            + knobs.lmr_raised_alpha * i32::from(PV && node.raised_alpha)
            - knobs.lmr_pv * i32::from(PV)
            - knobs.lmr_was_pv * i32::from(node.was_pv)
            - knobs.lmr_check * i32::from(gives_check)
            - knobs.lmr_good_capture * i32::from(!candidate.quiet && !candidate.losing);
        hundredths / 100
    }

    /// About how many plies a quiet move will get, itself included.
    #[inline(always)]
    pub(super) fn likely_depth(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        (node.depth - self.plain_reduction(node, candidate) / 100).max(0)
    }

    /// The hundredths of a ply that follow from a move's place in the order and from its history.
    #[inline(always)]
    fn plain_reduction(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let knobs = &self.tuning.knobs;
        let lateness = log2_sixteenths(node.depth) * log2_sixteenths(candidate.index + 1);
        knobs.lmr_base + knobs.lmr_scale * lateness / (16 * 16)
            - knobs.lmr_history * candidate.history / MAX_HISTORY
    }

    /// Whether the move that led here was reduced by much, and has raised the evaluation all the same.
    #[inline(always)]
    pub(super) fn was_reduced_too_much(&self, node: &Node<'_>) -> bool {
        (1..=self.memory.frames[node.ply].reduced).contains(&self.tuning.knobs.hindsight_deeper)
            && node.setback < 0
            && node.is_whole()
            && self.confirming != node.ply
    }

    /// The ply that a reduced move gains or loses when it is searched again, by its `lead` over the
    /// best move so far.
    #[inline(always)]
    pub(super) fn second_look(&self, lead: i32, depth: i32) -> i32 {
        let knobs = &self.tuning.knobs;
        i32::from(lead > knobs.lmr_deeper + knobs.lmr_deeper_per_depth * depth)
            - i32::from(lead < knobs.lmr_shallower)
    }
}
