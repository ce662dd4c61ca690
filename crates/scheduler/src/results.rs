//! Takes in what workers report: pairs, and jobs that they could not play.

use std::time::Duration;

use crate::{Effect, JobId, PairIndex, PairOutcome, RunId, Scheduler, SessionId, StoredPair};

/// A played pair. The host has checked the games, and that the job gave this pair to this worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// The job that it was part of.
    pub job: JobId,
    /// Its run.
    pub run: RunId,
    /// Its place in the run.
    pub pair: PairIndex,
    /// How it went.
    pub outcome: PairOutcome,
    /// How long it took to play.
    pub elapsed: Duration,
}

/// What became of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receipt {
    /// It is new: the host stores it before its next call to the scheduler.
    Store {
        /// Store too that it is still to be audited.
        audit: bool,
    },
    /// The pair is stored already.
    Duplicate,
    /// Its run has ended or is paused, or it is a timed pair whose lease expired.
    Unwanted,
}

impl Scheduler {
    /// Takes in a played pair.
    pub fn report(&mut self, now: Duration, session: SessionId, report: &Report) -> Receipt {
        let Report { job, run: run_id, pair: index, outcome, .. } = *report;
        let leased = self.lease_of(session, job).is_some_and(|lease| lease.pairs.contains(&index));
        let Some(run) = self.runs.get(&run_id).filter(|_| !self.barred.contains(&session.worker))
        else {
            return Receipt::Unwanted;
        };
        let pair = StoredPair { index, worker: session.worker, outcome };
        let (undecided, held_back) = (run.conclusion.is_none(), run.waits_for_lag());
        let receipt = if run.is_stored(index) {
            self.compare(run_id, &pair);
            Receipt::Duplicate
        } else if run.needs(index) && (leased || run.plan.reproducible) {
            let audit = self.sample(run_id, &pair);
            self.runs.entry(run_id).and_modify(|run| run.store(&pair));
            self.changed.insert(run_id);
            Receipt::Store { audit }
        } else {
            Receipt::Unwanted
        };
        if leased {
            self.complete(now, session, report);
        }
        self.withdraw(run_id, index);
        if held_back && self.runs.get(&run_id).is_some_and(|run| !run.waits_for_lag()) {
            self.offer_work_to_idle();
        }
        if undecided && self.runs.get(&run_id).is_some_and(|run| run.conclusion.is_some()) {
            self.cancel_useless(self.jobs_of(run_id));
            self.decided.insert(run_id);
            self.offer_work_to_idle();
        }
        receipt
    }

    /// Takes a reported pair off its lease, and learns from the time that it took.
    fn complete(&mut self, now: Duration, id: SessionId, report: &Report) {
        let (Some(lease), Some(run), Some(session)) = (
            self.leases.get_mut(&report.job),
            self.runs.get_mut(&report.run),
            self.sessions.get_mut(&id),
        ) else {
            return;
        };
        lease.pairs.remove(&report.pair);
        lease.terms.renewed = now;
        run.let_go(report.pair, report.job);
        session.release(report.run, 1);
        session.stalls = 0;

        // A worker's word must not run up a debt that starves the run. The lease timeout allows for
        // a pair that began before a restart.
        let possible = now.saturating_sub(lease.terms.granted) + self.config.lease_timeout;
        let seconds = report.elapsed.min(possible).as_secs_f64().max(1e-4);
        let blend =
            |mean: Option<f64>, weight| mean.map_or(seconds, |m| m + (seconds - m) * weight);
        run.pair_seconds = Some(blend(run.pair_seconds, 0.05));
        let own = blend(session.pair_seconds.get(&report.run).copied(), 0.2);
        session.set_pair_seconds(report.run, own);
        if lease.terms.charged > 0.0 {
            let used = seconds * f64::from(run.plan.threads);
            self.shares.adjust(&mut run.share, used - lease.terms.charged);
        }
        if lease.pairs.is_empty() {
            self.end_lease(report.job);
        }
        self.offer_work(id);
    }

    /// Stops asking for a pair that is no longer needed.
    fn withdraw(&mut self, id: RunId, pair: PairIndex) {
        let Some(run) = self.runs.get_mut(&id) else { return };
        run.reconsider(pair);
        let rivals: Vec<_> = run.out.get(&pair).into_iter().flatten().map(|h| h.job).collect();
        self.cancel_useless(rivals);
    }

    /// A worker could not play a job, and gets no more of its run. The run fails if a second worker
    /// cannot play it either, or if the first was brought for this run and there is no other.
    ///
    /// Returns the run, unless the job was not this session's.
    pub fn job_failed(
        &mut self,
        now: Duration,
        session: SessionId,
        job: JobId,
        error: &str,
    ) -> Option<RunId> {
        let run_id = self.lease_of(session, job)?.run;
        let mut own = self.jobs_of(run_id);
        own.retain(|job| self.leases.get(job).is_some_and(|l| l.session.worker == session.worker));
        for job in own {
            self.cancel(job);
        }
        self.runs.get_mut(&run_id)?.set_aside.insert(session.worker, error.to_owned());

        let run = &self.runs[&run_id];
        let brought = self.sessions.get(&session).is_some_and(|s| s.profile.only_run.is_some());
        let no_other = || {
            let mut ready =
                self.sessions.iter().filter(|(_, s)| s.is_connected() && s.rest_until <= now);
            ready.all(|(id, other)| other.obstacle(id.worker, run_id, run).is_some())
        };
        if run.set_aside.len() >= 2 || (brought && no_other()) {
            self.deactivate(run_id);
            self.effects.push(Effect::Fail { run: run_id, error: error.to_owned() });
        }
        Some(run_id)
    }
}
