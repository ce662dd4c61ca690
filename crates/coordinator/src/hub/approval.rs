//! Lets a run that brings code be played. The runs that it starts later need no approval of their own.

use rokade_runs::RunId;

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store;

impl HubState {
    pub fn approve(&mut self, caller: &Caller, id: RunId) -> Result<RunId> {
        let mut row = store::runs::get(&self.db, id)?;
        if !caller.token.may_approve(&row.user) {
            return Err(Error::Forbidden(match caller.token.is_approver {
                true => format!("run {id} is your own, so somebody else must approve it"),
                false => "that needs an admin's token, or one that was made with --approver".into(),
            }));
        }
        row.check_readable()?;
        if let Some(batch) = row.pool
            && store::members::pool_facts(&self.db, batch)?.unapproved
        {
            return Err(Error::conflict(format!(
                "run {id} is a test of batch {batch}; approve that"
            )));
        }
        if !row.unapproved {
            // Two people may well approve at the same time.
            let events = store::events::latest(&self.db, id)?;
            return match events.iter().any(|event| event.action == "approved") {
                true => Ok(id),
                false => Err(Error::conflict(format!("run {id} needs no approval"))),
            };
        }
        row.unapproved = false;
        let attached = row.attached;
        match row.state.is_active() {
            true => self.activate(row, attached).map(drop)?,
            false => store::runs::update(&self.db, &row)?,
        }
        tracing::info!(run = id.0, user = caller.user(), "run approved");
        store::events::add(&self.db, id, caller.user(), "approved", None).map(|()| id)
    }
}
