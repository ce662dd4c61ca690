//! Pruning games and deleting runs.

use std::collections::BTreeSet;
use std::ops::Range;

use rokade_runs::RunId;

use super::HubState;
use super::pools::own_games;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store::members::MemberRow;
use crate::store::{self, Db, RunRow};

/// A run that has games to prune.
pub(crate) struct Prunable {
    pub id: RunId,
    /// They are among these pairs, which for a shared test are its pool's.
    pub pairs: Range<u64>,
    pub games: u64,
    pub is_datagen: bool,
}

/// The counted games in a `range` of each of these datagens, which may go on meanwhile.
pub(crate) fn prunable_parts(
    db: &Db,
    caller: &Caller,
    ids: &[RunId],
    range: &Range<u64>,
) -> Result<Vec<Prunable>> {
    if ids.is_empty() {
        return Err(Error::invalid("only a run that is named can be pruned in part"));
    }
    let mut runs = Vec::new();
    for &id in ids.iter().collect::<BTreeSet<_>>() {
        let row = store::runs::get(db, id)?;
        caller.require_owner(&row.user, &format!("run {id}"))?;
        row.check_intact()?;
        if row.spec.goal.datagen().is_none() {
            return Err(Error::conflict(format!("run {id} is no datagen, so it is pruned whole")));
        }
        let end = range.end.min(store::tallies::standing(db, id)?.pairs());
        let pairs = range.start.min(end)..end;
        let games = store::games::count(db, id, pairs.start, end)?;
        runs.extend((games > 0).then_some(Prunable { id, pairs, games, is_datagen: true }));
    }
    Ok(runs)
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
    let mut runs: Vec<Prunable> = Vec::new();
    for row in store::runs::ended_ago(db, seconds)? {
        let (id, goal) = (row.id, &row.spec.goal);
        let is_asked = ids.is_empty() || ids.contains(&id);
        // A batch is pruned with its tests, and any other pool only through them.
        let has_batch =
            row.pool.is_some_and(|pool| runs.binary_search_by_key(&pool, |it| it.id).is_ok());
        if !is_asked
            || has_batch
            || goal.is_open_pool()
            || caller.require_owner(&row.user, "").is_err()
        {
            continue;
        }
        let (games, pairs) = match sharing(db, &row)? {
            Some(member) => own_games(db, &member, 0..u64::MAX)?,
            None => (store::games::count(db, id, 0, row.issued)?, 0..row.issued),
        };
        runs.push(Prunable { id, pairs, games, is_datagen: goal.datagen().is_some() });
    }
    runs.retain(|run| run.games > 0);
    Ok(runs)
}

/// `None` if the run has games of its own, as a shared test has too until it is vetted.
fn sharing(db: &Db, row: &RunRow) -> Result<Option<MemberRow>> {
    Ok(store::members::of_run(db, row)?.filter(|member| member.record.is_vetted))
}

impl HubState {
    /// Deletes the games of some of a run's pairs, and says how many games that was.
    pub fn prune(&mut self, caller: &Caller, id: RunId, from: u64, to: u64) -> Result<u64> {
        let row = self.own_run(caller, id)?;
        // A datagen never looks at its counted games again.
        if row.spec.goal.datagen().is_none() || to > store::tallies::standing(&self.db, id)?.pairs()
        {
            self.idle_run(caller, id)?;
        }
        let games = match sharing(&self.db, &row)? {
            Some(member) => self.prune_member(&member, from..to)?,
            None => store::games::prune(&self.db, id, from, to)?,
        };
        if games > 0 {
            store::members::mark_pruned(&self.db, id)?;
            store::runs::update(&self.db, &RunRow { pruned: true, ..row })?;
        }
        Ok(games)
    }

    /// The run is gone at once. Its pairs, games and blobs are left to be collected.
    pub fn delete(&mut self, caller: &Caller, id: RunId) -> Result<()> {
        let row = self.idle_run(caller, id)?;
        let member = store::members::of_run(&self.db, &row).ok().flatten();
        self.delete_tests(id)?;
        self.erase(id)?;
        row.pool.map_or(Ok(()), |pool| self.after_member(pool, id, member))
    }

    pub(super) fn erase(&mut self, id: RunId) -> Result<()> {
        store::runs::delete(&self.db, id)?;
        // A run that was damaged while it was being played is still the scheduler's.
        if self.runs.remove(&id).is_some() {
            self.scheduler.deactivate(id);
        }
        self.forget_history(id)?;
        self.after_commit(move |shared| drop(shared.contexts.write().remove(&id)));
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
