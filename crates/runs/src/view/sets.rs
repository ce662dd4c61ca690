//! Named parameter values.

use rokade_arena::Digest;
use rokade_stats::Penta;

use crate::RunId;

/// A named set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParameterSet {
    /// Its name.
    pub name: String,
    /// Of the blob that holds its values.
    pub digest: Digest,
    /// Who saved it, unless it is built in.
    pub user: Option<String>,
    /// When it was saved, unless it is built in.
    pub saved_at: Option<i64>,
}

/// One champion in the baseline's history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// From 1; the set `baseline@3` is the third.
    pub version: u64,
    /// Of the blob that holds its values.
    pub digest: Digest,
    /// Where it came from.
    pub label: String,
    /// The test that promoted it, if one did.
    pub run: Option<RunId>,
    /// Who promoted it, unless it is the first.
    pub user: Option<String>,
    /// When it was promoted.
    pub promoted_at: i64,
    /// That test holds pairs of a worker that was quarantined since.
    pub flagged: bool,
    /// The pairs of that test, unless it was deleted.
    pub penta: Option<Penta>,
}
