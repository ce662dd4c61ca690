//! Worker processes: what they can play, and their coming and going.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::run::Run;
use crate::{Claim, JobId, Obstacle, RunId, Scheduler, SessionId, WorkerId};

/// A session remembers its speed in this many runs, besides those that it plays.
const REMEMBERED_RUNS: usize = 64;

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
    /// What else it has.
    pub extras: Extras,
}

/// What some runs need, and some workers have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extras {
    /// Whether external engines may be run.
    pub external: bool,
    /// Stands for an operating system and a CPU architecture.
    pub platform: Option<[u8; 32]>,
    /// Syzygy tables for up to this many pieces.
    pub syzygy_pieces: u8,
}

/// What a run asks of a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Demand {
    /// Absent if any will do.
    pub fingerprint: Option<[u8; 32]>,
    pub stand_in: Option<[u8; 32]>,
    pub features: u64,
    pub class: Option<u64>,
    pub timed: bool,
    pub threads: u32,
    pub memory_mb: u64,
    pub extras: Extras,
}

impl Demand {
    pub fn accepts(&self, fingerprint: &[u8; 32]) -> bool {
        self.fingerprint.as_ref().is_none_or(|needed| needed == fingerprint)
            || self.stand_in.as_ref() == Some(fingerprint)
    }

    pub fn obstacle(&self, session: &Session) -> Option<Obstacle> {
        let profile = &session.profile;
        let (needed, has) = (self.extras, profile.extras);
        if self.timed && !profile.calibrated {
            Some(Obstacle::NoWorkers)
        } else if !self.accepts(&profile.fingerprint) || self.features & !session.features != 0 {
            Some(Obstacle::OtherBuild)
        } else if needed.external && !has.external {
            Some(Obstacle::ExternalNotAllowed)
        } else if needed.platform.is_some() && needed.platform != has.platform
            || self.class.is_some_and(|class| !session.classes.contains(&class))
        {
            Some(Obstacle::OtherPlatform)
        } else if has.syzygy_pieces < needed.syzygy_pieces {
            Some(Obstacle::NoTables)
        } else if profile.cores < self.threads {
            Some(Obstacle::TooFewCores)
        } else {
            (profile.memory_mb < self.memory_mb).then_some(Obstacle::TooLittleMemory)
        }
    }
}

#[derive(Debug)]
pub(crate) struct Session {
    pub profile: Profile,
    /// A bit for each feature that it has.
    pub features: u64,
    pub classes: BTreeSet<u64>,
    /// When its connection broke, unless it is back.
    pub gone_since: Option<Duration>,
    pub jobs: BTreeSet<JobId>,
    /// How many pairs those jobs have left, by run.
    pub held: BTreeMap<RunId, usize>,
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
    pub fn is_connected(&self) -> bool {
        self.gone_since.is_none()
    }

    /// Why this session cannot play a run, if it cannot.
    pub fn obstacle(&self, worker: WorkerId, id: RunId, run: &Run) -> Option<Obstacle> {
        if !run.welcomes(id, self.profile.only_run) {
            return Some(Obstacle::NoWorkers);
        }
        let set_aside = || run.set_aside.get(&worker).cloned().map(Obstacle::SetAside);
        run.demand().obstacle(self).or_else(set_aside)
    }

    pub fn release(&mut self, run: RunId, pairs: usize) {
        match self.held.get_mut(&run) {
            Some(held) if *held > pairs => *held -= pairs,
            _ => drop(self.held.remove(&run)),
        }
    }

    pub fn set_pair_seconds(&mut self, run: RunId, seconds: f64) {
        if self.pair_seconds.len() > REMEMBERED_RUNS + self.held.len() {
            self.pair_seconds.retain(|run, _| self.held.contains_key(run));
        }
        self.pair_seconds.insert(run, seconds);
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
        self.connect_with(now, id, profile, 0, claims);
    }

    /// [`connect`](Self::connect) for a worker that has some of the `features` that
    /// [`Needs`](crate::Needs) can ask for.
    pub fn connect_with(
        &mut self,
        now: Duration,
        id: SessionId,
        profile: Profile,
        features: u64,
        claims: &[Claim],
    ) {
        self.connect_in_classes(now, id, profile, features, BTreeSet::new(), claims);
    }

    /// The same for a worker that is [of some classes](Self::admit_to_class), as its claims may need.
    pub fn connect_in_classes(
        &mut self,
        now: Duration,
        id: SessionId,
        profile: Profile,
        features: u64,
        classes: BTreeSet<u64>,
        claims: &[Claim],
    ) {
        let session = self.sessions.entry(id).or_insert_with(|| Session {
            profile: profile.clone(),
            features,
            classes: BTreeSet::new(),
            gone_since: None,
            jobs: BTreeSet::new(),
            held: BTreeMap::new(),
            pair_seconds: BTreeMap::new(),
            stalls: 0,
            rest_until: Duration::ZERO,
            queued: false,
        });
        (session.profile, session.features, session.classes) = (profile, features, classes);
        session.gone_since = None;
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
        session.gone_since.get_or_insert(self.last_poll);
        for lease in session.jobs.iter().filter_map(|job| self.leases.get(job)) {
            if let Some(run) = self.runs.get_mut(&lease.run).filter(|run| run.plan.reproducible) {
                lease.pairs.iter().for_each(|&pair| run.want(pair));
            }
        }
    }

    /// A worker process is ending, and hands back all its work.
    pub fn leave(&mut self, id: SessionId) {
        for job in self.sessions.remove(&id).map(|session| session.jobs).unwrap_or_default() {
            self.end_lease(job);
        }
    }

    /// Keeps a session while it may come back, and while a reconnection would cut its rest short.
    pub(crate) fn forget_gone_sessions(&mut self, now: Duration) {
        let timeout = self.config.lease_timeout;
        self.sessions.retain(|_, session| {
            let back_by = |since: Duration| (since + timeout).max(session.rest_until);
            session.gone_since.is_none_or(|since| now < back_by(since) || !session.jobs.is_empty())
        });
    }
}
