//! `MonitorService`.

use std::sync::Arc;
use std::time::Duration;

use rokade_proto::v1::{self, monitor_service_server::MonitorService};
use rokade_scheduler::RunId;
use rusqlite::Connection;
use tokio::time::{sleep, timeout};
use tonic::{Request, Response, Status};

use super::{Answer, Services, Stream};
use crate::auth::{Right, authorize};
use crate::error::Result;
use crate::state::CoordinatorState;
use crate::{store, views};

const MAX_RECENT: u32 = 200;
/// A watcher gets news of a run's state after the first, and of anything else after both.
const LEAST_PAUSE: Duration = Duration::from_millis(100);
const FURTHER_PAUSE: Duration = Duration::from_millis(400);

#[tonic::async_trait]
impl MonitorService for Services {
    type WatchSnapshotsStream = Stream<v1::Snapshot>;

    async fn get_snapshot(&self, request: Request<v1::SnapshotRequest>) -> Answer<v1::Snapshot> {
        let (_, request) = authorize(request, Right::Read)?;
        take(&self.shared, request).await.map(Response::new)
    }

    async fn watch_snapshots(
        &self,
        request: Request<v1::SnapshotRequest>,
    ) -> Answer<Stream<v1::Snapshot>> {
        let (caller, request) = authorize(request, Right::Read)?;
        self.stream(&caller, |Self { shared, .. }, stream| async move {
            let (mut transitions, mut last) = (shared.transitions.subscribe(), None);
            loop {
                let now = take(&shared, request).await?;
                if last.as_ref() != Some(&now) {
                    stream.send(last.insert(now).clone()).await?;
                }
                sleep(LEAST_PAUSE).await;
                let _ = timeout(FURTHER_PAUSE, transitions.changed()).await;
            }
        })
    }
}

async fn take(
    shared: &Arc<CoordinatorState>,
    asked: v1::SnapshotRequest,
) -> Result<v1::Snapshot, Status> {
    let _turn = if asked.run.is_some() { shared.histories.turn().await } else { None };
    shared.read(move |db, shared| snapshot(db, shared, asked)).await
}

fn snapshot(
    db: &Connection,
    shared: &CoordinatorState,
    asked: v1::SnapshotRequest,
) -> Result<v1::Snapshot> {
    let mut snapshot = v1::Snapshot::default();
    if let Some(id) = asked.run {
        snapshot.detail = Some(shared.histories.detail(db, shared, RunId(id))?);
    } else {
        let mut rows = store::runs::active(db)?;
        rows.sort_by_key(|row| std::cmp::Reverse(row.id));
        rows.extend(store::runs::recent(db, asked.recent.min(MAX_RECENT))?);
        let listed = rows.into_iter().map(|row| views::listed(db, shared, row));
        snapshot.runs = listed.collect::<Result<_>>()?;
        snapshot.states = store::runs::count_by_state(db)?;
    }
    let fleet = shared.fleet.lock().clone();
    snapshot.fleet = Some(v1::Fleet {
        quarantined: store::workers::count_quarantined(db)?,
        undelivered: store::outbox::count(db)?,
        storage_error: shared.storage_error.lock().clone().unwrap_or_default(),
        ..fleet
    });
    Ok(snapshot)
}
