//! The conditions of each run: prepared once for all its jobs, whatever becomes of the connection.
//! Runs are prepared side by side, so that one run's download does not hold up another.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rokade_runs::Job;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::Preparer;
use crate::background::Background;
use crate::failure::JobFailure;
use crate::slots::Conditions;

/// A preparation outlives its last job by this much. After an outage, jobs whose leases have
/// expired are cancelled and new ones follow at once, and they should find their build going on.
const GRACE: Duration = Duration::from_secs(2);
/// After a failure, jobs that were on their way are cancelled within this time, and so start nothing.
/// A job that is still there afterwards is of a run that was resumed, and is tried afresh.
const PAUSE: Duration = Duration::from_secs(1);
/// Runs that share a worker take turns, so conditions are kept for a while without a job.
const IDLE: Duration = Duration::from_secs(300);
const IDLE_RUNS_KEPT: usize = 4;
/// A pool of patches has conditions for each two builds that meet.
const IDLE_KEPT_OF_A_RUN: usize = 16;
/// A worker is not told that a run has ended, so after this long without a job it removes the
/// folders in which engines have written much.
const IDLE_WITH_FILES: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SetupId(u64);

pub(crate) type Prepared = (SetupId, Result<Arc<Conditions>, JobFailure>);

enum State {
    Preparing {
        _task: AbortOnDropHandle<()>,
    },
    Ready(Arc<Conditions>),
    Failed(Instant),
    /// It met a full disk, and is tried once more when room has been made.
    Crowded,
}

struct Setup {
    /// The run's first job here.
    job: Arc<Job>,
    state: State,
    /// When it last had a job.
    wanted: Instant,
    /// Its folders have been looked at since then.
    is_measured: bool,
    has_made_room: bool,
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
    pub fn new(preparer: Arc<Preparer>, background: Background) -> Self {
        let (report, reports) = mpsc::unbounded_channel();

        Self { preparer, background, all: BTreeMap::new(), next_id: 0, report, reports }
    }

    /// The job's setup, which is started if it is new, and its conditions if they are ready.
    pub fn find(&mut self, job: &Arc<Job>) -> (SetupId, Option<Arc<Conditions>>) {
        // The number of a run is not enough, as the coordinator may have got a new data folder.
        let alike = self.all.iter_mut().find(|(_, it)| it.job.conditions == job.conditions);
        if let Some((&id, setup)) = alike {
            (setup.wanted, setup.is_measured) = (Instant::now(), false);
            let State::Ready(conditions) = &setup.state else { return (id, None) };
            return (id, Some(Arc::clone(conditions)));
        }
        let id = SetupId(self.next_id);
        self.next_id += 1;
        self.start(id, Arc::clone(job), Instant::now(), false);
        (id, None)
    }

    fn start(&mut self, id: SetupId, job: Arc<Job>, now: Instant, make_room: bool) {
        let (preparer, report, first) =
            (Arc::clone(&self.preparer), self.report.clone(), Arc::clone(&job));
        let _task = self.background.spawn(async move {
            if make_room && let Err(failure) = preparer.make_room(&first).await {
                tracing::warn!("{}", failure.error);
            }
            let _ = report.send((id, preparer.conditions(&first).await.map(Arc::new)));
        });
        let state = State::Preparing { _task };
        self.all.insert(
            id,
            Setup { job, state, wanted: now, is_measured: false, has_made_room: make_room },
        );
    }

    /// The next preparation to end. This is safe to cancel.
    pub async fn next(&mut self) -> Option<Prepared> {
        loop {
            let (id, outcome) = self.reports.recv().await?;
            let Some(setup) = self.all.get_mut(&id) else { continue };
            setup.state = match &outcome {
                Ok(conditions) => State::Ready(Arc::clone(conditions)),
                Err(failure) if failure.is_for_lack_of_space() && !setup.has_made_room => {
                    setup.state = State::Crowded;
                    continue;
                }
                Err(_) => State::Failed(Instant::now()),
            };
            return Some((id, outcome));
        }
    }

    /// A game could not be played with these conditions, so they are made anew for later jobs.
    pub fn discard(&mut self, id: SetupId) -> Option<Arc<Conditions>> {
        let setup = self.all.get_mut(&id)?;
        let State::Ready(conditions) = &setup.state else { return None };
        let conditions = Arc::clone(conditions);
        setup.state = State::Failed(Instant::now());
        Some(conditions)
    }

    /// Stops and drops what no job wants any more, and tries again what has failed. Gives the
    /// conditions that were dropped.
    pub fn tidy(
        &mut self,
        now: Instant,
        has_jobs: impl Fn(SetupId) -> bool,
    ) -> Vec<Arc<Conditions>> {
        let is_crowded = self.all.values().any(|setup| matches!(setup.state, State::Crowded));
        let (mut again, mut idle, mut unwanted) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, setup) in &mut self.all {
            let is_wanted = has_jobs(id);
            if is_wanted {
                (setup.wanted, setup.is_measured) = (now, false);
            }
            match &setup.state {
                State::Preparing { .. } if now < setup.wanted + GRACE => {}
                State::Ready(_) if is_wanted => {}
                State::Ready(conditions) if now < setup.wanted + IDLE && !is_crowded => {
                    let is_due = now >= setup.wanted + IDLE_WITH_FILES
                        && !std::mem::replace(&mut setup.is_measured, true);
                    match is_due && conditions.installed.iter().any(|it| it.folder.has_grown()) {
                        true => unwanted.push(id),
                        false => idle.push((setup.wanted, id, setup.job.conditions.run)),
                    }
                }
                State::Failed(at) if now < *at + PAUSE => {}
                State::Failed(_) | State::Crowded if is_wanted => {
                    again.push((id, Arc::clone(&setup.job), matches!(setup.state, State::Crowded)));
                }
                _ => unwanted.push(id),
            }
        }
        again.into_iter().for_each(|(id, job, make_room)| self.start(id, job, now, make_room));
        idle.sort();
        let mut kept = BTreeMap::<_, usize>::new();
        for (_, id, run) in idle.into_iter().rev() {
            let has_room = kept.len() < IDLE_RUNS_KEPT || kept.contains_key(&run);
            match has_room.then(|| kept.entry(run).or_default()) {
                Some(count) if *count < IDLE_KEPT_OF_A_RUN => *count += 1,
                _ => unwanted.push(id),
            }
        }
        let dropped = unwanted.iter().filter_map(|id| match self.all.remove(id)?.state {
            State::Ready(conditions) => Some(conditions),
            _ => None,
        });
        dropped.collect()
    }

    pub fn clear(&mut self) {
        self.all.clear();
    }
}
