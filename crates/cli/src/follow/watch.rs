//! A run's updates.

use std::time::{Duration, Instant};

use rokade_proto::{explain, is_transient, v1};
use rokade_worker::Backoff;
use tokio::time::{sleep, timeout};
use tonic::Status;

use super::PAUSE_PATIENCE;
use crate::failure::Result;
use crate::link::Link;
use crate::report::Progress;

const REFRESH: Duration = Duration::from_secs(1);

/// Keeps `run` current until it has ended, through any outage.
pub(super) async fn watch(
    link: &Link,
    attach: bool,
    run: &mut v1::Run,
    progress: &mut Progress,
) -> Result {
    let mut backoff = Backoff::default();
    let request = v1::WatchRunRequest { id: run.id, attach };
    while !run.state().has_ended() {
        let started = Instant::now();
        let outcome: Result<(), Status> = async {
            let mut updates =
                link.try_call(async |client| client.runs().watch_run(request).await).await?;
            let mut updated = Instant::now();
            loop {
                // A run that waits for a worker sends no updates, and a log should still say so.
                if let Ok(update) = timeout(REFRESH, updates.message()).await {
                    let Some(update) = update? else { return Ok(()) };
                    (*run, updated) = (update, Instant::now());
                }
                // An interrupted run goes on only if its command comes back, as after a takeover.
                if !attach
                    && run.reason() == v1::Reason::Interrupted
                    && updated.elapsed() > PAUSE_PATIENCE
                {
                    let id = run.id;
                    return Err(Status::aborted(format!(
                        "run {id} was interrupted; `rokade resume {id}` goes on with it"
                    )));
                }
                progress.show(run);
            }
        }
        .await;
        match outcome {
            Err(status) if !is_transient(&status) => return Err(status.into()),
            Err(status) if !link.is_local() => {
                progress.say(&format!("{}; trying again", explain(&status)))
            }
            _ => {}
        }
        if !run.state().has_ended() {
            if started.elapsed() > Duration::from_secs(5) {
                backoff.reset();
            }
            sleep(backoff.next_delay()).await;
        }
    }
    Ok(())
}
