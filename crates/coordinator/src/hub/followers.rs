//! Workers that a user has brought for several runs, as `rokade test a b c` does. The scheduler
//! knows each by its first run, its *anchor*, and is told to let that anchor's workers play the rest.

use std::collections::{BTreeSet, HashMap};

use rokade_scheduler::{RunId, SessionId};

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store;

#[derive(Default)]
pub(super) struct Followers(HashMap<SessionId, (RunId, BTreeSet<RunId>)>);

impl Followers {
    /// The anchors of those that play any of these runs.
    pub fn anchors(&self, runs: &[RunId]) -> BTreeSet<RunId> {
        let follows = |own: &BTreeSet<_>| runs.iter().any(|run| own.contains(run));
        self.0.values().filter(|(_, own)| follows(own)).map(|(anchor, _)| *anchor).collect()
    }

    pub fn inherit(&mut self, parent: RunId, successor: RunId) {
        for (_, runs) in self.0.values_mut().filter(|(_, runs)| runs.contains(&parent)) {
            runs.insert(successor);
        }
    }

    pub fn remove(&mut self, session: SessionId) {
        self.0.remove(&session);
    }
}

impl HubState {
    /// These runs with their successors. They must have their anchor's owner, since any worker that
    /// was brought for the anchor will run their programs.
    pub(super) fn runs_to_follow(
        &self,
        caller: &Caller,
        anchor: RunId,
        more: &[RunId],
    ) -> Result<BTreeSet<RunId>> {
        let (owner, mut runs) = (self.own_run(caller, anchor)?.user, BTreeSet::new());
        for &first in more.iter().chain([&anchor]) {
            let mut next = Some(first);
            while let Some(id) = next.filter(|id| !runs.contains(id)) {
                let row = match store::runs::get(&self.db, id) {
                    Err(Error::NotFound(_)) => break,
                    row => row?,
                };
                if row.user != owner {
                    return Err(Error::Forbidden(format!("run {id} belongs to {}", row.user)));
                }
                runs.insert(id);
                next = row.successor;
            }
        }
        Ok(runs)
    }

    pub(super) fn follow(&mut self, session: SessionId, anchor: RunId, runs: BTreeSet<RunId>) {
        self.followers.0.insert(session, (anchor, runs));
        let active: Vec<_> = self.runs.keys().copied().collect();
        active.into_iter().for_each(|id| self.restrict(id));
    }
}
