//! What clients see of shared games.

use crate::{RunId, State, Tally, Verdict};

/// A test's part in a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharing {
    /// The run that plays its pairs.
    pub pool: RunId,
    /// That run is a batch.
    pub is_in_batch: bool,
    /// The most other changes that played in one of its pairs.
    pub others: u32,
    /// The pairs that it did not count, as an engine broke down in them while others played too.
    pub skipped_pairs: u64,
}

/// How the changes of a batch stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BatchReport {
    /// All of them.
    pub changes: u32,
    /// Those whose tests have ended.
    pub ended: u32,
    /// Those that were accepted.
    pub accepted: u32,
    /// The sum of the pairs that their tests counted.
    pub member_pairs: u64,
    /// One for each, in the order given. Lists of runs leave them out.
    pub rows: Vec<ChangeRow>,
}

/// The test of one change of a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangeRow {
    /// The test, unless it was deleted.
    pub run: Option<RunId>,
    /// The change's label.
    pub label: String,
    /// A test that was deleted has stopped.
    pub state: State,
    /// The test's verdict.
    pub verdict: Option<Verdict>,
    /// Its counted pairs.
    pub tally: Tally,
}
