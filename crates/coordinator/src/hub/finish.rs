//! A run's end and what follows it: a promotion, a saved result, a successor. It all happens in
//! one transaction, so no crash can come between them.

use rokade_arena::Player;
use rokade_runs::kinds::{Ended, FollowUp, Tested};
use rokade_runs::{Promotion, Reason, Request, RequestedPlayer, RunId, Spec, State, Verdict};
use rokade_scheduler::Conclusion;

use super::HubState;
use crate::error::Result;
use crate::store::members::MemberRow;
use crate::store::{self, RunRow};
use crate::submit::{self, sets};

impl HubState {
    pub(super) fn finish(&mut self, id: RunId, conclusion: Conclusion) -> Result<()> {
        let mut row = store::runs::get(&self.db, id)?;
        let pairs = Some(store::tallies::standing(&self.db, id)?.pairs());
        // A shared test reaches a limit that is not its own only if its pool does.
        let is_pool_out = row.pool.is_some() && conclusion == Conclusion::PairLimit;
        let out_of_openings =
            (row.openings == pairs || is_pool_out) && row.spec.pair_limit() != pairs;
        let (reason, verdict) = row.spec.goal.outcome(conclusion, out_of_openings);
        row.enter(State::Finished, Some(reason));
        row.verdict = verdict;
        if reason == Reason::BoundCrossed {
            store::pairs::delete_uncounted(&self.db, id)?;
        }
        self.follow_up(&mut row)?;
        tracing::info!(run = id.0, ?conclusion, "run finished");
        self.deactivate(&row).map(drop)
    }

    fn follow_up(&mut self, row: &mut RunRow) -> Result<()> {
        let tune = self.runs.get(&row.id).and_then(|run| run.context.fold.report());
        let best = store::links::last_accepted_child(&self.db, row.id)?;
        let member = store::members::of_run(&self.db, row)?;
        let pool = row.pool.map(|pool| store::members::pool_facts(&self.db, pool)).transpose()?;
        let FollowUp { promote, result, successor, next_stage, verdict, notice } =
            row.spec.goal.follow_up(&Ended {
                id: row.id,
                spec: &row.spec,
                verdict: row.verdict,
                tune: tune.as_ref(),
                best_so_far: best.as_ref().map(|child| &child.spec.players[0]),
                pairs: store::tallies::standing(&self.db, row.pool.unwrap_or(row.id))?.pairs(),
                standings: &store::tallies::pairings(&self.db, row.id)?,
                tested: &self.tested(row)?,
                had_company: member.is_some_and(|member| member.record.others > 0),
                is_in_batch: pool.is_some_and(|pool| pool.is_batch),
            });
        row.verdict = verdict.or(row.verdict);
        if promote {
            row.promotion = Some(self.promote_dev(row)?);
        }
        // The run has finished even if what follows is refused.
        let mut notices = Vec::from_iter(notice);
        let mut attempt = |what: &str, outcome: Result<()>| match outcome {
            Err(error) if error.is_refusal() => {
                notices.push(format!("the result was not {what}: {error}"));
                Ok(())
            }
            outcome => outcome,
        };
        if let Some(result) = result {
            let saving = format!("saved, as `rokade params save NAME --run {}` still can", row.id);
            attempt(&saving, self.save_result(row, &result))?;
        }
        if let Some(successor) = successor {
            // This stands if there is no successor to have a verdict.
            row.verdict.get_or_insert(Verdict::Inconclusive);
            attempt(successor.purpose, self.start_successor(row, successor.request))?;
        }
        if let Some(spec) = next_stage {
            attempt("tested in the next stage", self.start(row, spec))?;
        }
        row.notice = notices.join("; ");
        Ok(())
    }

    /// What came of the changes of a batch.
    fn tested(&self, row: &RunRow) -> Result<Vec<Tested>> {
        let tested = |MemberRow { run, verdict, change, .. }| {
            let tally = run.map(|run| store::tallies::standing(&self.db, run)).transpose()?;
            Ok(Tested { change, verdict, tally: tally.unwrap_or_default() })
        };
        store::members::of_pool(&self.db, row.id)?.into_iter().map(tested).collect()
    }

    fn promote_dev(&self, row: &RunRow) -> Result<Promotion> {
        let players = self.runs.get(&row.id).map_or(&[][..], |run| &run.context.players);
        let sets: Vec<_> = players.iter().filter_map(Player::params).collect();
        match (&sets[..], sets::baseline(&self.db)) {
            (_, Err(error)) if !error.is_refusal() => Err(error),
            ([dev, base], Ok(baseline)) if **base == baseline => {
                let (digest, label) =
                    (store::parameters::write(&self.db, dev)?, &row.spec.players[0].label);
                store::sets::promote(&self.db, digest, label, Some(row.id), Some(&row.user))?;
                Ok(Promotion::Promoted)
            }
            _ => Ok(Promotion::BaselineMoved),
        }
    }

    fn save_result(&self, row: &mut RunRow, result: &RequestedPlayer) -> Result<()> {
        let Some(save) = row.spec.goal.save() else { return Ok(()) };
        self.check_saving(&row.user, save, row.saved.take())?;
        if let Some(parameters) = result.parameters() {
            let params = sets::resolve(&self.db, parameters)?.0;
            let digest = *row.saved.insert(store::parameters::write(&self.db, &params)?);
            store::sets::save(&self.db, &save.name, digest, &row.user)?;
        }
        Ok(())
    }

    fn start_successor(&mut self, parent: &mut RunRow, request: Request) -> Result<()> {
        let book = self.shared.books.requested(&self.db, request.book.as_ref())?;
        let spec = submit::pin_successor(&self.db, request, &book, &parent.spec)?;
        self.start(parent, spec)
    }

    fn start(&mut self, parent: &mut RunRow, spec: Spec) -> Result<()> {
        // Each stage draws its own seed, unless the user gave one for all.
        let gave_seed = spec.seed == parent.spec.seed;
        let row = self.insert((&parent.user, ""), spec, gave_seed)?;
        store::links::join(&self.db, parent, row.id)?;
        self.followers.inherit(parent.id, row.id);
        self.activate(row, parent.attached).map(drop)
    }
}
