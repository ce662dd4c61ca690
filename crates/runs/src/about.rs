//! What a run says of itself to people. None of it changes a game.

use crate::{Error, Result};

/// The most characters in a run's notes.
pub const MAX_NOTES: usize = 4000;

/// The parts of a spec that only people read. Lists of runs leave them out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    /// Free text, which may have several lines.
    pub notes: String,
    /// Whether viewers may read its diff. Version 0.1.0 did not say, and promised that they cannot.
    pub public_diff: Option<bool>,
}

impl About {
    /// Refuses what is past its limits.
    pub fn check(&self) -> Result {
        if self.notes.chars().count() > MAX_NOTES {
            return Err(Error::Invalid(format!("notes have at most {MAX_NOTES} characters")));
        }
        Ok(())
    }

    /// What a run that this one starts takes over.
    pub(crate) fn handed_on(&self) -> Self {
        Self { notes: String::new(), ..self.clone() }
    }
}
