//! The run that plays the pairs of shared tests. The coordinator makes it, and lists leave it out.

use super::{Fold, Kind, Seating};
use crate::{Error, Feature, Features, Result};

/// The changes that play in one pair, unless a batch asks for another number.
pub const DEFAULT_AT_ONCE: u32 = 16;
/// The most that it can ask for.
pub const MAX_AT_ONCE: u32 = 256;
const MAX_LAG: u64 = 1 << 20;

/// A pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoolGoal {
    /// The most changes in one pair. The rest queue.
    pub at_once: u32,
    /// A member leaves so many pairs after its verdict, and no more than that are in flight. Without
    /// a lag it leaves at the first pair that is not handed out yet, which no second run repeats.
    pub lag: Option<u64>,
}

impl PoolGoal {
    /// One that any shared test with its base and conditions may join.
    pub const fn open(lag: Option<u64>) -> Self {
        Self { at_once: DEFAULT_AT_ONCE, lag }
    }
}

impl Kind for PoolGoal {
    fn name(&self) -> &'static str {
        "pool"
    }

    fn features(&self) -> Features {
        Features::of(&[Feature::Share])
    }

    fn check_settings(&self) -> Result {
        if !(1..=MAX_AT_ONCE).contains(&self.at_once) {
            return Err(Error::Invalid(format!("--at-once is from 1 to {MAX_AT_ONCE}")));
        }
        if self.lag.is_some_and(|lag| !(1..=MAX_LAG).contains(&lag)) {
            return Err(Error::Invalid(format!("--lag is from 1 to {MAX_LAG}")));
        }
        Ok(())
    }

    fn seating(&self) -> Seating {
        Seating::Shared
    }

    fn pool(&self) -> Option<PoolGoal> {
        Some(*self)
    }

    fn lag(&self) -> Option<u64> {
        self.lag.or(Some(MAX_LAG))
    }

    fn fold(&self, _seed: u64) -> Result<Fold> {
        Ok(Fold::Pool)
    }

    fn rounds(&self) -> Option<u64> {
        None
    }

    fn is_extensible(&self) -> bool {
        false
    }

    fn extend(&mut self, _rounds: u64) {}

    fn rerun(&mut self, _promote: bool) -> Result {
        Err(Error::invalid("a pool only plays the games of shared tests; rerun those"))
    }
}
