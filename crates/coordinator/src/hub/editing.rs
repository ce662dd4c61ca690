//! Changes to a run after it is submitted.

use rokade_runs::{Edit, FieldChange, RunId, Spec, State};

use super::HubState;
use super::control::refuse_if_final;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::store::{self, RunRow};

impl HubState {
    /// The words go to the run that is named. What steers play goes to the run that plays on for it.
    pub fn edit(&mut self, caller: &Caller, id: RunId, edit: Edit) -> Result<RunId> {
        let (named, playing) = (self.own_run(caller, id)?, self.run_to_control(caller, id)?);
        let parts = if playing.id == id {
            vec![(named, edit)]
        } else {
            let Edit { priority, max_pairs, .. } = edit;
            let steering = Edit { priority, max_pairs, ..Edit::default() };
            vec![(named, Edit { priority: None, max_pairs: None, ..edit }), (playing, steering)]
        };
        // A refusal must leave all as it was.
        let specs = parts.iter().map(|(row, edit)| self.edited(row, edit));
        let specs = specs.collect::<Result<Vec<_>>>()?;
        for ((row, _), spec) in parts.into_iter().zip(specs) {
            for change in FieldChange::between(&row.spec, &spec) {
                store::events::add(&self.db, row.id, caller.user(), "edited", Some(change))?;
            }
            self.replace_spec(row, spec)?;
        }
        self.announce_transition();
        Ok(id)
    }

    fn edited(&self, row: &RunRow, edit: &Edit) -> Result<Spec> {
        let id = row.id;
        row.check_readable()?;
        if edit.max_pairs.is_some_and(|rounds| Some(rounds) != row.spec.goal.rounds()) {
            refuse_if_final(row)?;
            if row.state == State::Finished {
                self.check_extensible(row)?;
                return Err(Error::conflict(format!(
                    "run {id} has finished; `rokade extend {id} --pairs N` plays more pairs"
                )));
            } else if row.pool.is_some() && self.check_extensible(row).is_err() {
                return Err(Error::conflict(format!("run {id} has the limit of its batch")));
            }
            store::pairs::check_playable(&self.db, row)?;
        }
        Ok(edit.applied_to(&row.spec, store::tallies::standing(&self.db, id)?.pairs())?)
    }

    fn replace_spec(&mut self, mut row: RunRow, spec: Spec) -> Result<()> {
        let (id, priority, old) = (row.id, spec.priority, std::mem::replace(&mut row.spec, spec));
        store::specs::update(&self.db, &row)?;
        if priority != old.priority {
            // Unlike a reload, this leaves the games that are being played alone.
            self.scheduler.share_among(id, &[(&row.user, priority)]);
            for test in store::members::runs(&self.db, id)? {
                let test = store::runs::get(&self.db, test)?;
                if test.check_readable().is_ok() && !test.state.has_ended() {
                    let spec = Spec { priority, ..test.spec.clone() };
                    self.replace_spec(test, spec)?;
                }
            }
        }
        match row.pool {
            Some(pool) if self.runs.contains_key(&pool) => self.tend_later(pool, Some(id)),
            None if row.state.is_active() && row.spec.goal != old.goal => self.reload(id)?,
            _ => {}
        }
        Ok(())
    }
}
