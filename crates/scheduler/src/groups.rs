//! Keeps each worker to the pairs that it is set up for, where setting up is dear.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::run::Run;
use crate::{PairIndex, RunId, Scheduler, SessionId, WorkerId};

/// Pairs that may wait for their group's workers, beyond twice as many as are being played. After
/// that a worker takes on another group.
const PATIENCE: usize = 32;

pub(crate) struct Groups {
    /// The bounds keep the auto traits with which [`Scheduler`] was released.
    of_pair: Box<dyn Fn(PairIndex) -> u64 + Send + Sync + UnwindSafe + RefUnwindSafe>,
    workers: BTreeMap<u64, BTreeSet<WorkerId>>,
}

impl fmt::Debug for Groups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.workers.fmt(f)
    }
}

impl Scheduler {
    /// Says that a worker must set up anew for each group of a run's pairs, as by a build. It then
    /// gets the groups that it has had, as far as the others keep up. Activating the run again lifts
    /// this.
    pub fn group_pairs(
        &mut self,
        id: RunId,
        group: impl Fn(PairIndex) -> u64 + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    ) {
        if let Some(run) = self.runs.get_mut(&id) {
            let workers = run.groups.take().map(|groups| groups.workers).unwrap_or_default();
            run.groups = Some(Groups { of_pair: Box::new(group), workers });
        }
    }
}

impl Run {
    /// [`pick`](Self::pick), if the run has groups. The pairs that it passes over become wanted.
    pub(crate) fn pick_by_group(
        &mut self,
        session: SessionId,
        count: usize,
    ) -> Option<Vec<PairIndex>> {
        let mut groups = self.groups.take()?;
        let fresh = (self.issued..self.issued.saturating_add(self.fresh_pairs())).map(PairIndex);
        let open = self.wanted_from(session).chain(fresh);
        let reach = PATIENCE + 2 * self.out.len() + count;
        let open: Vec<_> = open.take(reach).map(|pair| (pair, (groups.of_pair)(pair))).collect();

        let own = |group: &u64| groups.workers.get(group).map(|it| it.contains(&session.worker));
        // One new group a job, so that the first worker to come does not take them all.
        let unclaimed = open.iter().map(|(_, group)| *group).find(|group| own(group).is_none());
        let suits = |group: &u64| own(group) == Some(true) || Some(*group) == unclaimed;
        let oldest = open.first().map(|(_, group)| *group);
        let is_stuck = !open.iter().any(|(_, group)| suits(group));
        let picked = open.iter().filter(|(_, it)| suits(it) || is_stuck && Some(*it) == oldest);
        let picked: Vec<_> = picked.take(count).copied().collect();

        for (_, group) in &picked {
            groups.workers.entry(*group).or_default().insert(session.worker);
        }
        self.groups = Some(groups);
        let (first, end) = (self.issued, picked.iter().map(|(pair, _)| pair.0 + 1).max());
        self.issued = end.map_or(first, |end| end.max(first));
        self.unsaved |= self.issued > first;
        (first..self.issued).for_each(|index| self.want(PairIndex(index)));
        Some(picked.into_iter().map(|(pair, _)| pair).collect())
    }
}
