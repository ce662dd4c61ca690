//! The jobs that a worker has, and their results until each has a receipt. This outlives any one
//! connection.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rokade_proto::MAX_RESULT_PAIRS;
use rokade_proto::v1::{self, worker_message::Kind};

use crate::materials::Conditions;
use crate::slots::{Slots, Task};

struct Job {
    message: Arc<v1::Job>,
    /// Its pairs are with the slots.
    prepared: bool,
    /// Pairs without a receipt.
    open: BTreeSet<u64>,
    /// Those of them that are played.
    results: BTreeMap<u64, v1::PairResult>,
    work: Arc<AtomicU64>,
}

/// A job whose book and parameters are still to be got.
pub(crate) type Unprepared = (Arc<v1::Job>, Arc<AtomicU64>);

pub(crate) struct Jobs {
    pub slots: Slots,
    jobs: HashMap<u64, Job>,
}

impl Jobs {
    pub fn new(slots: Slots) -> Self {
        Self { slots, jobs: HashMap::new() }
    }

    pub fn add(&mut self, message: v1::Job) -> Unprepared {
        let open = message.pairs.iter().map(|pair| pair.index).collect();
        let (message, work) = (Arc::new(message), Arc::<AtomicU64>::default());
        let unprepared = (Arc::clone(&message), Arc::clone(&work));
        self.jobs.insert(
            message.id,
            Job { message, prepared: false, open, results: BTreeMap::new(), work },
        );
        unprepared
    }

    pub fn unprepared(&self) -> impl Iterator<Item = Unprepared> {
        let waiting = self.jobs.values().filter(|job| !job.prepared);
        waiting.map(|job| (Arc::clone(&job.message), Arc::clone(&job.work)))
    }

    /// Queues a job's pairs, unless it was cancelled meanwhile.
    pub fn begin(&mut self, id: u64, conditions: Conditions) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        job.prepared = true;
        let conditions = Arc::new(conditions);
        self.slots.push(job.message.pairs.iter().map(|assignment| Task {
            job: id,
            conditions: Arc::clone(&conditions),
            assignment: assignment.clone(),
            work: Arc::clone(&job.work),
        }));
    }

    pub fn cancel(&mut self, id: u64) {
        self.jobs.remove(&id);
        self.slots.cancel(id);
    }

    pub fn cancel_all(&mut self) {
        self.jobs.drain().for_each(|(id, _)| self.slots.cancel(id));
    }

    /// Drops a job, and gives the message that says why.
    pub fn fail(&mut self, job: u64, error: String) -> Kind {
        tracing::warn!("cannot play a job: {error}");
        self.cancel(job);
        Kind::Failure(v1::Failure { job, error })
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
                Err(error) => failures.push((finished.job, error)),
            }
        }
        let mut messages: Vec<_> =
            fresh.iter().flat_map(|(id, pairs)| report(&self.jobs[id].message, pairs)).collect();
        messages.extend(failures.into_iter().map(|(job, error)| self.fail(job, error)));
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
