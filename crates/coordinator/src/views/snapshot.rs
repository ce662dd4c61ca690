//! The cluster at one moment.

use std::cmp::Reverse;
use std::collections::HashSet;

use rokade_runs::{Fleet, RunId, Snapshot, State};

use super::detail::detail;
use super::run::listed;
use crate::error::Result;
use crate::state::CoordinatorState;
use crate::store::{self, Db};

const MAX_RECENT: u32 = 200;

/// The fleet with one `run` in detail, or else with the active runs and so many `recent` ones.
pub(crate) fn snapshot(
    db: &Db,
    shared: &CoordinatorState,
    run: Option<RunId>,
    recent: u32,
) -> Result<Snapshot> {
    let mut snapshot = Snapshot::default();
    if let Some(id) = run {
        snapshot.detail = Some(detail(db, shared, id)?);
    } else {
        let mut rows = store::runs::active(db)?;
        // A batch may have thousands of tests in its queue, which its own row tells of.
        let batches: HashSet<_> =
            rows.iter().filter(|row| row.spec.goal.batch().is_some()).map(|row| row.id).collect();
        rows.retain(|row| match row.pool {
            Some(pool) => row.state == State::Running || !batches.contains(&pool),
            None => !row.spec.goal.is_open_pool(),
        });
        rows.sort_by_key(|row| Reverse(row.id));
        rows.extend(store::runs::recent(db, recent.min(MAX_RECENT))?);
        snapshot.runs =
            rows.into_iter().map(|row| listed(db, shared, row)).collect::<Result<_>>()?;
        snapshot.states = store::runs::count_by_state(db)?;
    }
    let fleet = shared.fleet.lock().clone();
    snapshot.fleet = Fleet {
        quarantined: store::workers::count_quarantined(db)?,
        undelivered: store::outbox::count(db)?,
        storage_error: shared.storage_error.lock().clone(),
        ..fleet
    };
    Ok(snapshot)
}
