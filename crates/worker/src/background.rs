//! Work beside the call and the games: downloads, builds and trials of engines.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rokade_engine::Control;
use tokio::time::timeout;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use crate::failure::{Context, JobFailure};

/// How often waiting work looks at its `Control`, and shows progress. Heartbeats are slower.
pub(crate) const TICK: Duration = Duration::from_millis(20);
const WIND_DOWN: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub(crate) struct Background {
    tracker: TaskTracker,
    progress: Arc<AtomicU64>,
}

struct StopOnDrop(Arc<Control>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Background {
    /// Grows while any of this work goes on. It keeps the leases of the jobs that wait for it.
    pub fn progress(&self) -> u64 {
        self.progress.load(Relaxed)
    }

    pub fn advance(&self) {
        self.progress.fetch_add(1, Relaxed);
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> AbortOnDropHandle<()> {
        AbortOnDropHandle::new(self.tracker.spawn(task))
    }

    /// Runs `work` on a thread, and stops its `Control` if this future is dropped. Time counts as
    /// progress, since a compiler may be silent for minutes, so `work` must have a deadline.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Control) -> Result<T, JobFailure> + Send + 'static,
    ) -> Result<T, JobFailure> {
        let stop = StopOnDrop(Arc::default());
        let control = Arc::clone(&stop.0);
        let mut thread = self.tracker.spawn_blocking(move || work(&control));
        loop {
            match timeout(TICK, &mut thread).await {
                Ok(joined) => return joined.context("cannot prepare a job")?,
                Err(_) => self.advance(),
            }
        }
    }

    /// Makes `wind_down` wait until the token is dropped.
    pub fn token(&self) -> TaskTrackerToken {
        self.tracker.token()
    }

    /// Gives work that was stopped a moment to end its processes and remove its folders.
    pub async fn wind_down(&self) {
        self.tracker.close();
        let _ = timeout(WIND_DOWN, self.tracker.wait()).await;
    }
}

/// Lets blocking work end early.
pub(crate) fn go_on(control: &Control) -> Result<(), JobFailure> {
    if control.is_stopped() { Err(JobFailure::new("the job was cancelled")) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn silent_work_shows_progress_and_is_stopped_when_nobody_waits_for_it() {
        let background = Background::default();
        let (ended, has_ended) = tokio::sync::oneshot::channel();
        let silent = background.blocking(|control| {
            while !control.is_stopped() {
                std::thread::sleep(TICK);
            }
            Ok(ended.send(()))
        });
        let moved = async {
            while background.progress() < 3 {
                tokio::time::sleep(TICK).await;
            }
        };
        tokio::select! {
            _ = silent => panic!("it ended by itself"),
            () = moved => {}
        }
        assert_eq!(has_ended.await, Ok(()));
    }
}
