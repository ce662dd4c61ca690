//! A test of dev against base, which ends as soon as it has a verdict.

use rokade_stats::{Penta, Sprt};

use super::{Ended, FollowUp, Goal, Kind, PoolGoal, Successor};
use crate::{Error, Feature, Features, Result, Verdict};

/// How pairs usually spread, for a guess at a test's length before it starts.
const USUAL_SPREAD: [u64; 5] = [5, 24, 42, 24, 5];

/// A sequential probability ratio test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SprtGoal {
    /// Its bounds and error rates.
    pub sprt: Sprt,
    /// It is inconclusive after this many pairs.
    pub max_pairs: Option<u64>,
    /// Make dev the baseline if it is accepted and base is still the baseline.
    pub promote: bool,
    /// Set if it shares its games with other tests.
    pub share: Option<Share>,
}

/// How a test shares its games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// An acceptance is confirmed by an ordinary test.
    pub verify: bool,
    /// That of its pool. Only tests with the same lag share one.
    pub lag: Option<u64>,
}

impl SprtGoal {
    /// The pairs that it takes on average if the truth is halfway between its bounds, its worst case.
    pub(super) fn longest_mean(&self) -> f64 {
        let halfway = self.sprt.elo0().midpoint(self.sprt.elo1());
        self.sprt.plan(halfway, &Penta::new(USUAL_SPREAD)).pairs
    }

    /// For the test within another kind of run.
    pub(super) fn check_unshared(&self) -> Result {
        if self.share.is_some() {
            return Err(Error::invalid("the test that confirms a result cannot be shared"));
        }
        Goal::Sprt(*self).check(2)
    }
}

/// Shared games are a screen, so only an ordinary test may move the baseline.
pub(super) fn check_confirmed(promote: bool, verify: bool) -> Result {
    if promote && !verify {
        return Err(Error::invalid("--promote needs the confirmation that --no-verify skips"));
    }
    Ok(())
}

impl Kind for SprtGoal {
    fn name(&self) -> &'static str {
        "sprt"
    }

    fn features(&self) -> Features {
        self.share.map(|_| Feature::Share).into_iter().collect()
    }

    fn check_settings(&self) -> Result {
        let Some(Share { verify, lag }) = self.share else { return Ok(()) };
        PoolGoal::open(lag).check_settings().and(check_confirmed(self.promote, verify))
    }

    fn share(&self) -> Option<Share> {
        self.share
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
        if ended.verdict != Some(Verdict::Accepted) || ended.is_in_batch {
            return FollowUp::default();
        }
        // That stage, or the confirmation of the last one, is the ordinary test that decides.
        if let Some(next) = ended.spec.next_stage(ended.pairs) {
            return FollowUp { next_stage: Some(next), ..FollowUp::default() };
        }
        let Some(share) = self.share else {
            return FollowUp { promote: self.promote, ..FollowUp::default() };
        };
        // A pool of one is an ordinary test already.
        let successor = (share.verify && (ended.had_company || self.promote)).then(|| {
            let (name, spec) = (format!("confirmation of test {}", ended.id), ended.spec);
            let players = [0, 1].map(|at| spec.players[at].to_requested());
            let request = spec.later_test(name, players, *self, ended.pairs);
            Successor { request, purpose: "confirmed" }
        });
        // An acceptance that needs a confirmation is none without it, also once that is deleted.
        let verdict = successor.as_ref().map(|_| Verdict::Inconclusive);
        FollowUp { successor, verdict, ..FollowUp::default() }
    }

    fn set_limit(&mut self, rounds: u64) -> Result {
        self.extend(rounds);
        Ok(())
    }

    fn extend(&mut self, rounds: u64) {
        self.max_pairs = Some(rounds);
    }

    fn rerun(&mut self, promote: bool) -> Result {
        self.promote = promote;
        Ok(())
    }

    fn test_mut(&mut self) -> Option<&mut SprtGoal> {
        Some(self)
    }
}
