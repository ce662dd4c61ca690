//! One history: a host, its workers and the network between them, first in a storm and then calm.

use std::collections::BTreeMap;
use std::time::Duration;

use rokade_scheduler::{Conclusion, Receipt, Report, RunId, SessionId, WorkerId};

use crate::checks;
use crate::host::{Down, Host};
use crate::scenario::{self, Dice, Truth};
use crate::store::{Row, State, Store};
use crate::worker::{Up, Worker};

pub const STEP: Duration = Duration::from_millis(250);
const STORM_STEPS: u64 = 200;
const MAX_STEPS: u64 = 10_000;
const NEVER: u64 = u64::MAX;

#[derive(Clone)]
enum Message {
    Up(Up),
    Down(Down),
}

pub struct World {
    dice: Dice,
    step: u64,
    host: Host,
    host_down_until: u64,
    workers: Vec<Worker>,
    truths: Vec<Truth>,
    /// By the step at which they arrive; each with its session and its call.
    network: BTreeMap<u64, Vec<(SessionId, u64, Message)>>,
    acknowledged: Vec<(WorkerId, Report)>,
}

impl World {
    pub fn new(seed: u64, results: u8) -> Self {
        let mut dice = Dice::new(seed);
        let (mut store, mut truths) = (Store::default(), Vec::new());
        for id in 0..1 + dice.below(3) {
            let (plan, truth) = scenario::run(&mut dice, results);
            store.runs.insert(RunId(id), Row::new(plan, truth.joint.clone()));
            truths.push(truth);
        }
        let count = 1 + dice.below(5);
        let worker = |id| {
            let profile = scenario::profile(&mut dice, id == 0);
            let slowness = if id == 0 { 1 } else { dice.pick(&[1, 1, 2, 12]) };
            Worker::new(SessionId { worker: WorkerId(id), nonce: 0 }, profile, slowness)
        };
        let mut workers: Vec<_> = (0..count).map(worker).collect();
        let liar = workers.get_mut(1).filter(|_| dice.one_in(3)).map(|liar| {
            liar.honest_pairs = Some(dice.pick(&[0, 0, 3]));
            liar.session.worker
        });
        let host = Host::new(&mut dice, store, liar);
        let (step, host_down_until, network, acknowledged) = Default::default();
        Self { dice, step, host, host_down_until, workers, truths, network, acknowledged }
    }

    pub fn has_liar(&self) -> bool {
        self.host.liar.is_some()
    }

    pub fn has_timed_match(&self) -> bool {
        let is_match = |row: &&Row| row.plan.goal.sprt.is_none() && row.joint.is_none();
        self.host.store.runs.values().filter(is_match).any(|row| row.plan.timed)
    }

    /// Goes on until every run has ended, and checks what is stored then.
    pub fn run(mut self) -> Host {
        while !self.host.runs_in(|state| !matches!(state, State::Ended(_))).is_empty() {
            assert!(self.step < MAX_STEPS, "a run does not end");
            self.step += 1;
            self.host.now += STEP;
            self.play();
            let arrivals = self.network.remove(&self.step).unwrap_or_default();
            if self.step >= self.host_down_until {
                self.batch(arrivals);
            }
        }
        checks::nothing_acknowledged_is_lost(&self.host, &self.acknowledged);
        for (row, truth) in self.host.store.runs.values().zip(&self.truths) {
            match &row.joint {
                Some(joint) => self.host.seen.extend(checks::result_is_sound(row, joint, truth)),
                None => checks::verdict_is_sound(row, truth),
            }
        }
        self.host
    }

    fn strikes(&mut self, odds: u64, fault: &'static str) -> bool {
        let struck = self.step < STORM_STEPS && self.dice.one_in(odds);
        self.host.seen.extend(struck.then_some(fault));
        struck
    }

    fn play(&mut self) {
        for index in 0..self.workers.len() {
            let worker = &mut self.workers[index];
            let (session, messages) =
                (worker.session, worker.play(self.step, &self.host, &self.truths));
            if self.step >= worker.offline_until && self.host.links.contains_key(&session) {
                messages.into_iter().for_each(|up| self.send(session, Message::Up(up)));
            }
        }
    }

    fn send(&mut self, session: SessionId, message: Message) {
        if self.strikes(25, "message lost") {
            return;
        }
        let call = self.workers[session.worker.0 as usize].call;
        for _ in 0..1 + u64::from(self.strikes(20, "message duplicated")) {
            let delay = if self.strikes(20, "message late") { self.dice.below(30) } else { 0 };
            let arrival = self.step + 1 + delay;
            let mut later = self.network.range(arrival + 1..).flat_map(|(_, messages)| messages);
            if !self.host.seen.contains("message overtaken") && later.any(|m| m.0 == session) {
                self.host.seen.insert("message overtaken");
            }
            self.network.entry(arrival).or_default().push((session, call, message.clone()));
        }
    }

    /// One transaction of the host.
    fn batch(&mut self, arrivals: Vec<(SessionId, u64, Message)>) {
        if self.step == self.host_down_until {
            self.host.restart(&mut self.dice);
        }
        let crash = self.strikes(200, "crash before commit");
        let undo = (crash || self.strikes(200, "failed write")).then(|| self.host.store.clone());
        self.users_act();
        (0..self.workers.len()).for_each(|index| self.befall(index));
        arrivals.into_iter().for_each(|(session, call, m)| self.deliver(session, call, m));
        if !self.host.disputes.is_empty() && self.dice.one_in(4) {
            let (run, pair, lineup) = self.host.disputes.remove(0);
            let truth = self.truths[run.0 as usize].outcome(pair, lineup).digest;
            self.host.scheduler.rule(run, pair, Ok(truth));
        }
        self.host.settle();

        let crash = crash || self.strikes(200, "crash after commit");
        if crash || undo.is_some() {
            self.host.store = undo.unwrap_or_else(|| self.host.store.clone());
            self.host.links.clear();
            self.host.outbox.clear();
            // The referee outlives a failed write, and answers the next scheduler.
            self.host.disputes.retain(|_| !crash);
            self.host_down_until = self.step + 1 + if crash { self.dice.below(20) } else { 0 };
        }
        for (session, down) in std::mem::take(&mut self.host.outbox) {
            if let Down::Receipt(report, Receipt::Store { .. }) = down {
                self.acknowledged.push((session.worker, report));
            }
            self.send(session, Message::Down(down));
        }
    }

    fn deliver(&mut self, session: SessionId, call: u64, message: Message) {
        let worker = &mut self.workers[session.worker.0 as usize];
        match message {
            Message::Down(down) if (worker.session, worker.call) == (session, call) => {
                worker.receive(down);
            }
            // A broken call may still hand over what it had read, even after the next has begun.
            Message::Up(up) if self.host.links.contains_key(&session) => match up {
                Up::Report(report) => self.host.report(session, &report),
                Up::Heartbeat(jobs) => self.host.scheduler.heartbeat(self.host.now, session, &jobs),
            },
            _ => {}
        }
    }

    fn users_act(&mut self) {
        for id in self.host.runs_in(|_| true) {
            let Row { state, ref joint, .. } = *self.host.store.row(id);
            let is_extensible = joint.is_none();
            match state {
                State::Paused if self.dice.one_in(8) => self.host.activate(id),
                State::Active if self.strikes(200, "pause") => self.host.pause(id),
                State::Ended(Conclusion::PairLimit)
                    if is_extensible && self.strikes(40, "extension") =>
                {
                    let goal = &mut self.host.store.row(id).plan.goal;
                    (goal.max_pairs, goal.extended) = (goal.max_pairs.map(|max| max + 15), true);
                    self.host.activate(id);
                }
                _ => {}
            }
        }
    }

    /// The first worker always comes back, so that every run can end.
    fn befall(&mut self, index: usize) {
        let (session, later) = (self.workers[index].session, self.step + self.dice.below(30));
        if self.step < self.workers[index].offline_until {
            return;
        }
        let for_ever = if index > 0 && self.dice.one_in(3) { NEVER } else { later };
        let mut outage = None;
        if self.strikes(300, "worker stalled") {
            self.workers[index].stalled_until = for_ever.saturating_add(10);
        } else if self.strikes(60, "connection broken") {
            outage = Some(later);
        } else if self.strikes(400, "worker left") {
            self.host.disconnect(session, true);
            self.workers[index].restart();
            outage = Some(for_ever);
        } else if self.strikes(300, "worker died") {
            self.host.seen.extend((for_ever != NEVER).then_some("worker restarted"));
            self.host.disconnect(session, false);
            self.workers[index].restart();
            outage = Some(for_ever);
        }
        let worker = &mut self.workers[index];
        if let Some(until) = outage {
            (worker.offline_until, worker.call) = (until.max(self.step + 1), worker.call + 1);
            // The host does not always notice.
            if self.dice.one_in(2) {
                self.host.disconnect(session, false);
            }
        } else if self.step == worker.offline_until
            || (!self.host.links.contains_key(&session) && self.dice.one_in(3))
        {
            worker.call += 1;
            self.host.connect(session, &worker.profile, &worker.claims());
        }
    }
}
