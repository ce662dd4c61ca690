//! A model of the coordinator: it stores what the scheduler asks, and sends only after a commit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rokade_runs::pool::Step;
use rokade_scheduler::{
    Claim, Conclusion, Config, Effect, Fault, JobId, PairIndex, Profile, Receipt, Report, RunId,
    Scheduler, SessionId, StoredPair, WorkerId,
};

use crate::checks::{self, Leases};
use crate::joint::{Joint, Lineup};
use crate::scenario::Dice;
use crate::store::{State, Store};

const LEASE_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub enum Down {
    Job(Claim),
    Cancel(JobId),
    Receipt(Report, Receipt),
}

/// What a job and its reports carry with them, so that it outlasts the host.
pub struct Ticket {
    /// Those that its run had had. Another makes it void.
    pub cuts: usize,
    pub lineups: BTreeMap<PairIndex, Lineup>,
}

pub struct Host {
    pub now: Duration,
    pub scheduler: Scheduler,
    pub store: Store,
    pub links: BTreeMap<SessionId, Profile>,
    pub outbox: Vec<(SessionId, Down)>,
    /// Pairs that the referee is playing.
    pub disputes: Vec<(RunId, PairIndex, Lineup)>,
    pub tickets: BTreeMap<JobId, Ticket>,
    pub liar: Option<WorkerId>,
    pub seen: BTreeSet<&'static str>,
    leases: Leases,
    config: Config,
}

impl Host {
    pub fn new(dice: &mut Dice, store: Store, liar: Option<WorkerId>) -> Self {
        let audit_rate = dice.pick(&[0.0, 0.01, 0.03, 1.0]);
        let config = Config { lease_timeout: LEASE_TIMEOUT, audit_rate, secret: 0, first_job: 0 };
        let (now, links, outbox, disputes, tickets, seen, leases) = Default::default();
        let scheduler = Scheduler::new(config);
        Self { now, scheduler, store, links, outbox, disputes, tickets, liar, seen, leases, config }
    }

    /// Forgets all but the store.
    pub fn restart(&mut self, dice: &mut Dice) {
        self.config = Config { secret: dice.draw(), first_job: dice.draw(), ..self.config };
        self.scheduler = Scheduler::new(self.config);
        self.links.clear();
        self.outbox.clear();
        for id in self.runs_in(|state| state == State::Active) {
            self.store.row(id).joint.iter_mut().for_each(Joint::reload);
            let progress = self.store.load(id);
            self.scheduler.restore(self.now, id, self.store.row(id).plan.clone(), progress);
            self.set_barrier(id);
        }
        self.leases = Leases::after_restart(&self.store);
    }

    pub fn runs_in(&self, wanted: impl Fn(State) -> bool) -> Vec<RunId> {
        self.store.runs.iter().filter(|(_, row)| wanted(row.state)).map(|(&id, _)| id).collect()
    }

    pub fn activate(&mut self, id: RunId) {
        self.store.row(id).state = State::Active;
        self.start(id);
        self.settle();
    }

    fn start(&mut self, id: RunId) {
        let progress = self.store.load(id);
        self.scheduler.activate(id, self.store.row(id).plan.clone(), progress);
        self.set_barrier(id);
    }

    fn set_barrier(&mut self, id: RunId) {
        if let Some(joint) = &self.store.row(id).joint {
            self.scheduler.issue_before(id, joint.barrier());
        }
    }

    fn is_void(&self, job: JobId, run: RunId) -> bool {
        self.tickets[&job].cuts != self.store.runs[&run].cuts.len()
    }

    /// Counts for a pool or a race before any poll, since its next jobs depend on that.
    fn count(&mut self, id: RunId) {
        if self.store.row(id).count() == Step::Next {
            return self.set_barrier(id);
        }
        self.seen.insert("pool cut");
        // The scheduler's last totals are stored first, or they would replace those of the cut.
        self.scheduler.deactivate(id);
        self.carry_out();
        let row = self.store.row(id);
        row.cut(row.joint.as_ref().map_or(0, Joint::counted));
        self.start(id);
    }

    /// Ends the members whose decisions can be trusted, and a pool with its last member.
    fn end_members(&mut self, id: RunId) {
        let row = self.store.row(id);
        let (State::Active, Some(Joint::Pool { pool, .. })) = (row.state, &mut row.joint) else {
            return;
        };
        for at in 0..pool.members().len() {
            let member = &pool.members()[at];
            let Some(decision) = member.rules.and(member.record.decision) else { continue };
            if self.scheduler.can_trust(self.now, id, PairIndex(decision.after)) {
                pool.set_rules(at, None);
                pool.settle(at);
                pool.arrange(row.issued);
            } else {
                self.seen.insert("member waited for an audit");
            }
        }
        if pool.members().iter().all(|member| member.rules.is_none()) {
            row.state = State::Ended(Conclusion::PairLimit);
            self.scheduler.deactivate(id);
        }
        self.carry_out();
    }

    pub fn pause(&mut self, id: RunId) {
        self.store.row(id).state = State::Paused;
        self.scheduler.deactivate(id);
        self.settle();
    }

    pub fn connect(&mut self, session: SessionId, profile: &Profile, claims: &[Claim]) {
        if !self.store.quarantined.contains(&session.worker) {
            self.links.insert(session, profile.clone());
            let (void, claims): (Vec<_>, Vec<_>) =
                claims.iter().cloned().partition(|claim| self.is_void(claim.job, claim.run));
            self.outbox.extend(void.iter().map(|claim| (session, Down::Cancel(claim.job))));
            self.leases.claim(session, &claims);
            self.scheduler.connect(self.now, session, profile.clone(), &claims);
            self.settle();
        }
    }

    pub fn disconnect(&mut self, session: SessionId, for_good: bool) {
        if self.links.remove(&session).is_some() {
            if for_good {
                self.leases.claim(session, &[]);
                self.scheduler.leave(session);
            } else {
                self.scheduler.disconnect(session);
            }
            self.settle();
        }
    }

    pub fn report(&mut self, session: SessionId, report: &Report) {
        if self.is_void(report.job, report.run) {
            self.seen.insert("report from before a cut");
            return self.outbox.push((session, Down::Receipt(*report, Receipt::Unwanted)));
        }
        let receipt = self.scheduler.report(self.now, session, report);
        let (leased, claimed) = self.leases.complete(report);
        let row = self.store.row(report.run);
        let stored = row.pairs.contains_key(&report.pair);
        if row.plan.timed && row.state == State::Active && !stored {
            let counts = matches!(receipt, Receipt::Store { .. });
            assert_eq!(counts, leased, "a timed copy counts if and only if its lease is live");
            self.seen.extend((!leased).then_some("timed report after its lease"));
            self.seen.extend(claimed.then_some("timed pair claimed after a restart"));
        }
        let row = self.store.row(report.run);
        match receipt {
            Receipt::Store { audit } => {
                assert!(!stored && row.state == State::Active, "stored twice, or too late");
                let (index, worker, outcome) = (report.pair, session.worker, report.outcome);
                row.pairs.insert(index, StoredPair { index, worker, outcome });
                row.unaudited.extend(audit.then_some(index));
                let lineup = self.tickets[&report.job].lineups[&index];
                assert_eq!(row.lineup(index), lineup, "a pair has other players than in its job");
                self.count(report.run);
            }
            Receipt::Duplicate => {
                assert!(stored, "acknowledged, but not stored");
                self.seen.insert("duplicate report");
            }
            Receipt::Unwanted => {}
        }
        self.outbox.push((session, Down::Receipt(*report, receipt)));
        self.settle();
    }

    pub fn settle(&mut self) {
        self.carry_out();
        for id in (0..self.store.runs.len() as u64).map(RunId) {
            self.end_members(id);
        }
    }

    fn carry_out(&mut self) {
        loop {
            let effects = self.scheduler.poll(self.now);
            if effects.is_empty() {
                return checks::no_pair_of_a_caught_liar(&self.store);
            }
            effects.into_iter().for_each(|effect| self.apply(effect));
        }
    }

    fn apply(&mut self, effect: Effect) {
        let event = match effect {
            Effect::Assign { session, job, run, pairs } => {
                let row = &self.store.runs[&run];
                checks::job_fits(row, &self.links[&session], &pairs);
                // This host does not rewind a tune, as the coordinator does when it drops a liar's pairs.
                if self.store.quarantined.is_empty() || row.joint.is_some() {
                    checks::lag_is_kept(row, &pairs);
                }
                let lineups = pairs.iter().map(|&pair| (pair, row.lineup(pair))).collect();
                self.tickets.insert(job, Ticket { cuts: row.cuts.len(), lineups });
                let claim = Claim { job, run, pairs };
                let raced = self.leases.assign(session, &claim);
                assert!(!raced || row.plan.reproducible, "a timed pair is under two leases");
                self.outbox.push((session, Down::Job(claim)));
                if raced { "reproducible pair raced" } else { "job" }
            }
            Effect::Cancel { session, job } => {
                self.leases.cancel(job);
                return self.outbox.push((session, Down::Cancel(job)));
            }
            Effect::Progress { run, tally, issued } => {
                let row = self.store.row(run);
                return (row.tally, row.issued) = (tally, issued);
            }
            Effect::Conclude { run, conclusion } => {
                let row = self.store.row(run);
                assert_eq!(row.state, State::Active);
                row.state = State::Ended(conclusion);
                let counted = row.tally.pairs();
                assert!(row.pairs.keys().take(counted as usize).map(|p| p.0).eq(0..counted));
                match conclusion {
                    Conclusion::Accepted => "accepted",
                    Conclusion::Rejected => "rejected",
                    _ => "pair limit",
                }
            }
            Effect::Fail { error, .. } => panic!("a run failed: {error}"),
            Effect::Audited { run, pair } => {
                self.store.row(run).unaudited.remove(&pair);
                "audit passed"
            }
            Effect::Referee { run, pair } => {
                self.disputes.push((run, pair, self.store.runs[&run].lineup(pair)));
                "referee"
            }
            Effect::Quarantine { worker, fault } => {
                assert_eq!(Some(worker), self.liar, "an honest worker is quarantined: {fault}");
                self.store.quarantined.insert(worker);
                self.links.retain(|session, _| session.worker != worker);
                self.leases.expel(worker);
                match fault {
                    Fault::Mismatch { .. } => "liar caught by a replay",
                    _ => "liar caught by statistics",
                }
            }
            Effect::Refold { run } if self.store.row(run).joint.is_some() => {
                if self.store.row(run).state != State::Active {
                    return;
                }
                self.start(run);
                let is_pool = matches!(self.store.row(run).joint, Some(Joint::Pool { .. }));
                if is_pool { "pool rewound" } else { "race rewound" }
            }
            Effect::Refold { run } => {
                let progress = self.store.load(run);
                self.scheduler.refold(run, progress);
                "refold"
            }
        };
        self.seen.insert(event);
    }
}
