//! A run's updates.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use rokade_client::{Connection, Error};
use rokade_runs::{Reason, Run};
use rokade_worker::Backoff;
use tokio::time::{sleep, timeout};

use super::progress::Progress;
use crate::failure::Result;
use crate::terminal;

/// How long to wait for a run to be paused by an interruption, or to come back from one.
pub(super) const PAUSE_PATIENCE: Duration = Duration::from_secs(10);

const REFRESH: Duration = Duration::from_secs(1);

/// Keeps `run` current until it has ended, through any outage, and has it shown as it changes.
pub(super) async fn watch(
    connection: &Connection,
    attach: bool,
    run: &mut Run,
    progress: &RefCell<Progress>,
    show: impl Fn(&Run),
) -> Result {
    let mut backoff = Backoff::default();

    while !run.state.has_ended() {
        let started = Instant::now();
        let outcome: Result<(), Error> = async {
            let mut updates = connection.watch(run.id, attach).await?;
            let mut updated = Instant::now();
            loop {
                let mut next = std::pin::pin!(updates.next());
                loop {
                    // A run that waits for a worker sends no updates, and a log should still say so.
                    if let Ok(update) = timeout(REFRESH, &mut next).await {
                        let Some(update) = update? else { return Ok(()) };
                        (*run, updated) = (update, Instant::now());
                        break;
                    }
                    // An interrupted run goes on only if its command comes back, as after a takeover.
                    if !attach
                        && run.reason == Some(Reason::Interrupted)
                        && updated.elapsed() > PAUSE_PATIENCE
                    {
                        let id = run.id;
                        return Err(Error::new(format!(
                            "run {id} was interrupted; `rokade resume {id}` goes on with it"
                        )));
                    }
                    show(run);
                }
                show(run);
            }
        }
        .await;
        match outcome {
            Err(error) if !error.is_transient() => return Err(error.into()),
            Err(error) if !connection.is_local() => {
                progress.borrow_mut().say(&format!("{error}; trying again"))
            }
            _ => {}
        }
        if !run.state.has_ended() {
            if started.elapsed() > Duration::from_secs(5) {
                backoff.reset();
            }
            sleep(backoff.next_delay()).await;
        }
    }
    Ok(())
}

/// Makes a call again for as long as it fails in a way that `passes`.
pub(crate) async fn ride_out<T>(
    passes: fn(&Error) -> bool,
    call: impl AsyncFn() -> Result<T, Error>,
) -> Result<T> {
    let (mut backoff, mut said) = (Backoff::default(), String::new());
    loop {
        match call().await {
            Err(error) if passes(&error) => {
                if error.message != said {
                    terminal::note(&format!("{error}; trying again"));
                }
                said = error.message;
            }
            outcome => return Ok(outcome?),
        }
        sleep(backoff.next_delay()).await;
    }
}
