//! Changes that must work on a full disk, because they are the way to make room.

use super::HubState;
use crate::error::{Error, Result};

/// The size of a step, in pairs or pages. It lets results flow between the steps.
const STEP: u64 = 2000;
/// The sizes that are tried when there is no more room than the reserve's.
const SMALL_STEPS: [u64; 3] = [128, 8, 1];

impl HubState {
    /// Runs `task` in a batch of its own, with the size of step that there is room for.
    pub(super) fn upkeep<T>(&mut self, task: impl Fn(&mut Self, u64) -> Result<T>) -> Result<T> {
        let mut outcome = self.attempt(&task, STEP);
        if matches!(outcome, Err(Error::Damaged(_))) && self.suspicious {
            self.db.reindex()?;
            outcome = self.attempt(&task, STEP);
        }
        for step in SMALL_STEPS {
            if !matches!(outcome, Err(Error::Storage(_))) {
                break;
            }
            self.on_reserve = true;
            self.reserve.release();
            let _ = self.db.fold_log();
            outcome = self.attempt(&task, step);
        }
        if std::mem::take(&mut self.on_reserve) {
            self.shrink_files();
        }
        outcome
    }

    fn attempt<T>(&mut self, task: impl Fn(&mut Self, u64) -> Result<T>, step: u64) -> Result<T> {
        let mut outcome = None;
        self.batch(|hub| {
            let writes = hub.db.writes();
            let result = task(hub, step);
            hub.fatal(outcome.insert(result), writes)
        })?;
        outcome.expect("a batch that succeeds has run its task")
    }

    /// Gives the file system the room that the database no longer needs.
    pub(super) fn shrink_files(&mut self) {
        let _ = self.reserve.lend(|| self.db.fold_log());
        self.bytes = self.db.bytes().unwrap_or(self.bytes);
        self.reserve.fit(self.bytes);
    }

    /// Before a commit: the database grows only if the reserve can follow, so that the log can
    /// always be folded. Gives the database's size.
    pub(super) fn cover_growth(&self) -> Result<u64> {
        let bytes = self.db.bytes()?;
        if bytes > self.bytes && !self.on_reserve {
            self.reserve.cover(bytes).map_err(|error| match error.kind() {
                std::io::ErrorKind::StorageFull => Error::Storage("the disk is full".to_owned()),
                _ => Error::Storage(format!("cannot set room aside: {error}")),
            })?;
        }
        Ok(bytes)
    }
}
