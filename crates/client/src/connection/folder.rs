//! The data folder's coordinator, which this process starts when nobody else holds the folder.

use std::time::{Duration, Instant};

use backon::{ConstantBuilder, Retryable};
use rokade_coordinator::{Coordinator, DataFolder, Endpoint, LocalToken, Options, StartError};
use rokade_proto::{Client, TargetError, Trust, explain, v1};
use tokio::sync::Mutex;
use tokio::time::timeout;
use tonic::Status;

use crate::{Listener, Notice};

/// How long to try for a folder's coordinator, which may be starting or changing hands.
const FOLDER_PATIENCE: Duration = Duration::from_secs(30);
const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(25)).without_max_times();
const SILENT_WAIT: Duration = Duration::from_secs(3);
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

/// A coordinator that had to be started is left in `own`.
pub(super) async fn reach(
    folder: &DataFolder,
    role: LocalToken,
    own: &mut Option<Coordinator>,
    tell: Listener,
) -> Result<Client, Status> {
    if !folder.path().exists() {
        tell(Notice::Note(format!("Starting a new data folder, {}", folder.path().display())));
    }
    let mut reach = std::pin::pin!(start_or_find(folder, role, own));
    if let Ok(outcome) = timeout(SILENT_WAIT, &mut reach).await {
        return outcome;
    }
    let folder = folder.path().display();
    tell(Notice::Note(format!("Waiting for the rokade that holds {folder}. Is it suspended?")));
    reach.await
}

async fn start_or_find(
    folder: &DataFolder,
    role: LocalToken,
    own: &mut Option<Coordinator>,
) -> Result<Client, Status> {
    let deadline = Instant::now() + FOLDER_PATIENCE;

    let own = Mutex::new(own);
    // The inner error is final.
    let attempt = || async {
        match Coordinator::start(folder, Options::default()).await {
            Ok(coordinator) => **own.lock().await = Some(coordinator),
            Err(StartError::Locked(_)) => {}
            Err(error) => return Ok(Err(Status::aborted(error.to_string()))),
        }
        probe(folder, role).await.map(Ok)
    };
    attempt.retry(RETRIES).when(|_| Instant::now() < deadline).await.map_err(|status| {
        let (folder, cause) = (folder.path().display(), explain(&status));
        Status::unavailable(format!("another process holds {folder}, and {cause}"))
    })?
}

async fn probe(folder: &DataFolder, role: LocalToken) -> Result<Client, Status> {
    let unknown = || Status::unavailable("its address and token cannot be read there");
    let endpoint = folder.endpoint().ok_or_else(unknown)?;
    let token = folder.token(role).ok_or_else(unknown)?;
    let client =
        client_of(&endpoint, &token).map_err(|error| Status::unavailable(error.to_string()))?;
    let mut admin = client.admin();
    let answer = timeout(PROBE_TIMEOUT, admin.get_server(v1::GetServerRequest {})).await;
    answer.map_err(|_| Status::unavailable("it does not answer"))??;
    Ok(client)
}

pub(super) fn client_of(endpoint: &Endpoint, token: &str) -> Result<Client, TargetError> {
    Client::new(&endpoint.url.parse()?, &pinned(endpoint).unwrap_or_default(), token)
}

pub(super) fn pinned(endpoint: &Endpoint) -> Option<Trust> {
    endpoint.pin.as_ref()?.parse().ok().map(Trust::Pin)
}
