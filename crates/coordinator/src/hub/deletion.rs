//! Pruning games and deleting runs.

use rokade_runs::RunId;

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store::{self, Db, RunRow};

/// A run that has games to prune.
pub(crate) struct Prunable {
    pub id: RunId,
    /// It has no pair from this index on.
    pub issued: u64,
    pub games: u64,
}

/// The caller's runs that ended at least so many `seconds` ago: those of `ids`, or all if that is
/// empty. This only reads, so it need not run on the hub.
pub(crate) fn prunable(
    db: &Db,
    caller: &Caller,
    ids: &[RunId],
    seconds: u64,
) -> Result<Vec<Prunable>> {
    for &id in ids {
        let row = store::runs::get(db, id)?;
        caller.require_owner(&row.user, &format!("run {id}"))?;
        row.check_intact()?;
        if !row.state.has_ended() {
            return Err(Error::conflict(format!("run {id} has not ended")));
        }
    }
    let mut runs = Vec::new();
    for RunRow { id, user, issued, .. } in store::runs::ended_ago(db, seconds)? {
        if (ids.is_empty() || ids.contains(&id)) && caller.require_owner(&user, "").is_ok() {
            runs.push(Prunable { id, issued, games: store::games::count(db, id, 0, issued)? });
        }
    }
    runs.retain(|run| run.games > 0);
    Ok(runs)
}

impl HubState {
    /// Deletes the games of some of a run's pairs, and says how many games that was.
    pub fn prune(&mut self, caller: &Caller, id: RunId, from: u64, to: u64) -> Result<u64> {
        let row = self.idle_run(caller, id)?;
        let games = store::games::prune(&self.db, id, from, to)?;
        if games > 0 {
            store::runs::update(&self.db, &RunRow { pruned: true, ..row })?;
        }
        Ok(games)
    }

    /// The run is gone at once. Its pairs, games and blobs are left to be collected.
    pub fn delete(&mut self, caller: &Caller, id: RunId) -> Result<()> {
        self.idle_run(caller, id)?;
        store::runs::delete(&self.db, id)?;
        // A run that was damaged while it was being played is still the scheduler's.
        if self.runs.remove(&id).is_some() {
            self.scheduler.deactivate(id);
        }
        self.after_commit(move |shared| {
            shared.histories.forget(id);
            shared.contexts.write().remove(&id);
        });
        self.announce_transition();
        Ok(())
    }

    fn idle_run(&self, caller: &Caller, id: RunId) -> Result<RunRow> {
        let row = self.own_run(caller, id)?;
        if row.state.is_active() {
            return Err(Error::conflict(format!("run {id} is active; stop it first")));
        }
        Ok(row)
    }
}
