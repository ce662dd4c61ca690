//! Workers of several versions: which of them may play a run.

use std::collections::{BTreeMap, BTreeSet};

use crate::{RunId, Scheduler, SessionId};

/// What a run asks of a worker's version. The default asks for the plan's fingerprint alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Needs {
    /// A bit for each feature that a worker must have. The host decides what the bits mean.
    pub features: u64,
    /// The plan's fingerprint does not matter, as the embedded engine does not play.
    pub any_fingerprint: bool,
    /// Only workers that were [admitted](Scheduler::admit_to_class) to this class will do. The host
    /// decides what a class stands for.
    pub class: Option<u64>,
    /// A fingerprint that will do as well as the plan's.
    pub stand_in: Option<[u8; 32]>,
}

impl Needs {
    /// These features, and the plan's fingerprint unless `any_fingerprint` is set.
    pub const fn new(features: u64, any_fingerprint: bool) -> Self {
        Self { features, any_fingerprint, class: None, stand_in: None }
    }

    /// The same, for the workers of one class or for all.
    pub const fn of_class(self, class: Option<u64>) -> Self {
        Self { class, ..self }
    }

    /// The same, with a build that plays the run as the plan's does, if there is one.
    pub const fn with_stand_in(self, stand_in: Option<[u8; 32]>) -> Self {
        Self { stand_in, ..self }
    }
}

impl Scheduler {
    /// Lets a connected worker play the runs of a class, until it connects again. For other workers
    /// their obstacle is [`Obstacle::OtherPlatform`](crate::Obstacle::OtherPlatform).
    pub fn admit_to_class(&mut self, id: SessionId, class: u64) {
        if self.sessions.get_mut(&id).is_some_and(|session| session.classes.insert(class)) {
            self.offer_work(id);
        }
    }

    /// The runs that wait for a worker with more features, each with the features that the nearest
    /// worker lacks. Their obstacle is [`Obstacle::OtherBuild`](crate::Obstacle::OtherBuild).
    /// It takes one pass over the workers.
    pub fn missing_features(&self) -> BTreeMap<RunId, u64> {
        let connected = self.sessions.values().filter(|session| session.is_connected());
        let versions: BTreeSet<_> = connected
            .map(|session| {
                let profile = &session.profile;
                (profile.only_run, profile.calibrated, profile.fingerprint, session.features)
            })
            .collect();
        let mut missing = BTreeMap::new();
        for (&id, run) in &self.runs {
            let demand = run.demand();
            let candidates = versions.iter().filter(|(only_run, calibrated, fingerprint, _)| {
                run.welcomes(id, *only_run)
                    && (*calibrated || !demand.timed)
                    && demand.accepts(fingerprint)
            });
            let lacks = candidates.map(|(.., features)| demand.features & !features);
            let fewest = lacks.min_by_key(|lacked| lacked.count_ones());
            missing.extend(fewest.filter(|&lacked| lacked != 0).map(|lacked| (id, lacked)));
        }
        missing
    }
}
