//! A model of a worker process: it plays its queue in order, and keeps results until a receipt.

use std::collections::{BTreeMap, BTreeSet};

use rokade_scheduler::{Claim, JobId, JobProgress, PairIndex, Profile, Report, RunId, SessionId};

use crate::host::{Down, Host};
use crate::scenario::{LIE, Truth};
use crate::world::STEP;

#[derive(Clone)]
pub enum Up {
    Report(Report),
    Heartbeat(Vec<JobProgress>),
}

struct Task {
    job: JobId,
    run: RunId,
    pair: PairIndex,
    steps: u64,
}

pub struct Worker {
    pub session: SessionId,
    pub profile: Profile,
    /// How many times as long as others it takes.
    pub slowness: u64,
    /// It lies after this many honest pairs.
    pub honest_pairs: Option<u64>,
    /// Counts connections, so that a broken one's messages stay lost.
    pub call: u64,
    pub offline_until: u64,
    pub stalled_until: u64,
    known: BTreeSet<JobId>,
    work: BTreeMap<JobId, u64>,
    queue: Vec<Task>,
    unacknowledged: Vec<Report>,
}

impl Worker {
    pub fn new(session: SessionId, profile: Profile, slowness: u64) -> Self {
        let (known, work, queue, unacknowledged) = Default::default();
        let (honest_pairs, call, offline_until, stalled_until) = Default::default();
        Self {
            session,
            profile,
            slowness,
            honest_pairs,
            call,
            offline_until,
            stalled_until,
            known,
            work,
            queue,
            unacknowledged,
        }
    }

    pub fn restart(&mut self) {
        self.session.nonce += 1;
        self.queue.clear();
        self.unacknowledged.clear();
    }

    pub fn receive(&mut self, message: Down) {
        match message {
            Down::Job(Claim { job, run, pairs }) if self.known.insert(job) => {
                self.queue.extend(pairs.into_iter().map(|pair| Task { job, run, pair, steps: 0 }));
            }
            Down::Job(_) => {}
            Down::Cancel(job) => {
                self.queue.retain(|task| task.job != job);
                self.unacknowledged.retain(|report| report.job != job);
            }
            Down::Receipt(report, _) => self.unacknowledged.retain(|own| *own != report),
        }
    }

    pub fn claims(&self) -> Vec<Claim> {
        let queued = self.queue.iter().map(|task| (task.job, task.run, task.pair));
        let played = self.unacknowledged.iter().map(|report| (report.job, report.run, report.pair));
        let mut claims = BTreeMap::new();
        for (job, run, pair) in queued.chain(played) {
            claims.entry(job).or_insert(Claim { job, run, pairs: Vec::new() }).pairs.push(pair);
        }
        claims.into_values().collect()
    }

    /// Plays for one step, and gives what there is to send.
    pub fn play(&mut self, step: u64, host: &Host, truths: &[Truth]) -> Vec<Up> {
        let beat = step.is_multiple_of(3);
        let mut messages = Vec::new();
        if beat {
            messages.extend(self.unacknowledged.iter().copied().map(Up::Report));
        }
        let (mut cores, mut memory_mb, mut playing) = (0, 0, Vec::new());
        self.queue.retain_mut(|task| {
            let (plan, truth) = (&host.store.runs[&task.run].plan, &truths[task.run.0 as usize]);
            (cores, memory_mb) = (cores + plan.threads, memory_mb + plan.memory_mb);
            if cores > self.profile.cores || memory_mb > self.profile.memory_mb {
                return true;
            }
            playing.push(task.job);
            if step < self.stalled_until {
                return true;
            }
            task.steps += 1;
            *self.work.entry(task.job).or_default() += 1;
            let lies = self.honest_pairs == Some(0);
            if !lies && task.steps < truth.steps(task.pair) * self.slowness {
                return true;
            }
            self.honest_pairs = self.honest_pairs.map(|pairs| pairs.saturating_sub(1));
            let lineup = host.tickets[&task.job].lineups[&task.pair];
            let mut outcome = if lies { LIE } else { truth.outcome(task.pair, lineup) };
            if plan.timed && !lies {
                // No two timed copies are the same games.
                outcome.digest = task.job.0;
            }
            let Task { job, run, pair, steps } = *task;
            let report = Report { job, run, pair, outcome, elapsed: STEP * steps as u32 };
            self.unacknowledged.push(report);
            messages.push(Up::Report(report));
            false
        });
        if beat {
            let progress = |Claim { job, .. }| {
                let work = self.work.get(&job).copied().unwrap_or(0);
                JobProgress { job, work, queued: !playing.contains(&job) }
            };
            messages.push(Up::Heartbeat(self.claims().into_iter().map(progress).collect()));
        }
        messages
    }
}
