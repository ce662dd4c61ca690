//! A test's LLR as a Brownian motion between two absorbing bounds.
//!
//! Time is counted in the LLR's variance, so the drift is −½ with the truth at the lower bound and
//! +½ at the upper. The series come from the method of images.

use std::f64::consts::{SQRT_2, TAU};

/// A walk that is `below` above one bound and `above` below the other; both are positive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    pub below: f64,
    pub above: f64,
    pub drift: f64,
}

impl Walk {
    /// The chance that it ends at the upper bound.
    pub fn ends_above(self) -> f64 {
        if self.drift < 0.0 {
            return 1.0 - self.mirrored().ends_above();
        }
        let pull = 2.0 * self.drift;
        if pull * self.span() < 1e-9 {
            return self.below / self.span();
        }
        libm::expm1(-pull * self.below) / libm::expm1(-pull * self.span())
    }

    pub fn mean_time(self) -> f64 {
        if self.drift.abs() * self.span() < 1e-6 {
            return self.below * self.above;
        }
        (self.ends_above() * self.span() - self.below) / self.drift
    }

    /// The chance that it has ended at the upper bound by `time`.
    pub fn ended_above_by(self, time: f64) -> f64 {
        let (speed, root, tilt) = (self.drift.abs(), libm::sqrt(time), self.drift * self.above);
        let image = |shift: f64| {
            let distance = (self.above + shift).abs();
            let early = weighted_cdf(tilt - speed * distance, (speed * time - distance) / root);
            let late = weighted_cdf(tilt + speed * distance, -(speed * time + distance) / root);
            (early + late).copysign(self.above + shift)
        };
        self.shifts(time).map(image).sum()
    }

    /// The chance that at `time` it has not ended, and is more than `lead` above its start.
    pub fn goes_on_above(self, lead: f64, time: f64) -> f64 {
        let (root, lead) = (libm::sqrt(time), lead.clamp(-self.below, self.above));
        let image = |source: f64| {
            let [from, to] = [lead, self.above].map(|y| (y - source - self.drift * time) / root);
            // The smaller tails, which keep their digits.
            let [from, to] = if from > 0.0 { [-to, -from] } else { [from, to] };
            weighted_cdf(self.drift * source, to) - weighted_cdf(self.drift * source, from)
        };
        self.shifts(time).map(|shift| image(shift) - image(shift + 2.0 * self.above)).sum()
    }

    /// The chance that it has ended by `time`.
    pub fn ended_by(self, time: f64) -> f64 {
        1.0 - self.goes_on_above(-self.below, time)
    }

    fn span(self) -> f64 {
        self.below + self.above
    }

    fn mirrored(self) -> Self {
        Self { below: self.above, above: self.below, drift: -self.drift }
    }

    /// The images within six standard deviations.
    fn shifts(self, time: f64) -> impl Iterator<Item = f64> {
        let count = (1.0 + 3.0 * libm::sqrt(time) / self.span()).ceil().min(200.0) as i32;
        (-count..=count).map(move |image| 2.0 * f64::from(image) * self.span())
    }
}

/// e^`log_weight` × Φ(`z`), also where one factor overflows and the other underflows.
fn weighted_cdf(log_weight: f64, z: f64) -> f64 {
    if z > -25.0 {
        libm::exp(log_weight + libm::log(0.5 * libm::erfc(-z / SQRT_2)))
    } else {
        libm::exp(log_weight - 0.5 * z * z) / (-z * libm::sqrt(TAU))
    }
}

/// Where a rising function reaches `level`, to a part in 2^`halvings` of the range.
pub(crate) fn solve(
    [mut low, mut high]: [f64; 2],
    halvings: u32,
    level: f64,
    function: impl Fn(f64) -> f64,
) -> f64 {
    for _ in 0..halvings {
        let middle = low.midpoint(high);
        if function(middle) < level { low = middle } else { high = middle }
    }
    low.midpoint(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agree_with_each_other_and_with_the_closed_forms() {
        for drift in [-40.0, -0.5, 0.0, 0.1, 3.0, 200.0] {
            let walk = Walk { below: 1.5, above: 4.4, drift };
            let (steps, end) = (4000, 25.0 * walk.mean_time());
            let mut mean = 0.0;
            for step in 0..steps {
                let time = end * (f64::from(step) + 0.5) / f64::from(steps);
                let ended = walk.ended_above_by(time) + walk.mirrored().ended_above_by(time);
                assert!((ended - walk.ended_by(time)).abs() < 1e-4, "{drift} at {time}");
                mean += (1.0 - ended) * end / f64::from(steps);
            }
            assert!((mean / walk.mean_time() - 1.0).abs() < 0.01, "{drift}: {mean}");
            assert!((walk.ended_above_by(end) - walk.ends_above()).abs() < 1e-4, "{drift}");
        }
    }
}
