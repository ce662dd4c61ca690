//! Edits, diffs, and a run's history.

use rokade_runs::{Diff, Edit, Event, FieldChange, FileDiff};

use super::given;
use crate::v1;

#[doc(hidden)]
impl From<v1::EditRunRequest> for Edit {
    fn from(
        v1::EditRunRequest { priority, name, notes, max_pairs, .. }: v1::EditRunRequest,
    ) -> Self {
        Self { priority, name, notes, max_pairs }
    }
}

/// It names no run yet.
#[doc(hidden)]
impl From<Edit> for v1::EditRunRequest {
    fn from(Edit { priority, name, notes, max_pairs }: Edit) -> Self {
        Self { id: 0, priority, name, notes, max_pairs }
    }
}

#[doc(hidden)]
impl From<v1::RunEvent> for Event {
    fn from(message: v1::RunEvent) -> Self {
        let v1::RunEvent { at, user, action, field, old_value: old, new_value: new } = message;
        Self { at, user, action, change: given(field).map(|field| FieldChange { field, old, new }) }
    }
}

#[doc(hidden)]
impl From<Event> for v1::RunEvent {
    fn from(Event { at, user, action, change }: Event) -> Self {
        let (field, old_value, new_value) =
            change.map(|it| (it.field, it.old, it.new)).unwrap_or_default();
        Self { at, user, action, field, old_value, new_value }
    }
}

#[doc(hidden)]
impl From<v1::Diff> for Diff {
    fn from(v1::Diff { files, changed_files, cut }: v1::Diff) -> Self {
        let file = |v1::FileDiff { path, note, hunks }| FileDiff { path, note, hunks };
        Self { files: files.into_iter().map(file).collect(), changed_files, is_cut: cut }
    }
}

#[doc(hidden)]
impl From<Diff> for v1::Diff {
    fn from(Diff { files, changed_files, is_cut }: Diff) -> Self {
        let file = |FileDiff { path, note, hunks }| v1::FileDiff { path, note, hunks };
        Self { files: files.into_iter().map(file).collect(), changed_files, cut: is_cut }
    }
}
