//! Runs that are played for other runs, such as a pool of shared tests. Activating the run again
//! lifts what is set here.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::{JobId, PairIndex, RunId, Scheduler, SessionId};

impl Scheduler {
    /// Lets the workers that were brought for any of `patrons` play this run too.
    pub fn play_for(&mut self, id: RunId, patrons: Vec<RunId>) {
        if let Some(run) = self.runs.get_mut(&id).filter(|run| run.patrons != patrons) {
            run.patrons = patrons;
            self.offer_work_to_idle();
        }
    }

    /// The run of a job that this session still holds.
    pub fn run_of_job(&self, session: SessionId, job: JobId) -> Option<RunId> {
        self.leases.get(&job).filter(|lease| lease.session == session).map(|lease| lease.run)
    }

    /// Gives a run the highest priority of these users, and charges its cores to them in equal
    /// parts. A user who is named twice pays two parts.
    pub fn share_among(&mut self, id: RunId, owners: &[(&str, i32)]) {
        let priority = owners.iter().map(|&(_, priority)| priority).max();
        if let Some((run, priority)) = self.runs.get_mut(&id).zip(priority) {
            let names: Vec<_> = owners.iter().map(|&(name, _)| name).collect();
            self.shares.reopen(&mut run.share, &names);
            run.plan.priority = priority;
        }
    }

    /// Compares a run's workers only by the pairs that come from now on, as its players have changed.
    /// A worker that came with a player that forfeits would stand out against the others' past.
    pub fn compare_afresh(&mut self, id: RunId) {
        self.runs.entry(id).and_modify(|run| run.comparable = Some(BTreeMap::new()));
    }

    /// Whether a verdict may rest on a run's counted pairs before `end`, by the same tests that a
    /// run's own end waits for. If this finds a faulty worker, the next poll says so.
    pub fn can_trust(&mut self, now: Duration, id: RunId, end: PairIndex) -> bool {
        self.examine_workers(id);
        self.runs.get(&id).is_some_and(|run| !run.tainted) && !self.awaits_audits(now, id, end)
    }
}
