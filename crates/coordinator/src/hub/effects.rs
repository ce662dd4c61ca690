//! Carries out what the scheduler decides.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rokade_arena::Player;
use rokade_proto::v1::{Promotion, Reason, RunState, Verdict, run_spec::Goal};
use rokade_scheduler::{Conclusion, Effect, JobId, PairIndex, RunId, SessionId};

use super::{HubState, Outbound};
use crate::auth::ticket::Ticket;
use crate::error::Result;
use crate::store::runs::RunRow;
use crate::{hub::clocks, store, submit::sets};

impl HubState {
    pub(super) fn settle(&mut self) -> Result<()> {
        loop {
            let effects = self.scheduler.poll(self.now());
            if effects.is_empty() {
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
            Effect::Progress { run, tally, issued } => {
                self.count(run, tally.pairs())?;
                store::tallies::set_standing(&self.db, run, &tally)?;
                store::runs::set_issued(&self.db, run, issued)?;
            }
            Effect::Conclude { run, conclusion } => self.conclude(run, conclusion)?,
            Effect::Fail { run, error } => self.fail(run, &error)?,
            Effect::Audited { run, pair } => store::pairs::mark_audited(&self.db, run, pair)?,
            Effect::Referee { run, pair } => self.referee(run, pair),
            Effect::Quarantine { worker, fault } => self.expel(worker, &fault.to_string())?,
            Effect::Refold { run } => self.refold(run)?,
        }
        Ok(())
    }

    /// Takes the pairs that are newly counted, up to `end`, into a tune's values or a tournament's standings.
    fn count(&self, id: RunId, end: u64) -> Result<()> {
        let context = self.runs.get(&id).map(|run| &run.context);
        let Some(context) = context.filter(|run| run.tune.is_some() || run.is_tournament) else {
            return Ok(());
        };
        let first = store::tallies::standing(&self.db, id)?.pairs();
        for pair in store::pairs::outcomes(&self.db, id, first, end)? {
            match &context.tune {
                Some(tune) => tune.push(&pair),
                None => {
                    let players = context.lineup.players(pair.index.0);
                    store::tallies::add_to_pairing(&self.db, id, players, &pair.outcome)?
                }
            }
        }
        Ok(())
    }

    fn refold(&mut self, id: RunId) -> Result<()> {
        let row = store::runs::get(&self.db, id)?;
        if row.spec.tune().is_some() && row.state.is_active() {
            return self.reload(id);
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
            .and_then(|connected| connected.nps)
            .filter(|_| run.context.is_timed());
        let (before, first_job) = (run.scaling, !std::mem::replace(&mut run.started, true));
        let time_scale_permille =
            nps.map_or(0, |nps| clocks::scale(&mut run.scaling, session.worker, nps));
        let (context, scaling) = (Arc::clone(&run.context), run.scaling);
        if first_job || scaling != before {
            let mut row = store::runs::get(&self.db, id)?;
            row.enter(RunState::Running, Reason::Unspecified);
            store::runs::update(&self.db, &RunRow { scaling, ..row })?;
            self.announce_transition();
        }
        let pairs = pairs.iter().map(|pair| pair.0).collect();
        let ticket = Ticket { job: job.0, run: id.0, pairs, time_scale_permille };
        self.send(session, Outbound::Job(ticket, context));
        Ok(())
    }

    fn conclude(&mut self, id: RunId, conclusion: Conclusion) -> Result<()> {
        let mut row = store::runs::get(&self.db, id)?;
        let played_out = row.openings == Some(store::tallies::standing(&self.db, id)?.pairs());
        let (reason, verdict) = match conclusion {
            _ if row.spec.tune().is_some() => (Reason::PairLimit, Verdict::Unspecified),
            Conclusion::PairLimit | Conclusion::NoDifference
                if played_out && row.spec.pair_limit() != row.openings =>
            {
                (Reason::OutOfOpenings, Verdict::Inconclusive)
            }
            Conclusion::Accepted => (Reason::BoundCrossed, Verdict::Accepted),
            Conclusion::Rejected => (Reason::BoundCrossed, Verdict::Rejected),
            Conclusion::NoDifference => (Reason::NoDifference, Verdict::Inconclusive),
            Conclusion::Forfeits => (Reason::Forfeits, Verdict::Inconclusive),
            Conclusion::PairLimit if row.is_test() => (Reason::PairLimit, Verdict::Inconclusive),
            Conclusion::PairLimit => (Reason::PairLimit, Verdict::Unspecified),
            Conclusion::MarginReached => (Reason::MarginReached, Verdict::Unspecified),
        };
        row.enter(RunState::Finished, reason);
        row.verdict = verdict;
        if reason == Reason::BoundCrossed {
            store::pairs::delete_uncounted(&self.db, id)?;
        }
        if verdict == Verdict::Accepted && matches!(row.spec.goal, Some(Goal::Sprt(g)) if g.promote)
        {
            row.promotion = self.promote(&row)?;
        }
        self.follow_up(&mut row)?;
        tracing::info!(run = id.0, ?conclusion, "run finished");
        self.deactivate(&row).map(drop)
    }

    fn promote(&self, row: &RunRow) -> Result<Promotion> {
        let players = self.runs.get(&row.id).map_or(&[][..], |run| &run.context.players);
        let sets: Vec<_> = players.iter().filter_map(Player::params).collect();
        match (&sets[..], sets::baseline(&self.db)) {
            (_, Err(error @ crate::error::Error::Storage(_))) => Err(error),
            ([dev, base], Ok(baseline)) if **base == baseline => {
                let label = row.spec.players.first().map_or("", |dev| &dev.label);
                let digest = sets::write(&self.db, dev)?;
                store::sets::promote(&self.db, digest, label, Some(row.id), &row.user)?;
                Ok(Promotion::Promoted)
            }
            _ => Ok(Promotion::BaselineMoved),
        }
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
