//! The scheduler's state, and the life of a run within it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use crate::lease::Lease;
use crate::referee::Disputes;
use crate::run::Run;
use crate::session::Session;
use crate::share::Shares;
use crate::{
    Effect, JobId, Needs, PairIndex, RunId, RunPlan, RunProgress, SessionId, WorkerId, anomaly,
};

/// How often leases and workers are looked over.
const TICK: Duration = Duration::from_millis(500);

/// A run's workers are compared once there is a new result for every so many of them, which bounds
/// the cost for each result.
const WORKERS_PER_RESULT: usize = 16;

/// Settings for one life of a coordinator.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// A lease ends after this long without progress.
    pub lease_timeout: Duration,
    /// The share of reproducible pairs, from 0 to 1, that a second worker plays again. It is up to
    /// ten times this early in a run, and for a worker whose recent score stands out.
    pub audit_rate: f64,
    /// Picks the pairs to audit. Workers must not know it.
    pub secret: u64,
    /// Job ids count up from here. Draw it at random, so that lives do not share ids.
    pub first_job: u64,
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
    /// Sessions that had room, and got no job.
    pub(crate) idle: BTreeSet<SessionId>,
    /// Runs that may have something to save. With `decided`, it spares a poll from visiting all.
    pub(crate) changed: BTreeSet<RunId>,
    /// Runs that may be ready to end.
    pub(crate) decided: BTreeSet<RunId>,
    pub(crate) disputes: Disputes,
    /// Workers that have passed an audit.
    pub(crate) proven: BTreeSet<WorkerId>,
    /// Workers quarantined in this life, whose reports may still be under way.
    pub(crate) barred: BTreeSet<WorkerId>,
    pub(crate) jobs_issued: u64,
    pub(crate) effects: Vec<Effect>,
    pub(crate) last_poll: Duration,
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
            idle: BTreeSet::new(),
            changed: BTreeSet::new(),
            decided: BTreeSet::new(),
            disputes: Disputes::default(),
            proven: BTreeSet::new(),
            barred: BTreeSet::new(),
            jobs_issued: 0,
            effects: Vec::new(),
            last_poll: Duration::ZERO,
            next_tick: Duration::ZERO,
        }
    }

    /// Starts or resumes a run.
    pub fn activate(&mut self, id: RunId, plan: RunPlan, progress: RunProgress) {
        self.activate_with(id, plan, Needs::default(), progress);
    }

    /// [`activate`](Self::activate) for a run that has other needs than the default.
    pub fn activate_with(&mut self, id: RunId, plan: RunPlan, needs: Needs, progress: RunProgress) {
        self.deactivate(id);
        if plan.lag.is_some() {
            // The run may have been rewound, and then its disputed pairs are other games now.
            self.disputes.waiting.retain(|dispute| dispute.run != id);
        }
        let share = self.shares.open(&[&plan.user]);
        self.runs.insert(id, Run::new(plan, needs, share, progress));
        self.revisit(id);
    }

    /// Takes up a run that was active when the coordinator went down. Its workers get one lease
    /// timeout to come back for the timed pairs that they held, and for its audits.
    pub fn restore(&mut self, now: Duration, id: RunId, plan: RunPlan, progress: RunProgress) {
        self.restore_with(now, id, plan, Needs::default(), progress);
    }

    /// [`restore`](Self::restore) for a run that has other needs than the default.
    pub fn restore_with(
        &mut self,
        now: Duration,
        id: RunId,
        plan: RunPlan,
        needs: Needs,
        progress: RunProgress,
    ) {
        self.activate_with(id, plan, needs, progress);
        let Some(run) = self.runs.get_mut(&id) else { return };
        run.grace_until = now + self.config.lease_timeout;
        if !run.plan.reproducible {
            run.reserved = run.wanted.split_off(PairIndex(0));
        }
    }

    /// Takes a run out and cancels its jobs. Effects that concern it still come from the next poll.
    pub fn deactivate(&mut self, id: RunId) {
        for job in self.jobs_of(id) {
            self.cancel(job);
        }
        self.save(id);
        if let Some(run) = self.runs.remove(&id) {
            self.shares.close(run.share);
        }
    }

    /// Answers [`Effect::Refold`].
    pub fn refold(&mut self, id: RunId, progress: RunProgress) {
        if let Some(run) = self.runs.get_mut(&id) {
            run.load(progress);
            run.unsaved = true;
            self.cancel_useless(self.jobs_of(id));
            self.revisit(id);
        }
    }

    fn revisit(&mut self, id: RunId) {
        self.changed.insert(id);
        self.decided.insert(id);
        self.offer_work_to_idle();
    }

    /// When to poll if nothing happens before.
    pub fn next_deadline(&self) -> Duration {
        self.next_tick
    }

    /// Does what the events so far and the time call for.
    pub fn poll(&mut self, now: Duration) -> Vec<Effect> {
        self.last_poll = now;
        if now >= self.next_tick {
            self.tick(now);
        }
        let mut decided = std::mem::take(&mut self.decided);
        decided.retain(|id| self.runs.get(id).is_some_and(|run| run.conclusion.is_some()));
        // All are examined first: a worker found out in one run must not decide another.
        decided.iter().for_each(|&id| self.examine_workers(id));
        decided.iter().for_each(|&id| self.conclude(now, id));
        self.call_referee();
        self.dispatch(now);
        while let Some(id) = self.changed.pop_first() {
            self.save(id);
        }
        std::mem::take(&mut self.effects)
    }

    fn tick(&mut self, now: Duration) {
        self.next_tick = now + TICK;
        self.expire_leases(now);
        self.race_stragglers(now);
        self.forget_gone_sessions(now);
        let due = |run: &Run| run.unexamined * WORKERS_PER_RESULT >= run.by_worker.len();
        let ids: Vec<_> = self.runs.iter().filter(|(_, run)| due(run)).map(|(&id, _)| id).collect();
        ids.into_iter().for_each(|id| self.examine_workers(id));
        self.decided.extend(self.runs.keys());
        self.offer_work_to_idle();
    }

    pub(crate) fn examine_workers(&mut self, id: RunId) {
        let Some(run) = self.runs.get_mut(&id) else { return };
        if !run.plan.reproducible
            && !run.tainted
            && std::mem::take(&mut run.unexamined) > 0
            && let Some((worker, fault)) =
                anomaly::outlier(id, run.comparable.as_ref().unwrap_or(&run.by_worker))
        {
            self.quarantine(worker, fault);
        }
    }

    fn conclude(&mut self, now: Duration, id: RunId) {
        let sound = self.runs.get(&id).filter(|run| !run.tainted);
        if let Some((conclusion, end)) =
            sound.and_then(|run| Some((run.conclusion?, run.counted())))
            && !self.awaits_audits(now, id, end)
        {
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
}
