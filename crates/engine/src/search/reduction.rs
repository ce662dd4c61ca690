//! Searching some moves deeper, and most of them shallower.

use rokade_chess::cpu::Cpu;

use super::{
    Searcher, exchange,
    history::MAX_HISTORY,
    node::{Candidate, Node},
};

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
    /// A sound check gains a ply, as it leaves few replies. Lines of checks end at twice the depth
    /// of the last iteration, which keeps depth 1 free of extensions.
    #[inline(always)]
    pub(super) fn extension(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        gives_check: bool,
    ) -> i32 {
        let (values, position) = (&self.tuning.exchange_values, &node.board.position);
        i32::from(
            gives_check
                && node.depth <= self.tuning.knobs.check_extension_depth
                && (node.ply as i32) < 2 * (self.iteration - 1)
                && exchange::gains(self.cpu, values, position, candidate.mv, 0),
        )
    }

    /// Late-move reduction, in plies; it may be negative or more than the depth.
    #[inline(always)]
    pub(super) fn reduction<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        gives_check: bool,
    ) -> i32 {
        let knobs = &self.tuning.knobs;
        let is_late = candidate.index > i32::from(PV) && (candidate.quiet || candidate.losing);
        if node.depth < knobs.lmr_depth || !is_late {
            return 0;
        }
        let (history, position) = (&mut self.memory.history, &node.board.position);
        let merit = if candidate.quiet {
            *history.quiet(position, candidate.mv)
        } else {
            *history.noisy(position, candidate.mv)
        };
        let lateness = log2_sixteenths(node.depth) * log2_sixteenths(candidate.index + 1);
        let hundredths = knobs.lmr_base
            + knobs.lmr_scale * lateness / (16 * 16)
            + knobs.lmr_cut_node * i32::from(node.cut)
            + knobs.lmr_not_improving * i32::from(!node.improving)
            - knobs.lmr_pv * i32::from(PV)
            - knobs.lmr_check * i32::from(gives_check)
            - knobs.lmr_history * i32::from(merit) / MAX_HISTORY;
        hundredths / 100
    }
}
