//! The scheduler's state, and the life of a run within it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use crate::lease::Lease;
use crate::run::Run;
use crate::session::Session;
use crate::share::Shares;
use crate::{Effect, JobId, RunId, RunPlan, RunProgress, SessionId, WorkerId, anomaly};

/// How often leases and workers are looked over.
const TICK: Duration = Duration::from_millis(500);

/// Settings for one life of a coordinator.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// A lease ends after this long without progress.
    pub lease_timeout: Duration,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again.
    pub audit_rate: f64,
    /// Picks the pairs to audit. Workers must not know it.
    pub secret: u64,
    /// Job ids count up from here. Draw it at random, so that lives do not share ids.
    pub first_job: u64,
}

/// Why no worker plays a run. Later variants are nearer to playing it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// None is connected.
    NoWorkers,
    /// Their engines play differently from the run's.
    OtherBuild,
    /// They have fewer cores than a player has threads.
    TooFewCores,
    /// The hash tables do not fit.
    TooLittleMemory,
    /// One tried, and failed with this error.
    SetAside(String),
}

/// What goes on in a run just now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// Worker processes that hold its pairs.
    pub workers: u32,
    /// Set if no connected worker can play it.
    pub obstacle: Option<Obstacle>,
    /// It has reached its end, and waits for audits.
    pub auditing: bool,
}

/// The active runs and the workers that play them. Times are durations since any fixed start.
#[derive(Debug)]
pub struct Scheduler {
    pub(crate) config: Config,
    pub(crate) runs: BTreeMap<RunId, Run>,
    pub(crate) sessions: BTreeMap<SessionId, Session>,
    pub(crate) leases: BTreeMap<JobId, Lease>,
    pub(crate) shares: Shares,
    /// Sessions that may have room for a job.
    pub(crate) hungry: VecDeque<SessionId>,
    /// Workers that have passed an audit.
    pub(crate) proven: BTreeSet<WorkerId>,
    /// Workers quarantined in this life, whose reports may still be under way.
    pub(crate) barred: BTreeSet<WorkerId>,
    pub(crate) jobs_issued: u64,
    pub(crate) effects: Vec<Effect>,
    next_tick: Duration,
}

impl Scheduler {
    /// A scheduler with no runs and no workers.
    pub fn new(config: Config) -> Self {
        Self {
            config,
            runs: BTreeMap::new(),
            sessions: BTreeMap::new(),
            leases: BTreeMap::new(),
            shares: Shares::default(),
            hungry: VecDeque::new(),
            proven: BTreeSet::new(),
            barred: BTreeSet::new(),
            jobs_issued: 0,
            effects: Vec::new(),
            next_tick: Duration::ZERO,
        }
    }

    /// Starts or resumes a run.
    pub fn activate(&mut self, id: RunId, plan: RunPlan, progress: RunProgress) {
        self.deactivate(id);
        self.runs.insert(id, Run::new(plan, progress));
        self.offer_work_to_all();
    }

    /// Takes up a run that was active when the coordinator went down. Its workers get one lease
    /// timeout to come back for the timed pairs that they held, and for its audits.
    pub fn restore(&mut self, now: Duration, id: RunId, plan: RunPlan, progress: RunProgress) {
        let mut run = Run::new(plan, progress);
        run.grace_until = now + self.config.lease_timeout;
        if !run.plan.reproducible {
            run.reserved = std::mem::take(&mut run.wanted);
        }
        self.runs.insert(id, run);
    }

    /// Takes a run out and cancels its jobs. Effects that concern it still come from the next poll.
    pub fn deactivate(&mut self, id: RunId) {
        for job in self.jobs_of(id) {
            self.cancel(job);
        }
        self.save(id);
        if let Some(run) = self.runs.remove(&id) {
            self.shares.forget(&run.plan.user, id);
            for session in self.sessions.values_mut() {
                session.pair_seconds.remove(&id);
            }
        }
    }

    /// Answers [`Effect::Refold`].
    pub fn refold(&mut self, id: RunId, progress: RunProgress) {
        if let Some(run) = self.runs.get_mut(&id) {
            run.load(progress);
            run.unsaved = true;
            self.cancel_useless(self.jobs_of(id));
            self.offer_work_to_all();
        }
    }

    /// When to poll if nothing happens before.
    pub fn next_deadline(&self) -> Duration {
        self.next_tick
    }

    /// Does what the events so far and the time call for.
    pub fn poll(&mut self, now: Duration) -> Vec<Effect> {
        let ids: Vec<_> = self.runs.keys().copied().collect();
        if now >= self.next_tick {
            self.next_tick = now + TICK;
            self.expire_leases(now);
            self.race_stragglers(now);
            self.sessions.retain(|_, session| session.connected || !session.jobs.is_empty());
            ids.iter().for_each(|&id| self.examine_workers(id));
            self.offer_work_to_all();
        }
        ids.iter().for_each(|&id| self.conclude(now, id));
        self.dispatch(now);
        ids.iter().for_each(|&id| self.save(id));
        std::mem::take(&mut self.effects)
    }

    fn examine_workers(&mut self, id: RunId) {
        let Some(run) = self.runs.get_mut(&id) else { return };
        if !run.plan.reproducible
            && !run.tainted
            && std::mem::take(&mut run.unexamined)
            && let Some((worker, fault)) = anomaly::outlier(id, &run.by_worker)
        {
            self.quarantine(worker, fault);
        }
    }

    fn conclude(&mut self, now: Duration, id: RunId) {
        let Some(conclusion) = self.runs.get(&id).and_then(|run| run.conclusion) else { return };
        self.examine_workers(id);
        let run = &self.runs[&id];
        if !run.tainted && !self.awaits_audits(now, id, run) {
            self.deactivate(id);
            self.effects.push(Effect::Conclude { run: id, conclusion });
        }
    }

    fn save(&mut self, id: RunId) {
        // A tainted run's totals would overwrite the reset that the host is about to store.
        if let Some(run) = self.runs.get_mut(&id).filter(|run| run.unsaved && !run.tainted) {
            run.unsaved = false;
            self.effects.push(Effect::Progress { run: id, tally: run.tally, issued: run.issued });
        }
    }

    /// What goes on in each active run.
    pub fn activity(&self) -> BTreeMap<RunId, Activity> {
        let mut all = BTreeMap::new();
        for (&id, run) in &self.runs {
            let mut obstacles = self.sessions.iter().map(|(s, o)| o.obstacle(s.worker, id, run));
            let obstacle = obstacles.try_fold(Obstacle::NoWorkers, |a, b| b.map(|b| a.max(b)));
            all.insert(id, Activity { workers: 0, obstacle, auditing: run.conclusion.is_some() });
        }
        for session in self.sessions.values().filter(|session| session.connected) {
            let leases = session.jobs.iter().filter_map(|job| self.leases.get(job));
            for run in leases.map(|lease| lease.run).collect::<BTreeSet<_>>() {
                all.entry(run).and_modify(|activity| activity.workers += 1);
            }
        }
        all
    }
}
