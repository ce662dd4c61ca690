//! A test of dev against base, which ends as soon as it has a verdict.

use rokade_stats::{Penta, Sprt};

use super::{Ended, FollowUp, Kind};
use crate::{Result, Verdict};

/// A sequential probability ratio test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SprtGoal {
    /// Its bounds and error rates.
    pub sprt: Sprt,
    /// It is inconclusive after this many pairs.
    pub max_pairs: Option<u64>,
    /// Make dev the baseline if it is accepted and base is still the baseline.
    pub promote: bool,
}

impl Kind for SprtGoal {
    fn name(&self) -> &'static str {
        "sprt"
    }

    fn promoting_test(&self) -> Option<&SprtGoal> {
        self.promote.then_some(self)
    }

    fn rounds(&self) -> Option<u64> {
        self.max_pairs
    }

    fn sprt(&self) -> Option<Sprt> {
        Some(self.sprt)
    }

    fn expected_pairs(&self, played: &Penta) -> Option<[f64; 2]> {
        self.sprt.remaining(played).map(|left| [left.low, left.high])
    }

    fn follow_up(&self, ended: &Ended<'_>) -> FollowUp {
        let promote = self.promote && ended.verdict == Some(Verdict::Accepted);
        FollowUp { promote, ..FollowUp::default() }
    }

    fn extend(&mut self, rounds: u64) {
        self.max_pairs = Some(rounds);
    }

    fn rerun(&mut self, promote: bool) -> Result {
        self.promote = promote;
        Ok(())
    }
}
