//! Changes. A message with many pairs has each change once, and its pairs name them by their places.

use std::sync::Arc;

use rokade_runs::{Assignment, Change, Patch};

use super::{Result, invalid, parse_all, required, write_all};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::Change> for Change {
    type Error = InvalidMessage;

    fn try_from(v1::Change { label, settings, patch }: v1::Change) -> Result<Self> {
        let patch = patch.map(|v1::Patch { archive, bench }| -> Result<_> {
            Ok(Patch { archive: required("a patch's archive", archive)?, bench })
        });
        let settings = settings.into_iter().map(|v1::Setting { name, value }| (name, value));
        Ok(Self { label, settings: settings.collect(), patch: patch.transpose()? })
    }
}

#[doc(hidden)]
impl From<&Change> for v1::Change {
    fn from(change: &Change) -> Self {
        let settings =
            change.settings.iter().cloned().map(|(name, value)| v1::Setting { name, value });
        let patch = |it: &Patch| v1::Patch { archive: Some((&it.archive).into()), bench: it.bench };
        let patch = change.patch.as_ref().map(patch);
        Self { label: change.label.clone(), settings: settings.collect(), patch }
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

impl TryFrom<Vec<v1::Change>> for ChangeTable {
    type Error = InvalidMessage;

    fn try_from(changes: Vec<v1::Change>) -> Result<Self> {
        Ok(Self(parse_all(changes)?.into_iter().map(Arc::new).collect()))
    }
}

impl From<ChangeTable> for Vec<v1::Change> {
    fn from(table: ChangeTable) -> Self {
        write_all(table.0.iter().map(|change| &**change))
    }
}
