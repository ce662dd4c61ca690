//! Limits how much of one kind of work goes on at once.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::{Error, Result};

#[derive(Clone)]
pub(crate) struct Turns(Arc<Semaphore>);

/// It is given back when it is dropped.
pub(crate) struct Turn {
    _permit: OwnedSemaphorePermit,
}

impl Turns {
    pub fn new(at_once: usize) -> Self {
        Self(Arc::new(Semaphore::new(at_once)))
    }

    pub async fn take(&self) -> Turn {
        let permit = Arc::clone(&self.0).acquire_owned().await;
        Turn { _permit: permit.expect("the semaphore is never closed") }
    }
}

impl Turn {
    /// Does `work` off the async runtime. Such work goes on if its caller goes away, so the turn
    /// goes with it, and comes back only with a result.
    pub async fn blocking<T: Send + 'static>(
        self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<(Self, T)> {
        let task = tokio::task::spawn_blocking(move || work().map(|value| (self, value)));
        task.await.map_err(|error| Error::Internal(error.to_string()))?
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn work_keeps_its_turn_after_its_caller_has_gone_and_until_it_ends() {
        let (turns, (finish, finished)) = (Turns::new(1), mpsc::channel::<()>());
        let (begin, begun) = tokio::sync::oneshot::channel();
        let caller = tokio::spawn(turns.take().await.blocking(move || {
            begin.send(()).unwrap();
            Ok(finished.recv())
        }));
        begun.await.unwrap();
        caller.abort();
        assert!(caller.await.is_err());
        assert_eq!(turns.0.available_permits(), 0);
        drop(finish);
        turns.take().await;
    }

    #[tokio::test]
    async fn work_that_fails_or_panics_gives_its_turn_back() {
        let turns = Turns::new(2);
        assert!(turns.take().await.blocking::<()>(|| Err(Error::TooManyCalls)).await.is_err());
        assert!(turns.take().await.blocking::<()>(|| panic!("on purpose")).await.is_err());
        assert_eq!(turns.0.available_permits(), 2);
    }
}
