//! Ratings of several players.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use crate::Penta;
use crate::estimate::Z_95;
use crate::sample::Sample;

/// Strengths are fitted as logarithms of the odds of winning.
const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;

/// The fit ends at a step smaller than this, in log odds.
const TOLERANCE: f64 = 1e-10;
const MAX_STEPS: usize = 500;

/// One player's line in a rating table. A figure is `None` where the results do not define it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// Logistic Elo, above the mean of the players who have a rating.
    pub elo: Option<f64>,
    /// Half the 95% interval of `elo`; `None` while no pairing has pairs of different scores.
    pub elo_margin: Option<f64>,
}

/// The maximum-likelihood ratings of players `0..players`.
///
/// Each result is two players and their pairs from the first one's side. Results of the same two
/// players add up, and those that do not name two different players are ignored.
///
/// A difference in rating is finite only between players who have each taken points from the
/// other, directly or through others. So the largest such group is rated, the first if there are
/// several, and a player who won every game, lost every game or played none is not.
///
/// The margins come from the spread of whole pairs, so they allow for the two games of an opening
/// being related. Two players get half of the match's [`Estimate`](crate::Estimate) each.
///
/// ```
/// use rokade_stats::{Penta, ratings};
///
/// let even = Penta::new([5, 20, 50, 20, 5]);
/// let table = ratings(4, &[(0, 1, even), (0, 2, Penta::new([0, 10, 40, 40, 10]))]);
/// let elo: Vec<_> = table.iter().map(|rating| rating.elo.map(f64::round)).collect();
/// assert_eq!(elo, [Some(30.0), Some(30.0), Some(-59.0), None]);
/// ```
pub fn ratings(players: usize, results: &[(usize, usize, Penta)]) -> Vec<Rating> {
    let totals = totals(players, results);
    let group = largest_group(players, &totals);
    let mut table = vec![Rating::default(); players];
    let place = |player| group.binary_search(player).ok();
    let pairings: Vec<Pairing> = totals
        .iter()
        .filter_map(|((a, b), &counts)| Some(Pairing::new(place(a)?, place(b)?, counts)))
        .collect();
    if pairings.is_empty() {
        return table;
    }

    let (strengths, inverse) = fit(group.len(), &pairings);
    let has_spread = pairings.iter().any(|pairing| pairing.has_spread);
    let variances: Vec<f64> = pairings.iter().map(|p| p.variance(&strengths)).collect();
    for ((&player, strength), row) in group.iter().zip(&strengths).zip(&inverse) {
        // The sandwich estimate: each pairing's variance, times the square of its influence.
        let terms = pairings.iter().zip(&variances).map(|(pairing, variance)| {
            let influence = row[pairing.first] - row[pairing.second];
            influence * influence * variance
        });
        let margin = Z_95 * ELO_PER_LOG_ODDS * libm::sqrt(terms.sum());
        table[player] = Rating {
            elo: Some(ELO_PER_LOG_ODDS * strength).filter(|elo| elo.is_finite()),
            elo_margin: Some(margin).filter(|margin| has_spread && margin.is_normal()),
        };
    }
    table
}

/// The counts of each two players, from the side of the one with the lower number.
type Totals = BTreeMap<(usize, usize), [u64; 5]>;

fn totals(players: usize, results: &[(usize, usize, Penta)]) -> Totals {
    let mut totals = Totals::new();
    for &(a, b, penta) in results {
        if a != b && a.max(b) < players && penta.pairs() > 0 {
            let total = totals.entry((a.min(b), a.max(b))).or_default();
            for (score, count) in penta.counts().into_iter().enumerate() {
                let cell = &mut total[if a < b { score } else { 4 - score }];
                *cell = cell.saturating_add(count);
            }
        }
    }
    totals
}

/// The largest strongly connected component of "took points from", in ascending order.
fn largest_group(players: usize, totals: &Totals) -> Vec<usize> {
    let mut reaches = vec![vec![false; players]; players];
    for (&(a, b), counts) in totals {
        reaches[a][b] = counts[1..] != [0; 4];
        reaches[b][a] = counts[..4] != [0; 4];
    }
    for through in 0..players {
        let onward = reaches[through].clone();
        for row in reaches.iter_mut().filter(|row| row[through]) {
            row.iter_mut().zip(&onward).for_each(|(reached, next)| *reached |= next);
        }
    }
    let group_of = |a: usize| (0..players).filter(|&b| reaches[a][b] && reaches[b][a]).collect();
    (0..players).rev().map(group_of).max_by_key(Vec::len).unwrap_or_default()
}

/// All pairs between two players, who are given by their places in the rated group.
struct Pairing {
    first: usize,
    second: usize,
    sample: Sample,
    has_spread: bool,
}

impl Pairing {
    fn new(first: usize, second: usize, counts: [u64; 5]) -> Self {
        let has_spread = counts.iter().filter(|&&count| count > 0).count() > 1;
        Self { first, second, sample: Sample::of(&Penta::new(counts)), has_spread }
    }

    /// By how much the first player's mean score beats the expected one, and the slope of the
    /// expected one, which is also the variance of a game that cannot be drawn.
    fn surprise_and_slope(&self, strengths: &[f64]) -> (f64, f64) {
        let half = 0.5 * (strengths[self.first] - strengths[self.second]);
        let cosh = libm::cosh(half);
        (self.sample.mean() - 0.5 * libm::tanh(half), 0.25 / (cosh * cosh))
    }

    /// The variance of the sum of the pairs' mean scores.
    fn variance(&self, strengths: &[f64]) -> f64 {
        let (surprise, slope) = self.surprise_and_slope(strengths);
        // Pairs that all scored the same show no spread, so assume that of two games with no draws.
        let floor = if self.has_spread { 0.0 } else { slope / 2.0 };
        self.sample.pairs * (self.sample.variance() + surprise * surprise).max(floor)
    }
}

/// Newton's method. Returns strengths whose mean is zero, and the inverse of the curvature there.
fn fit(players: usize, pairings: &[Pairing]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let (mut strengths, mut inverse) = (vec![0.0; players], Vec::new());
    for _ in 0..MAX_STEPS {
        let mut gradient = vec![0.0; players];
        let mut curvature = vec![vec![0.0; players]; players];
        for pairing in pairings {
            let (surprise, slope) = pairing.surprise_and_slope(&strengths);
            let (a, b, pairs) = (pairing.first, pairing.second, pairing.sample.pairs);
            for (own, other, surprise) in [(a, b, surprise), (b, a, -surprise)] {
                gradient[own] += pairs * surprise;
                curvature[own][own] += pairs * slope;
                curvature[own][other] -= pairs * slope;
            }
        }
        inverse = invert(curvature);
        let along = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(x, y)| x * y).sum();
        let step: Vec<f64> = inverse.iter().map(along).collect();
        let size = step.iter().map(|&next| (next - step[0]).abs()).fold(0.0, f64::max) * 2.0;
        if size < TOLERANCE {
            break;
        }
        // No difference moves by more than `size`, so this much of the step cannot overshoot.
        let share = libm::log1p(size) / size;
        strengths.iter_mut().zip(step).for_each(|(strength, step)| *strength += share * step);
    }
    (strengths, inverse)
}

/// Only differences matter, so the curvature is singular. This inverts it with the last player
/// held still, by Gauss-Jordan elimination, and then shifts each column to a mean of zero.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let size = matrix.len();
    matrix[size - 1].fill(0.0);
    matrix.iter_mut().for_each(|row| row[size - 1] = 0.0);
    for at in 0..size - 1 {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[at] = pivot_row;
    }
    for column in 0..size {
        let mean = matrix.iter().map(|row| row[column]).sum::<f64>() / size as f64;
        matrix.iter_mut().for_each(|row| row[column] -= mean);
    }
    matrix
}
