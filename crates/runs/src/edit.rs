//! What can be changed in a run after it is submitted, and the record of what people did to it.

use crate::{Error, Result, Spec};

/// The most characters of a value that an event keeps.
const EXCERPT: usize = 200;

/// New values for a run. What is absent stays as it is. Bounds are not among them, since a test
/// whose bounds follow its results no longer has its error rates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are those of a spec")]
pub struct Edit {
    pub priority: Option<i32>,
    pub name: Option<String>,
    pub notes: Option<String>,
    /// In a tournament, for each two players that meet.
    pub max_pairs: Option<u64>,
}

/// Something that a person did to a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Seconds since 1970.
    pub at: i64,
    /// Who did it.
    pub user: String,
    /// `paused`, `resumed`, `stopped`, `extended`, `edited` or `approved`.
    pub action: String,
    /// What it changed in the spec, if anything.
    pub change: Option<FieldChange>,
}

/// A field of a spec, with its values before and after. An empty value stands for none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldChange {
    /// `priority`, `name`, `notes` or `max_pairs`.
    pub field: String,
    /// Its value before, cut short if it is long.
    pub old: String,
    /// Its value afterwards, likewise.
    pub new: String,
}

impl Edit {
    /// The spec with these values, for a run that has counted so many `pairs`.
    pub fn applied_to(&self, spec: &Spec, pairs: u64) -> Result<Spec> {
        let mut spec = spec.clone();
        if let Some(priority) = self.priority {
            spec.priority = priority;
            spec.later_stages.iter_mut().for_each(|stage| stage.priority = priority);
        }
        if let Some(name) = &self.name {
            // A stage that its preset named keeps that name.
            let namesakes = spec.later_stages.iter_mut().filter(|stage| stage.name == spec.name);
            namesakes.for_each(|stage| stage.name.clone_from(name));
            spec.name.clone_from(name);
        }
        self.notes.iter().for_each(|notes| spec.about.notes.clone_from(notes));
        if let Some(rounds) = self.max_pairs.filter(|&rounds| Some(rounds) != spec.goal.rounds()) {
            spec.goal.set_limit(rounds)?;
            let played = pairs / spec.pairings().len() as u64;
            if rounds <= played && played > 0 {
                let unit = spec.goal.unit().plural();
                return Err(Error::Conflict(format!(
                    "it has counted {played} {unit}, so its limit must be higher; `rokade stop` ends it now"
                )));
            }
        }
        spec.to_request().check_conditions().map(|()| spec)
    }
}

impl FieldChange {
    /// Each field that can be edited, and in which two specs differ.
    pub fn between(old: &Spec, new: &Spec) -> Vec<Self> {
        let fields = |spec: &Spec| {
            [
                ("priority", spec.priority.to_string()),
                ("name", spec.name.clone()),
                ("notes", spec.about.notes.clone()),
                ("max_pairs", spec.goal.rounds().map(|it| it.to_string()).unwrap_or_default()),
            ]
        };
        let changed = fields(old).into_iter().zip(fields(new)).filter(|(old, new)| old != new);
        let change = |((field, old), (_, new)): ((&str, String), (_, String))| Self {
            field: field.to_owned(),
            old: format!("{old:.EXCERPT$}"),
            new: format!("{new:.EXCERPT$}"),
        };
        changed.map(change).collect()
    }
}
