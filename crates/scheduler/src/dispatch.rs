//! Hands out jobs: to whom, from which run, and how large.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use crate::lease::Terms;
use crate::run::Run;
use crate::session::{Demand, Session};
use crate::{Claim, Effect, JobId, RunId, Scheduler, SessionId};

/// Work that a worker has queued beyond what it plays, so that no core waits for the network. A job
/// is sized to last about as long.
pub(crate) const BACKLOG_SECONDS: f64 = 0.5;

/// What a pair is taken to last until one has been timed: long, so that first jobs are small.
const UNTIMED_PAIR_SECONDS: f64 = 5.0;

/// The least that a pair is taken to last on a worker that has not timed one: the run's mean may
/// come from far faster workers, or from a liar.
const UNPROVEN_PAIR_SECONDS: f64 = BACKLOG_SECONDS / 2.0;

const MAX_JOB_PAIRS: usize = 256;

/// The pairs that a lag allows are split this finely at least, or one worker would take them all.
const JOBS_IN_A_LAG: u64 = 16;

impl Scheduler {
    /// Queues a session to be looked at by the next `dispatch`.
    pub(crate) fn offer_work(&mut self, id: SessionId) {
        if let Some(session) = self.sessions.get_mut(&id).filter(|session| !session.queued) {
            session.queued = true;
            self.hungry.push_back(id);
        }
    }

    /// A session whose backlog is full needs no offer until it reports, or loses a lease.
    pub(crate) fn offer_work_to_idle(&mut self) {
        for id in std::mem::take(&mut self.idle) {
            self.offer_work(id);
        }
    }

    /// Gives out one job at a time, round the workers, so that a small run spreads over them all.
    pub(crate) fn dispatch(&mut self, now: Duration) {
        // Once one session has found no work, this spares an idle fleet from asking every run.
        let mut demands: Option<BTreeSet<Demand>> = None;
        let mut outdated = true;
        while let Some(id) = self.hungry.pop_front() {
            let Some(session) = self.sessions.get_mut(&id) else { continue };
            session.queued = false;
            let session = &self.sessions[&id];
            let Some(room) = self.idle_share(session).filter(|_| session.is_connected()) else {
                continue;
            };
            let met = |demand: &Demand| demand.obstacle(session).is_none();
            if session.rest_until > now || demands.as_ref().is_some_and(|d| !d.iter().any(met)) {
                self.idle.insert(id);
            } else if self.assign(now, id, room).is_some() {
                self.idle.remove(&id);
                self.offer_work(id);
                outdated = true;
            } else {
                self.idle.insert(id);
                if !self.hungry.is_empty() && std::mem::take(&mut outdated) {
                    let open = self.runs.values().filter(|run| run.has_work());
                    demands = Some(open.map(Run::demand).collect());
                }
            }
        }
    }

    fn assign(&mut self, now: Duration, id: SessionId, idle: f64) -> Option<()> {
        let session = self.sessions.get(&id)?;
        let run_id = self.next_run(id, session, idle > 0.0)?;
        let competing = if session.profile.only_run.is_some() { 1 } else { self.runs.len() };
        let run = self.runs.get_mut(&run_id)?;

        let (slots, seconds) = (f64::from(session.slots(run)), pair_seconds(session, run_id, run));
        let size = (slots * BACKLOG_SECONDS / seconds).max(slots * idle / competing as f64);
        let most = run.plan.lag.map_or(MAX_JOB_PAIRS, |lag| (lag / JOBS_IN_A_LAG) as usize);
        let pairs =
            run.pick(id, (size as usize).min(most).min(run.job_pairs).clamp(1, MAX_JOB_PAIRS));

        // Cores that a user brings for one run are not the cluster's to share.
        let mut charged = 0.0;
        if session.profile.only_run.is_none() {
            let likely = session.pair_seconds.get(&run_id).copied().or(run.pair_seconds);
            charged = likely.unwrap_or(seconds) * f64::from(run.plan.threads);
            self.shares.serve(&mut run.share, charged * pairs.len() as f64);
        }
        let job = JobId(self.config.first_job.wrapping_add(self.jobs_issued));
        self.jobs_issued += 1;
        self.effects.push(Effect::Assign { session: id, job, run: run_id, pairs: pairs.clone() });
        self.grant(id, Claim { job, run: run_id, pairs }, Terms::new(now, charged));
        self.changed.insert(run_id);
        Some(())
    }

    /// The part of a worker, from 0 to 1, that has nothing to play; `None` if its backlog is full.
    pub(crate) fn idle_share(&self, session: &Session) -> Option<f64> {
        let (mut load, mut seconds) = (0.0, 0.0);
        for (&id, &pairs) in &session.held {
            let Some(run) = self.runs.get(&id) else { continue };
            let share = pairs as f64 / f64::from(session.slots(run));
            load += share;
            seconds += share * pair_seconds(session, id, run);
        }
        if load <= 1.0 + 1e-9 {
            return Some((1.0 - load).max(0.0));
        }
        (seconds * (load - 1.0) / load < BACKLOG_SECONDS).then_some(0.0)
    }

    /// Audits that hold a verdict back come first, then priority, then the fair share.
    fn next_run(&self, id: SessionId, session: &Session, is_idle: bool) -> Option<RunId> {
        let mut first = None;
        for (&run_id, run) in &self.runs {
            let urgency = (run.conclusion.is_none(), Reverse(run.plan.priority));
            let rank = (urgency, self.shares.turn(&run.share));
            if first.is_none_or(|(best, _)| rank < best)
                && run.has_work()
                && (is_idle || !run.has_used_half_its_lag() || is_quick(run))
                && session.obstacle(id.worker, run_id, run).is_none()
                && (run.fresh_pairs() > 0 || run.wanted_from(id).next().is_some())
            {
                first = Some((rank, run_id));
            }
        }
        first.map(|(_, run_id)| run_id)
    }

    /// Whether a job is from this life of the coordinator.
    pub(crate) fn issued_here(&self, job: JobId) -> bool {
        job.0.wrapping_sub(self.config.first_job) < self.jobs_issued
    }
}

/// Whether a core would lose much by waiting for each pair. If not, the last pairs that a lag allows
/// go to idle cores only: in a backlog they would hold up the pairs after them.
fn is_quick(run: &Run) -> bool {
    run.pair_seconds.is_some_and(|seconds| seconds < BACKLOG_SECONDS)
}

fn pair_seconds(session: &Session, id: RunId, run: &Run) -> f64 {
    let elsewhere = run.pair_seconds.unwrap_or(UNTIMED_PAIR_SECONDS).max(UNPROVEN_PAIR_SECONDS);
    session.pair_seconds.get(&id).copied().unwrap_or(elsewhere)
}
