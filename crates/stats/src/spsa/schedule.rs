//! How the step and the gain shrink in the course of a segment.

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The gain falls as if this share of the segment had been played before it.
const STABILITY: f64 = 0.1;

/// A run of pairs with one schedule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    /// Its first pair.
    pub start: u64,
    /// The first pair after it.
    pub end: u64,
}

impl Segment {
    /// The segments of these lengths, end to end.
    pub fn all(lengths: &[u64]) -> Vec<Self> {
        let mut end = 0;
        let next = |length: &u64| {
            end += length;
            Self { start: end - length, end }
        };
        lengths.iter().map(next).collect()
    }

    /// The number of this pair in the segment, from 1.
    pub fn k(self, pair: u64) -> f64 {
        (pair - self.start + 1) as f64
    }

    /// This pair's `c_k`, over `c_end`.
    pub fn step(self, pair: u64) -> f64 {
        libm::pow((self.end - self.start) as f64 / self.k(pair), GAMMA)
    }

    /// This pair's `a_k / c_k`, over `r_end * c_end`.
    pub fn gain(self, pair: u64) -> f64 {
        let n = (self.end - self.start) as f64;
        let a = STABILITY * n;
        libm::pow((a + n) / (a + self.k(pair)), ALPHA) / self.step(pair)
    }
}
