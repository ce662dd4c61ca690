//! Saving parameter sets, and moving the baseline by hand.

use rokade_arena::Digest;
use rokade_runs::kinds::Save;
use rokade_runs::{Baseline, ParameterSet, Parameters, check_text};

use super::HubState;
use crate::auth::{Caller, Right};
use crate::error::{Error, Result};
use crate::store::{self, parameters};
use crate::submit::sets;

impl HubState {
    pub fn save_set(
        &self,
        caller: &Caller,
        save: &Save,
        values: &Parameters,
    ) -> Result<ParameterSet> {
        let name = &save.name;
        sets::check_name(name)?;
        let params = sets::resolve(&self.db, values)?.0;
        let mut user = caller.user().to_owned();
        let old = match store::sets::find(&self.db, name) {
            Err(Error::Damaged(_)) if save.replace && caller.has(Right::Administer) => None,
            old => old?,
        };
        if let Some((digest, owner)) = old {
            caller.require_owner(&owner, &format!("the set `{name}`"))?;
            if !save.replace && parameters::read_saved(&self.db, digest)?.0 != params {
                let cause = format!("the set `{name}` has other values; --force replaces them");
                return Err(Error::AlreadyExists(cause));
            }
            user = owner;
        }
        if save.replace && caller.has(Right::Administer) {
            store::sets::drop_misnamed(&self.db, |name| sets::check_name(name).is_ok())?;
        }
        store::sets::save(&self.db, name, parameters::write(&self.db, &params)?, &user)
    }

    /// It also drops the earlier baselines that are damaged. For that, the values may be the current
    /// ones.
    pub fn promote_set(&self, user: &str, values: &Parameters, label: &str) -> Result<Baseline> {
        check_text("the label", label)?;
        let params = sets::resolve(&self.db, values)?.0;
        let is_current = sets::baseline(&self.db).is_ok_and(|baseline| baseline == params);
        if !is_current {
            let digest = parameters::write(&self.db, &params)?;
            store::sets::promote(&self.db, digest, label, None, Some(user))?;
        }
        if store::sets::drop_damaged_baselines(&self.db)? == 0 && is_current {
            return Err(Error::conflict("those values are the baseline already"));
        }
        let current = store::sets::baselines(&self.db)?.pop();
        current.ok_or_else(|| Error::Damaged("the baseline is damaged in the database".into()))
    }

    /// Whether a run may save its result there. It may always replace what it saved `earlier`.
    pub(super) fn check_saving(
        &self,
        user: &str,
        save: &Save,
        earlier: Option<Digest>,
    ) -> Result<()> {
        let name = &save.name;
        sets::check_name(name)?;
        match store::sets::find(&self.db, name)? {
            Some((_, owner)) if owner != user => {
                Err(Error::conflict(format!("the set `{name}` belongs to {owner}")))
            }
            Some((digest, _)) if !save.replace && earlier != Some(digest) => {
                Err(Error::conflict(format!("there is a set `{name}`; --force replaces it")))
            }
            _ => Ok(()),
        }
    }
}
