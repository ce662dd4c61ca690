//! Ends a worker that has nothing to do.

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use crate::background::Background;
use crate::slots::Cores;

const PERIOD: Duration = Duration::from_millis(250);

/// Fires `stop` once there has been no game, download or build for `limit`, connected or not.
pub(crate) async fn stop_after(
    limit: Duration,
    cores: Cores,
    background: Background,
    stop: CancellationToken,
) {
    let (mut since, mut seen) = (Instant::now(), (0, 0));
    while since.elapsed() < limit {
        tokio::time::sleep(PERIOD).await;
        if stop.is_cancelled() {
            return;
        }
        let done = (cores.pairs_begun(), background.progress());
        if done != seen || cores.are_busy() {
            (since, seen) = (Instant::now(), done);
        }
    }
    tracing::info!("leaving, after {limit:?} with nothing to play");
    stop.cancel();
}
