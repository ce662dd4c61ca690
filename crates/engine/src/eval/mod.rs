//! The evaluation: a sum of weighted terms, tapered from middlegame to endgame.
//!
//! Every term goes through [`Sum`], so the sum is linear in the weights. Material, squares, imbalance,
//! pawn structure and shelter are added up ahead of time or cached, by the same functions.

mod bare_king;
mod endings;
mod geometry;
mod imbalance;
mod king_safety;
mod lone_pawn;
mod material;
mod mobility;
mod passed_pawns;
mod pawn_cache;
mod pawns;
mod pieces;
mod placement;
mod scaling;
mod shelter;
mod sum;
#[cfg(test)]
mod tests;
mod threats;
pub mod trace;

use rokade_chess::{
    Bitboard,
    Color::{Black, White},
    Piece, Position,
    cpu::Cpu,
};

use material::MaterialCache;
use pawn_cache::PawnCache;
pub(crate) use placement::Placed;
use placement::Placement;
use sum::{Pair, Sum, Weights};

use crate::{
    ParamSet,
    params::{knobs::Knobs, weights::TEMPO},
    score::MAX_EVAL,
};

/// The phase with all pieces on the board. It is 0 with only kings and pawns.
const MIDDLEGAME: i32 = 24;

/// The totals that one thread has worked out lately. They hold for one [`Tuning`].
pub(crate) struct Caches {
    material: MaterialCache,
    pawns: PawnCache,
}

impl Caches {
    pub fn new() -> Self {
        Self { material: MaterialCache::new(), pawns: PawnCache::new() }
    }

    pub fn clear(&mut self) {
        self.material.clear();
        self.pawns.clear();
    }
}

/// A parameter set, laid out for the search.
pub(crate) struct Tuning {
    pub knobs: Knobs,
    pub placement: Placement,
    /// The value of each kind of piece in exchanges.
    pub exchange_values: [i32; 6],
    weights: Weights,
}

impl Tuning {
    pub fn new(params: &ParamSet) -> Self {
        let (weights, knobs) = (Weights::new(params.weights()), params.knobs());
        let exchange_values = [
            knobs.see_pawn,
            knobs.see_knight,
            knobs.see_bishop,
            knobs.see_rook,
            knobs.see_queen,
            0,
        ];
        Self { knobs, placement: Placement::new(&weights), exchange_values, weights }
    }

    /// The value of a position to the side to move. `placed` is its [`Placement::of`].
    #[inline(always)]
    pub fn evaluate<C: Cpu>(
        &self,
        cpu: C,
        caches: &mut Caches,
        position: &Position,
        placed: Placed,
    ) -> i32 {
        cpu.call(
            #[inline(always)]
            move || {
                let (pawns, passed) = caches.pawns.get(cpu, &self.weights, position);
                let material = caches.material.get(&self.weights, position, placed.census);
                let rams = material.per_ram * imbalance::rams(position) as i32;
                let mut tally = self.weights.tally(placed.total + pawns + material.total + rams);
                add_uncached_terms(cpu, &mut tally, position, passed, material.leader.into());
                self.blend(position, tally.total, material.phase.into())
            },
        )
    }

    /// Whether `eval`, the value of a position to the side to move, is that of a known draw. Any other
    /// position that is worth exactly 0 passes for one.
    #[inline(always)]
    pub fn is_known_draw(&self, position: &Position, eval: i32) -> bool {
        let us = position.side_to_move();
        self.knobs.discount_drawn == 100
            && (eval == 0 || endings::has_hope(position, if eval > 0 { us } else { !us }))
    }

    #[inline(always)]
    fn blend(&self, position: &Position, total: Pair, phase: i32) -> i32 {
        let tapered = (total.mg() * phase + total.eg() * (MIDDLEGAME - phase)) / MIDDLEGAME;
        let discount =
            scaling::discount(&self.knobs, position, if tapered > 0 { White } else { Black });
        let value = (tapered * (100 - discount) / 100).clamp(-MAX_EVAL, MAX_EVAL);
        if position.side_to_move() == White { value } else { -value }
    }
}

/// All terms but placement, imbalance, pawn structure and shelter. The colours are spelt out so that
/// they are constants.
#[inline(always)]
fn add_uncached_terms<C: Cpu>(
    cpu: C,
    sum: &mut impl Sum,
    position: &Position,
    passed: Bitboard,
    leader: i32,
) {
    sum.count(position.side_to_move(), TEMPO, 1);
    imbalance::add_one_wing(sum, position, leader);
    endings::add(sum, position);
    let white = mobility::add(cpu, sum, position, White);
    let black = mobility::add(cpu, sum, position, Black);
    passed_pawns::add(sum, position, White, passed, &white, &black);
    passed_pawns::add(sum, position, Black, passed, &black, &white);
    // The other terms would only distract from the mate.
    if let Some(hunter) = bare_king::hunter(position) {
        let attacked = if hunter == White { white.all } else { black.all };
        return bare_king::add(sum, position, hunter, attacked);
    }
    pieces::add(sum, position, White, &white, &black);
    pieces::add(sum, position, Black, &black, &white);
    king_safety::add(cpu, sum, position, White, &white, &black);
    king_safety::add(cpu, sum, position, Black, &black, &white);
    threats::add(cpu, sum, position, White, &white, &black);
    threats::add(cpu, sum, position, Black, &black, &white);
}

#[inline(always)]
fn phase(position: &Position) -> i32 {
    let minors = (position.kind(Piece::Knight) | position.kind(Piece::Bishop)).len();
    let majors = 2 * position.kind(Piece::Rook).len() + 4 * position.kind(Piece::Queen).len();
    ((minors + majors) as i32).min(MIDDLEGAME)
}
