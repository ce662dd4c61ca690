//! What the host may ask of an active run's jobs. Activating the run again lifts it all.

use std::num::NonZeroUsize;

use crate::{PairIndex, RunId, Scheduler};

impl Scheduler {
    /// Hands out none of a run's pairs for as long as it is `held`, as its host is not ready to.
    pub fn hold(&mut self, id: RunId, held: bool) {
        if let Some(run) = self.runs.get_mut(&id).filter(|run| run.held != held) {
            run.held = held;
            self.offer_work_to_idle();
        }
    }

    /// Hands out no pair from `end` on for the first time, as its players are not known yet.
    pub fn issue_before(&mut self, id: RunId, end: PairIndex) {
        if let Some(run) = self.runs.get_mut(&id).filter(|run| run.barrier != end.0) {
            run.barrier = end.0;
            self.offer_work_to_idle();
        }
    }

    /// Puts at most so many pairs into each of a run's jobs.
    pub fn limit_jobs(&mut self, id: RunId, pairs: NonZeroUsize) {
        self.runs.entry(id).and_modify(|run| run.job_pairs = pairs.get());
    }
}
