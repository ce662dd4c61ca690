//! The cluster at one moment.

use std::collections::HashSet;

use rokade_runs::{Fleet, RunFilter, RunId, Snapshot, State};

use super::detail::detail;
use super::run::listed;
use crate::error::Result;
use crate::state::CoordinatorState;
use crate::store::{self, Db};

const MAX_RECENT: u32 = 200;

/// The fleet with one `run` in detail, or else with the active runs and so many `recent` ones
/// that pass a `filter`. With none, it lists no run.
pub(crate) fn snapshot(
    db: &Db,
    shared: &CoordinatorState,
    run: Option<RunId>,
    filter: Option<&RunFilter>,
    recent: u32,
) -> Result<Snapshot> {
    let mut snapshot = Snapshot::default();
    if let Some(id) = run {
        snapshot.detail = Some(detail(db, shared, id)?);
    } else if let Some(filter) = filter {
        let mut rows = store::listing::active(db, filter)?;
        // A batch may have thousands of tests in its queue, which its own row tells of.
        let batches: HashSet<_> =
            rows.iter().filter(|row| row.spec.goal.batch().is_some()).map(|row| row.id).collect();
        rows.retain(|row| match row.pool {
            Some(pool) => row.state == State::Running || !batches.contains(&pool),
            None => true,
        });
        rows.extend(store::listing::recent(db, filter, recent.min(MAX_RECENT))?);
        snapshot.runs =
            rows.into_iter().map(|row| listed(db, shared, row)).collect::<Result<_>>()?;
        snapshot.states = store::listing::count_by_state(db)?;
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
