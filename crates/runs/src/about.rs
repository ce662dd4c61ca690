//! What a run says of itself to people. None of it changes a game.

use crate::{Error, Result, check_text};

/// The most characters in a run's notes.
pub const MAX_NOTES: usize = 4000;
/// The most presets that a run keeps.
pub const MAX_PRESETS: usize = 32;
const MAX_PRESET_SETTINGS: usize = 64;

/// The parts of a spec that only people read. Lists of runs leave them out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    /// Free text, which may have several lines.
    pub notes: String,
    /// Whether viewers may read its diff. Version 0.1.0 did not say, and promised that they cannot.
    pub public_diff: Option<bool>,
    /// Those of its project that it can be run again with, by somebody who has no checkout.
    pub presets: Vec<Preset>,
}

/// Conditions of play under a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preset {
    /// As in the project file.
    pub name: String,
    /// Flags without their dashes, and their values.
    pub settings: Vec<(String, String)>,
}

impl Preset {
    /// Refuses what is past its limits.
    pub fn check(&self) -> Result {
        if self.settings.len() > MAX_PRESET_SETTINGS {
            return Err(Error::Invalid(format!(
                "a preset has at most {MAX_PRESET_SETTINGS} settings"
            )));
        }
        let mut texts =
            self.settings.iter().flat_map(|(key, value)| [key, value]).chain([&self.name]);
        texts.try_for_each(|text| check_text("a preset's text", text))
    }
}

impl About {
    /// Refuses what is past its limits.
    pub fn check(&self) -> Result {
        if self.notes.chars().count() > MAX_NOTES {
            return Err(Error::Invalid(format!("notes have at most {MAX_NOTES} characters")));
        } else if self.presets.len() > MAX_PRESETS {
            return Err(Error::Invalid(format!("a run keeps at most {MAX_PRESETS} presets")));
        }
        self.presets.iter().try_for_each(Preset::check)
    }

    /// What a run that this one starts takes over.
    pub(crate) fn handed_on(&self) -> Self {
        Self { notes: String::new(), ..self.clone() }
    }
}
