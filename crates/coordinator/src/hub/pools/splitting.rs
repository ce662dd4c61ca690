//! Patches that cannot play together: they conflict, or their merge does not build, start or give
//! one bench. Each is sound alone, so none fails. The last of them to have joined goes to another pool.

use rokade_arena::Digest;
use rokade_runs::pool::Member;
use rokade_runs::{Assignment, Goal, RunId};

use super::ActivePool;
use crate::error::Result;
use crate::hub::HubState;
use crate::store;

enum Remedy {
    /// One of them needs no more pairs, so it is enough that it leaves the builds.
    Dismiss,
    Transfer(usize, RunId),
}

impl HubState {
    /// Has a pool part these patches before the batch ends. `false` if that would not help.
    pub(in crate::hub) fn split(&mut self, id: RunId, patches: Vec<Digest>) -> bool {
        let Some(pool) = self.pool(id).filter(|pool| pool.remedy(&patches).is_some()) else {
            return false;
        };
        pool.misfits = patches;
        self.tend_later(id, None);
        true
    }

    /// Whether a pair may count, given what a worker says of the benches of its merges.
    pub(in crate::hub) fn benches_agree(
        &mut self,
        id: RunId,
        index: u64,
        benches: [Option<u64>; 2],
    ) -> Result<bool> {
        let Some(run) = self.runs.get(&id).filter(|_| benches != [None; 2]) else {
            return Ok(true);
        };
        let mut pair = Assignment { index, ..Assignment::default() };
        run.context.fold.fill(&mut pair);
        for (changes, bench) in pair.changes.iter().zip(benches) {
            let patches = changes.iter().filter_map(|change| change.patch.as_ref());
            let patches: Vec<_> = patches.map(|patch| patch.archive.digest).collect();
            let Some(nodes) = bench.filter(|_| patches.len() > 1) else { continue };
            let build = Digest::of(&patches.iter().flat_map(|it| it.to_vec()).collect::<Vec<_>>());
            let pinned = store::members::pin_bench(&self.db, id, build, nodes)?;
            if pinned != nodes {
                tracing::info!(run = id.0, pinned, nodes, "two workers differ in a merge's bench");
                return Ok(!self.split(id, patches));
            }
        }
        Ok(true)
    }

    /// Starts a test anew as an ordinary one, as its patch breaks down in its pool. It did not when
    /// it was vetted, so the fault may lie in a combination.
    pub(super) fn unshare(&mut self, id: RunId, pool: RunId) -> Result<()> {
        tracing::info!(run = id.0, pool = pool.0, "a patch breaks down in its pool, and leaves");
        if let Some(active) = self.pool(pool) {
            active.number_of(id).into_iter().for_each(|at| active.pool.set_rules(at, None));
            active.forget(id);
        }
        self.tend_later(pool, None);
        let mut row = store::runs::get(&self.db, id)?;
        if let Goal::Sprt(test) = &mut row.spec.goal {
            test.share = None;
        }
        store::specs::update(&self.db, &row)?;
        store::members::vacate(&self.db, id)?;
        self.start_anew(id, row.attached)
    }

    /// Says whether it did, after which the pool's uncounted pairs must go.
    pub(super) fn part_misfits(&mut self, id: RunId) -> Result<bool> {
        let Some(active) = self.pool(id) else { return Ok(false) };
        let misfits = std::mem::take(&mut active.misfits);
        let Some(remedy) = active.remedy(&misfits) else { return Ok(false) };
        if let Remedy::Transfer(at, run) = remedy {
            active.pool.set_rules(at, None);
            active.forget(run);
        }
        active.pool.start_afresh();
        if let Remedy::Transfer(_, run) = remedy {
            tracing::info!(run = run.0, pool = id.0, "a patch does not fit its pool, and moves");
            self.transfer(run, id)?;
        }
        Ok(true)
    }
}

impl ActivePool {
    pub(super) fn is_patch(&self, run: RunId) -> bool {
        self.number_of(run).is_some_and(|at| self.pool.members()[at].change.patch.is_some())
    }

    fn remedy(&self, patches: &[Digest]) -> Option<Remedy> {
        let is_named = |member: &Member| {
            member.change.patch.as_ref().is_some_and(|it| patches.contains(&it.archive.digest))
        };
        let members = self.pool.members();
        let named: Vec<_> = self.pool.present().filter(|&at| is_named(&members[at])).collect();
        if named.iter().any(|&at| !members[at].is_open()) {
            return Some(Remedy::Dismiss);
        }
        let last = *named.last().filter(|_| self.active_runs().count() > 1)?;
        Some(Remedy::Transfer(last, self.runs[last].id?))
    }
}
