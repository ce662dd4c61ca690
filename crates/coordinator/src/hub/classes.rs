//! Which workers meet a run's requirements. The scheduler knows each set of them as a class.

use std::collections::BTreeSet;

use rokade_arena::Digest;
use rokade_runs::{Machine, Requirements};

use super::HubState;

/// `None` if any worker will do.
fn class(requirements: &Requirements) -> Option<u64> {
    let digest = || <[u8; 32]>::from(Digest::of(format!("{requirements:?}").as_bytes()));
    (!requirements.is_empty()).then(|| digest().first_chunk().copied().map(u64::from_le_bytes))?
}

impl HubState {
    /// Those of the active runs that a connecting worker is of.
    pub(super) fn classes_of(&self, machine: &Machine) -> BTreeSet<u64> {
        let all = self.runs.values().map(|run| &run.context.requirements);
        all.filter(|it| it.unmet_by(machine).is_empty()).filter_map(class).collect()
    }

    /// The class of a run that is being loaded, with the connected workers admitted to it.
    pub(super) fn open_class(&mut self, requirements: &Requirements) -> Option<u64> {
        let class = class(requirements)?;
        for (&session, worker) in &self.sessions {
            if requirements.unmet_by(&worker.machine).is_empty() {
                self.scheduler.admit_to_class(session, class);
            }
        }
        Some(class)
    }
}
