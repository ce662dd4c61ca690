//! The jobs that a worker has, and their results until each has a receipt. This outlives any one
//! connection.

mod combinations;
mod inquiries;
mod preparer;
mod reports;
mod setups;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rokade_proto::MAX_RESULT_PAIRS;
use rokade_runs::Job;

use self::inquiries::Inquiries;
pub(crate) use self::preparer::Preparer;
pub(crate) use self::reports::{Claim, Progress, Report};
use self::setups::{Prepared, SetupId, Setups};
use crate::background::Background;
use crate::failure::JobFailure;
use crate::slots::{Conditions, PairResult, Slots, Task};

struct HeldJob {
    /// Its first part, for its ticket.
    given: Arc<Job>,
    /// One for each of its parts.
    setups: Vec<SetupId>,
    /// Pairs without a receipt.
    open: BTreeSet<u64>,
    /// Those of them that are played.
    results: BTreeMap<u64, PairResult>,
    work: Arc<AtomicU64>,
}

pub(crate) struct Jobs {
    pub slots: Slots,
    pub setups: Setups,
    pub inquiries: Inquiries,
    background: Background,
    jobs: HashMap<u64, HeldJob>,
    /// The parts of jobs whose conditions are not ready, in the order in which they came.
    waiting: Vec<(SetupId, Arc<Job>)>,
}

impl Jobs {
    pub fn new(slots: Slots, preparer: Preparer, background: Background) -> Self {
        let preparer = Arc::new(preparer);
        let inquiries = Inquiries::new(Arc::clone(&preparer), background.clone());
        let setups = Setups::new(preparer, background.clone());
        Self { slots, setups, inquiries, background, jobs: HashMap::new(), waiting: Vec::new() }
    }

    /// Gives a report if the job makes no sense.
    pub fn add(&mut self, job: Job) -> Option<Report> {
        let (id, open) = (job.id, job.pairs.iter().map(|pair| pair.index).collect());
        let parts: Vec<_> = match job.by_builds() {
            Ok(parts) => parts.into_iter().map(Arc::new).collect(),
            Err(error) => return Some(Report::Failure { job: id, failure: error.into() }),
        };
        let found: Vec<_> = parts.iter().map(|part| self.setups.find(part)).collect();
        let (given, setups) = (Arc::clone(parts.first()?), found.iter().map(|it| it.0).collect());
        let (results, work) = Default::default();
        self.jobs.insert(id, HeldJob { given, setups, open, results, work });
        for (part, (setup, conditions)) in parts.into_iter().zip(found) {
            match conditions {
                Some(conditions) => self.begin(&part, &conditions),
                None => self.waiting.push((setup, part)),
            }
        }
        None
    }

    /// Begins the jobs that waited for a setup, or gives the reports that fail them.
    pub fn prepared(&mut self, (setup, outcome): Prepared) -> Vec<Report> {
        let parts: Vec<_> =
            self.waiting.extract_if(.., |it| it.0 == setup).map(|it| it.1).collect();
        match outcome {
            Ok(conditions) => {
                parts.iter().for_each(|part| self.begin(part, &conditions));
                Vec::new()
            }
            Err(failure) => self.fail(&parts.iter().map(|it| it.id).collect::<Vec<_>>(), &failure),
        }
    }

    fn begin(&self, part: &Job, conditions: &Arc<Conditions>) {
        let Some(job) = self.jobs.get(&part.id) else { return };
        let job_pairs: Arc<[u64]> = part.pairs.iter().map(|pair| pair.index).collect();
        self.slots.push(part.pairs.iter().map(|assignment| Task {
            job: part.id,
            conditions: Arc::clone(conditions),
            assignment: assignment.clone(),
            job_pairs: Arc::clone(&job_pairs),
            work: Arc::clone(&job.work),
        }));
    }

    /// To be called now and then.
    pub fn tidy(&mut self) {
        let wanted: BTreeSet<_> = self.jobs.values().flat_map(|job| &job.setups).collect();
        for dropped in self.setups.tidy(Instant::now(), |setup| wanted.contains(&setup)) {
            self.slots.end_engines(&dropped);
        }
    }

    pub fn cancel(&mut self, id: u64) {
        self.jobs.remove(&id);
        self.waiting.retain(|(_, part)| part.id != id);
        self.slots.cancel(id);
    }

    pub fn cancel_all(&mut self) {
        self.jobs.drain().for_each(|(id, _)| self.slots.cancel(id));
        self.waiting.clear();
        self.setups.clear();
    }

    /// Drops jobs, and gives the reports that say why.
    fn fail(&mut self, ids: &[u64], failure: &JobFailure) -> Vec<Report> {
        let mut reports = Vec::new();
        for &id in ids {
            let Some(job) = self.jobs.get(&id) else { continue };
            // The coordinator parts such patches, and nothing is lost.
            if reports.is_empty() && failure.patches.is_empty() {
                tracing::warn!(run = job.given.conditions.run.0, error = ?failure.error, "cannot play a job");
            }
            for dropped in job.setups.iter().filter_map(|&setup| self.setups.discard(setup)) {
                self.slots.end_engines(&dropped);
            }
            self.cancel(id);
            reports.push(Report::Failure { job: id, failure: failure.clone() });
        }
        reports
    }

    /// Takes what the slots have finished, and reports it.
    pub fn collect(&mut self) -> Vec<Report> {
        let (mut fresh, mut failures) = (BTreeMap::<u64, Vec<_>>::new(), Vec::new());
        for finished in self.slots.take_finished() {
            let Some(job) = self.jobs.get_mut(&finished.job) else { continue };
            match finished.result {
                Ok(result) => {
                    fresh.entry(finished.job).or_default().push(result.clone());
                    job.results.insert(result.index, result);
                }
                Err(failure) => failures.push((finished.job, failure)),
            }
        }
        let mut reports: Vec<_> =
            fresh.iter().flat_map(|(id, pairs)| report(&self.jobs[id].given, pairs)).collect();
        reports.extend(failures.into_iter().flat_map(|(job, failure)| self.fail(&[job], &failure)));
        reports
    }

    /// Reports again every result without a receipt.
    pub fn unacknowledged(&self) -> Vec<Report> {
        let again =
            |job: &HeldJob| report(&job.given, &job.results.values().cloned().collect::<Vec<_>>());
        self.jobs.values().flat_map(again).collect()
    }

    /// Forgets the pairs that a receipt names.
    pub fn acknowledge(&mut self, id: u64, pairs: impl IntoIterator<Item = u64>) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        for pair in pairs {
            job.open.remove(&pair);
            job.results.remove(&pair);
        }
        if job.open.is_empty() {
            self.jobs.remove(&id);
        }
    }

    pub fn claims(&self) -> Vec<Claim> {
        let claim = |(&job, HeldJob { given, open, .. }): (&u64, &HeldJob)| Claim {
            job,
            ticket: given.ticket.clone(),
            pairs: open.iter().copied().collect(),
        };
        self.jobs.iter().map(claim).collect()
    }

    pub fn progress(&self) -> Vec<Progress> {
        let mut searched = HashMap::<u64, u64>::new();
        for (job, nodes) in self.slots.playing() {
            *searched.entry(job).or_default() += nodes;
        }
        // This also keeps the jobs that wait for the cores of a build, as they are `queued`.
        for job in self.waiting.iter().filter_map(|(_, part)| self.jobs.get(&part.id)) {
            job.work.store(self.background.progress(), Relaxed);
        }
        let progress = |(&id, job): (&u64, &HeldJob)| Progress {
            job: id,
            work: job.work.load(Relaxed) + searched.get(&id).unwrap_or(&0),
            queued: !searched.contains_key(&id),
        };
        self.jobs.iter().map(progress).collect()
    }
}

fn report(job: &Job, pairs: &[PairResult]) -> Vec<Report> {
    let results = |pairs: &[_]| Report::Results {
        job: job.id,
        ticket: job.ticket.clone(),
        pairs: pairs.to_vec(),
    };
    pairs.chunks(MAX_RESULT_PAIRS).map(results).collect()
}
