//! Keeps the stored histories of long runs close to their counted pairs.

use std::collections::HashSet;
use std::time::Duration;

use rokade_runs::RunId;

use super::Services;
use crate::error::{Error, Result};
use crate::store;

/// A first look at a run folds about so many pairs at most, which takes some milliseconds.
const PAIRS_BEHIND: u64 = 10_000;
const INTERVAL: Duration = Duration::from_secs(5);

impl Services {
    pub(crate) async fn keep_histories(self) {
        let mut damaged = HashSet::new();
        loop {
            tokio::time::sleep(INTERVAL).await;
            let behind = self.shared.read(|db, _| store::histories::behind(db, PAIRS_BEHIND));
            for id in behind.await.unwrap_or_default() {
                // Whoever looks at a damaged run is told. Any other failure may pass.
                if !damaged.contains(&id)
                    && matches!(self.save_history(id).await, Err(Error::Damaged(_)))
                {
                    damaged.insert(id);
                }
            }
        }
    }

    pub(super) async fn save_history(&self, id: RunId) -> Result<()> {
        let unsaved = loop {
            let step =
                self.shared.read(move |db, it| it.histories.prepare_saving(db, &it.books, id));
            if let Some(unsaved) = step.await? {
                break unsaved;
            }
        };
        if self.shared.storage_error.lock().is_some() {
            return Ok(());
        }
        self.hub.call(|hub| hub.shared.histories.save(&hub.db, unsaved)).await
    }
}
