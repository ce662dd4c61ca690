//! Which runs a list has.

use crate::{RunId, State, Verdict};

const UNAPPROVED: &str = "unapproved";

/// What is empty or absent lets all runs through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunFilter {
    /// Only runs in one of these states.
    pub states: Vec<State>,
    /// Counts as one more of the `states`: queued, and awaiting approval.
    pub unapproved: bool,
    /// Only runs of one of these kinds.
    pub kinds: Vec<String>,
    /// Only runs that show one of these verdicts.
    pub verdicts: Vec<Verdict>,
    /// Only this user's runs.
    pub user: Option<String>,
    /// Only runs with this text in their name or in a player's label, in any case.
    pub name: Option<String>,
    /// Only runs that have this among their [engines](crate::Spec::engines), in any case.
    pub engine: Option<String>,
    /// Only runs that have this among their [branches](crate::Spec::branches), in any case.
    pub branch: Option<String>,
    /// Only runs older than this one.
    pub before: Option<RunId>,
    /// The tests of batches are left out.
    pub without_batch_tests: bool,
}

impl RunFilter {
    /// What people call the states, one of which stands for [`unapproved`](Self::unapproved).
    pub fn state_names() -> Vec<&'static str> {
        State::names().into_iter().chain([UNAPPROVED]).collect()
    }

    /// The runs in the states of these [names](Self::state_names).
    pub fn of_states(names: &[String]) -> Self {
        let states = names.iter().filter_map(|name| State::named(name)).collect();
        Self { states, unapproved: names.iter().any(|name| name == UNAPPROVED), ..Self::default() }
    }

    /// The same for people, to whom a batch is one run unless they look for something.
    pub fn for_people(self) -> Self {
        let is_plain = self == Self { before: self.before, ..Self::default() };
        Self { without_batch_tests: is_plain, ..self }
    }

    /// Whether it asks for something that version 0.1.0 would overlook.
    pub fn needs_review(&self) -> bool {
        self.unapproved
            || !self.verdicts.is_empty()
            || self.engine.is_some()
            || self.branch.is_some()
    }
}
