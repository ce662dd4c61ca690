//! Leases: kept by progress, lost by silence, and raced when they hold a verdict back.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::dispatch::BACKLOG_SECONDS;
use crate::run::{Holder, Run};
use crate::session::Session;
use crate::{Effect, JobId, PairIndex, RunId, Scheduler, SessionId};

/// Only this many of a run's lowest leased pairs are raced at a time, so that a fleet which is slow
/// all over does not play everything twice.
const RACE_WINDOW: usize = 256;

/// A job that a connecting worker still has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The job.
    pub job: JobId,
    /// Its run.
    pub run: RunId,
    /// Its pairs that have no receipt yet, played or not.
    pub pairs: Vec<PairIndex>,
}

/// A heartbeat's word on one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobProgress {
    /// The job.
    pub job: JobId,
    /// Grows while the job's games go on.
    pub work: u64,
    /// None of its pairs is being played: it is queued behind other jobs.
    pub queued: bool,
}

#[derive(Debug)]
pub(crate) struct Lease {
    pub session: SessionId,
    pub run: RunId,
    /// Not reported yet.
    pub pairs: BTreeSet<PairIndex>,
    pub terms: Terms,
}

/// What a lease keeps over a reconnection, which is no progress.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    /// Core-seconds for each pair that the run's fair share was charged in advance.
    pub charged: f64,
    pub granted: Duration,
    pub renewed: Duration,
    pub work: u64,
}

impl Terms {
    pub fn new(now: Duration, charged: f64) -> Self {
        Self { charged, granted: now, renewed: now, work: 0 }
    }
}

impl Scheduler {
    /// Renews the leases whose games went on, and if any did, those queued behind them.
    pub fn heartbeat(&mut self, now: Duration, session: SessionId, jobs: &[JobProgress]) {
        let mut moving = false;
        for job in jobs {
            let terms = self.lease_of(session, job.job).map(|lease| &mut lease.terms);
            if let Some(terms) = terms.filter(|terms| job.work > terms.work) {
                (terms.work, terms.renewed, moving) = (job.work, now, true);
            }
        }
        for job in jobs.iter().filter(|job| moving && job.queued) {
            if let Some(lease) = self.lease_of(session, job.job) {
                lease.terms.renewed = now;
            }
        }
    }

    pub(crate) fn lease_of(&mut self, session: SessionId, job: JobId) -> Option<&mut Lease> {
        self.leases.get_mut(&job).filter(|lease| lease.session == session)
    }

    pub(crate) fn grant(&mut self, session: SessionId, claim: Claim, terms: Terms) {
        let granted = terms.granted;
        let Claim { job, run: run_id, pairs } = claim;
        let (Some(run), Some(owner)) =
            (self.runs.get_mut(&run_id), self.sessions.get_mut(&session))
        else {
            return;
        };
        let pairs: BTreeSet<_> = pairs.into_iter().collect();
        for &pair in &pairs {
            run.hold(pair, Holder { job, session, since: granted });
        }
        owner.jobs.insert(job);
        *owner.held.entry(run_id).or_default() += pairs.len();
        self.leases.insert(job, Lease { session, run: run_id, pairs, terms });
    }

    /// Lets a connecting worker keep what it can of a job, and cancels the job if that is nothing.
    ///
    /// A timed pair is kept only under a live lease or one from before a restart. Whether it is
    /// finished plays no part, since short games would then count more often than long ones.
    pub(crate) fn honour(&mut self, now: Duration, session: SessionId, claim: &Claim) {
        let (live, terms) = match self.leases.get(&claim.job) {
            Some(lease) if lease.session == session => (lease.pairs.clone(), lease.terms),
            Some(_) => return self.effects.push(Effect::Cancel { session, job: claim.job }),
            None => (BTreeSet::new(), Terms::new(now, 0.0)),
        };
        self.end_lease(claim.job);
        let earlier_life = !self.issued_here(claim.job);
        let kept = |run: &Run, pair: &PairIndex| {
            let allowed = run.plan.reproducible
                || live.contains(pair)
                || (earlier_life && run.reserved.contains(pair));
            allowed && run.needs(*pair)
        };
        let owner = self.sessions.get(&session);
        let run = self.runs.get(&claim.run).filter(|run| {
            owner.is_some_and(|owner| owner.obstacle(session.worker, claim.run, run).is_none())
        });
        let mut pairs = claim.pairs.clone();
        pairs.retain(|pair| run.is_some_and(|run| kept(run, pair)));
        if pairs.is_empty() {
            return self.effects.push(Effect::Cancel { session, job: claim.job });
        }
        if let Some(run) = self.runs.get_mut(&claim.run) {
            self.shares.adjust(&mut run.share, terms.charged * pairs.len() as f64);
        }
        self.grant(session, Claim { pairs, ..*claim }, terms);
    }

    /// Ends a lease and frees its pairs. Returns who held it.
    pub(crate) fn end_lease(&mut self, job: JobId) -> Option<SessionId> {
        let lease = self.leases.remove(&job)?;
        if let Some(run) = self.runs.get_mut(&lease.run) {
            for &pair in &lease.pairs {
                run.let_go(pair, job);
            }
            let refund = lease.terms.charged * lease.pairs.len() as f64;
            self.shares.adjust(&mut run.share, -refund);
        }
        if let Some(session) = self.sessions.get_mut(&lease.session) {
            session.jobs.remove(&job);
            session.release(lease.run, lease.pairs.len());
        }
        self.offer_work(lease.session);
        Some(lease.session)
    }

    pub(crate) fn cancel(&mut self, job: JobId) {
        if let Some(session) = self.end_lease(job) {
            self.effects.push(Effect::Cancel { session, job });
        }
    }

    /// Cancels those of the jobs that have no pair left that is of use.
    pub(crate) fn cancel_useless(&mut self, jobs: impl IntoIterator<Item = JobId>) {
        for job in jobs {
            let useful = self.leases.get(&job).is_some_and(|lease| {
                let run = self.runs.get(&lease.run);
                run.is_some_and(|run| lease.pairs.iter().any(|&pair| run.needs(pair)))
            });
            if !useful {
                self.cancel(job);
            }
        }
    }

    pub(crate) fn jobs_of(&self, run: RunId) -> BTreeSet<JobId> {
        let holders = self.runs.get(&run).into_iter().flat_map(|run| run.out.values().flatten());
        holders.map(|holder| holder.job).collect()
    }

    pub(crate) fn expire_leases(&mut self, now: Duration) {
        let timeout = self.config.lease_timeout;
        let expired = self.leases.iter().filter(|(_, lease)| now >= lease.terms.renewed + timeout);
        for (job, session) in expired.map(|(&job, l)| (job, l.session)).collect::<Vec<_>>() {
            self.cancel(job);
            let stalled = |s: &&mut Session| s.is_connected() && s.rest_until <= now;
            if let Some(session) = self.sessions.get_mut(&session).filter(stalled) {
                session.rest_until = now + timeout * (1 << session.stalls.min(5));
                session.stalls += 1;
            }
        }
        for run in self.runs.values_mut().filter(|run| now >= run.grace_until) {
            for pair in std::mem::take(&mut run.reserved) {
                run.reconsider(pair);
            }
        }
    }

    /// Asks for a second copy of the reproducible pairs that take far longer than is usual.
    pub(crate) fn race_stragglers(&mut self, now: Duration) {
        for run in self.runs.values_mut().filter(|run| run.plan.reproducible) {
            let Some(usual) = run.pair_seconds else { continue };
            let patience = Duration::from_secs_f64(3.0 * (usual + BACKLOG_SECONDS));
            let live = |holder: &&Holder| {
                self.sessions.get(&holder.session).is_some_and(Session::is_connected)
            };
            let straggles = |holders: &[Holder]| {
                holders.iter().all(|holder| now >= holder.since + patience)
                    && holders.iter().filter(live).count() < 2
            };
            let lowest = run.out.iter().filter(|&(&pair, _)| run.needs(pair)).take(RACE_WINDOW);
            let late: Vec<_> =
                lowest.filter(|(_, held)| straggles(held)).map(|(&p, _)| p).collect();
            late.into_iter().for_each(|pair| run.want(pair));
        }
    }
}
