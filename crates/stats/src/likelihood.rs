//! The greatest likelihood that a hypothesis can give a sample.
//!
//! A hypothesis fixes one statistic and leaves the rest of the distribution free. Each function
//! here returns the *divergence*: the log-likelihood a pair that the best such distribution loses
//! against the sample's own frequencies.

use std::array;

use crate::sample::{EXCESS, Sample, root_mean_square};

/// A cap on every loop. Halving a bracket down to the tolerance takes about 50 steps.
const MAX_STEPS: usize = 200;

/// The cells into which [`given_ratio`] cuts the range where two maxima can compete.
const SCAN_CELLS: u32 = 16;

/// The divergence of the hypothesis that the mean excess is `mean`.
pub(crate) fn given_mean(sample: &Sample, mean: f64) -> f64 {
    let side = if sample.mean() < mean { 1.0 } else { -1.0 };
    Fit::new(sample, EXCESS.map(|y| side * (y - mean))).divergence()
}

/// The divergence of the hypothesis that the mean excess is `t` standard deviations, `|t| ≤ 4/3`.
///
/// With `tau = t / √(1 + t²)` the hypothesis reads `E[y] = tau · √E[y²]`. That surface is curved,
/// but its tangent plane at `√E[y²] = r` is a linear constraint, which [`Fit`] solves. The best
/// distribution is the fit whose own root mean square is `r` again, with `tau / 4 ≤ r ≤ 1/2`.
pub(crate) fn given_ratio(sample: &Sample, t: f64) -> f64 {
    if t.abs() < 1e-12 {
        return given_mean(sample, 0.0);
    }
    if t < 0.0 {
        return given_ratio(&sample.mirrored(), -t);
    }
    let tau = t / libm::sqrt(1.0 + t * t);
    let observed = root_mean_square(&sample.shares);
    let side = if sample.mean() < tau * observed { 1.0 } else { -1.0 };
    let tangents = Tangents { sample, tau, side, observed };
    let (lowest, highest) = (0.25 * tau, 0.5);

    // A sample that beats the hypothesis is projected onto a convex set: one solution.
    if side < 0.0 {
        return tangents.solve(lowest, highest);
    }

    // Otherwise nearly level results can be explained by a few narrow wins or by a few double wins.
    // Each is a local maximum at some `r` below `tau`, and a plain iteration may find the worse.
    let split = tau.min(highest);
    let mut best = f64::INFINITY;
    let rises_at_split = split < highest && tangents.gap(split) > 0.0;
    if rises_at_split {
        best = tangents.solve(split, highest);
        if observed > 2.0 * tau {
            return best;
        }
    }
    let (mut low, mut rising) = (lowest, true);
    for cell in 1..=SCAN_CELLS {
        let high = lowest + (split - lowest) * f64::from(cell) / f64::from(SCAN_CELLS);
        let rises = if cell == SCAN_CELLS { rises_at_split } else { tangents.gap(high) > 0.0 };
        if rising && !rises {
            best = best.min(tangents.solve(low, high));
        }
        (low, rising) = (high, rises);
    }
    best
}

/// The tangent planes of one hypothesis in [`given_ratio`].
struct Tangents<'a> {
    sample: &'a Sample,
    tau: f64,
    /// 1 if the sample's mean must rise to meet the hypothesis, else -1.
    side: f64,
    /// The sample's root mean square, near which the solution usually lies.
    observed: f64,
}

impl Tangents<'_> {
    fn fit(&self, r: f64) -> Fit<'_> {
        let plane = EXCESS.map(|y| self.side * (y - 0.5 * self.tau * (y * y / r + r)));
        Fit::new(self.sample, plane)
    }

    /// How far the fit at `r` is from touching the surface there.
    fn gap(&self, r: f64) -> f64 {
        root_mean_square(&self.fit(r).shares()) - r
    }

    /// The divergence where the gap falls through zero between `low` and `high`: secant steps
    /// for as long as they make good progress, and bisection when they do not.
    fn solve(&self, mut low: f64, mut high: f64) -> f64 {
        let mut r = self.observed.clamp(low, high);
        let mut previous: Option<(f64, f64)> = None;
        let mut last_steps = [f64::INFINITY; 2];
        for _ in 0..MAX_STEPS {
            let gap = self.gap(r);
            if gap > 0.0 {
                low = r;
            } else {
                high = r;
            }
            if gap.abs() <= 1e-10 * r || high - low <= 1e-14 * r {
                break;
            }
            let slope = previous.map_or(-1.0, |(r0, gap0)| (gap - gap0) / (r - r0));
            let mut next = r - gap / slope;
            if !(low < next && next < high && (next - r).abs() < 0.5 * last_steps[0]) {
                next = libm::sqrt(low * high);
            }
            last_steps = [last_steps[1], (next - r).abs()];
            previous = Some((r, gap));
            r = next;
        }
        self.fit(r).divergence()
    }
}

/// The most likely distribution under a linear constraint `E[c] ≥ 0`.
///
/// It divides share `i` by `1 - w[i] + u · w[i]`, where `w = c / max(c)` and `0 < u ≤ 1`. Solving
/// for `u` rather than for the Lagrange multiplier keeps full precision when the constraint moves
/// much weight into a cell that is all but empty.
struct Fit<'a> {
    sample: &'a Sample,
    w: [f64; 5],
    u: f64,
}

impl<'a> Fit<'a> {
    /// At least one coefficient must be positive.
    fn new(sample: &'a Sample, c: [f64; 5]) -> Self {
        let largest = c.into_iter().fold(0.0, f64::max);
        let mut fit = Self { sample, w: c.map(|c| c / largest), u: 1.0 };
        // `u · E[w]` is concave in `u`, so Newton's method descends from 1 without overshooting.
        for _ in 0..MAX_STEPS {
            let (mut first, mut second) = (0.0, 0.0);
            for i in 0..5 {
                let q = fit.u * fit.w[i] / fit.divisor(i);
                first += sample.shares[i] * q;
                second += sample.shares[i] * q * q;
            }
            if first >= -1e-14 * second {
                break;
            }
            fit.u *= second / (second - first);
        }
        fit
    }

    fn divisor(&self, i: usize) -> f64 {
        (1.0 - self.w[i]) + self.u * self.w[i]
    }

    fn shares(&self) -> [f64; 5] {
        array::from_fn(|i| self.sample.shares[i] / self.divisor(i))
    }

    fn divergence(&self) -> f64 {
        let log_divisor = |i: usize| match (self.u - 1.0) * self.w[i] {
            near_one if near_one > -0.5 => libm::log1p(near_one),
            _ => libm::log(self.divisor(i)),
        };
        (0..5).map(|i| self.sample.shares[i] * log_divisor(i)).sum()
    }
}
