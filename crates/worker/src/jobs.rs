//! The jobs that a worker has, and their results until each has a receipt. This outlives any one
//! connection.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rokade_proto::MAX_RESULT_PAIRS;
use rokade_proto::v1::{self, worker_message::Kind};

use crate::background::Background;
use crate::fault::Fault;
use crate::materials::Conditions;
use crate::setups::{Prepared, SetupId, Setups};
use crate::slots::{Slots, Task};

struct Job {
    message: Arc<v1::Job>,
    setup: SetupId,
    /// Pairs without a receipt.
    open: BTreeSet<u64>,
    /// Those of them that are played.
    results: BTreeMap<u64, v1::PairResult>,
    work: Arc<AtomicU64>,
}

pub(crate) struct Jobs {
    pub slots: Slots,
    pub setups: Setups,
    background: Background,
    jobs: HashMap<u64, Job>,
    /// The jobs whose conditions are not ready, in the order in which they came.
    waiting: Vec<u64>,
}

impl Jobs {
    pub fn new(slots: Slots, setups: Setups, background: Background) -> Self {
        Self { slots, setups, background, jobs: HashMap::new(), waiting: Vec::new() }
    }

    pub fn add(&mut self, message: v1::Job) {
        let (id, open) = (message.id, message.pairs.iter().map(|pair| pair.index).collect());
        let (message, work) = (Arc::new(message), Arc::default());
        let (setup, conditions) = self.setups.find(&message);
        self.jobs.insert(id, Job { message, setup, open, results: BTreeMap::new(), work });
        match conditions {
            Some(conditions) => self.begin(id, &conditions),
            None => self.waiting.push(id),
        }
    }

    /// Begins the jobs that waited for a setup, or gives the messages that fail them.
    pub fn prepared(&mut self, (setup, outcome): Prepared) -> Vec<Kind> {
        let waits = |id: &mut u64| self.jobs.get(id).is_some_and(|job| job.setup == setup);
        let ids: Vec<_> = self.waiting.extract_if(.., waits).collect();
        match outcome {
            Ok(conditions) => {
                ids.into_iter().for_each(|id| self.begin(id, &conditions));
                Vec::new()
            }
            Err(fault) => self.fail(&ids, &fault),
        }
    }

    fn begin(&self, id: u64, conditions: &Arc<Conditions>) {
        let job = &self.jobs[&id];
        self.slots.push(job.message.pairs.iter().map(|assignment| Task {
            job: id,
            conditions: Arc::clone(conditions),
            assignment: assignment.clone(),
            work: Arc::clone(&job.work),
        }));
    }

    /// To be called now and then.
    pub fn tidy(&mut self) {
        let wanted: BTreeSet<_> = self.jobs.values().map(|job| job.setup).collect();
        self.setups.tidy(Instant::now(), |setup| wanted.contains(&setup));
    }

    pub fn cancel(&mut self, id: u64) {
        self.jobs.remove(&id);
        self.waiting.retain(|&waiting| waiting != id);
        self.slots.cancel(id);
    }

    pub fn cancel_all(&mut self) {
        self.jobs.drain().for_each(|(id, _)| self.slots.cancel(id));
        self.waiting.clear();
        self.setups.clear();
    }

    /// Drops jobs, and gives the messages that say why.
    fn fail(&mut self, ids: &[u64], fault: &Fault) -> Vec<Kind> {
        let mut messages = Vec::new();
        for &id in ids {
            let Some(job) = self.jobs.get(&id) else { continue };
            if messages.is_empty() {
                tracing::warn!(run = job.message.run, error = ?fault.error, "cannot play a job");
            }
            self.setups.discard(job.setup);
            self.cancel(id);
            let Fault { error, log } = fault.clone();
            messages.push(Kind::Failure(v1::Failure { job: id, error, log }));
        }
        messages
    }

    /// Takes what the slots have finished, and gives the messages that report it.
    pub fn collect(&mut self) -> Vec<Kind> {
        let (mut fresh, mut failures) = (BTreeMap::<u64, Vec<_>>::new(), Vec::new());
        for finished in self.slots.take_finished() {
            let Some(job) = self.jobs.get_mut(&finished.job) else { continue };
            match finished.result {
                Ok(result) => {
                    fresh.entry(finished.job).or_default().push(result.clone());
                    job.results.insert(result.index, result);
                }
                Err(fault) => failures.push((finished.job, fault)),
            }
        }
        let mut messages: Vec<_> =
            fresh.iter().flat_map(|(id, pairs)| report(&self.jobs[id].message, pairs)).collect();
        messages.extend(failures.into_iter().flat_map(|(job, fault)| self.fail(&[job], &fault)));
        messages
    }

    /// Messages that report again every result without a receipt.
    pub fn unacknowledged(&self) -> Vec<Kind> {
        let again =
            |job: &Job| report(&job.message, &job.results.values().cloned().collect::<Vec<_>>());
        self.jobs.values().flat_map(again).collect()
    }

    pub fn acknowledge(&mut self, receipt: &v1::Receipt) {
        let Some(job) = self.jobs.get_mut(&receipt.job) else { return };
        for pair in receipt.stored.iter().chain(&receipt.unwanted) {
            job.open.remove(pair);
            job.results.remove(pair);
        }
        if job.open.is_empty() {
            self.jobs.remove(&receipt.job);
        }
    }

    pub fn claims(&self) -> Vec<v1::Claim> {
        let claim = |(&job, Job { message, open, .. }): (&u64, &Job)| v1::Claim {
            job,
            ticket: message.ticket.clone(),
            pairs: open.iter().copied().collect(),
        };
        self.jobs.iter().map(claim).collect()
    }

    /// `None` if there is no job to report on.
    pub fn heartbeat(&self) -> Option<v1::Heartbeat> {
        let mut searched = HashMap::<u64, u64>::new();
        for (job, nodes) in self.slots.playing() {
            *searched.entry(job).or_default() += nodes;
        }
        // This also keeps the jobs that wait for the cores of a build, as they are `queued`.
        for job in self.waiting.iter().filter_map(|id| self.jobs.get(id)) {
            job.work.store(self.background.progress(), Relaxed);
        }
        let progress = |(&id, job): (&u64, &Job)| v1::JobProgress {
            job: id,
            work: job.work.load(Relaxed) + searched.get(&id).unwrap_or(&0),
            queued: !searched.contains_key(&id),
        };
        let jobs: Vec<_> = self.jobs.iter().map(progress).collect();
        (!jobs.is_empty()).then_some(v1::Heartbeat { jobs })
    }
}

fn report(job: &v1::Job, pairs: &[v1::PairResult]) -> Vec<Kind> {
    let message = |pairs: &[_]| v1::Results {
        job: job.id,
        ticket: job.ticket.clone(),
        pairs: pairs.to_vec(),
        heartbeat: None,
    };
    pairs.chunks(MAX_RESULT_PAIRS).map(message).map(Kind::Results).collect()
}
