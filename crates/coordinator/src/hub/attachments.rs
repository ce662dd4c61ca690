//! Runs that are tied to a client, and are paused when it goes away.

use std::sync::{Arc, Weak};

use rokade_runs::{Reason, RunId, State};

use super::HubState;
use crate::auth::Caller;
use crate::error::Result;
use crate::store;

impl HubState {
    /// The run counts as attached while the result lives.
    pub fn attach(&mut self, caller: &Caller, id: RunId) -> Result<Arc<()>> {
        let row = self.own_run(caller, id)?;
        if (row.state, row.reason) == (State::Paused, Some(Reason::Interrupted)) {
            self.activate(row, true)?;
        }
        self.attachments.retain(|_, calls| calls.strong_count() > 0);
        let hold = self.attachments.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        self.attachments.insert(id, Arc::downgrade(&hold));
        Ok(hold)
    }

    /// Whether a run is tied to a client, and has none.
    pub(super) fn is_abandoned(&self, id: RunId) -> bool {
        self.runs.get(&id).is_some_and(|run| run.attached)
            && self.attachments.get(&id).is_none_or(|calls| calls.strong_count() == 0)
    }

    pub fn pause_if_abandoned(&mut self, id: RunId) -> Result<()> {
        if self.is_abandoned(id) {
            let mut row = store::runs::get(&self.db, id)?;
            row.enter(State::Paused, Some(Reason::Interrupted));
            self.deactivate(&row)?;
        }
        Ok(())
    }
}
