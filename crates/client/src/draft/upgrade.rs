//! Runs that would measure an upgrade of the embedded engine along with their change.
//!
//! A stored baseline plays without the parameters that came after it, while a saved set or a file
//! takes their defaults.

use rokade_engine::{ParamSet, params};
use rokade_runs::{Parameters, Start, Values};

use super::Draft;
use crate::Connection;

const ADVICE: &str = "`rokade params promote default` replaces all its values with today's, and \
    `--set` then tests your changes again";

impl Draft {
    /// Values that are faulty are left to the submission, which says so.
    pub(super) async fn warn_of_upgrade(&self, connection: &Connection) {
        let mut starts = Vec::new();
        for parameters in self.request.players.iter().filter_map(|it| it.parameters()) {
            if starts.iter().any(|(start, _)| *start == &parameters.start) {
                continue;
            }
            let mut own = parameters.clone();
            // A later parameter that is set on the baseline is the change, and no upgrade.
            own.changes.retain(|_, _| !is_baseline(&parameters.start));
            let Ok((set, warnings)) = connection.resolve_params(&own).await else { return };
            // A tune has read its start already.
            if self.request.goal.tune().is_none() {
                warnings.into_iter().for_each(|warning| self.uploads.warn(warning));
            }
            starts.push((&parameters.start, set));
        }
        if !starts.iter().any(|(start, set)| is_old_baseline(start, set)) {
            return;
        }
        if starts.iter().any(|(_, set)| !set.is_of_v0_1()) {
            self.warn_of_mixture();
        } else if let Ok((default, _)) =
            connection.resolve_params(&Parameters::set("default")).await
            && !default.is_of_v0_1()
        {
            self.uploads.note(format!("the baseline plays as Rokade 0.1.0 did; {ADVICE}"));
        }
    }

    /// For a whole set that is a change of a batch or a variant of a race.
    pub(super) fn warn_of_upgrade_by(&self, change: &ParamSet, base: &ParamSet) {
        let start = self.request.players[0].parameters().map(|it| &it.start);
        if start.is_some_and(|start| is_old_baseline(start, base)) && !change.is_of_v0_1() {
            self.warn_of_mixture();
        }
    }

    fn warn_of_mixture(&self) {
        self.uploads.warn(
            "the baseline plays as Rokade 0.1.0 did and its opponent has the later parameters on, so \
             the result includes that upgrade; `--set` changes the baseline without it"
                .to_owned(),
        );
    }
}

fn is_baseline(start: &Start) -> bool {
    matches!(start, Start::Set(name) if name.split('@').next() == Some("baseline"))
}

fn is_old_baseline(start: &Start, set: &ParamSet) -> bool {
    is_baseline(start) && set.is_of_v0_1()
}

/// The warning for a file that has just the parameters of 0.1.0.
pub(super) fn of_file(name: &str, values: &Values) -> Option<String> {
    let all = params::all();
    all.iter().all(|info| info.is_of_v0_1() == values.contains_key(info.name)).then(|| {
        let later = all.len() - values.len();
        format!(
            "{name} has all the values of Rokade 0.1.0 and takes the defaults for {later} later \
             parameters, so it plays neither as it did then nor as `default`"
        )
    })
}
