//! Giving runs to the scheduler, and taking them back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rokade_arena::Digest;
use rokade_runs::{ClockScaling, State};
use rokade_scheduler::{Extras, Needs, PairIndex, RunId, RunPlan, RunProgress};

use super::HubState;
use super::pools::{ActivePool, VETTING};
use crate::error::Result;
use crate::play::RunContext;
use crate::store::{self, RunRow};
use crate::views;

/// A run that the scheduler has.
pub(super) struct ActiveRun {
    pub context: Arc<RunContext>,
    /// Its stored state is `running`.
    pub started: bool,
    pub scaling: ClockScaling,
    /// Its members, if it plays for those.
    pub pool: Option<ActivePool>,
    /// The pool that it is to join, if it is a shared test that plays its first games alone.
    pub vetted_for: Option<RunId>,
    pub attached: bool,
    /// Pairs stored since it was activated, now and at recent times.
    pub stored: u64,
    pub history: VecDeque<(Duration, u64)>,
    /// When the last of them came.
    pub stored_at: Duration,
    /// No worker can play it.
    pub is_stalled: bool,
}

impl HubState {
    /// Hands the scheduler the runs that the store has as active.
    pub(super) fn restore_runs(&mut self) -> Result<()> {
        for row in store::runs::active(&self.db)? {
            if let Some(pool) = row.pool {
                // Its pool is restored itself, unless that is damaged.
                self.tend_later(pool, Some(row.id));
                continue;
            }
            if let Some((plan, needs, progress)) = self.load(row.id)? {
                self.scheduler.restore_with(self.now(), row.id, plan, needs, progress);
                self.prepare(row.id);
            }
        }
        Ok(())
    }

    pub(super) fn activate(&mut self, mut row: RunRow, attached: bool) -> Result<RunId> {
        row.enter(State::Queued, None);
        row.attached = attached;
        if !row.unapproved {
            self.join_pool(&mut row)?;
        }
        store::runs::update(&self.db, &row)?;
        store::runs::set_setup_failure(&self.db, row.id, None)?;
        self.announce_transition();
        if let Some(pool) = row.pool {
            store::members::set_suspended(&self.db, row.id, false)?;
            self.tend_later(pool, Some(row.id));
            // The scheduler has it only while it is vetted.
            if !self.runs.contains_key(&row.id) {
                return Ok(row.id);
            }
        }
        if row.spec.goal.batch().is_some() {
            self.wake_members(row.id)?;
        }
        self.reload(row.id).map(|()| row.id)
    }

    /// Hands the scheduler a run afresh, as the store has it.
    pub(super) fn reload(&mut self, id: RunId) -> Result<()> {
        if let Some((plan, needs, progress)) = self.load(id)? {
            self.scheduler.activate_with(id, plan, needs, progress);
            self.prepare(id);
        }
        Ok(())
    }

    /// Tells the scheduler what the plan of a run that it has just got does not say.
    fn prepare(&mut self, id: RunId) {
        if self.pool(id).is_some() {
            self.scheduler.compare_afresh(id);
        }
        self.restrict(id);
    }

    /// Keeps a run's jobs within a message, and holds back those that cannot be made yet.
    pub(super) fn restrict(&mut self, id: RunId) {
        if let Some(ActiveRun { context, pool, vetted_for, .. }) = self.runs.get(&id) {
            self.scheduler.limit_jobs(id, context.job_pairs());
            self.scheduler.hold(id, context.openings.behind().is_some());
            if let Some(end) = context.fold.horizon() {
                self.scheduler.issue_before(id, PairIndex(end));
            }
            pool.iter().for_each(|pool| pool.steer(&mut self.scheduler));
            let mut patrons = pool.as_ref().map_or_else(Vec::new, ActivePool::patrons);
            let anchors = self.followers.anchors(&[&patrons[..], &[id]].concat());
            patrons.extend(anchors.into_iter().chain(*vetted_for));
            self.scheduler.play_for(id, patrons);
        }
    }

    /// Fails a run whose pairs cannot be made, unless it was loaded anew or has ended since.
    pub fn give_up(&mut self, context: &Arc<RunContext>, error: &str) -> Result<()> {
        let is_current =
            self.runs.get(&context.id).is_some_and(|run| Arc::ptr_eq(&run.context, context));
        if is_current { self.fail(context.id, error) } else { Ok(()) }
    }

    /// Gets a run ready for the scheduler, or fails it if this build cannot make sense of it. Every
    /// way to a worker leads through here, so this is where an unapproved run stops.
    fn load(&mut self, id: RunId) -> Result<Option<(RunPlan, Needs, RunProgress)>> {
        if store::runs::get(&self.db, id)?.unapproved {
            return Ok(None);
        }
        let pool = match self.load_pool(id) {
            Err(error) if error.is_refusal() => {
                return self.fail(id, &error.to_string()).map(|()| None);
            }
            pool => pool?,
        };
        if pool.is_none() {
            self.delete_flagged(id)?;
        }
        let row = &store::runs::get(&self.db, id)?;
        let context =
            match RunContext::load(&self.db, &self.shared.books, self.shared.folder.scratch(), row)
            {
                Err(error) if error.is_refusal() => {
                    return self.fail(id, &error.to_string()).map(|()| None);
                }
                context => Arc::new(context?),
            };
        let (plan, spec) = (plan(row, &context), &row.spec);
        let needs = Needs::new(spec.worker_features().bits(), spec.required_build().is_none());
        let stand_in = spec.build.is_reproduced().then(|| rokade_arena::fingerprint().into());
        let needs = needs.with_stand_in(stand_in).of_class(self.open_class(&spec.requirements));
        let reference_nps = spec.reference_nps.unwrap_or(row.scaling.reference_nps);
        let run = ActiveRun {
            context: Arc::clone(&context),
            started: row.state == State::Running,
            scaling: ClockScaling { reference_nps, ..row.scaling },
            pool,
            vetted_for: row.pool,
            attached: row.attached,
            stored: 0,
            history: VecDeque::new(),
            stored_at: Duration::ZERO,
            is_stalled: false,
        };
        self.runs.insert(id, run);
        self.after_commit(move |shared| drop(shared.contexts.write().insert(id, context)));
        Ok(Some((plan, needs, store::pairs::progress(&self.db, row)?)))
    }

    /// Deletes the pairs that quarantined workers played.
    pub(super) fn delete_flagged(&mut self, id: RunId) -> Result<()> {
        if !store::flags::workers(&self.db, id)?.is_empty() {
            self.forget_history(id)?;
        }
        store::pairs::delete_flagged(&self.db, id)
    }

    /// For a run whose counted pairs are deleted.
    pub(super) fn forget_history(&mut self, id: RunId) -> Result<()> {
        // At once, so that this batch saves none of it; and after the commit, for readers.
        self.shared.histories.forget(id);
        self.after_commit(move |shared| shared.histories.forget(id));
        store::histories::delete(&self.db, id)
    }

    pub(super) fn fail(&mut self, id: RunId, error: &str) -> Result<()> {
        tracing::info!(run = id.0, "run failed: {error}");
        let mut row = store::runs::get(&self.db, id)?;
        row.enter(State::Failed, None);
        row.error = Some(error.to_owned());
        self.deactivate(&row).map(drop)
    }

    /// Stores a run that is no longer to be played, and cancels its jobs.
    pub(super) fn deactivate(&mut self, row: &RunRow) -> Result<RunId> {
        self.withdraw(row)?;
        if let Some(pool) = row.pool {
            store::members::set_suspended(&self.db, row.id, false)?;
            self.tend_later(pool, Some(row.id));
        }
        if row.spec.goal.pool().is_some() {
            self.suspend_members(row)?;
        }
        self.notify(row).map(|()| row.id)
    }

    /// The part of that which concerns the run alone.
    pub(super) fn withdraw(&mut self, row: &RunRow) -> Result<()> {
        let id = row.id;
        self.scheduler.deactivate(id);
        self.runs.remove(&id);
        self.after_commit(move |shared| drop(shared.contexts.write().remove(&id)));
        self.announce_transition();
        store::runs::update(&self.db, row)
    }

    /// Has the webhook told of a run that has ended, unless it is a pool that nobody submitted.
    pub(super) fn notify(&self, row: &RunRow) -> Result<()> {
        if row.state.has_ended() && !row.spec.goal.is_open_pool() && self.shared.options.outbox {
            store::outbox::push(&self.db, views::ended(&self.db, &self.shared, row)?)?;
        }
        Ok(())
    }

    pub(super) fn announce_transition(&mut self) {
        self.after_commit(|shared| shared.transitions.send_replace(()));
    }
}

fn plan(row: &RunRow, context: &RunContext) -> RunPlan {
    let mut goal = if row.pool.is_some() { VETTING } else { row.spec.stop_rules(row.extended) };
    goal.max_pairs = goal.max_pairs.into_iter().chain(row.openings).min();
    RunPlan {
        user: row.user.clone(),
        priority: row.spec.priority,
        goal,
        reproducible: row.reproducible,
        timed: context.is_timed(),
        threads: context.threads(),
        memory_mb: context.memory_mb(),
        fingerprint: row.spec.build.fingerprint.into(),
        extras: Extras {
            external: row.spec.players.iter().any(|player| player.external().is_some()),
            platform: context.platform().map(platform_id),
            syzygy_pieces: context.syzygy_pieces(),
        },
        lag: row.spec.goal.lag(),
    }
}

/// A platform as the scheduler knows it.
pub(super) fn platform_id(platform: &str) -> [u8; 32] {
    Digest::of(platform.as_bytes()).into()
}
