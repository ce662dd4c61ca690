//! What the hub, the handlers and the views all see.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rokade_runs::{Activity, Fleet, RunId, WorkerId};
use tokio::sync::watch;

use crate::auth::{TicketSigner, ValidTokens};
use crate::error::Result;
use crate::play::{BookCache, RunContext};
use crate::store::{Db, Readers};
use crate::views::{Diffs, RunHistories};
use crate::{DataFolder, Options};

pub(crate) struct CoordinatorState {
    pub folder: DataFolder,
    pub options: Options,
    pub tokens: ValidTokens,
    pub signer: TicketSigner,
    pub books: BookCache,
    pub readers: Readers,
    pub histories: RunHistories,
    pub diffs: Diffs,

    // The hub publishes the rest, and others only read it.
    /// The active runs.
    pub contexts: RwLock<HashMap<RunId, Arc<RunContext>>>,
    pub activities: Mutex<HashMap<RunId, Activity>>,
    pub fleet: Mutex<Fleet>,
    /// How many processes of each worker are connected.
    pub connected: Mutex<HashMap<WorkerId, u32>>,
    /// Why the last write failed, unless one has succeeded since.
    pub storage_error: Mutex<Option<String>>,
    /// Signals that some run's state has changed.
    pub transitions: watch::Sender<()>,
}

impl CoordinatorState {
    pub fn context(&self, run: RunId) -> Option<Arc<RunContext>> {
        self.contexts.read().get(&run).cloned()
    }

    pub fn activity(&self, run: RunId) -> Activity {
        let mut activity = self.activities.lock().get(&run).cloned().unwrap_or_default();
        if let Some(error) = &*self.storage_error.lock() {
            activity.waiting_for = Some(format!("an operator: {error}"));
        }
        activity
    }

    pub fn is_connected(&self, worker: WorkerId) -> bool {
        self.connected.lock().contains_key(&worker)
    }

    /// Reads from one snapshot of the database, off the async runtime.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&Db, &Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (turn, shared) = (self.readers.turns.take().await, Arc::clone(self));
        Ok(turn.blocking(move || shared.readers.with(|db| read(db, &shared))).await?.1)
    }
}
