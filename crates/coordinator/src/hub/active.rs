//! Giving runs to the scheduler, and taking them back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rokade_proto::v1::{self, Reason, RunState};
use rokade_scheduler::{RunId, RunPlan, RunProgress};

use super::HubState;
use crate::error::{Error, Result};
use crate::play::RunContext;
use crate::store::runs::RunRow;
use crate::{store, submit, views};

/// A run that the scheduler has.
pub(super) struct ActiveRun {
    pub context: Arc<RunContext>,
    /// Its stored state is `running`.
    pub started: bool,
    pub scaling: v1::ClockScaling,
    /// Since when an attached run has had no client.
    pub abandoned: Option<Duration>,
    pub attached: bool,
    /// Pairs stored since it was activated, now and at recent times.
    pub stored: u64,
    pub history: VecDeque<(Duration, u64)>,
}

impl HubState {
    /// Hands the scheduler the runs that the store has as active.
    pub(super) fn restore_runs(&mut self) -> Result<()> {
        for row in store::runs::active(&self.db)? {
            if let Some((plan, progress)) = self.load(row.id)? {
                self.scheduler.restore(self.now(), row.id, plan, progress);
            }
        }
        Ok(())
    }

    pub(super) fn activate(&mut self, mut row: RunRow, attached: bool) -> Result<RunId> {
        row.enter(RunState::Queued, Reason::Unspecified);
        row.attached = attached;
        store::runs::update(&self.db, &row)?;
        store::runs::set_setup_failure(&self.db, row.id, None)?;
        self.announce_transition();
        self.reload(row.id).map(|()| row.id)
    }

    /// Hands the scheduler a run afresh, as the store has it.
    pub(super) fn reload(&mut self, id: RunId) -> Result<()> {
        if let Some((plan, progress)) = self.load(id)? {
            self.scheduler.activate(id, plan, progress);
        }
        Ok(())
    }

    /// Gets a run ready for the scheduler, or fails it if this build cannot make sense of it.
    fn load(&mut self, id: RunId) -> Result<Option<(RunPlan, RunProgress)>> {
        self.delete_flagged(id)?;
        let row = &store::runs::get(&self.db, id)?;
        let loaded = submit::goal(&row.spec, row.extended).and_then(|mut goal| {
            goal.max_pairs = goal.max_pairs.into_iter().chain(row.openings).min();
            Ok((goal, RunContext::load(&self.db, &self.shared.books, row)?))
        });
        let (goal, context) = match loaded {
            Ok((goal, context)) => (goal, Arc::new(context)),
            Err(Error::Refused(status)) => return self.fail(id, status.message()).map(|()| None),
            Err(error) => return Err(error),
        };
        let plan = RunPlan {
            user: row.user.clone(),
            priority: row.spec.priority,
            goal,
            reproducible: row.reproducible,
            timed: context.is_timed(),
            threads: context.threads(),
            memory_mb: context.memory_mb(),
            fingerprint: context.build.fingerprint[..].try_into().unwrap_or_default(),
            extras: context.extras(),
            lag: row.spec.tune().map(|goal| goal.lag),
        };
        let run = ActiveRun {
            context: Arc::clone(&context),
            started: row.state == RunState::Running,
            scaling: v1::ClockScaling {
                reference_nps: row.spec.reference_nps.unwrap_or(row.scaling.reference_nps),
                ..row.scaling
            },
            abandoned: None,
            attached: row.attached,
            stored: 0,
            history: VecDeque::new(),
        };
        self.runs.insert(row.id, run);
        self.after_commit(move |shared| drop(shared.contexts.write().insert(context.id, context)));
        Ok(Some((plan, store::pairs::progress(&self.db, row)?)))
    }

    /// Deletes the pairs that quarantined workers played.
    pub(super) fn delete_flagged(&mut self, id: RunId) -> Result<()> {
        self.after_commit(move |shared| shared.histories.forget(id));
        store::pairs::delete_flagged(&self.db, id)
    }

    pub(super) fn fail(&mut self, id: RunId, error: &str) -> Result<()> {
        tracing::info!(run = id.0, "run failed: {error}");
        let mut row = store::runs::get(&self.db, id)?;
        row.enter(RunState::Failed, Reason::Unspecified);
        row.error = error.to_owned();
        self.deactivate(&row).map(drop)
    }

    /// Stores a run that is no longer to be played, and cancels its jobs.
    pub(super) fn deactivate(&mut self, row: &RunRow) -> Result<RunId> {
        let id = row.id;
        self.scheduler.deactivate(id);
        self.runs.remove(&id);
        self.after_commit(move |shared| drop(shared.contexts.write().remove(&id)));
        self.announce_transition();
        store::runs::update(&self.db, row)?;
        if row.state.has_ended() && self.shared.options.outbox {
            // A run whose parameters this build cannot read has ended all the same.
            let run = views::full(&self.db, &self.shared, id)
                .or_else(|_| views::listed(&self.db, &self.shared, row.clone()))?;
            let tune = row.spec.tune().and_then(|_| views::tune(&self.db, &self.shared, id).ok());
            let ended = v1::RunDetail { run: Some(run), tune, ..Default::default() };
            store::outbox::push(&self.db, &ended)?;
        }
        Ok(id)
    }

    pub(super) fn announce_transition(&mut self) {
        self.after_commit(|shared| shared.transitions.send_replace(()));
    }
}
