//! The conditions of each run: prepared once for all its jobs, whatever becomes of the connection.
//! Runs are prepared side by side, so that one run's download does not hold up another.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rokade_runs::Job;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::{Conditions, Preparer};
use crate::background::Background;
use crate::failure::JobFailure;

/// A preparation outlives its last job by this much. After an outage, jobs whose leases have
/// expired are cancelled and new ones follow at once, and they should find their build going on.
const GRACE: Duration = Duration::from_secs(2);
/// After a failure, jobs that were on their way are cancelled within this time, and so start nothing.
/// A job that is still there afterwards is of a run that was resumed, and is tried afresh.
const PAUSE: Duration = Duration::from_secs(1);
/// Runs that share a worker take turns, so conditions are kept for a while without a job.
const IDLE: Duration = Duration::from_secs(300);
const IDLE_KEPT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SetupId(u64);

pub(crate) type Prepared = (SetupId, Result<Arc<Conditions>, JobFailure>);

enum State {
    Preparing { _task: AbortOnDropHandle<()> },
    Ready(Arc<Conditions>),
    Failed(Instant),
}

struct Setup {
    /// The run's first job here.
    job: Arc<Job>,
    state: State,
    /// When it last had a job.
    wanted: Instant,
}

pub(crate) struct Setups {
    preparer: Arc<Preparer>,
    background: Background,
    all: BTreeMap<SetupId, Setup>,
    next_id: u64,
    report: mpsc::UnboundedSender<Prepared>,
    reports: mpsc::UnboundedReceiver<Prepared>,
}

impl Setups {
    pub fn new(preparer: Preparer, background: Background) -> Self {
        let (report, reports) = mpsc::unbounded_channel();
        let preparer = Arc::new(preparer);
        Self { preparer, background, all: BTreeMap::new(), next_id: 0, report, reports }
    }

    /// The job's setup, which is started if it is new, and its conditions if they are ready.
    pub fn find(&mut self, job: &Arc<Job>) -> (SetupId, Option<Arc<Conditions>>) {
        // The number of a run is not enough, as the coordinator may have got a new data folder.
        let alike = self.all.iter_mut().find(|(_, it)| it.job.conditions == job.conditions);
        if let Some((&id, setup)) = alike {
            setup.wanted = Instant::now();
            let State::Ready(conditions) = &setup.state else { return (id, None) };
            return (id, Some(Arc::clone(conditions)));
        }
        let id = SetupId(self.next_id);
        self.next_id += 1;
        self.start(id, Arc::clone(job), Instant::now());
        (id, None)
    }

    fn start(&mut self, id: SetupId, job: Arc<Job>, now: Instant) {
        let (preparer, report, first) =
            (Arc::clone(&self.preparer), self.report.clone(), Arc::clone(&job));
        let _task = self.background.spawn(async move {
            let _ = report.send((id, preparer.conditions(&first).await.map(Arc::new)));
        });
        self.all.insert(id, Setup { job, state: State::Preparing { _task }, wanted: now });
    }

    /// The next preparation to end. This is safe to cancel.
    pub async fn next(&mut self) -> Option<Prepared> {
        loop {
            let (id, outcome) = self.reports.recv().await?;
            let Some(setup) = self.all.get_mut(&id) else { continue };
            setup.state = match &outcome {
                Ok(conditions) => State::Ready(Arc::clone(conditions)),
                Err(_) => State::Failed(Instant::now()),
            };
            return Some((id, outcome));
        }
    }

    /// A game could not be played with these conditions, so they are made anew for later jobs.
    pub fn discard(&mut self, id: SetupId) {
        if let Some(setup) = self.all.get_mut(&id).filter(|it| matches!(it.state, State::Ready(_)))
        {
            setup.state = State::Failed(Instant::now());
        }
    }

    /// Stops and drops what no job wants any more, and tries again what has failed.
    pub fn tidy(&mut self, now: Instant, has_jobs: impl Fn(SetupId) -> bool) {
        let (mut again, mut idle) = (Vec::new(), Vec::new());
        self.all.retain(|&id, setup| {
            let is_wanted = has_jobs(id);
            if is_wanted {
                setup.wanted = now;
            }
            match setup.state {
                State::Preparing { .. } => now < setup.wanted + GRACE,
                State::Ready(_) => {
                    idle.extend((!is_wanted).then_some((setup.wanted, id)));
                    now < setup.wanted + IDLE
                }
                State::Failed(at) if now < at + PAUSE => true,
                State::Failed(_) => {
                    again.extend(is_wanted.then(|| (id, Arc::clone(&setup.job))));
                    false
                }
            }
        });
        idle.sort();
        for (_, id) in idle.iter().rev().skip(IDLE_KEPT) {
            self.all.remove(id);
        }
        again.into_iter().for_each(|(id, job)| self.start(id, job, now));
    }

    pub fn clear(&mut self) {
        self.all.clear();
    }
}
