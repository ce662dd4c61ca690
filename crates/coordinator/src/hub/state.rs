//! The hub's state, and the batch that keeps it in step with the disk.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use rokade_engine::{Control, ParamSet};
use rokade_runs::{Fleet, Reason, State};
use rokade_scheduler::{Config, RunId, Scheduler, SessionId};

use super::Hub;
use super::active::ActiveRun;
use super::followers::Followers;
use super::inquiries::Inquiries;
use super::sessions::{ConnectedWorker, Outbound};
use crate::error::{Error, Result};
use crate::server::Reserve;
use crate::state::CoordinatorState;
use crate::store::{self, Db, RunRow};
use crate::{Options, auth};

const CHORE_INTERVAL: Duration = Duration::from_millis(500);

/// Given the error to answer with if the batch failed.
type Reply = Box<dyn FnOnce(Option<&Error>) + Send>;
type Action = Box<dyn FnOnce(&CoordinatorState) + Send>;

pub(crate) struct HubState {
    pub db: Db,
    pub shared: Arc<CoordinatorState>,
    pub(super) hub: Hub,
    pub(super) scheduler: Scheduler,
    pub(super) runs: HashMap<RunId, ActiveRun>,
    /// The pools to look over before the batch ends, each with the members whose runs have changed.
    pub(super) untended: BTreeMap<RunId, BTreeSet<RunId>>,
    pub(super) sessions: HashMap<SessionId, ConnectedWorker>,
    pub(super) followers: Followers,
    pub(super) inquiries: Inquiries,
    /// Each call that is attached to a run holds a strong reference, so no failure can lose count.
    pub(super) attachments: HashMap<RunId, Weak<()>>,
    /// Since when each run that is tied to a client has had none.
    pub(super) abandoned: HashMap<RunId, Duration>,
    /// Stops the referees when the hub ends.
    pub(super) referees: Arc<Control>,
    pub(super) replies: Vec<Reply>,
    pub(super) games_stored: u64,
    pub(super) reserve: Reserve,
    /// The reserve's room is in use, and is not to be taken back yet.
    pub(super) on_reserve: bool,
    /// The database's size, as last committed.
    pub(super) bytes: u64,
    next_chores: Duration,
    after_commit: Vec<Action>,
    /// The scheduler does not match the disk, and is built again before the next task.
    stale: bool,
    /// The last batch came across damage.
    pub(super) suspicious: bool,
    started: Instant,
}

impl HubState {
    /// Takes up what the store holds, which is `replaced` if it is new to the folder.
    pub fn new(db: Db, shared: Arc<CoordinatorState>, hub: Hub, replaced: bool) -> Result<Self> {
        let mut state = Self {
            bytes: db.bytes()?,
            reserve: Reserve::of(&shared.folder),
            // Starting comes first.
            on_reserve: true,
            db,
            scheduler: new_scheduler(&shared.options),
            shared,
            hub,
            runs: HashMap::new(),
            untended: BTreeMap::new(),
            abandoned: HashMap::new(),
            sessions: HashMap::new(),
            followers: Followers::default(),
            inquiries: Inquiries::default(),
            attachments: HashMap::new(),
            referees: Arc::default(),
            replies: Vec::new(),
            games_stored: 0,
            next_chores: Duration::ZERO,
            after_commit: Vec::new(),
            stale: false,
            suspicious: false,
            started: Instant::now(),
        };
        let boot = |hub: &mut Self| hub.boot(replaced);
        match state.batch(boot) {
            Err(Error::Damaged(_)) => {
                state.stale = false;
                state.batch(boot)?
            }
            outcome => outcome?,
        }
        state.on_reserve = false;
        state.reserve.fit(state.bytes);
        Ok(state)
    }

    fn boot(&mut self, replaced: bool) -> Result<()> {
        if store::sets::baseline(&self.db, None) == Ok(None) {
            let digest = store::parameters::write(&self.db, &ParamSet::default())?;
            store::sets::promote(&self.db, digest, "default", None, None)?;
        }
        if replaced {
            self.keep_worker_tokens()?;
        }
        self.load_tokens()?;
        if self.shared.options.persistent {
            // The calls that these uploads were for have ended with the last coordinator.
            store::garbage::give_up_after(&self.db, 0)?;
        }
        // Their clients resume them if they are still there.
        for mut row in store::runs::active(&self.db)?.into_iter().filter(|row| row.attached) {
            row.enter(State::Paused, Some(Reason::Interrupted));
            self.deactivate(&row)?;
        }
        self.restore_runs()
    }

    pub(super) fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn idle_time(&self) -> Duration {
        self.scheduler.next_deadline().saturating_sub(self.now())
    }

    /// The least time between commits. It grows with the fleet, so that more results share a sync
    /// and the pages that it writes, and stays well under a worker's backlog.
    pub(super) fn commit_spacing(&self) -> Duration {
        Duration::from_micros((5000 + 3 * self.sessions.len() as u64).min(50_000))
    }

    /// Does something once the batch is on disk, and never if it fails.
    pub(super) fn after_commit(&mut self, action: impl FnOnce(&CoordinatorState) + Send + 'static) {
        self.after_commit.push(Box::new(action));
    }

    /// Runs `tasks` in one transaction. If that fails, nothing of it was stored, acknowledged or
    /// sent, and the coordinator goes on as if it had restarted.
    pub(super) fn batch(&mut self, tasks: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let writes = self.db.writes();
        let outcome = self.transact(tasks);
        self.suspicious = matches!(outcome, Err(Error::Damaged(_)));
        // Whatever broke the batch, its callers may try again.
        let failure = outcome.as_ref().err().map(Error::unavailable).inspect(|it| self.undo(it));
        if failure.is_none() && self.db.writes() > writes {
            self.shared.storage_error.lock().take();
        }
        // Before the jobs that depend on them go out.
        for run in self.runs.values_mut() {
            let schedule = run.pool.as_mut().and_then(|pool| pool.take_schedule());
            schedule.into_iter().for_each(|schedule| run.context.fold.reschedule(schedule));
        }
        for action in std::mem::take(&mut self.after_commit) {
            action(&self.shared);
        }
        for reply in std::mem::take(&mut self.replies) {
            reply(failure.as_ref());
        }
        outcome
    }

    fn transact(&mut self, tasks: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let writes = self.db.writes();
        let damaged = if self.suspicious { self.damaged_runs()? } else { Vec::new() };
        self.db.begin()?;
        damaged.into_iter().try_for_each(|(id, cause)| self.fail(id, &cause))?;
        if std::mem::take(&mut self.stale) {
            self.restore_runs()?;
        }
        tasks(self)?;
        let now = self.now();
        if now >= self.next_chores {
            self.next_chores = now + CHORE_INTERVAL;
            // A run that is paused here must have all its pairs counted first.
            self.settle()?;
            self.report_activity(now);
            self.pause_abandoned(now)?;
            self.mend_local_tokens()?;
        }
        self.settle()?;
        let bytes = if self.db.writes() > writes { self.cover_growth()? } else { self.bytes };
        self.db.commit().map(|()| self.bytes = bytes)
    }

    /// The error of a task, if its batch must be undone. `writes` are those before the task.
    pub(super) fn fatal<T>(&self, result: &Result<T>, writes: u64) -> Result<()> {
        match result {
            // Damage may show when half the work is done.
            Err(error @ Error::Damaged(_)) if self.db.writes() > writes => Err(error.clone()),
            Err(error) if !error.is_refusal() => Err(error.clone()),
            _ => Ok(()),
        }
    }

    /// The active runs that cannot go on. They are looked for outside a transaction, as SQLite
    /// commits none that has met a broken page.
    fn damaged_runs(&self) -> Result<Vec<(RunId, String)>> {
        let damage = |row: RunRow| match store::pairs::check_playable(&self.db, &row) {
            Err(Error::Damaged(cause)) => Some((row.id, cause)),
            _ => None,
        };
        Ok(store::runs::active(&self.db)?.into_iter().filter_map(damage).collect())
    }

    fn undo(&mut self, error: &Error) {
        let message = error.to_string();
        if self.shared.storage_error.lock().replace(message.clone()).is_none() && !self.suspicious {
            tracing::error!("{message}; nothing is acknowledged until it can write again");
        }
        self.db.roll_back();
        if !self.on_reserve {
            self.reserve.fit(self.bytes);
        }
        self.after_commit.clear();
        for (_, connected) in self.sessions.drain() {
            let _ = connected.outbound.send(Outbound::Close(error.clone()));
        }
        (self.followers, self.inquiries) = Default::default();
        self.shared.connected.lock().clear();
        *self.shared.fleet.lock() = Fleet { games_stored: self.games_stored, ..Fleet::default() };
        self.scheduler = new_scheduler(&self.shared.options);
        self.runs.clear();
        self.untended.clear();
        self.stale = true;
    }
}

impl Drop for HubState {
    fn drop(&mut self) {
        self.referees.stop();
        self.shared.readers.close_idle();
    }
}

fn new_scheduler(options: &Options) -> Scheduler {
    Scheduler::new(Config {
        lease_timeout: options.lease_timeout,
        audit_rate: options.audit_rate,
        secret: u64::from_le_bytes(auth::random()),
        first_job: u64::from_le_bytes(auth::random()),
    })
}
