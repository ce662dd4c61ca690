//! Worker processes: what they can play, and their coming and going.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::run::Run;
use crate::{Claim, JobId, Obstacle, RunId, Scheduler, SessionId, WorkerId};

/// What a worker process offers.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// How its engine plays.
    pub fingerprint: [u8; 32],
    /// Cores that it will fill.
    pub cores: u32,
    /// Memory that it will give to hash tables.
    pub memory_mb: u64,
    /// It has measured its speed, so wall clocks can be scaled for it.
    pub calibrated: bool,
    /// It plays this run and no other.
    pub only_run: Option<RunId>,
}

#[derive(Debug)]
pub(crate) struct Session {
    pub profile: Profile,
    pub connected: bool,
    pub jobs: BTreeSet<JobId>,
    /// Mean seconds for a pair here, by run.
    pub pair_seconds: BTreeMap<RunId, f64>,
    /// Leases that it let expire since its last result.
    pub stalls: u32,
    /// It gets no work before then, so that what it stalled on moves elsewhere.
    pub rest_until: Duration,
    /// It is in the scheduler's queue of sessions to offer work to.
    pub queued: bool,
}

impl Session {
    /// Why this session cannot play a run, if it cannot.
    pub fn obstacle(&self, worker: WorkerId, id: RunId, run: &Run) -> Option<Obstacle> {
        let (profile, plan) = (&self.profile, &run.plan);
        let elsewhere = profile.only_run.is_some_and(|only| only != id);
        if !self.connected || elsewhere || (plan.timed && !profile.calibrated) {
            Some(Obstacle::NoWorkers)
        } else if profile.fingerprint != plan.fingerprint {
            Some(Obstacle::OtherBuild)
        } else if profile.cores < plan.threads {
            Some(Obstacle::TooFewCores)
        } else if profile.memory_mb < plan.memory_mb {
            Some(Obstacle::TooLittleMemory)
        } else {
            run.set_aside.get(&worker).cloned().map(Obstacle::SetAside)
        }
    }

    /// How many of a run's pairs it can play at once.
    pub fn slots(&self, run: &Run) -> u32 {
        let by_memory = self.profile.memory_mb / run.plan.memory_mb.max(1);
        let by_cores = self.profile.cores / run.plan.threads.max(1);
        by_cores.min(u32::try_from(by_memory).unwrap_or(u32::MAX)).max(1)
    }
}

impl Scheduler {
    /// A worker process has connected, perhaps again. `claims` are all the jobs that it still has;
    /// the host has checked that they were given to this worker. The host turns quarantined workers
    /// away itself.
    pub fn connect(&mut self, now: Duration, id: SessionId, profile: Profile, claims: &[Claim]) {
        let session = self.sessions.entry(id).or_insert_with(|| Session {
            profile: profile.clone(),
            connected: true,
            jobs: BTreeSet::new(),
            pair_seconds: BTreeMap::new(),
            stalls: 0,
            rest_until: Duration::ZERO,
            queued: false,
        });
        session.profile = profile;
        session.connected = true;
        let claimed: BTreeSet<_> = claims.iter().map(|claim| claim.job).collect();
        let lost: Vec<_> = session.jobs.difference(&claimed).copied().collect();
        for job in lost {
            self.end_lease(job);
        }
        for claim in claims {
            self.honour(now, id, claim);
        }
        self.offer_work(id);
    }

    /// A connection broke. The worker keeps its leases until they expire, as it may come back.
    pub fn disconnect(&mut self, id: SessionId) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.connected = false;
        for lease in session.jobs.iter().filter_map(|job| self.leases.get(job)) {
            if let Some(run) = self.runs.get_mut(&lease.run).filter(|run| run.plan.reproducible) {
                let needed: Vec<_> = lease.pairs.iter().filter(|&&pair| run.needs(pair)).collect();
                run.wanted.extend(needed);
            }
        }
    }

    /// A worker process is ending, and hands back all its work.
    pub fn leave(&mut self, id: SessionId) {
        for job in self.sessions.remove(&id).map(|session| session.jobs).unwrap_or_default() {
            self.end_lease(job);
        }
    }

    /// The sessions that could take a job of this run now.
    pub(crate) fn able(
        &self,
        now: Duration,
        id: RunId,
        run: &Run,
    ) -> impl Iterator<Item = SessionId> {
        self.sessions
            .iter()
            .filter(move |(session_id, session)| {
                session.rest_until <= now && session.obstacle(session_id.worker, id, run).is_none()
            })
            .map(|(&session_id, _)| session_id)
    }
}
