//! The damaged parts of a database, and what mends each.

use std::collections::BTreeSet;

use crate::error::Error;

/// The most that an error names.
const NAMED: usize = 10;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    /// Those of a run that is otherwise whole.
    Games(u64),
    Run(u64),
    /// One that this run needs.
    File(String),
    Set(String),
    Baseline(String),
    Structure(String),
}

impl Finding {
    fn name(&self) -> String {
        match self {
            Self::Games(run) => format!("a game of run {run}"),
            Self::Run(run) => format!("run {run}"),
            Self::File(run) => format!("a file of run {run}"),
            Self::Set(name) => format!("the set {name}"),
            Self::Baseline(version) => format!("baseline@{version}"),
            Self::Structure(fault) => format!("its structure ({fault})"),
        }
    }

    fn cure(&self) -> &'static str {
        match self {
            Self::Games(_) => {
                "`rokade prune RUN` drops the games of a run that has ended, and keeps its results; \
                 a pool is pruned through its tests"
            }
            Self::Run(_) => "`rokade delete RUN` removes a run; a pool goes with its last test",
            Self::File(_) => "Submitting a run that uses a file mends that file",
            Self::Set(_) => "`rokade params save NAME SET --force` replaces a set",
            Self::Baseline(_) => {
                "`rokade params promote baseline` drops damaged earlier baselines, and promoting \
                 another set replaces the current one too"
            }
            Self::Structure(_) => "Only restoring a backup mends that",
        }
    }
}

pub(super) fn error(found: &BTreeSet<Finding>) -> Error {
    let named = || found.iter().take(NAMED);
    let names = named().map(Finding::name).collect::<Vec<_>>().join(", ");
    let mut cures: Vec<_> = named().map(Finding::cure).collect();
    cures.dedup();
    Error::Damaged(format!("the database is damaged: {names}. {}", cures.join(". ")))
}
