//! `MonitorService`.

use std::time::Duration;

use rokade_proto::v1::{self, monitor_service_server::MonitorService};
use rokade_runs::{RunFilter, RunId, Snapshot};
use tokio::time::{sleep, timeout};
use tonic::Request;

use super::authorize::authorize;
use super::{Answer, Services, Stream, answer};
use crate::auth::{Caller, Right};
use crate::error::Result;
use crate::views;

/// A watcher gets news of a run's state after the first, and of anything else after both.
const LEAST_PAUSE: Duration = Duration::from_millis(100);
const FURTHER_PAUSE: Duration = Duration::from_millis(400);

/// What a snapshot is to have.
#[derive(Clone)]
pub(super) struct Asked {
    pub run: Option<RunId>,
    /// `None` if no run can fit it.
    pub filter: Option<RunFilter>,
    pub recent: u32,
}

impl From<v1::SnapshotRequest> for Asked {
    fn from(v1::SnapshotRequest { run, recent }: v1::SnapshotRequest) -> Self {
        Self { run: run.map(RunId), filter: Some(RunFilter::default()), recent }
    }
}

#[tonic::async_trait]
impl MonitorService for Services {
    type WatchSnapshotsStream = Stream<v1::Snapshot>;

    async fn get_snapshot(&self, request: Request<v1::SnapshotRequest>) -> Answer<v1::Snapshot> {
        let (_, request) = authorize(request, Right::Read)?;
        answer(self.snapshot(request.into()).await?)
    }

    async fn watch_snapshots(
        &self,
        request: Request<v1::SnapshotRequest>,
    ) -> Answer<Stream<v1::Snapshot>> {
        let (caller, request) = authorize(request, Right::Read)?;
        self.stream_snapshots(&caller, request.into())
    }
}

impl Services {
    pub(super) async fn snapshot(&self, Asked { run, filter, recent }: Asked) -> Result<Snapshot> {
        let turn =
            if run.is_some() { Some(self.shared.histories.turns.take().await) } else { None };
        let read = self.shared.read(move |db, shared| {
            let _turn = turn;
            views::snapshot(db, shared, run, filter.as_ref(), recent)
        });
        read.await
    }

    pub(super) fn stream_snapshots(
        &self,
        caller: &Caller,
        asked: Asked,
    ) -> Answer<Stream<v1::Snapshot>> {
        self.stream(caller, |services, stream| async move {
            let (mut transitions, mut last) = (services.shared.transitions.subscribe(), None);
            loop {
                let now = services.snapshot(asked.clone()).await?;
                if last.as_ref() != Some(&now) {
                    stream.send(last.insert(now).clone().into()).await?;
                }
                sleep(LEAST_PAUSE).await;
                let _ = timeout(FURTHER_PAUSE, transitions.changed()).await;
            }
        })
    }
}
