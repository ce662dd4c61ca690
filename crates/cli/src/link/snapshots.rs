//! Follows the cluster through any outage.

use std::time::Duration;

use rokade_proto::{explain, is_transient, v1};
use tokio::sync::watch;
use tokio::time::sleep;
use tonic::Status;

use super::Link;

const RETRY: Duration = Duration::from_millis(500);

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
        loop {
            let listen = async {
                let call = self.try_call(async |c| c.monitor().watch_snapshots(request).await);
                let mut snapshots = call.await?;
                while let Some(snapshot) = snapshots.message().await? {
                    news.send_replace(News { snapshot: Some(snapshot), outage: None });
                }
                Ok(())
            };
            let status = listen.await.err().unwrap_or_else(|| Status::unavailable("it has gone"));
            if !is_transient(&status) {
                return status;
            }
            news.send_modify(|news| news.outage = Some(explain(&status)));
            sleep(RETRY).await;
        }
    }
}
