//! Delays between attempts to reach a coordinator.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

const FIRST: Duration = Duration::from_millis(250);
/// Well under the default lease timeout, so that a worker is back in time to keep its jobs.
const LONGEST: Duration = Duration::from_secs(10);
const CEILINGS: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(FIRST).with_max_delay(LONGEST).without_max_times();

/// Random delays under a ceiling that doubles, so that a fleet that lost its coordinator all at
/// once does not come back all at once.
#[derive(Debug)]
pub struct Backoff {
    ceilings: <ExponentialBuilder as BackoffBuilder>::Backoff,
    random: fastrand::Rng,
}

impl Default for Backoff {
    fn default() -> Self {
        Self::seeded(getrandom::u64().unwrap_or_else(|_| fastrand::u64(..)))
    }
}

impl Backoff {
    fn seeded(seed: u64) -> Self {
        Self { ceilings: CEILINGS.build(), random: fastrand::Rng::with_seed(seed) }
    }

    /// How long to wait before the next attempt.
    pub fn next_delay(&mut self) -> Duration {
        // The jitter of `backon` covers only half of this range, which bunches a fleet.
        self.ceilings.next().unwrap_or(LONGEST).mul_f64(0.1 + 0.9 * self.random.f64())
    }

    /// Starts again from short delays.
    pub fn reset(&mut self) {
        self.ceilings = CEILINGS.build();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fleet_that_reconnects_at_once_spreads_over_seconds() {
        let mut per_second = [0; 10];
        for seed in 0..10_000 {
            let mut backoff = Backoff::seeded(seed);
            let delays: Vec<_> = (0..12).map(|_| backoff.next_delay()).collect();
            assert!(delays[0] <= FIRST && delays.iter().all(|&delay| delay < LONGEST));
            per_second[delays[11].as_secs() as usize] += 1;
        }
        assert!(per_second.iter().all(|&workers| workers < 1300), "{per_second:?}");
    }
}
