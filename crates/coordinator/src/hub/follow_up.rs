//! What follows a finished tune: its result is saved, and tested.

use rokade_arena::Digest;
use rokade_proto::v1::{self, Verdict, run_spec::Goal};
use rokade_scheduler::RunId;

use super::HubState;
use crate::error::{Error, Result};
use crate::store::runs::RunRow;
use crate::{store, submit, submit::players, submit::sets};

impl HubState {
    /// Runs in the transaction that ends the tune, so that no crash can come between them.
    pub(super) fn follow_up(&mut self, row: &mut RunRow) -> Result<()> {
        let tune = self.runs.get(&row.id).and_then(|run| run.context.tune.as_ref());
        let tuned = tune.and_then(|tune| row.spec.tuned_player(row.id.0, &tune.report()));
        let Some((goal, tuned)) = row.spec.tune().cloned().zip(tuned) else { return Ok(()) };
        let mut notices = Vec::new();
        let mut attempt = |what: &str, outcome| match outcome {
            Err(Error::Refused(status)) => {
                notices.push(format!("the result was not {what}: {}", status.message()));
                Ok(())
            }
            outcome => outcome,
        };
        if !goal.save.is_empty() {
            let saving = format!("saved, as `rokade params save NAME --run {}` still can", row.id);
            attempt(&saving, self.save_result(row, &goal, &tuned))?;
        }
        if let Some(test) = goal.verify {
            // It stands if there is no test to have a verdict.
            row.verdict = Verdict::Inconclusive;
            attempt("verified", self.verify(row, test, tuned))?;
        }
        row.notice = notices.join("; ");
        Ok(())
    }

    /// `earlier` is what the same tune saved before, which it may always replace.
    pub(super) fn check_saving(
        &self,
        user: &str,
        goal: &v1::TuneGoal,
        earlier: Option<Digest>,
    ) -> Result<()> {
        let name = &goal.save;
        sets::check_name(name)?;
        match store::sets::find(&self.db, name)? {
            Some((_, owner)) if owner != user => {
                Err(Error::conflict(format!("the set `{name}` belongs to {owner}")))
            }
            Some((digest, _)) if !goal.replace && earlier != Some(digest) => {
                Err(Error::conflict(format!("there is a set `{name}`; --force replaces it")))
            }
            _ => Ok(()),
        }
    }

    fn save_result(&self, row: &mut RunRow, goal: &v1::TuneGoal, tuned: &v1::Player) -> Result<()> {
        let earlier = row.saved.take();
        self.check_saving(&row.user, goal, earlier)?;
        if let Some(params) = players::resolve(&self.db, tuned)?.params() {
            let digest = *row.saved.insert(sets::write(&self.db, params)?);
            store::sets::save(&self.db, &goal.save, digest, &row.user)?;
        }
        Ok(())
    }

    fn verify(&mut self, row: &mut RunRow, test: v1::SprtGoal, tuned: v1::Player) -> Result<()> {
        // An extension has to beat what the tune had shown already.
        let base = match row.incumbent {
            Some(id) => store::runs::get(&self.db, RunId(id))?.spec.players.swap_remove(0),
            None => row.spec.players[1].clone(),
        };
        let same = match (tuned.external(), base.external()) {
            (None, None) => {
                players::resolve(&self.db, &tuned)? == players::resolve(&self.db, &base)?
            }
            (tuned, base) => tuned == base,
        };
        if same {
            return Err(Error::invalid(format!("it is the same as {}", base.label)));
        }
        // Whether the baseline has moved since the tune began is for the verdict to say.
        let spec =
            row.spec.verification(row.id.0, [tuned, base], v1::SprtGoal { promote: false, ..test });
        let book =
            self.shared.books.book(&self.db, spec.book.clone().unwrap_or_default().blob()?)?;
        let (mut spec, reproducible) = submit::pin(&self.db, spec, &book)?;
        // The tune's workers can play this too, even after an upgrade of the coordinator.
        (spec.goal, spec.build) = (Some(Goal::Sprt(test)), row.spec.build.clone());
        let next = store::runs::insert(&self.db, &row.user, "", &spec, reproducible)?;
        row.verification = Some(self.activate(next, row.attached)?.0);
        Ok(())
    }
}
