//! What an export holds, and in which form. A manifest stores these, so their names never change.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Games with their quiet positions marked, for `fit`.
    Compact,
    /// Quiet positions, one on a line.
    Text,
    /// Whole games, as `viriformat` has them.
    Viri,
    /// Positions of 32 bytes, as `bulletformat` has them.
    Bullet,
}

/// Which positions are kept. One with a score of mate, or with none, never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// Counted from 0 by the position's move number, so with the opening.
    pub min_ply: u32,
    pub max_score: Option<u16>,
    pub keep_checks: bool,
    /// Those in which the move played takes or promotes.
    pub keep_captures: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub format: Format,
    #[serde(flatten)]
    pub filter: Filter,
    pub shuffle: bool,
    /// Only the first of equal positions is kept. They are shuffled too.
    pub unique: bool,
}

impl Settings {
    /// Those that a format has by default.
    pub fn of(format: Format) -> Self {
        Self { format, filter: Filter::default(), shuffle: false, unique: false }
    }

    /// Refuses what the format has no use for.
    pub fn check(&self) -> Result<(), &'static str> {
        match self.format {
            Format::Viri if *self != Self::of(Format::Viri) => Err(
                "viri holds whole games, which the trainer filters and shuffles as it loads them; \
                 to do that here, give --format bullet",
            ),
            Format::Compact if *self != Self::of(Format::Compact) => {
                Err("to filter or shuffle positions, give --format bullet or --format text")
            }
            Format::Text if self.filter.keep_checks || self.filter.keep_captures => Err(
                "text has only quiet positions; --keep-checks and --keep-captures are for bullet",
            ),
            _ => Ok(()),
        }
    }
}
