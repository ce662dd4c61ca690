//! `MonitorService`.

use std::sync::Arc;
use std::time::Duration;

use rokade_proto::v1::{self, monitor_service_server::MonitorService};
use rokade_runs::{RunId, Snapshot};
use tokio::time::{sleep, timeout};
use tonic::Request;

use super::authorize::authorize;
use super::{Answer, Services, Stream, answer};
use crate::auth::Right;
use crate::error::Result;
use crate::state::CoordinatorState;
use crate::views;

/// A watcher gets news of a run's state after the first, and of anything else after both.
const LEAST_PAUSE: Duration = Duration::from_millis(100);
const FURTHER_PAUSE: Duration = Duration::from_millis(400);

#[tonic::async_trait]
impl MonitorService for Services {
    type WatchSnapshotsStream = Stream<v1::Snapshot>;

    async fn get_snapshot(&self, request: Request<v1::SnapshotRequest>) -> Answer<v1::Snapshot> {
        let (_, request) = authorize(request, Right::Read)?;
        answer(take(&self.shared, request).await?)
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
                    stream.send(last.insert(now).clone().into()).await?;
                }
                sleep(LEAST_PAUSE).await;
                let _ = timeout(FURTHER_PAUSE, transitions.changed()).await;
            }
        })
    }
}

async fn take(shared: &Arc<CoordinatorState>, asked: v1::SnapshotRequest) -> Result<Snapshot> {
    let turn = if asked.run.is_some() { Some(shared.histories.turns.take().await) } else { None };
    let read = shared.read(move |db, shared| {
        let _turn = turn;
        views::snapshot(db, shared, asked.run.map(RunId), asked.recent)
    });
    read.await
}
