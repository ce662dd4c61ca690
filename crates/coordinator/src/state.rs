//! What the hub and the services both see.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rokade_proto::v1;
use rokade_scheduler::{RunId, WorkerId};
use rusqlite::Connection;
use tokio::sync::watch;
use tonic::Status;

use crate::auth::ValidTokens;
use crate::auth::ticket::TicketSigner;
use crate::error::Result;
use crate::play::RunContext;
use crate::play::books::BookCache;
use crate::store::Readers;
use crate::views::history::RunHistories;
use crate::{DataFolder, Options};

pub(crate) struct CoordinatorState {
    pub folder: DataFolder,
    pub options: Options,
    pub tokens: ValidTokens,
    pub signer: TicketSigner,
    pub books: BookCache,
    pub readers: Readers,
    /// The active runs.
    pub contexts: RwLock<HashMap<RunId, Arc<RunContext>>>,
    pub activities: Mutex<HashMap<RunId, v1::Activity>>,
    pub fleet: Mutex<v1::Fleet>,
    pub histories: RunHistories,
    /// How many processes of each worker are connected.
    pub connected: Mutex<HashMap<WorkerId, u32>>,
    /// Why the last write failed, unless one has succeeded since.
    pub storage_error: Mutex<Option<String>>,
    /// Signals that some run's state has changed.
    pub transitions: watch::Sender<()>,
}

impl CoordinatorState {
    pub fn context(&self, run: u64) -> Option<Arc<RunContext>> {
        self.contexts.read().get(&RunId(run)).cloned()
    }

    pub fn activity(&self, run: RunId) -> v1::Activity {
        let mut activity = self.activities.lock().get(&run).cloned().unwrap_or_default();
        if let Some(error) = &*self.storage_error.lock() {
            activity.waiting_for = format!("an operator: {error}");
        }
        activity
    }

    /// Reads from one snapshot of the database, off the async runtime.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&Connection, &CoordinatorState) -> Result<T> + Send + 'static,
    ) -> Result<T, Status> {
        let _turn = self.readers.turn().await;
        let shared = Arc::clone(self);
        let task = tokio::task::spawn_blocking(move || shared.readers.with(|db| read(db, &shared)));
        Ok(task.await.map_err(|error| Status::internal(error.to_string()))??)
    }
}
