//! Quarantining workers, and letting them back in.

use rokade_scheduler::{Fault, WorkerId};

use super::{HubState, Outbound};
use crate::error::{Error, Result};
use crate::store;

impl HubState {
    pub fn quarantine(&mut self, worker: WorkerId, reason: String) -> Result<()> {
        if !store::workers::get(&self.db, worker)?.quarantined {
            self.scheduler.quarantine(worker, Fault::Reported(reason));
        }
        Ok(())
    }

    pub fn admit(&mut self, worker: WorkerId) -> Result<()> {
        store::workers::get(&self.db, worker)?;
        self.scheduler.admit(worker);
        store::workers::admit(&self.db, worker)
    }

    /// Carries out the scheduler's decision to quarantine.
    pub(super) fn expel(&mut self, worker: WorkerId, reason: &str) -> Result<()> {
        tracing::warn!(worker = worker.0, "worker quarantined: {reason}");
        let own: Vec<_> = self.sessions.keys().filter(|s| s.worker == worker).copied().collect();
        for session in own {
            self.send(session, Outbound::Close(quarantined(worker, reason)));
            self.forget_session(session);
        }
        store::workers::quarantine(&self.db, worker, reason)
    }
}

pub(super) fn quarantined(worker: WorkerId, reason: &str) -> Error {
    Error::conflict(format!(
        "this worker is quarantined because {reason}; `rokade workers admit {worker}` lets it back in"
    ))
}
