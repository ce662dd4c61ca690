//! Carries out what the scheduler decides.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rokade_proto::v1::{Promotion, Reason, RunState, Verdict, run_spec::Goal};
use rokade_scheduler::{Conclusion, Effect, JobId, PairIndex, RunId, SessionId};

use super::{Core, Outbound};
use crate::error::Result;
use crate::store::runs::RunRow;
use crate::ticket::Ticket;
use crate::{sets, store};

/// Bench speeds within this many thousandths of the reference count as equal to it.
const SPEED_NOISE_PERMILLE: u64 = 50;

impl Core {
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
                store::tallies::set_standing(&self.db, run, &tally)?;
                store::runs::set_issued(&self.db, run, issued)?;
            }
            Effect::Conclude { run, conclusion } => self.conclude(run, conclusion)?,
            Effect::Fail { run, error } => self.fail(run, &error)?,
            Effect::Audited { run, pair } => store::pairs::mark_audited(&self.db, run, pair)?,
            Effect::Referee { run, pair } => self.referee(run, pair),
            Effect::Quarantine { worker, fault } => self.expel(worker, &fault.to_string())?,
            Effect::Refold { run } => {
                store::pairs::delete_flagged(&self.db, run)?;
                let progress = store::pairs::progress(&self.db, &store::runs::get(&self.db, run)?)?;
                self.scheduler.refold(run, progress);
            }
        }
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
        let nps =
            self.links.get(&session).and_then(|link| link.nps).filter(|_| run.context.is_timed());
        let first_job = !std::mem::replace(&mut run.started, true);
        run.reference_nps = run.reference_nps.or(nps);
        let (context, reference_nps) = (Arc::clone(&run.context), run.reference_nps);
        if first_job {
            let mut row = store::runs::get(&self.db, id)?;
            row.enter(RunState::Running, Reason::Unspecified);
            row.spec.reference_nps = reference_nps;
            store::runs::update(&self.db, &row)?;
            self.announce_transition();
        }
        let ticket = Ticket {
            job: job.0,
            run: id.0,
            pairs: pairs.iter().map(|pair| pair.0).collect(),
            time_scale_permille: reference_nps.zip(nps).map_or(0, |(r, nps)| time_scale(r, nps)),
        };
        self.send(session, Outbound::Job(ticket, context));
        Ok(())
    }

    fn conclude(&mut self, id: RunId, conclusion: Conclusion) -> Result<()> {
        let mut row = store::runs::get(&self.db, id)?;
        let played_out = row.openings == Some(store::tallies::standing(&self.db, id)?.pairs());
        let (reason, verdict) = match conclusion {
            Conclusion::PairLimit | Conclusion::NoDifference
                if played_out && row.pair_limit() != row.openings =>
            {
                (Reason::OutOfOpenings, Verdict::Inconclusive)
            }
            Conclusion::Accepted => (Reason::BoundCrossed, Verdict::Accepted),
            Conclusion::Rejected => (Reason::BoundCrossed, Verdict::Rejected),
            Conclusion::NoDifference => (Reason::NoDifference, Verdict::Inconclusive),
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
        tracing::info!(run = id.0, ?conclusion, "run finished");
        self.deactivate(&row).map(drop)
    }

    fn promote(&self, row: &RunRow) -> Result<Promotion> {
        let players = self.runs.get(&row.id).map_or(&[][..], |run| &run.context.players);
        match (players, sets::baseline(&self.db)) {
            (_, Err(error @ crate::error::Error::Storage(_))) => Err(error),
            ([dev, base], Ok(baseline)) if base.params == baseline => {
                let label = row.spec.players.first().map_or("", |dev| &dev.label);
                let digest = sets::write(&self.db, &dev.params)?;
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
            hub.cast(move |core| {
                core.scheduler.rule(id, pair, truth);
                Ok(())
            });
        });
        if let Err(error) = started {
            self.scheduler.rule(id, pair, Err(format!("the replay did not start: {error}")));
        }
    }
}

/// By how many thousandths a worker's clocks are multiplied: at most ten times either way.
fn time_scale(reference_nps: u64, nps: u64) -> u32 {
    let permille = (reference_nps.saturating_mul(1000) / nps.max(1)).clamp(100, 10_000);
    if permille.abs_diff(1000) <= SPEED_NOISE_PERMILLE { 1000 } else { permille as u32 }
}

#[cfg(test)]
mod tests {
    use rokade_arena::Limit;
    use rokade_proto::v1;

    use super::time_scale;

    #[test]
    fn a_worker_of_half_the_reference_speed_gets_twice_the_clock_and_increment() {
        let clock = |text: &str| Limit::Clock(text.parse().unwrap());
        let scaled = |nps| {
            let time_scale_permille = time_scale(2_000_000, nps);
            v1::Assignment { time_scale_permille, ..Default::default() }.scale(clock("10+0.1"))
        };
        assert_eq!(scaled(1_000_000), clock("20+0.2"));
        assert_eq!(scaled(1_960_000), clock("10+0.1"));
        assert_eq!(scaled(1), clock("100+1"));
    }
}
