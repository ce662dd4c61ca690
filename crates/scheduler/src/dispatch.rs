//! Hands out jobs: to whom, from which run, and how large.

use std::cmp::Reverse;
use std::time::Duration;

use crate::run::Run;
use crate::session::Session;
use crate::{Claim, Effect, JobId, RunId, Scheduler, SessionId};

/// Work that a worker has queued beyond what it plays, so that no core waits for the network. A job
/// is sized to last about as long.
pub(crate) const BACKLOG_SECONDS: f64 = 0.5;

/// What a pair is taken to last until one has been timed: long, so that first jobs are small.
const UNTIMED_PAIR_SECONDS: f64 = 5.0;

const MAX_JOB_PAIRS: usize = 256;

impl Scheduler {
    /// Queues a session to be looked at by the next `dispatch`.
    pub(crate) fn offer_work(&mut self, id: SessionId) {
        if let Some(session) = self.sessions.get_mut(&id).filter(|s| s.connected && !s.queued) {
            session.queued = true;
            self.hungry.push_back(id);
        }
    }

    pub(crate) fn offer_work_to_all(&mut self) {
        for (&id, session) in self.sessions.iter_mut().filter(|(_, s)| s.connected && !s.queued) {
            session.queued = true;
            self.hungry.push_back(id);
        }
    }

    /// Gives out one job at a time, round the workers, so that a small run spreads over them all.
    pub(crate) fn dispatch(&mut self, now: Duration) {
        while !self.hungry.is_empty() && self.runs.values().any(Run::has_work) {
            let Some(id) = self.hungry.pop_front() else { break };
            let Some(session) = self.sessions.get_mut(&id) else { continue };
            session.queued = false;
            if session.rest_until <= now && self.assign(now, id).is_some() {
                self.offer_work(id);
            }
        }
    }

    fn assign(&mut self, now: Duration, id: SessionId) -> Option<()> {
        let session = self.sessions.get(&id)?;
        let idle = self.idle_share(session)?;
        let run_id = self.next_run(id, session)?;
        let competing = if session.profile.only_run.is_some() { 1 } else { self.runs.len() };
        let run = self.runs.get_mut(&run_id)?;

        let (slots, seconds) = (f64::from(session.slots(run)), pair_seconds(session, run_id, run));
        let size = (slots * BACKLOG_SECONDS / seconds).max(slots * idle / competing as f64);
        let pairs = run.pick(id, (size as usize).clamp(1, MAX_JOB_PAIRS));

        // Cores that a user brings for one run are not the cluster's to share.
        let mut charged = 0.0;
        if session.profile.only_run.is_none() {
            charged = seconds * f64::from(run.plan.threads);
            self.shares.serve(&run.plan.user, run_id, charged * pairs.len() as f64);
        }
        let job = JobId(self.config.first_job.wrapping_add(self.jobs_issued));
        self.jobs_issued += 1;
        self.effects.push(Effect::Assign { session: id, job, run: run_id, pairs: pairs.clone() });
        self.grant(now, id, Claim { job, run: run_id, pairs }, charged);
        Some(())
    }

    /// The part of a worker, from 0 to 1, that has nothing to play; `None` if its backlog is full.
    fn idle_share(&self, session: &Session) -> Option<f64> {
        let (mut load, mut seconds) = (0.0, 0.0);
        for lease in session.jobs.iter().filter_map(|job| self.leases.get(job)) {
            let Some(run) = self.runs.get(&lease.run) else { continue };
            let share = lease.pairs.len() as f64 / f64::from(session.slots(run));
            load += share;
            seconds += share * pair_seconds(session, lease.run, run);
        }
        if load <= 1.0 + 1e-9 {
            return Some((1.0 - load).max(0.0));
        }
        (seconds * (load - 1.0) / load < BACKLOG_SECONDS).then_some(0.0)
    }

    /// Audits that hold a verdict back come first, then priority, then the fair share.
    fn next_run(&self, id: SessionId, session: &Session) -> Option<RunId> {
        let playable = self.runs.iter().filter(|&(&run_id, run)| {
            run.has_work()
                && session.obstacle(id.worker, run_id, run).is_none()
                && (run.fresh_pairs() > 0 || run.wanted_from(id).next().is_some())
        });
        let ranked = playable.map(|(&run_id, run)| {
            let urgency = (run.conclusion.is_none(), Reverse(run.plan.priority));
            let (user, own) = self.shares.turn(&run.plan.user, run_id);
            (urgency, user, &run.plan.user, own, run_id)
        });
        let first = ranked.min_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        first.map(|(.., run_id)| run_id)
    }

    /// Whether a job is from this life of the coordinator.
    pub(crate) fn issued_here(&self, job: JobId) -> bool {
        job.0.wrapping_sub(self.config.first_job) < self.jobs_issued
    }
}

fn pair_seconds(session: &Session, id: RunId, run: &Run) -> f64 {
    session.pair_seconds.get(&id).copied().or(run.pair_seconds).unwrap_or(UNTIMED_PAIR_SECONDS)
}
