//! A run's life: submitted, paused, resumed, extended, stopped and deleted.

use std::sync::{Arc, Weak};

use rokade_arena::Book;
use rokade_proto::v1::{self, Reason, RunState, Verdict, run_spec::Goal};
use rokade_scheduler::RunId;

use super::HubState;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store::runs::RunRow;
use crate::text::check_text;
use crate::{play::tune, store, submit};

const MAX_ACTIVE_RUNS: usize = 1000;

impl HubState {
    pub fn submit(
        &mut self,
        user: &str,
        request: v1::SubmitRunRequest,
        book: &Book,
    ) -> Result<RunId> {
        check_text("the request id", &request.request_id)?;
        if let Some(id) = store::runs::by_request(&self.db, user, &request.request_id)? {
            return Ok(id);
        }
        self.check_room()?;
        let spec = request.spec.unwrap_or_default();
        if let Some(goal) = spec.tune().filter(|goal| !goal.save.is_empty()) {
            self.check_saving(user, goal, None)?;
        }
        let (spec, reproducible) = submit::pin(&self.db, spec, book)?;
        let row = store::runs::insert(&self.db, user, &request.request_id, &spec, reproducible)?;
        tracing::info!(run = row.id.0, user, "run submitted");
        self.activate(row, request.attached)
    }

    pub fn pause(&mut self, caller: &Caller, id: RunId) -> Result<RunId> {
        let mut row = self.run_to_control(caller, id)?;
        if row.state.has_ended() {
            return Err(Error::conflict(format!("run {} has ended", row.id)));
        }
        row.enter(RunState::Paused, Reason::ByHand);
        self.deactivate(&row)
    }

    pub fn stop(&mut self, caller: &Caller, id: RunId) -> Result<RunId> {
        let mut row = self.run_to_control(caller, id)?;
        if row.state.has_ended() {
            return Ok(row.id);
        }
        row.enter(RunState::Stopped, Reason::ByHand);
        if row.is_test() {
            row.verdict = Verdict::Inconclusive;
        }
        self.deactivate(&row)
    }

    pub fn resume(&mut self, caller: &Caller, id: RunId, attached: bool) -> Result<RunId> {
        let row = self.run_to_control(caller, id)?;
        let id = row.id;
        match row.state {
            RunState::Queued | RunState::Running => {
                // Lending cores to a detached run does not tie it to the lender.
                if row.attached && !attached {
                    store::runs::update(&self.db, &RunRow { attached, ..row })?;
                    self.runs.entry(id).and_modify(|run| run.attached = false);
                }
                Ok(id)
            }
            RunState::Finished => {
                refuse_if_final(&row)?;
                Err(Error::conflict(format!(
                    "run {id} has finished; `rokade extend {id} --pairs N` plays more pairs"
                )))
            }
            _ => self.check_room().and_then(|()| self.activate(row, attached)),
        }
    }

    pub fn extend(&mut self, caller: &Caller, request: &v1::ExtendRunRequest) -> Result<RunId> {
        let mut row = self.own_run(caller, RunId(request.id))?;
        refuse_if_final(&row)?;
        self.check_room()?;
        let (id, total) = (row.id, request.total_pairs);
        // A tournament's limit is for each two players that meet.
        let width = row.spec.pairings().len() as u64;
        let limit = row.spec.pair_limit().map(|limit| limit / width);
        let counted = store::tallies::standing(&self.db, id)?.pairs() / width;
        if row.extended && limit == Some(total) && row.state.is_active() {
            return Ok(id);
        }
        let least = match limit {
            _ if row.state == RunState::Finished => counted,
            _ if row.spec.tune().is_some() => {
                return Err(Error::conflict(format!(
                    "a tune is extended once it has finished, and run {id} has not"
                )));
            }
            Some(limit) => limit,
            None => return Err(Error::conflict(format!("run {id} has no limit on its pairs"))),
        };
        if total <= least {
            return Err(Error::invalid(format!(
                "run {id} can only be extended past {least} pairs"
            )));
        }
        match &mut row.spec.goal {
            Some(Goal::Sprt(goal)) => goal.max_pairs = Some(total),
            Some(Goal::Tournament(goal)) => goal.pairs = total,
            Some(Goal::Tune(goal)) => goal.segments.push(total - least),
            Some(Goal::Datagen(goal)) => goal.games = total,
            goal => *goal = Some(Goal::Match(v1::MatchGoal { pairs: Some(total), margin: None })),
        }
        submit::goal(&row.spec, true)?;
        row.spec.tune().map(tune::validate).transpose()?;
        if let Some(test) = store::runs::verification(&self.db, &row)? {
            if !test.state.has_ended() {
                return Err(Error::conflict(format!(
                    "run {} is testing this tune's result; stop it first",
                    test.id
                )));
            }
            if test.verdict == Verdict::Accepted {
                row.incumbent = Some(test.id.0);
            }
        }
        row.extended = true;
        let attached = request.attached && (row.attached || !row.state.is_active());
        self.activate(row, attached)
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

    /// Deletes the games of some of a run's pairs, and says how many games that was.
    pub fn prune(&mut self, caller: &Caller, id: RunId, from: u64, to: u64) -> Result<u64> {
        let row = self.idle_run(caller, id)?;
        let games = store::pairs::prune(&self.db, id, from, to)?;
        if games > 0 {
            store::runs::update(&self.db, &RunRow { pruned: true, ..row })?;
            store::release_space(&self.db)?;
        }
        Ok(games)
    }

    /// Prune the run in steps first, or a long one holds the hub up.
    pub fn delete(&mut self, caller: &Caller, id: RunId) -> Result<()> {
        let row = self.idle_run(caller, id)?;
        store::pairs::prune(&self.db, id, 0, row.issued)?;
        store::runs::delete(&self.db, id)?;
        self.after_commit(move |shared| shared.histories.forget(id));
        self.announce_transition();
        store::release_space(&self.db)
    }

    /// The run counts as attached while the result lives.
    pub fn attach(&mut self, caller: &Caller, id: RunId) -> Result<Arc<()>> {
        let row = self.own_run(caller, id)?;
        if (row.state, row.reason) == (RunState::Paused, Reason::Interrupted) {
            self.activate(row, true)?;
        }
        self.attachments.retain(|_, calls| calls.strong_count() > 0);
        let hold = self.attachments.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        self.attachments.insert(id, Arc::downgrade(&hold));
        Ok(hold)
    }

    /// Whether a run is tied to a client, and has none.
    pub(super) fn is_abandoned(&self, id: RunId) -> bool {
        self.runs.get(&id).is_some_and(|run| run.attached)
            && self.attachments.get(&id).is_none_or(|calls| calls.strong_count() == 0)
    }

    pub fn pause_if_abandoned(&mut self, id: RunId) -> Result<()> {
        if self.is_abandoned(id) {
            let mut row = store::runs::get(&self.db, id)?;
            row.enter(RunState::Paused, Reason::Interrupted);
            self.deactivate(&row)?;
        }
        Ok(())
    }

    fn own_run(&self, caller: &Caller, id: RunId) -> Result<RunRow> {
        let row = store::runs::get(&self.db, id)?;
        caller.require_owner(&row.user, &format!("run {id}"))?;
        Ok(row)
    }

    /// To its user, a tune goes on until its verification has finished.
    fn run_to_control(&self, caller: &Caller, id: RunId) -> Result<RunRow> {
        let row = self.own_run(caller, id)?;
        let test = store::runs::verification(&self.db, &row)?;
        Ok(test.filter(|test| test.state != RunState::Finished).unwrap_or(row))
    }

    fn idle_run(&self, caller: &Caller, id: RunId) -> Result<RunRow> {
        let row = self.own_run(caller, id)?;
        if row.state.is_active() {
            return Err(Error::conflict(format!("run {id} is active; stop it first")));
        }
        Ok(row)
    }

    fn check_room(&self) -> Result<()> {
        if self.runs.len() >= MAX_ACTIVE_RUNS {
            return Err(Error::conflict(format!(
                "{MAX_ACTIVE_RUNS} runs are active, which is the limit"
            )));
        }
        Ok(())
    }
}

fn refuse_if_final(row: &RunRow) -> Result<()> {
    let verdict = match row.verdict {
        Verdict::Accepted => "accepted",
        Verdict::Rejected => "rejected",
        Verdict::Inconclusive | Verdict::Unspecified => return Ok(()),
    };
    let id = row.id;
    Err(Error::conflict(format!(
        "run {id} is {verdict}, which is final; `rokade rerun {id}` starts anew"
    )))
}
