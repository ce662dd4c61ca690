//! Pools of shared tests. A pool is the run that the scheduler plays. Its members are ordinary
//! runs to everybody else, and the hub keeps each pool in step with their states.

mod counting;
mod joining;
mod roster;
mod space;
mod splitting;
mod vetting;

use std::collections::BTreeSet;

use rokade_runs::pool::{Breakdowns, Decision, End};
use rokade_runs::{RunId, State};
use rokade_scheduler::{Conclusion, PairIndex};

pub(super) use self::roster::ActivePool;
pub(super) use self::space::own_games;
pub(super) use self::vetting::VETTING;
use super::HubState;
use crate::error::{Error, Result};
use crate::store::{self, RunRow};

impl HubState {
    pub(super) fn pool(&mut self, id: RunId) -> Option<&mut ActivePool> {
        self.runs.get_mut(&id)?.pool.as_mut()
    }

    /// Has a pool looked over before the batch ends, and told of a `member` whose run has changed.
    pub(super) fn tend_later(&mut self, pool: RunId, member: Option<RunId>) {
        self.untended.entry(pool).or_default().extend(member);
    }

    /// Looks over one of those pools, and says whether there was any. The scheduler must have no
    /// effect left, so that the pool knows of every pair that was handed out.
    pub(super) fn tend_next_pool(&mut self) -> Result<bool> {
        let Some((id, members)) = self.untended.pop_first() else { return Ok(false) };
        match self.tend(id, members) {
            Err(error) if error.is_refusal() && self.runs.contains_key(&id) => {
                self.fail(id, &error.to_string())?
            }
            Err(error) if !error.is_refusal() => return Err(error),
            _ => {}
        }
        Ok(true)
    }

    fn tend(&mut self, id: RunId, members: BTreeSet<RunId>) -> Result<()> {
        let is_playing = self.runs.contains_key(&id);
        for member in members {
            let row = store::runs::get(&self.db, member)?;
            let is_flagged =
                || Ok::<_, Error>(!store::flags::workers(&self.db, member)?.is_empty());
            if !is_playing && row.state.is_active() {
                let pool = store::runs::get(&self.db, id)?;
                return self.activate(pool, false).map(drop);
            } else if row.state.is_active() && is_flagged()? {
                return self.reload(id);
            } else if let Some(pool) = self.runs.get_mut(&id).and_then(|run| run.pool.as_mut()) {
                pool.refresh(&self.db, &row)?;
            }
        }
        if self.part_misfits(id)? {
            return self.discard_uncounted(id);
        }
        let is_stalled = |id: &RunId| self.runs.get(id).is_some_and(|run| run.is_stalled);
        let unvetted = self.runs.get(&id).into_iter().flat_map(|run| &run.pool);
        let stuck = unvetted.flat_map(ActivePool::unvetted).filter(is_stalled).collect();
        let is_stalled = is_stalled(&id);
        let Some(pool) = self.runs.get_mut(&id).and_then(|run| run.pool.as_mut()) else {
            return Ok(());
        };
        pool.stuck = stuck;
        pool.arrange();
        if is_stalled && pool.is_held_up() {
            pool.pool.start_afresh();
            return self.discard_uncounted(id);
        }
        pool.save(&self.db)?;
        if pool.is_over() {
            return self.end_pool(id);
        }
        self.restrict(id);
        self.vet_next(id)?;
        self.announce_decisions(id)
    }

    /// Ends the runs of the members that have their decisions, once no audit is due before those.
    fn announce_decisions(&mut self, id: RunId) -> Result<()> {
        let (now, Some(pool)) = (self.now(), self.pool(id)) else { return Ok(()) };
        let is_audited = pool.is_exhausted;
        for (run, Decision { end, after }) in pool.decisions() {
            if !is_audited && !self.scheduler.can_trust(now, id, PairIndex(after)) {
                break;
            }
            match end {
                End::Concluded(conclusion) => self.finish(run, conclusion)?,
                _ if self.pool(id).is_some_and(|pool| pool.is_patch(run)) => {
                    self.unshare(run, id)?
                }
                End::Blamed(Breakdowns { own, other }) => self.fail(
                    run,
                    &format!(
                        "its change makes the engine crash, stall or play illegal moves: in {own} \
                         shared pairs its side did, and in {other} the other side"
                    ),
                )?,
                End::Swamped => self.fail(
                    run,
                    "an engine crashed, stalled or played an illegal move in most of its shared \
                     pairs, and no one change explains that",
                )?,
            }
        }
        Ok(())
    }

    fn end_pool(&mut self, id: RunId) -> Result<()> {
        let mut row = store::runs::get(&self.db, id)?;
        if row.spec.goal.batch().is_none() {
            row.enter(State::Finished, None);
            return self.deactivate(&row).map(drop);
        }
        let members = store::members::of_pool(&self.db, id)?;
        match members.first().and_then(|first| first.run) {
            Some(first) if members.iter().all(|member| member.state == State::Failed) => {
                let error = store::runs::get(&self.db, first)?.error.unwrap_or_default();
                self.fail(id, &format!("all its tests failed, the first because {error}"))
            }
            _ => self.finish(id, Conclusion::PairLimit),
        }
    }

    /// Halts a pool's members as the pool was halted.
    pub(super) fn suspend_members(&mut self, pool: &RunRow) -> Result<()> {
        let members = match store::members::of_pool(&self.db, pool.id) {
            Err(Error::Damaged(_)) => return Ok(()),
            members => members?,
        };
        for member in members {
            let is_left = member.state == State::Paused && pool.state == State::Stopped;
            let Some(id) = member.run.filter(|_| member.state.is_active() || is_left) else {
                continue;
            };
            let mut row = store::runs::get(&self.db, id)?;
            row.enter(pool.state, pool.reason);
            row.error.clone_from(&pool.error);
            row.verdict =
                row.spec.goal.verdict_if_cut_short().filter(|_| pool.state == State::Stopped);
            self.withdraw(&row)?;
            store::members::set_suspended(&self.db, id, true)?;
            // A batch speaks for its tests.
            if pool.spec.goal.batch().is_none() {
                self.notify(&row)?;
            }
        }
        Ok(())
    }

    /// Lets the tests of a batch go on that halted with it, or that could not start.
    pub(super) fn wake_members(&mut self, batch: RunId) -> Result<()> {
        for member in store::members::of_pool(&self.db, batch)? {
            let never_started = member.state == State::Failed && !member.record.is_vetted;
            let Some(id) = member.run.filter(|_| member.suspended || never_started) else {
                continue;
            };
            let mut row = store::runs::get(&self.db, id)?;
            // One that failed in its games alone would only do so again, or be let in by luck.
            let has_played = || Ok::<_, Error>(store::tallies::standing(&self.db, id)?.pairs() > 0);
            if !row.damaged && (member.suspended || !has_played()?) {
                row.enter(State::Queued, None);
                store::runs::update(&self.db, &row)?;
                store::runs::set_setup_failure(&self.db, id, None)?;
                store::members::set_suspended(&self.db, id, false)?;
            }
        }
        Ok(())
    }

    /// Refuses to let a shared test go on that its pool has thrown out, or without its batch.
    pub(super) fn check_rejoining(&self, row: &RunRow) -> Result<()> {
        let decision = store::members::of_run(&self.db, row)?.and_then(|it| it.record.decision);
        if row.state == State::Failed
            && decision.is_some_and(|it| !matches!(it.end, End::Concluded(_)))
        {
            let id = row.id;
            return Err(Error::conflict(format!(
                "run {id} failed on games that it has played; `rokade rerun {id}` starts anew"
            )));
        }
        let Some(pool) = row.pool.filter(|pool| !self.runs.contains_key(pool)) else {
            return Ok(());
        };
        let pool = store::runs::get(&self.db, pool)?;
        pool.check_readable()?;
        if pool.spec.goal.batch().is_none() {
            return Ok(());
        }
        let (id, batch, state) = (row.id, pool.id, pool.state.name());
        let advice = match pool.state {
            State::Finished => format!("`rokade rerun {id}` tests its change anew"),
            State::Queued if pool.unapproved => {
                format!("that needs `rokade approve {batch}` first")
            }
            _ => format!("`rokade resume {batch}` goes on with that"),
        };
        Err(Error::conflict(format!(
            "run {id} is a test of batch {batch}, which is {state}; {advice}"
        )))
    }
}
