//! Workers that play a pool on a wall clock for the real [`Scheduler`], in simulated time.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rokade_runs::pool::Step;
use rokade_scheduler::{
    Config, Effect, PairIndex, PairOutcome, Profile, Receipt, Report, RunId, RunPlan, RunProgress,
    Scheduler, SessionId, WorkerId,
};
use rokade_stats::Sprt;

use super::games::Dice;
use super::table::{Table, default_batch};

const RUN: RunId = RunId(1);
/// On average. At 8+0.08 a pair takes about this long.
const PAIR: Duration = Duration::from_secs(45);
const LEASE: Duration = Duration::from_secs(300);
/// The scheduler is polled at least this often.
const POLL: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub struct Fleet {
    pub workers: u64,
    /// Of each.
    pub cores: u32,
    /// If not, one result in 20 is late, often beyond its lease, and one in 200 is lost.
    pub is_reliable: bool,
}

enum Event {
    Played(Report),
    Arrived(Report),
}

#[derive(Default)]
struct Worker {
    playing: u32,
    queue: VecDeque<Report>,
}

struct Cluster<'a> {
    fleet: Fleet,
    table: &'a mut Table,
    dice: &'a mut Dice,
    now: Duration,
    scheduler: Scheduler,
    workers: Vec<Worker>,
    /// By their time, and a number that keeps them apart.
    events: BTreeMap<(Duration, u64), (SessionId, Event)>,
    waiting: BTreeMap<u64, PairOutcome>,
}

impl Fleet {
    /// The share of its cores' time that goes into the counted pairs of a batch of 64 changes, with
    /// the default lag.
    pub fn busy_share(self, sprt: Sprt, seed: u64) -> f64 {
        let dice = &mut Dice::new(seed);
        let leads: Vec<_> = (0..64).map(|_| dice.usual_lead(&sprt)).collect();
        let mut table = Table::new(default_batch(sprt), sprt, &leads, dice);
        let took = self.play(&mut table, dice);
        let cores = self.workers as f64 * f64::from(self.cores);
        table.pairs() as f64 * PAIR.div_duration_f64(took) / cores
    }

    /// Plays until every member has its verdict, and says how long that took.
    pub(super) fn play(self, table: &mut Table, dice: &mut Dice) -> Duration {
        let config = Config { lease_timeout: LEASE, audit_rate: 0.0, secret: 0, first_job: 0 };
        let (mut scheduler, (now, events, waiting)) = (Scheduler::new(config), Default::default());
        for worker in (0..self.workers).map(WorkerId) {
            let profile = Profile {
                fingerprint: [0; 32],
                cores: self.cores,
                memory_mb: u64::from(self.cores),
                calibrated: true,
                only_run: None,
                extras: Default::default(),
            };
            scheduler.connect(now, SessionId { worker, nonce: 0 }, profile, &[]);
        }
        let workers = (0..self.workers).map(|_| Worker::default()).collect();
        let mut cluster =
            Cluster { fleet: self, table, dice, now, scheduler, workers, events, waiting };
        cluster.activate();
        while cluster.table.pool.needs_pairs() {
            cluster.poll();
            cluster.advance();
        }
        cluster.now
    }
}

impl Cluster<'_> {
    /// Starts afresh after the counted pairs, which ends all leases.
    fn activate(&mut self) {
        let plan = RunPlan {
            user: String::new(),
            priority: 0,
            goal: Default::default(),
            reproducible: false,
            timed: true,
            threads: 1,
            memory_mb: 1,
            fingerprint: [0; 32],
            extras: Default::default(),
            lag: self.table.goal.lag,
        };
        let tally = *self.table.pool.total();
        self.waiting.clear();
        let progress = RunProgress { tally, issued: tally.pairs(), ..RunProgress::default() };
        self.scheduler.activate(RUN, plan, progress);
    }

    fn poll(&mut self) {
        for effect in self.scheduler.poll(self.now) {
            match effect {
                Effect::Assign { session, job, run, pairs } => {
                    for pair in pairs {
                        let (outcome, elapsed) = self.outcome(pair);
                        let report = Report { job, run, pair, outcome, elapsed };
                        self.worker(session).queue.push_back(report);
                    }
                    self.start(session);
                }
                Effect::Cancel { session, job } => {
                    self.worker(session).queue.retain(|report| report.job != job);
                }
                Effect::Progress { .. } => {}
                effect => panic!("no worker gave cause for {effect:?}"),
            }
        }
    }

    /// A pair takes from half to one and a half times the mean, and longer the more the first player
    /// scores in it, so the order in which results arrive is biased.
    fn outcome(&mut self, pair: PairIndex) -> (PairOutcome, Duration) {
        let outcome = self.dice.pair(self.table.lead(pair.0));
        let score = f64::from(outcome.games[0].half_points + outcome.games[1].half_points) / 4.0;
        (outcome, PAIR.mul_f64(0.5 + 0.8 * self.dice.share() + 0.2 * score))
    }

    fn worker(&mut self, session: SessionId) -> &mut Worker {
        &mut self.workers[session.worker.0 as usize]
    }

    fn start(&mut self, session: SessionId) {
        while self.worker(session).playing < self.fleet.cores
            && let Some(report) = self.worker(session).queue.pop_front()
        {
            self.worker(session).playing += 1;
            self.plan(report.elapsed, session, Event::Played(report));
        }
    }

    fn plan(&mut self, after: Duration, session: SessionId, event: Event) {
        self.events.insert((self.now + after, self.dice.below(u64::MAX)), (session, event));
    }

    fn advance(&mut self) {
        self.now += POLL;
        let Some(next) = self.events.first_entry().filter(|it| it.key().0 <= self.now) else {
            return;
        };
        self.now = next.key().0;
        match next.remove() {
            (session, Event::Played(report)) => {
                self.worker(session).playing -= 1;
                self.start(session);
                match if self.fleet.is_reliable { u64::MAX } else { self.dice.below(200) } {
                    0 => {}
                    1..=10 => {
                        let delay = LEASE.mul_f64(self.dice.share());
                        self.plan(delay, session, Event::Arrived(report));
                    }
                    _ => self.receive(session, &report),
                }
            }
            (session, Event::Arrived(report)) => self.receive(session, &report),
        }
    }

    fn receive(&mut self, session: SessionId, report: &Report) {
        if let Receipt::Store { .. } = self.scheduler.report(self.now, session, report) {
            self.waiting.insert(report.pair.0, report.outcome);
        }
        while let Some(pair) = self.waiting.remove(&self.table.pairs()) {
            // With a lag, it does not matter which pairs are handed out.
            if self.table.pool.count(&pair, 0) == Step::Cut {
                self.activate();
            }
        }
    }
}
