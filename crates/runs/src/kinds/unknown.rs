//! A kind of run from a later version.

use super::Kind;
use crate::{Error, Result};

/// A client can list and show such a run, and a coordinator refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownGoal;

impl Kind for UnknownGoal {
    fn name(&self) -> &'static str {
        "unknown"
    }

    fn check_settings(&self) -> Result {
        Err(Error::invalid("a run needs SPRT bounds, a number of pairs or a margin"))
    }

    fn rounds(&self) -> Option<u64> {
        None
    }

    fn extend(&mut self, _rounds: u64) {}

    fn rerun(&mut self, _promote: bool) -> Result {
        Err(Error::invalid("that run is of a kind that this version does not know"))
    }
}
