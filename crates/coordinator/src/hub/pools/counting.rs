//! Counts a pool's pairs for its members, and takes pairs back.

use std::collections::HashMap;

use rokade_runs::pool::{End, Step};
use rokade_runs::{RunId, State, Tally, WorkerId};

use super::ActivePool;
use crate::error::Result;
use crate::hub::HubState;
use crate::store::{self, Db};

impl HubState {
    /// A pool as the store has it, once the pairs of quarantined workers count no more.
    pub(in crate::hub) fn load_pool(&mut self, id: RunId) -> Result<Option<ActivePool>> {
        let row = store::runs::get(&self.db, id)?;
        let Some(goal) = row.spec.goal.pool() else { return Ok(None) };
        let mut pool = ActivePool::read(&self.db, &row, goal)?;
        for changed in pool.discredit_flagged(&self.db)? {
            self.forget_history(changed)?;
        }
        pool.arrange();
        pool.save(&self.db)?;
        self.tend_later(id, None);
        Ok(Some(pool))
    }

    /// Counts a pool's pairs up to `end`. No pair from `issued` on was handed out.
    pub(in crate::hub) fn count_for_members(
        &mut self,
        id: RunId,
        end: u64,
        issued: u64,
    ) -> Result<()> {
        let Some(active) = self.runs.get_mut(&id).and_then(|run| run.pool.as_mut()) else {
            return Ok(());
        };
        active.issued = issued;
        let open = |active: &ActivePool| {
            let members = active.pool.members();
            active.pool.present().filter(|&at| members[at].is_open()).collect::<Vec<_>>()
        };
        let open_before = open(active);
        if active.changes_players(end) {
            self.scheduler.compare_afresh(id);
        }
        let pairs = store::pairs::outcomes(&self.db, id, active.pool.total().pairs(), end)?;
        let is_cut = pairs.iter().any(|pair| active.pool.count(&pair.outcome, issued) == Step::Cut);
        store::tallies::set_standing(&self.db, id, active.pool.total())?;
        store::runs::set_issued(&self.db, id, issued)?;
        if is_cut {
            active.recount(&self.db, &active.blamed())?;
            return self.discard_uncounted(id);
        }
        active.save(&self.db)?;
        let (has_news, has_started) = (open(active) != open_before, active.start_runs(&self.db)?);
        if has_news {
            self.tend_later(id, None);
        }
        if has_started {
            self.announce_transition();
        }
        Ok(())
    }

    /// After a cut: has the pairs that a pool has not counted played anew.
    pub(super) fn discard_uncounted(&mut self, id: RunId) -> Result<()> {
        if let Some(active) = self.runs.get_mut(&id).and_then(|run| run.pool.as_mut()) {
            active.save(&self.db)?;
            store::pairs::rewind(&self.db, id, active.pool.total().pairs())?;
        }
        self.reload(id)
    }

    /// The scheduler has let a pool go, as its book gives no more pairs.
    pub(in crate::hub) fn exhaust_pool(&mut self, id: RunId) -> Result<()> {
        let end = store::runs::get(&self.db, id)?.openings;
        // After a cut it has fewer, and is the scheduler's again.
        if let Some(active) =
            self.pool(id).filter(|it| end.is_some_and(|end| it.pool.total().pairs() >= end))
        {
            active.is_exhausted = true;
            self.tend_later(id, None);
        }
        Ok(())
    }
}

impl ActivePool {
    /// Whether a member enters or leaves among the uncounted pairs before `end`.
    fn changes_players(&self, end: u64) -> bool {
        let fresh = self.pool.total().pairs()..end;
        let stints = self.pool.present().flat_map(|at| &self.pool.members()[at].record.stints);
        let mut moves = stints.flat_map(|it| [it.pairs().start, it.pairs().end.saturating_sub(1)]);
        moves.any(|at| fresh.contains(&at))
    }

    /// Gives the state `running` to the members whose first pairs are handed out.
    fn start_runs(&mut self, db: &Db) -> Result<bool> {
        let mut any = false;
        for at in self.pool.present() {
            let (member, run) = (&self.pool.members()[at], &mut self.runs[at]);
            let has_entered =
                member.record.stints.last().is_some_and(|it| it.entry.at < self.issued);
            if let Some(id) = run.id.filter(|_| run.state == State::Queued && has_entered) {
                let mut row = store::runs::get(db, id)?;
                // The pool may not have been told yet that it was halted.
                if row.state == State::Queued {
                    row.enter(State::Running, None);
                    store::runs::update(db, &row)?;
                    (run.state, any) = (State::Running, true);
                }
            }
        }
        Ok(any)
    }

    /// The active members that are to fail, and so get the games for which they do.
    fn blamed(&self) -> HashMap<usize, Vec<WorkerId>> {
        let blamed =
            self.decisions().into_iter().filter(|(_, it)| matches!(it.end, End::Blamed(_)));
        blamed.filter_map(|(id, _)| Some((self.number_of(id)?, Vec::new()))).collect()
    }

    /// Goes back to before the first pair of a quarantined worker, so that a batch plays what it
    /// would have without that worker. The pairs on which a test has ended stay, and it stays
    /// flagged; the other tests only stop counting those of that worker. Gives the runs whose
    /// counted pairs it may have changed.
    fn discredit_flagged(&mut self, db: &Db) -> Result<Vec<RunId>> {
        let of_pool = store::flags::workers(db, self.id)?;
        if let Some(first) = store::pairs::first_flagged(db, self.id)? {
            let kept = first.max(self.pool.settled()).min(self.pool.total().pairs());
            let mut total = Tally::default();
            store::pairs::each_outcome(db, self.id, 0, kept, |pair, _| total.add(&pair.outcome))?;
            store::pairs::rewind(db, self.id, kept)?;
            store::tallies::set_standing(db, self.id, &total)?;
            self.pool.rewind(total);
            self.issued = kept;
        }
        let mut members = HashMap::new();
        for (at, run) in self.runs.iter().enumerate().filter(|(_, run)| !run.state.has_ended()) {
            let Some(id) = run.id.filter(|_| self.pool.members()[at].record.is_vetted) else {
                continue;
            };
            let workers = [store::flags::workers(db, id)?, of_pool.clone()].concat();
            if !workers.is_empty() {
                store::flags::clear(db, id)?;
                members.insert(at, workers);
            }
        }
        store::flags::clear(db, self.id)?;
        self.recount(db, &members)?;
        let runs = members.keys().filter_map(|&at| self.runs[at].id);
        Ok(runs.chain((!of_pool.is_empty()).then_some(self.id)).collect())
    }

    /// Counts some members afresh, each without the pairs of some workers.
    fn recount(&mut self, db: &Db, members: &HashMap<usize, Vec<WorkerId>>) -> Result<()> {
        let mut recount = self.pool.recount(members.keys().copied());
        let pairs = recount.pairs();
        store::pairs::each_outcome(db, self.id, pairs.start, pairs.end, |pair, _| {
            let is_discredited = |at| members.get(&at).is_some_and(|it| it.contains(&pair.worker));
            recount.add(pair.index.0, &pair.outcome, is_discredited);
        })?;
        recount.finish();
        Ok(())
    }
}
