//! A scheduler with a host that never fails, and workers that a test drives by hand or lets play.

use std::collections::BTreeMap;
use std::time::Duration;

use rokade_scheduler::{
    Claim, Conclusion, Config, Effect, Fault, GameOutcome, Goal, JobId, JobProgress, PairIndex,
    PairOutcome, Profile, Receipt, Report, RunId, RunPlan, RunProgress, Scheduler, SessionId,
    StoredPair, Tally, WorkerId,
};
use rokade_stats::{Model, Sprt};

pub const RUN: RunId = RunId(1);
pub const LEASE_SECONDS: f64 = 30.0;

pub fn session(worker: u64) -> SessionId {
    SessionId { worker: WorkerId(worker), nonce: 0 }
}

pub fn profile(cores: u32) -> Profile {
    Profile {
        fingerprint: [0; 32],
        cores,
        memory_mb: 1 << 20,
        calibrated: true,
        only_run: None,
        extras: Default::default(),
    }
}

pub fn pairs(count: u64) -> RunPlan {
    RunPlan {
        user: "ann".to_owned(),
        priority: 0,
        goal: Goal { max_pairs: Some(count), ..Goal::default() },
        reproducible: true,
        timed: false,
        threads: 1,
        memory_mb: 16,
        fingerprint: [0; 32],
        extras: Default::default(),
        lag: None,
    }
}

pub fn sprt(elo0: f64, elo1: f64) -> RunPlan {
    let sprt = Sprt::new(Model::Normalized, elo0, elo1, 0.05, 0.05).ok();
    RunPlan { goal: Goal { sprt, ..Goal::default() }, ..pairs(0) }
}

pub fn timed(plan: RunPlan) -> RunPlan {
    RunPlan { reproducible: false, timed: true, ..plan }
}

/// Pairs of equal score, from 0 to 4, are the same games.
pub fn scored(points: u8) -> PairOutcome {
    let game = |half_points| GameOutcome { half_points, forfeit: None };
    let games = [game(points / 2), game(points - points / 2)];
    PairOutcome { games, single: false, mirrored: false, digest: points.into() }
}

/// What a pair gives when it is played honestly: level, with a usual spread.
pub fn level(pair: PairIndex) -> PairOutcome {
    scored([2, 1, 3, 2, 0, 2, 3, 1, 4, 2][pair.0 as usize % 10])
}

/// A leased pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Task {
    pub worker: u64,
    pub job: JobId,
    pub run: RunId,
    pub pair: PairIndex,
    pub started: Option<f64>,
}

pub struct Rig {
    pub scheduler: Scheduler,
    pub now: f64,
    pub tasks: Vec<Task>,
    pub stored: BTreeMap<(RunId, PairIndex), (StoredPair, bool)>,
    pub totals: BTreeMap<RunId, (Tally, u64)>,
    pub ended: BTreeMap<RunId, Result<Conclusion, String>>,
    pub disputes: Vec<(RunId, PairIndex)>,
    pub quarantined: Vec<(u64, Fault)>,
    /// Core-seconds played, by run.
    pub played: BTreeMap<RunId, f64>,
    cores: BTreeMap<u64, u32>,
    config: Config,
}

impl Rig {
    pub fn auditing(audit_rate: f64, secret: u64) -> Self {
        let lease_timeout = Duration::from_secs_f64(LEASE_SECONDS);
        let config = Config { lease_timeout, audit_rate, secret, first_job: 0 };
        let (now, tasks, stored, totals, ended, disputes, quarantined, played, cores) =
            Default::default();
        let scheduler = Scheduler::new(config);
        Self {
            scheduler,
            now,
            tasks,
            stored,
            totals,
            ended,
            disputes,
            quarantined,
            played,
            cores,
            config,
        }
    }

    /// One run with no audits, and workers numbered from 0 with these cores.
    pub fn new(plan: RunPlan, cores: &[u32]) -> Self {
        Self::auditing(0.0, 0).with(plan, cores)
    }

    pub fn with(mut self, plan: RunPlan, cores: &[u32]) -> Self {
        (0..).zip(cores).for_each(|(worker, &cores)| self.connect(worker, profile(cores)));
        self.activate(RUN, plan);
        self
    }

    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.now)
    }

    pub fn activate(&mut self, run: RunId, plan: RunPlan) {
        self.ended.remove(&run);
        self.scheduler.activate(run, plan, self.progress(run));
        self.wait(0.0);
    }

    /// Starts a new scheduler from what is stored. The workers still have their tasks.
    pub fn restart(&mut self, plan: RunPlan) {
        self.config.first_job += 1 << 32;
        self.scheduler = Scheduler::new(self.config);
        self.scheduler.restore(self.time(), RUN, plan, self.progress(RUN));
        self.wait(0.0);
    }

    /// The worker claims the tasks that it has.
    pub fn connect(&mut self, worker: u64, profile: Profile) {
        let mut claims = BTreeMap::new();
        for Task { job, run, pair, .. } in self.tasks_of(worker) {
            claims.entry(job).or_insert(Claim { job, run, pairs: Vec::new() }).pairs.push(pair);
        }
        self.cores.insert(worker, profile.cores);
        let claims: Vec<_> = claims.into_values().collect();
        self.scheduler.connect(self.time(), session(worker), profile, &claims);
        self.wait(0.0);
    }

    pub fn tasks_of(&self, worker: u64) -> Vec<Task> {
        self.tasks.iter().copied().filter(|task| task.worker == worker).collect()
    }

    pub fn holders(&self, pair: u64) -> Vec<u64> {
        self.tasks.iter().filter(|task| task.pair.0 == pair).map(|task| task.worker).collect()
    }

    pub fn tally(&self) -> Tally {
        self.totals.get(&RUN).map(|totals| totals.0).unwrap_or_default()
    }

    pub fn verdict(&self) -> Option<Conclusion> {
        self.ended.get(&RUN).cloned().map(|end| end.expect("the run did not fail"))
    }

    pub fn heartbeat(&mut self, worker: u64, work: u64) {
        let progress = |task: &Task| JobProgress { job: task.job, work, queued: false };
        let jobs: Vec<_> = self.tasks_of(worker).iter().map(progress).collect();
        self.scheduler.heartbeat(self.time(), session(worker), &jobs);
    }

    pub fn report(&mut self, task: Task, outcome: PairOutcome, seconds: f64) -> Receipt {
        let Task { worker, job, run, pair, .. } = task;
        self.tasks.retain(|other| (other.job, other.pair) != (job, pair));
        let report = Report { job, run, pair, outcome, elapsed: Duration::from_secs_f64(seconds) };
        let receipt = self.scheduler.report(self.time(), session(worker), &report);
        if let Receipt::Store { audit } = receipt {
            let stored = StoredPair { index: pair, worker: WorkerId(worker), outcome };
            assert!(self.stored.insert((run, pair), (stored, audit)).is_none(), "stored twice");
        }
        self.wait(0.0);
        receipt
    }

    /// Lets each worker play its tasks in order, a core for each, for this many tenths of a second
    /// or until all runs have ended. `game` gives a task's outcome and its seconds.
    pub fn play(&mut self, tenths: u64, mut game: impl FnMut(&Task) -> (PairOutcome, f64)) {
        for tenth in 0..tenths {
            let (mut free, mut finished) = (self.cores.clone(), Vec::new());
            for task in &mut self.tasks {
                let Some(cores) = free.get_mut(&task.worker).filter(|cores| **cores > 0) else {
                    continue;
                };
                *cores -= 1;
                *self.played.entry(task.run).or_default() += 0.1;
                let (started, (outcome, seconds)) =
                    (*task.started.get_or_insert(self.now), game(task));
                if self.now + 0.101 >= started + seconds {
                    finished.push((*task, outcome, seconds));
                }
            }
            self.wait(0.1);
            for (task, outcome, seconds) in finished {
                self.report(task, outcome, seconds);
            }
            if tenth % 10 == 0 {
                let work = self.time().as_millis() as u64;
                free.keys().for_each(|&worker| self.heartbeat(worker, work));
            }
            if self.totals.keys().all(|run| self.ended.contains_key(run)) {
                return;
            }
        }
    }

    /// Answers the disputes with what `level` gives.
    pub fn referee(&mut self) {
        while let Some((run, pair)) = self.disputes.pop() {
            self.scheduler.rule(run, pair, Ok(level(pair).digest));
            self.wait(0.0);
        }
    }

    /// Moves the clock on, and carries out the effects.
    pub fn wait(&mut self, seconds: f64) {
        self.now += seconds;
        loop {
            let effects = self.scheduler.poll(self.time());
            if effects.is_empty() {
                return;
            }
            effects.into_iter().for_each(|effect| self.apply(effect));
        }
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Assign { session, job, run, pairs } => {
                let task = |pair| Task { worker: session.worker.0, job, run, pair, started: None };
                self.tasks.extend(pairs.into_iter().map(task));
            }
            Effect::Cancel { job, .. } => self.tasks.retain(|task| task.job != job),
            Effect::Progress { run, tally, issued } => {
                self.totals.insert(run, (tally, issued));
            }
            Effect::Conclude { run, conclusion } => drop(self.ended.insert(run, Ok(conclusion))),
            Effect::Fail { run, error } => drop(self.ended.insert(run, Err(error))),
            Effect::Audited { run, pair } => {
                self.stored.entry((run, pair)).and_modify(|(_, unaudited)| *unaudited = false);
            }
            Effect::Referee { run, pair } => self.disputes.push((run, pair)),
            Effect::Quarantine { worker, fault } => {
                self.tasks.retain(|task| task.worker != worker.0);
                self.stored.retain(|_, (pair, _)| pair.worker != worker);
                self.quarantined.push((worker.0, fault));
            }
            Effect::Refold { run } => {
                self.totals.entry(run).and_modify(|totals| totals.0 = Tally::default());
                self.scheduler.refold(run, self.progress(run));
            }
        }
    }

    fn progress(&self, run: RunId) -> RunProgress {
        let (tally, issued) = self.totals.get(&run).copied().unwrap_or_default();
        let mut progress = RunProgress { tally, issued, ..RunProgress::default() };
        let mut by_worker = BTreeMap::<_, Tally>::new();
        for (_, &(pair, unaudited)) in self.stored.iter().filter(|(key, _)| key.0 == run) {
            by_worker.entry(pair.worker).or_default().add(&pair.outcome);
            progress.waiting.extend((pair.index.0 >= tally.pairs()).then_some(pair));
            progress.unaudited.extend(unaudited.then_some(pair));
        }
        RunProgress { by_worker: by_worker.into_iter().collect(), ..progress }
    }
}
