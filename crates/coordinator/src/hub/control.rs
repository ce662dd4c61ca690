//! What a user does to a run: submit, pause, stop, resume and extend it.

use std::sync::Arc;

use rokade_arena::Book;
use rokade_runs::{FieldChange, Reason, Request, RunId, Spec, State, check_text};

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store::{self, RunRow};
use crate::submit;

const MAX_ACTIVE_RUNS: usize = 1000;

impl HubState {
    /// A request whose `request_id` was seen before gives the same run again.
    pub fn submit(
        &mut self,
        user: &str,
        request_id: &str,
        request: Request,
        books: &[Arc<Book>],
        attached: bool,
    ) -> Result<RunId> {
        check_text("the request id", request_id)?;
        if let Some(id) = store::runs::by_request(&self.db, user, request_id)? {
            return Ok(id);
        }
        self.check_room()?;
        if let Some(save) = request.goal.save() {
            self.check_saving(user, save, None)?;
        }
        let gave_seed = request.seed.is_some();
        let spec = submit::pin(&self.db, request, books)?;
        let unapproved = self.shared.options.require_approval && spec.brings_code();
        let row = self.insert((user, request_id), spec, gave_seed)?;
        tracing::info!(run = row.id.0, user, unapproved, "run submitted");
        self.activate(RunRow { unapproved, ..row }, attached)
    }

    /// Stores a new run, with its tests if it is a batch. It must be activated next.
    pub(super) fn insert(
        &mut self,
        (user, request_id): (&str, &str),
        spec: Spec,
        gave_seed: bool,
    ) -> Result<RunRow> {
        let mut row = store::runs::insert(&self.db, user, request_id, &spec)?;
        row.keeps_seed = spec.goal.share().map(|_| gave_seed);
        self.insert_tests(&row).map(|()| row)
    }

    pub fn pause(&mut self, caller: &Caller, id: RunId) -> Result<RunId> {
        let mut row = self.run_to_control(caller, id)?;
        if row.state.has_ended() {
            return Err(Error::conflict(format!("run {} has ended", row.id)));
        }
        if (row.state, row.reason) != (State::Paused, Some(Reason::ByHand)) {
            store::events::add(&self.db, row.id, caller.user(), "paused", None)?;
        }
        row.enter(State::Paused, Some(Reason::ByHand));
        self.deactivate(&row)
    }

    pub fn stop(&mut self, caller: &Caller, id: RunId) -> Result<RunId> {
        let mut row = store::runs::get(&self.db, id)?;
        // Whoever may approve a run may refuse it.
        if !(row.unapproved && caller.token.may_approve(&row.user)) {
            row = self.run_to_control(caller, id)?;
        }
        if row.state.has_ended() {
            return Ok(row.id);
        }
        store::events::add(&self.db, row.id, caller.user(), "stopped", None)?;
        row.enter(State::Stopped, Some(Reason::ByHand));
        row.verdict = row.spec.goal.verdict_if_cut_short();
        self.deactivate(&row)
    }

    pub fn resume(&mut self, caller: &Caller, id: RunId, attached: bool) -> Result<RunId> {
        let row = self.run_to_control(caller, id)?;
        let id = row.id;
        match row.state {
            State::Queued | State::Running => {
                // Lending cores to a detached run does not tie it to the lender.
                if row.attached && !attached {
                    row.pool.into_iter().for_each(|pool| self.tend_later(pool, Some(id)));
                    store::runs::update(&self.db, &RunRow { attached, ..row })?;
                    self.runs.entry(id).and_modify(|run| run.attached = false);
                }
                Ok(id)
            }
            State::Finished => {
                refuse_if_final(&row)?;
                self.check_extensible(&row)?;
                Err(Error::conflict(format!(
                    "run {id} has finished; `rokade extend {id} --pairs N` plays more pairs"
                )))
            }
            State::Paused | State::Stopped | State::Failed => {
                self.check_room()?;
                self.check_not_refused(caller, &row)?;
                self.check_rejoining(&row)?;
                store::pairs::check_playable(&self.db, &row)?;
                store::events::add(&self.db, id, caller.user(), "resumed", None)?;
                self.activate(row, attached)
            }
        }
    }

    /// Allows a run so many `rounds` in all, which are the pairs of each two players that meet.
    pub fn extend(
        &mut self,
        caller: &Caller,
        id: RunId,
        rounds: u64,
        attached: bool,
    ) -> Result<RunId> {
        let mut row = self.own_run(caller, id)?;
        row.check_readable()?;
        refuse_if_final(&row)?;
        self.check_extensible(&row)?;
        self.check_room()?;
        self.check_not_refused(caller, &row)?;
        if row.extended && row.spec.goal.rounds() == Some(rounds) && row.state.is_active() {
            return Ok(id);
        }
        let least = self.rounds_before_extension(&row)?;
        if rounds <= least {
            return Err(Error::invalid(format!(
                "run {id} can only be extended past {least} pairs"
            )));
        }
        let before = row.spec.clone();
        row.spec.goal.extend(rounds);
        row.spec.goal.check(row.spec.players.len())?;
        if let Some(last) = store::links::last_successor(&self.db, &row)?
            && !last.state.has_ended()
        {
            let (test, kind) = (last.id, row.spec.goal.name());
            return Err(Error::conflict(format!(
                "run {test} is testing this {kind}'s result; stop it first"
            )));
        }
        store::pairs::check_playable(&self.db, &row)?;
        store::specs::update(&self.db, &row)?;
        let change = FieldChange::between(&before, &row.spec).pop();
        store::events::add(&self.db, id, caller.user(), "extended", change)?;
        store::links::clear_successor(&self.db, &mut row)?;
        row.extended = true;
        let attached = attached && (row.attached || !row.state.is_active());
        self.activate(row, attached)
    }

    pub(super) fn check_extensible(&self, row: &RunRow) -> Result<()> {
        let pool = row.pool.map(|pool| store::members::pool_facts(&self.db, pool)).transpose()?;
        let what = match pool {
            Some(pool) if pool.is_batch => "test of a batch",
            _ if row.spec.goal.is_extensible() => return Ok(()),
            _ => row.spec.goal.name(),
        };
        let id = row.id;
        Err(Error::conflict(format!(
            "run {id} is a {what}, which gets no more pairs; `rokade rerun {id}` starts anew"
        )))
    }

    fn rounds_before_extension(&self, row: &RunRow) -> Result<u64> {
        let (id, goal) = (row.id, &row.spec.goal);
        if row.state == State::Finished {
            let counted = store::tallies::standing(&self.db, id)?.pairs();
            return Ok(counted / row.spec.pairings().len() as u64);
        }
        if goal.extends_only_when_finished() {
            let kind = goal.name();
            return Err(Error::conflict(format!(
                "a {kind} is extended once it has finished, and run {id} has not"
            )));
        }
        goal.rounds().ok_or_else(|| Error::conflict(format!("run {id} has no limit on its pairs")))
    }

    /// Lets a run play no pair from `end` on, as its book has no opening left for that.
    pub fn limit_openings(&mut self, id: RunId, end: u64) -> Result<()> {
        let row = store::runs::get(&self.db, id)?;
        if row.state.is_active() && row.openings.is_none() {
            let attached = row.attached;
            self.activate(RunRow { openings: Some(end), ..row }, attached)?;
        }
        Ok(())
    }

    pub(super) fn own_run(&self, caller: &Caller, id: RunId) -> Result<RunRow> {
        let row = store::runs::get(&self.db, id)?;
        if row.spec.goal.is_open_pool() {
            return Err(Error::conflict(format!(
                "run {id} is a pool, which only follows the shared tests in it; act on those"
            )));
        }
        caller.require_owner(&row.user, &format!("run {id}"))?;
        Ok(row)
    }

    /// To its user, a run goes on until its last successor has finished.
    pub(super) fn run_to_control(&self, caller: &Caller, id: RunId) -> Result<RunRow> {
        let row = self.own_run(caller, id)?;
        let last = store::links::last_successor(&self.db, &row)?;
        Ok(last.filter(|last| last.state != State::Finished).unwrap_or(row))
    }

    /// A run that somebody else has stopped before its approval is not put to them again.
    fn check_not_refused(&self, caller: &Caller, row: &RunRow) -> Result<()> {
        if !row.unapproved || row.state != State::Stopped || caller.token.may_approve(&row.user) {
            return Ok(());
        }
        let events = store::events::latest(&self.db, row.id)?;
        match events
            .iter()
            .rfind(|event| event.action == "stopped")
            .filter(|it| it.user != row.user)
        {
            Some(event) => {
                Err(Error::conflict(format!("{} has refused run {}", event.user, row.id)))
            }
            None => Ok(()),
        }
    }

    fn check_room(&self) -> Result<()> {
        let pools = self.runs.values().filter_map(|run| run.pool.as_ref());
        let own = self.runs.values().filter(|run| run.vetted_for.is_none()).count();
        let own = own + store::runs::count_unapproved(&self.db)?;
        if own + pools.map(|pool| pool.separate_runs()).sum::<usize>() >= MAX_ACTIVE_RUNS {
            return Err(Error::conflict(format!(
                "{MAX_ACTIVE_RUNS} runs are active, which is the limit"
            )));
        }
        Ok(())
    }
}

pub(super) fn refuse_if_final(row: &RunRow) -> Result<()> {
    let end = match row.verdict.filter(|verdict| verdict.is_final()) {
        Some(verdict) => format!("is {}", verdict.name()),
        None if row.pool.is_some() && row.reason == Some(Reason::BoundCrossed) => {
            "has crossed its bound in shared games".to_owned()
        }
        None => return Ok(()),
    };
    let id = row.id;
    Err(Error::conflict(format!("run {id} {end}, which is final; `rokade rerun {id}` starts anew")))
}
