//! Taking a data folder, and making way for a `serve`.

use std::fs::File;
use std::time::{Duration, Instant};

use backon::{ConstantBuilder, Retryable};

use crate::state::CoordinatorState;
use crate::{DataFolder, StartError};

/// How often a coordinator that is not persistent looks for a `serve` to make way for.
const POLL: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(15);
const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(10)).without_max_times();

/// The folder is held for as long as the files are open.
pub(crate) async fn take(folder: &DataFolder, persistent: bool) -> Result<Vec<File>, StartError> {
    if !persistent {
        if folder.is_served() {
            return Err(StartError::Locked(folder.path().to_owned()));
        }
        return Ok(vec![folder.lock_for_coordinator()?]);
    }
    // Others share this lock for an instant to see whether it is held, so one failure proves nothing.
    let serve = retry(|| folder.lock_for_serve(), || !folder.is_served()).await?;
    Ok(vec![retry(|| folder.lock_for_coordinator(), || true).await?, serve])
}

async fn retry(
    lock: impl Fn() -> Result<File, StartError>,
    will_be_freed: impl Fn() -> bool,
) -> Result<File, StartError> {
    let deadline = Instant::now() + PATIENCE;
    let may_pass = |error: &StartError| {
        matches!(error, StartError::Locked(_)) && Instant::now() < deadline && will_be_freed()
    };
    (|| std::future::ready(lock())).retry(RETRIES).when(may_pass).await
}

pub(crate) async fn wanted_by_serve(shared: &CoordinatorState) {
    if shared.options.persistent {
        return std::future::pending().await;
    }
    while !shared.folder.is_served() {
        tokio::time::sleep(POLL).await;
    }
}
