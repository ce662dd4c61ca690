//! Carries out what the scheduler decides.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rokade_runs::{State, Tally};
use rokade_scheduler::{Effect, JobId, PairIndex, RunId, SessionId};

use super::active::ActiveRun;
use super::{HubState, Outbound, clocks};
use crate::auth::Ticket;
use crate::error::Result;
use crate::store::{self, RunRow};

impl HubState {
    pub(super) fn settle(&mut self) -> Result<()> {
        loop {
            let effects = self.scheduler.poll(self.now());
            if effects.is_empty() && !self.tend_next_pool()? {
                return Ok(());
            }
            effects.into_iter().try_for_each(|effect| self.apply(effect))?;
        }
    }

    fn apply(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Assign { session, job, run, pairs } => {
                self.assign(session, job, run, &pairs)?
            }
            Effect::Cancel { session, job } => self.send(session, Outbound::Cancel(job)),
            Effect::Progress { run, tally, issued } => self.count(run, &tally, issued)?,
            Effect::Conclude { run, conclusion } => match self.runs.get(&run) {
                Some(ActiveRun { pool: Some(_), .. }) => self.exhaust_pool(run)?,
                Some(&ActiveRun { vetted_for: Some(pool), .. }) => self.judge_vetting(run, pool)?,
                Some(_) => self.finish(run, conclusion)?,
                // An earlier effect has ended it.
                None => {}
            },
            Effect::Fail { run, error } => self.fail(run, &error)?,
            Effect::Audited { run, pair } => store::pairs::mark_audited(&self.db, run, pair)?,
            Effect::Referee { run, pair } => self.referee(run, pair),
            Effect::Quarantine { worker, fault } => self.expel(worker, &fault.to_string())?,
            Effect::Refold { run } => self.refold(run)?,
        }
        Ok(())
    }

    fn count(&mut self, id: RunId, tally: &Tally, issued: u64) -> Result<()> {
        match self.runs.get(&id) {
            Some(ActiveRun { pool: Some(_), .. }) => {
                return self.count_for_members(id, tally.pairs(), issued);
            }
            Some(ActiveRun { context, .. }) => {
                context.fold.count(&self.db, id, &context.openings.lineup, tally.pairs())?;
                if let Some(end) = context.fold.horizon() {
                    self.scheduler.issue_before(id, PairIndex(end));
                }
            }
            None => {}
        }
        store::tallies::set_standing(&self.db, id, tally)?;
        store::runs::set_issued(&self.db, id, issued)
    }

    fn refold(&mut self, id: RunId) -> Result<()> {
        let row = store::runs::get(&self.db, id)?;
        if row.spec.goal.lag().is_some() && row.state.is_active() {
            return self.reload(id);
        }
        if row.spec.goal.pool().is_some() {
            return Ok(());
        }
        self.delete_flagged(id)?;
        self.scheduler.refold(id, store::pairs::progress(&self.db, &row)?);
        Ok(())
    }

    fn assign(
        &mut self,
        session: SessionId,
        job: JobId,
        id: RunId,
        pairs: &[PairIndex],
    ) -> Result<()> {
        let Some(run) = self.runs.get_mut(&id) else { return Ok(()) };
        let nps = self
            .sessions
            .get(&session)
            .and_then(|worker| worker.machine.nps)
            .filter(|_| run.context.is_timed() && run.context.conditions.engine_nps.is_none());
        let (before, first_job) = (run.scaling, !std::mem::replace(&mut run.started, true));
        let time_scale_permille =
            nps.map_or(0, |nps| clocks::scale(&mut run.scaling, session.worker, nps));
        let (context, scaling) = (Arc::clone(&run.context), run.scaling);
        if first_job || scaling != before {
            let mut row = store::runs::get(&self.db, id)?;
            row.enter(State::Running, None);
            store::runs::update(&self.db, &RunRow { scaling, ..row })?;
            self.announce_transition();
        }
        let pairs = pairs.iter().map(|pair| pair.0).collect();
        let ticket = Ticket { job: job.0, run: id.0, pairs, time_scale_permille };
        self.send(session, Outbound::Job(ticket, context));
        Ok(())
    }

    /// The coordinator plays the third copy itself, so that no two workers can outvote the truth.
    fn referee(&mut self, id: RunId, pair: PairIndex) {
        let Some(context) = self.runs.get(&id).map(|run| Arc::clone(&run.context)) else { return };
        tracing::warn!(run = id.0, pair = pair.0, "two workers disagree; playing the pair here");
        let (hub, control) = (self.hub.clone(), Arc::clone(&self.referees));
        let thread = std::thread::Builder::new().stack_size(rokade_arena::Table::STACK_BYTES);
        let started = thread.spawn(move || {
            // Verdicts wait for the answer, so there must be one.
            let truth = catch_unwind(AssertUnwindSafe(|| context.replay(pair.0, &control)))
                .unwrap_or_else(|_| Err("the replay panicked".to_owned()));
            hub.cast(move |hub| {
                hub.scheduler.rule(id, pair, truth);
                Ok(())
            });
        });
        if let Err(error) = started {
            self.scheduler.rule(id, pair, Err(format!("the replay did not start: {error}")));
        }
    }
}
