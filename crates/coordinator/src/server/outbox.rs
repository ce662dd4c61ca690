//! Ended runs, kept until the operator has been told of them.

use std::sync::Arc;

use rokade_proto::v1;
use tonic::Status;

use crate::hub::Hub;
use crate::state::CoordinatorState;
use crate::store;

/// The runs that have ended while [`Options::outbox`](crate::Options::outbox) was set. Each is
/// stored in the transaction that ends it, so no crash loses one.
pub struct Outbox {
    pub(crate) shared: Arc<CoordinatorState>,
    pub(crate) hub: Hub,
}

impl Outbox {
    /// Waits for the oldest entry: a number that is never used again, and the run as it ended,
    /// with a tune's values and no other detail.
    pub async fn oldest(&self) -> Result<(u64, v1::RunDetail), Status> {
        let mut transitions = self.shared.transitions.subscribe();
        loop {
            if let Some(entry) = self.shared.read(|db, _| store::outbox::oldest(db)).await? {
                return Ok(entry);
            }
            let _ = transitions.changed().await;
        }
    }

    /// Removes the entry of this number.
    pub async fn remove(&self, entry: u64) -> Result<(), Status> {
        Ok(self.hub.call(move |hub| store::outbox::remove(&hub.db, entry)).await?)
    }
}
