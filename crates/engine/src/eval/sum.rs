//! Adding up weights.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use rokade_chess::Color;

use crate::params::weights::{self, Term, Terms};

/// What evaluation terms are added to. The terms never see a weight's value, so an implementation
/// that records the counts gets the exact coefficients of the evaluation.
pub(crate) trait Sum {
    /// Counts `term` `times` times for `color`, or against it if that is negative.
    fn add_signed(&mut self, color: Color, term: Term, times: i32);

    /// Counts `term` `times` times for `color`.
    #[inline(always)]
    fn add_times(&mut self, color: Color, term: Term, times: u32) {
        self.add_signed(color, term, times as i32);
    }

    /// Counts `term` once for `color`.
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term) {
        self.add_times(color, term, 1);
    }

    /// Counts the only member of a family `times` times for `color`.
    #[inline(always)]
    fn count(&mut self, color: Color, family: Terms, times: u32) {
        self.add_times(color, family.at(0), times);
    }
}

/// A middlegame and an endgame value, added in one instruction. Each has 32 bits, where the
/// largest weights on the fullest board need about 20.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pair(i64);

impl Pair {
    pub fn new(mg: i32, eg: i32) -> Self {
        Self((i64::from(eg) << 32) + i64::from(mg))
    }

    #[inline(always)]
    pub fn mg(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub fn eg(self) -> i32 {
        ((self.0 + (1 << 31)) >> 32) as i32
    }
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Pair {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        Self(self.0 * i64::from(times))
    }
}

impl AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Pair {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// A power of two, so that a mask stands in for bounds checks.
const SLOTS: usize = weights::COUNT.next_power_of_two();

/// The value of every weight.
pub(crate) struct Weights([Pair; SLOTS]);

impl Weights {
    pub fn new(values: &[[i32; 2]]) -> Self {
        let pair =
            |index| values.get(index).map_or(Pair(0), |&[mg, eg]: &[i32; 2]| Pair::new(mg, eg));
        Self(std::array::from_fn(pair))
    }

    /// A sum of these weights that starts at `total`.
    #[inline(always)]
    pub fn tally(&self, total: Pair) -> Tally<'_> {
        Tally { weights: self, total }
    }
}

/// The sum that the engine plays by, from White's side.
pub(crate) struct Tally<'a> {
    weights: &'a Weights,
    pub total: Pair,
}

impl Sum for Tally<'_> {
    #[inline(always)]
    fn add_signed(&mut self, color: Color, term: Term, times: i32) {
        let value = self.weights.0[term.0 % SLOTS] * times;
        match color {
            Color::White => self.total += value,
            Color::Black => self.total -= value,
        }
    }
}
