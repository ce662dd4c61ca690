//! Changes. A message with many pairs has each change once, and its pairs name them by their places.

use std::sync::Arc;

use rokade_runs::{Assignment, Change};

use super::{Result, invalid, write_all};
use crate::v1;

#[doc(hidden)]
impl From<v1::Change> for Change {
    fn from(v1::Change { label, settings }: v1::Change) -> Self {
        let settings = settings.into_iter().map(|v1::Setting { name, value }| (name, value));
        Self { label, settings: settings.collect() }
    }
}

#[doc(hidden)]
impl From<&Change> for v1::Change {
    fn from(change: &Change) -> Self {
        let settings =
            change.settings.iter().cloned().map(|(name, value)| v1::Setting { name, value });
        Self { label: change.label.clone(), settings: settings.collect() }
    }
}

#[derive(Default)]
pub(super) struct ChangeTable(Vec<Arc<Change>>);

impl ChangeTable {
    pub(super) fn parse(&self, mut message: v1::Assignment) -> Result<Assignment> {
        let find = |places: &mut Vec<u32>| -> Result<Vec<_>> {
            let changes = places.drain(..).map(|at| self.0.get(at as usize).cloned());
            changes.collect::<Option<_>>().ok_or_else(|| invalid("a pair names no known change"))
        };
        let changes = [find(&mut message.first_changes)?, find(&mut message.second_changes)?];
        Ok(Assignment { changes, ..message.try_into()? })
    }

    pub(super) fn write(&mut self, mut assignment: Assignment) -> v1::Assignment {
        let mut place = |change: Arc<Change>| {
            let known = self.0.iter().position(|known| Arc::ptr_eq(known, &change));
            known.unwrap_or_else(|| {
                self.0.push(change);
                self.0.len() - 1
            }) as u32
        };
        let [first_changes, second_changes] = std::mem::take(&mut assignment.changes)
            .map(|changes| changes.into_iter().map(&mut place).collect());
        v1::Assignment { first_changes, second_changes, ..assignment.into() }
    }
}

impl From<Vec<v1::Change>> for ChangeTable {
    fn from(changes: Vec<v1::Change>) -> Self {
        Self(changes.into_iter().map(|change| Arc::new(change.into())).collect())
    }
}

impl From<ChangeTable> for Vec<v1::Change> {
    fn from(table: ChangeTable) -> Self {
        write_all(table.0.iter().map(|change| &**change))
    }
}
