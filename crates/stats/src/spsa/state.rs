//! Where a tune stands after some pairs, and how one more changes that.

use super::Plan;
use super::random::Draws;
use super::schedule::Segment;

/// The parameters' constants as columns, which makes an update quick.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    seed: u64,
    min: Vec<f64>,
    max: Vec<f64>,
    /// `r_end * c_end`.
    gain: Vec<f64>,
}

impl Columns {
    pub fn of(plan: &Plan) -> Self {
        let parameters = || plan.parameters.iter();
        Self {
            seed: plan.seed,
            min: parameters().map(|p| p.min).collect(),
            max: parameters().map(|p| p.max).collect(),
            gain: parameters().map(|p| p.r_end * p.c_end).collect(),
        }
    }

    /// Marks the parameters whose values are at an end of their range.
    pub fn mark_ends(&self, values: &[f64], marks: &mut [bool]) {
        let ranges = self.min.iter().zip(&self.max);
        for ((mark, value), (min, max)) in marks.iter_mut().zip(values).zip(ranges) {
            *mark |= (value <= min) | (value >= max);
        }
    }
}

/// A tune after its first `pairs` pairs.
///
/// Variances are those of a parameter that has no effect and whose `r_end * c_end` is 1. The results
/// do not depend on its directions, so each update adds its own square.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub pairs: u64,
    /// Never rounded.
    pub values: Vec<f64>,
    /// The sums of the values after each pair of this segment.
    sums: Vec<f64>,
    /// The variance with which this segment began.
    inherited: f64,
    /// The sums of this segment's squared updates, times 1, `k` and `k` squared.
    moments: [f64; 3],
}

impl State {
    /// The state in which a segment begins.
    pub fn new(pairs: u64, values: Vec<f64>, variance: f64) -> Self {
        let sums = vec![0.0; values.len()];
        Self { pairs, values, sums, inherited: variance, moments: [0.0; 3] }
    }

    /// Applies the result of the next pair, which is in `segment`.
    pub fn advance(&mut self, columns: &Columns, segment: Segment, result: i8) {
        if result != 0 {
            let update = segment.gain(self.pairs) * f64::from(result);
            let draws = Draws::of(columns.seed, self.pairs);
            for (block, values) in self.values.chunks_mut(Draws::BLOCK).enumerate() {
                let first = block * Draws::BLOCK;
                let ranges = columns.min[first..].iter().zip(&columns.max[first..]);
                let moves = columns.gain[first..].iter().zip(draws.signs(block));
                for ((value, (&min, &max)), (gain, sign)) in
                    values.iter_mut().zip(ranges).zip(moves)
                {
                    let moved = *value + update * gain * sign;
                    let raised = if moved < min { min } else { moved };
                    *value = if raised > max { max } else { raised };
                }
            }
            let (square, k) = (update * update, segment.k(self.pairs));
            let [zeroth, first, second] = self.moments;
            self.moments = [zeroth + square, first + square * k, second + square * k * k];
        }
        for (sum, value) in self.sums.iter_mut().zip(&self.values) {
            *sum += value;
        }
        self.pairs += 1;
    }

    pub fn variance(&self) -> f64 {
        self.inherited + self.moments[0]
    }

    /// The mean of the values since an `earlier` state of this segment, and its variance.
    pub fn mean_since(
        &self,
        earlier: &Self,
        columns: &Columns,
        segment: Segment,
    ) -> (Vec<f64>, f64) {
        let count = (self.pairs - earlier.pairs) as f64;
        let mean = |i: usize| {
            ((self.sums[i] - earlier.sums[i]) / count).clamp(columns.min[i], columns.max[i])
        };
        // The update of pair k is in `next - k` of the values that are averaged.
        let next = segment.k(self.pairs);
        let [zeroth, first, second] = [0, 1, 2].map(|i| self.moments[i] - earlier.moments[i]);
        let weighted = (next * next * zeroth - 2.0 * next * first + second).max(0.0);
        let variance = earlier.variance() + weighted / (count * count);
        ((0..self.values.len()).map(mean).collect(), variance)
    }
}
