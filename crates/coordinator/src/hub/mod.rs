//! The one thread that changes anything, and the handle by which others reach it.

mod active;
mod activity;
mod approval;
mod attachments;
mod classes;
mod clocks;
mod control;
mod deletion;
mod editing;
mod effects;
mod files;
mod finish;
mod followers;
mod inquiries;
mod pools;
mod quarantine;
mod sessions;
mod sets;
mod state;
mod tokens;
mod upkeep;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

pub(crate) use self::deletion::{Prunable, prunable, prunable_parts};
pub(crate) use self::sessions::{ClaimedJob, Hello, Outbound, PairsReceipt, ReportedPair};
pub(crate) use self::state::HubState;
use crate::error::{Error, Result};

const MAX_BATCH: usize = 2048;
/// The rest after a failed write, since a full disk stays full for a while.
const FAILURE_REST: Duration = Duration::from_millis(250);

/// Runs in a batch, and leaves its answer with the hub until the batch's fate is known.
type Task = Box<dyn FnOnce(&mut HubState) -> Result<()> + Send>;

enum Command {
    Run(Task),
    /// Touches only the scheduler and new pairs, so that many can run between two polls.
    Routine(Task),
    /// Runs between two batches.
    Alone(Box<dyn FnOnce(&mut HubState) + Send>),
    Stop,
}

#[derive(Clone)]
pub(crate) struct Hub(mpsc::Sender<Command>);

/// The hub's end of a [`Hub`].
pub(crate) struct Inbox(mpsc::Receiver<Command>);

impl Hub {
    pub fn new() -> (Self, Inbox) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), Inbox(receiver))
    }

    /// Runs `task` on the hub, and answers once all that it wrote is on disk. A task that refuses
    /// must do so before it changes anything.
    pub async fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut HubState) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.ask(Command::Run, task).await
    }

    /// A `call` for results and heartbeats, which come by the thousand and read nothing stored.
    pub async fn routine<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut HubState) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.ask(Command::Routine, task).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        command: fn(Task) -> Command,
        task: impl FnOnce(&mut HubState) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send(command(Box::new(move |hub| {
            let writes = hub.db.writes();
            let result = task(hub);
            let fatal = hub.fatal(&result, writes);
            hub.replies.push(Box::new(move |failure| {
                let _ = reply.send(failure.map_or(result, |error| Err(error.clone())));
            }));
            fatal
        })));
        answer.await.unwrap_or_else(|_| Err(gone()))
    }

    /// A `call` that works on a full disk. `task` may be run several times, each with the number of
    /// pairs or pages that it may write; only its last run is stored.
    pub async fn upkeep<T: Send + 'static>(
        &self,
        task: impl Fn(&mut HubState, u64) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.alone(move |hub| hub.upkeep(task)).await
    }

    /// Gives the file system the room that the database no longer needs.
    pub async fn shrink_files(&self) -> Result<()> {
        self.alone(|hub| {
            hub.shrink_files();
            Ok(())
        })
        .await
    }

    async fn alone<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut HubState) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send(Command::Alone(Box::new(move |hub| drop(reply.send(task(hub))))));
        answer.await.unwrap_or_else(|_| Err(gone()))
    }

    /// Runs `task` on the hub, with nobody to answer.
    pub fn cast(&self, task: impl FnOnce(&mut HubState) -> Result<()> + Send + 'static) {
        let _ = self.0.send(Command::Run(Box::new(move |hub| match task(hub) {
            Err(error) if error.is_refusal() => Ok(()),
            result => result,
        })));
    }

    /// Ends the hub after the tasks that were sent before.
    pub fn stop(&self) {
        let _ = self.0.send(Command::Stop);
    }
}

fn gone() -> Error {
    Error::unavailable("the coordinator is stopping, or cannot write")
}

impl Inbox {
    /// The hub's loop.
    pub fn serve(self, hub: &mut HubState) {
        let mut stopping = false;
        let mut committed = Instant::now();
        while !stopping {
            let first = match self.0.recv_timeout(hub.idle_time()) {
                Ok(Command::Alone(task)) => {
                    task(hub);
                    continue;
                }
                Ok(command) => Some(command),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            stopping = matches!(first, Some(Command::Stop));
            thread::sleep(hub.commit_spacing().saturating_sub(committed.elapsed()));
            committed = Instant::now();
            let mut alone = None;
            let outcome = hub.batch(|hub| {
                for command in first.into_iter().chain(self.0.try_iter().take(MAX_BATCH)) {
                    match command {
                        Command::Routine(task) => task(hub)?,
                        Command::Run(task) => {
                            // The store must hold all that came before, and all that this sets off.
                            hub.settle()?;
                            task(hub)?;
                            hub.settle()?;
                        }
                        Command::Alone(task) => {
                            alone = Some(task);
                            break;
                        }
                        Command::Stop => stopping = true,
                    }
                }
                Ok(())
            });
            if let Some(task) = alone {
                task(hub);
            } else if outcome.is_err() && !stopping {
                thread::sleep(FAILURE_REST);
            }
        }
    }
}
