//! Correction history: by how much the search has disagreed with the evaluation in like positions.

use rokade_chess::{Color, Move, Piece, Position, cpu::Cpu};

use super::{
    Arrival, Searcher, boxed_array,
    history::{MAX_HISTORY, nudge},
    is_quiet,
    node::Node,
};
use crate::{score::MAX_EVAL, table::Bound};

/// Positions are alike in their pawns, in White's pieces, in Black's, or in their last two moves.
const LIKENESSES: usize = 4;
const SLOTS: usize = 1 << 13;
/// The golden ratio's fraction, which spreads the bits of whatever it multiplies.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// By likeness and side to move, and then by a hash. Clashes only blur a correction.
pub(super) struct Corrections(Box<[i16; LIKENESSES * 2 * SLOTS]>);

impl Corrections {
    pub fn new() -> Self {
        Self(boxed_array(0))
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }
}

/// Both halves of the product, so that every bit of `bits` reaches the slot.
#[inline(always)]
fn hash(bits: u64) -> usize {
    let product = u128::from(bits) * u128::from(MIXER);
    (((product >> 64) ^ product) as u64 >> 32) as usize % SLOTS
}

#[inline(always)]
fn pawn_bits(position: &Position) -> u64 {
    let pawns = |color| position.pieces(color, Piece::Pawn).0;
    pawns(Color::White) ^ pawns(Color::Black).wrapping_mul(MIXER)
}

/// The same for the same pawns.
#[inline(always)]
pub(super) fn hash_of_pawns(position: &Position) -> usize {
    hash(pawn_bits(position))
}

impl<C: Cpu> Searcher<'_, C> {
    /// The static evaluation `eval` of the position at `ply`, corrected.
    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, ply: usize, eval: i32) -> i32 {
        let knobs = &self.tuning.knobs;
        // A known draw stays one, however often the search finds blunders in like positions.
        if self.tuning.is_known_draw(position, eval) {
            return eval;
        }
        let [pawns, white, black, moves] = self.correction_slots(position, ply);
        let at = |slot: usize| i32::from(self.memory.corrections.0[slot]);
        let sum = knobs.correction_pawns * at(pawns)
            + knobs.correction_pieces * (at(white) + at(black))
            + knobs.correction_moves * at(moves);
        (eval + sum / MAX_HISTORY).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Moves the corrections towards the node's value. A capture's gain is no fault of the
    /// evaluation, and a bound says something only if the evaluation lies beyond it.
    #[inline(always)]
    pub(super) fn learn_correction(&mut self, node: &Node<'_>, value: i32, mv: Move, bound: Bound) {
        let (position, error) = (&node.board.position, value - node.eval);
        let is_calm = !node.in_check && (mv == Move::NONE || is_quiet(position, mv));
        if is_calm && bound != if error > 0 { Bound::Upper } else { Bound::Lower } {
            let knobs = &self.tuning.knobs;
            let limit = knobs.correction_max_change;
            let change = (error * node.depth * knobs.correction_rate / 10).clamp(-limit, limit);
            for slot in self.correction_slots(position, node.ply) {
                nudge(&mut self.memory.corrections.0[slot], change);
            }
        }
    }

    #[inline(always)]
    fn correction_slots(&self, position: &Position, ply: usize) -> [usize; LIKENESSES] {
        let (pawns, frames) = (position.kind(Piece::Pawn), &self.memory.frames);
        let (white, black) = (position.side(Color::White), position.side(Color::Black));
        let (last, before) = (frames[ply].arrival, frames[ply.saturating_sub(1)].arrival);
        let moves = (last.step() * Arrival::STEPS + before.step()) as u64;
        let side = position.side_to_move().index();
        let slot = |likeness: usize, bits: u64| (likeness * 2 + side) * SLOTS + hash(bits);
        [
            slot(0, pawn_bits(position)),
            slot(1, (white & !pawns).0),
            slot(2, (black & !pawns).0),
            slot(3, moves),
        ]
    }
}
