//! The prediction of a game's score from a position, its loss and its gradient.
//!
//! Each chunk is summed by one thread and the chunks' sums are added in order, so no figure depends
//! on the number of threads.

use rayon::prelude::*;
use rokade_engine::trace::{MIDDLEGAME, Taper};

use super::chunk::{Chunk, Entry, SLOTS, Table};
use super::load::Dataset;

/// The score that `x` predicts, with `x` in units of the scale.
#[inline(always)]
pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x.clamp(-20.0, 20.0)))
}

/// The middlegame's and the endgame's share of the evaluation.
#[inline(always)]
pub(super) fn phase_shares(taper: Taper) -> [f32; 2] {
    let mg = f32::from(taper.phase) / f32::from(MIDDLEGAME);
    [mg, 1.0 - mg]
}

/// The evaluation without its rounding, and how it grows with the two totals.
#[inline(always)]
pub(super) fn evaluate(weights: &Table, taper: Taper, entries: &[Entry]) -> (f32, [f32; 2]) {
    let mut totals = [0.0; 2];
    for entry in entries {
        let (count, weight) = (f32::from(entry.count()), weights[entry.weight()]);
        totals = [totals[0] + count * weight[0], totals[1] + count * weight[1]];
    }
    let [mg, eg] = phase_shares(taper);
    let tapered = mg * totals[0] + eg * totals[1];
    let kept = f32::from(taper.percent[usize::from(tapered <= 0.0)]) / 100.0;
    (tapered * kept, [mg * kept, eg * kept])
}

/// The mean squared error over a set that is not empty.
pub(super) fn loss(set: &Dataset, weights: &Table, scale: f32) -> f64 {
    let of_chunk = |chunk: &Chunk| {
        let errors = chunk.positions().map(|(row, entries)| {
            sigmoid(evaluate(weights, row.taper, entries).0 / scale) - row.target
        });
        errors.map(|error| f64::from(error * error)).sum()
    };
    let sums: Vec<f64> = set.chunks.par_iter().map(of_chunk).collect();
    sums.iter().sum::<f64>() / set.positions as f64
}

/// The squared errors of some positions, summed, and the gradient of that sum.
#[derive(Clone)]
pub(super) struct Gradient {
    pub slopes: Table,
    pub squares: f64,
    pub positions: usize,
}

impl Gradient {
    pub const ZERO: Self = Self { slopes: [[0.0; 2]; SLOTS], squares: 0.0, positions: 0 };

    /// `parts` is room for the chunks' own sums, which saves allocating it for each batch.
    pub fn of(batch: &[&Chunk], weights: &Table, scale: f32, parts: &mut Vec<Self>) -> Self {
        parts.resize(batch.len(), Self::ZERO);
        parts.par_iter_mut().zip(batch).for_each(|(part, chunk)| part.set(chunk, weights, scale));
        let mut total = Self::ZERO;
        for part in parts {
            let slopes = total.slopes.as_flattened_mut().iter_mut();
            slopes.zip(part.slopes.as_flattened()).for_each(|(total, part)| *total += part);
            total.squares += part.squares;
            total.positions += part.positions;
        }
        total
    }

    fn set(&mut self, chunk: &Chunk, weights: &Table, scale: f32) {
        *self = Self { positions: chunk.rows.len(), ..Self::ZERO };
        for (row, entries) in chunk.positions() {
            let (value, [mg, eg]) = evaluate(weights, row.taper, entries);
            let predicted = sigmoid(value / scale);
            let error = predicted - row.target;
            self.squares += f64::from(error * error);
            let slope = 2.0 * error * predicted * (1.0 - predicted) / scale;
            let (mg, eg) = (slope * mg, slope * eg);
            for entry in entries {
                let (count, slopes) = (f32::from(entry.count()), &mut self.slopes[entry.weight()]);
                *slopes = [slopes[0] + count * mg, slopes[1] + count * eg];
            }
        }
    }
}
