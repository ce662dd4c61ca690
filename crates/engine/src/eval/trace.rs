//! The evaluation as coefficients of its weights, for fitting them.
//!
//! ```
//! use rokade_chess::Position;
//! use rokade_engine::{ParamSet, trace::Tracer};
//!
//! let params = ParamSet::default();
//! let values: Vec<_> = params.iter().map(|(_, value)| value).collect();
//! let (mut tracer, position) = (Tracer::new(&params), Position::start());
//!
//! let trace = tracer.trace(&position);
//! let total = |phase: usize| {
//!     trace.coefficients.iter().map(|c| c.count * values[2 * c.weight + phase]).sum()
//! };
//! assert_eq!(trace.taper.apply([total(0), total(1)]), tracer.evaluate(&position));
//! ```

use std::fmt;

use rokade_chess::{
    Color::{self, Black, White},
    Position,
    cpu::Portable,
};

use super::{
    Caches, Tuning, add_uncached_terms, imbalance, pawns, phase, placement, scaling, shelter,
    sum::Sum,
};
use crate::{
    ParamSet,
    params::weights::{self, Term},
    score::MAX_EVAL,
};

/// The number of weights. Weight `w` has its middlegame value at `2 * w` in
/// [`params::all`](crate::params::all), and its endgame value next.
pub const WEIGHTS: usize = weights::COUNT;

/// The phase with all pieces on the board.
pub const MIDDLEGAME: u8 = super::MIDDLEGAME as u8;

/// How often one weight counts in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coefficient {
    /// The weight, below [`WEIGHTS`].
    pub weight: usize,
    /// The times for White, less those for Black.
    pub count: i32,
}

/// How a position's middlegame and endgame totals become its evaluation: all that is not linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taper {
    /// From 0 with only kings and pawns to [`MIDDLEGAME`].
    pub phase: u8,
    /// The percentage of the evaluation that is kept if it favours White, and if it does not.
    pub percent: [u8; 2],
}

impl Taper {
    /// The evaluation from White's side, rounded as the engine rounds it.
    pub fn apply(self, [mg, eg]: [i32; 2]) -> i32 {
        let (phase, full) = (i32::from(self.phase), i32::from(MIDDLEGAME));
        let tapered = (mg * phase + eg * (full - phase)) / full;
        let percent = i32::from(self.percent[usize::from(tapered <= 0)]);
        (tapered * percent / 100).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// A position's evaluation, for any values of the weights.
#[derive(Clone, Copy, Debug)]
pub struct Trace<'a> {
    /// The counts that are not zero, in the order of the weights.
    pub coefficients: &'a [Coefficient],
    /// What to do with the totals.
    pub taper: Taper,
}

/// Evaluates and traces positions with one set of parameters.
pub struct Tracer {
    tuning: Box<Tuning>,
    caches: Caches,
    coefficients: Box<[Coefficient]>,
}

impl Tracer {
    /// Of `params`, traces depend only on the discounts.
    pub fn new(params: &ParamSet) -> Self {
        Self {
            tuning: Box::new(Tuning::new(params)),
            caches: Caches::new(),
            coefficients: vec![Coefficient { weight: 0, count: 0 }; WEIGHTS].into(),
        }
    }

    /// The evaluation that the search uses, from White's side.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let placement = self.tuning.placement.of(position);
        let value = self.tuning.evaluate(Portable, &mut self.caches, position, placement);
        if position.side_to_move() == White { value } else { -value }
    }

    /// Runs the same terms, and counts them instead of adding their values.
    pub fn trace(&mut self, position: &Position) -> Trace<'_> {
        let mut counts = Counts([0; WEIGHTS]);
        for square in position.occupied() {
            if let Some((color, piece)) = position.piece_at(square) {
                placement::add(&mut counts, placement::wings(position), color, piece, square);
            }
        }
        let passed =
            pawns::add(&mut counts, position, White) | pawns::add(&mut counts, position, Black);
        imbalance::add(&mut counts, position);
        for us in Color::ALL {
            shelter::add(&mut counts, position, us, passed);
            imbalance::add_rams(&mut counts, position, us, imbalance::rams(position));
        }
        let leader = imbalance::lead(position).signum();
        add_uncached_terms(Portable, &mut counts, position, passed, leader);

        // No branch, as which counts are zero cannot be predicted.
        let mut length = 0;
        for (weight, &count) in counts.0.iter().enumerate() {
            self.coefficients[length] = Coefficient { weight, count };
            length += usize::from(count != 0);
        }
        let kept = |better| (100 - scaling::discount(&self.tuning.knobs, position, better)) as u8;
        let taper = Taper { phase: phase(position) as u8, percent: [kept(White), kept(Black)] };
        Trace { coefficients: &self.coefficients[..length], taper }
    }
}

impl fmt::Debug for Tracer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracer").finish_non_exhaustive()
    }
}

struct Counts([i32; WEIGHTS]);

impl Sum for Counts {
    #[inline(always)]
    fn add_signed(&mut self, color: Color, term: Term, times: i32) {
        self.0[term.0] += if color == White { times } else { -times };
    }
}
