//! Follows the cluster through any outage.

use std::convert::Infallible;
use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use rokade_proto::{explain, is_transient, v1};
use tokio::sync::watch;
use tonic::Status;

use super::Link;

const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(500)).without_max_times();

/// The last that was heard of the cluster.
#[derive(Clone, Default)]
pub(crate) struct News {
    pub snapshot: Option<v1::Snapshot>,
    /// Why that is out of date, if it is.
    pub outage: Option<String>,
}

impl Link {
    pub async fn snapshot(&self, request: v1::SnapshotRequest) -> Result<v1::Snapshot, Status> {
        self.try_call(async |client| client.monitor().get_snapshot(request).await).await
    }

    /// Keeps `news` current. It ends only for a reason that will not pass.
    pub async fn follow(&self, request: v1::SnapshotRequest, news: &watch::Sender<News>) -> Status {
        let listen = || async {
            let call = self.try_call(async |c| c.monitor().watch_snapshots(request).await);
            let mut snapshots = call.await?;
            while let Some(snapshot) = snapshots.message().await? {
                news.send_replace(News { snapshot: Some(snapshot), outage: None });
            }
            Err::<Infallible, _>(Status::unavailable("it has gone"))
        };
        let tell = |status: &Status, _| news.send_modify(|it| it.outage = Some(explain(status)));
        let Err(status) = listen.retry(RETRIES).when(is_transient).notify(tell).await;
        status
    }
}
