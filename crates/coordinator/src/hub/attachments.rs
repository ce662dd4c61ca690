//! Runs that are tied to a client, and are paused when it goes away.

use std::sync::{Arc, Weak};
use std::time::Duration;

use rokade_runs::{Reason, RunId, State};

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store;

/// How long an attached run waits for its client's first call.
const PATIENCE: Duration = Duration::from_secs(30);

impl HubState {
    /// The run counts as attached while the result lives.
    pub fn attach(&mut self, caller: &Caller, id: RunId) -> Result<Arc<()>> {
        let row = self.own_run(caller, id)?;
        if (row.state, row.reason) == (State::Paused, Some(Reason::Interrupted)) {
            self.check_rejoining(&row)?;
            self.activate(row, true)?;
        }
        self.attachments.retain(|_, calls| calls.strong_count() > 0);
        let hold = self.attachments.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        self.attachments.insert(id, Arc::downgrade(&hold));
        Ok(hold)
    }

    /// The active runs that are tied to a client, and have none.
    fn without_clients(&self) -> impl Iterator<Item = RunId> {
        let own = self.runs.iter().filter(|(_, run)| run.attached && run.vetted_for.is_none());
        let pools = self.runs.values().filter_map(|run| run.pool.as_ref());
        let attached = own.map(|(&id, _)| id).chain(pools.flat_map(|pool| pool.attached_runs()));
        attached.filter(|&id| self.has_no_client(id))
    }

    fn has_no_client(&self, id: RunId) -> bool {
        self.attachments.get(&id).is_none_or(|calls| calls.strong_count() == 0)
    }

    /// Pauses the runs that have been without their clients for too long.
    pub(super) fn pause_abandoned(&mut self, now: Duration) -> Result<()> {
        let since = |id| (id, self.abandoned.get(&id).copied().unwrap_or(now));
        self.abandoned = self.without_clients().map(since).collect();
        let due: Vec<_> = self.abandoned.extract_if(|_, since| now >= *since + PATIENCE).collect();
        due.into_iter().try_for_each(|(id, _)| self.pause_if_abandoned(id))
    }

    pub fn pause_if_abandoned(&mut self, id: RunId) -> Result<()> {
        let mut row = match store::runs::get(&self.db, id) {
            Err(Error::NotFound(_)) => return Ok(()),
            row => row?,
        };
        let is_abandoned = match row.unapproved {
            true => row.attached && self.has_no_client(id),
            false => self.without_clients().any(|abandoned| abandoned == id),
        };
        if is_abandoned && row.state.is_active() {
            row.enter(State::Paused, Some(Reason::Interrupted));
            self.deactivate(&row)?;
        }
        Ok(())
    }
}
