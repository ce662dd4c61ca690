//! Runs and the cluster as clients see them. A view only reads, and never waits for the hub.

mod detail;
mod diff;
mod history;
mod incidents;
mod pairs;
mod run;
mod shared;
mod snapshot;
mod unseen;
mod warnings;

pub(crate) use self::detail::{ended, tune};
pub(crate) use self::diff::Diffs;
pub(crate) use self::history::RunHistories;
pub(crate) use self::pairs::{PairList, find};
pub(crate) use self::run::{current, full, listed};
pub(crate) use self::snapshot::snapshot;
