//! What an export says of itself when it has ended.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use rokade_report::text::counted;
use rokade_training::Totals;
use serde_json::{Value, json};

pub(crate) struct Written {
    /// As it was given.
    pub(super) path: PathBuf,
    pub(super) files: Vec<PathBuf>,
    /// `None` for a tune's values.
    pub(super) totals: Option<Totals>,
    pub(super) pairs: Range<u64>,
    /// The games that were then deleted.
    pub(super) pruned: u64,
}

impl Written {
    pub(super) fn values(path: PathBuf) -> Self {
        Self { files: vec![path.clone()], path, totals: None, pairs: 0..0, pruned: 0 }
    }

    pub fn json(&self) -> Value {
        json!({
            "file": self.path.to_string_lossy(),
            "games": self.totals.map(|totals| totals.games),
            "positions": self.totals.map(|totals| totals.positions),
            "forfeits": self.totals.map(|totals| totals.forfeits),
            "duplicates": self.totals.map(|totals| totals.duplicates),
            "files": self.files.iter().map(|file| file.to_string_lossy()).collect::<Value>(),
            "from": self.totals.map(|_| self.pairs.start),
            "next": self.totals.map(|_| self.pairs.end),
            "pruned": self.pruned,
        })
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Totals { games, forfeits, positions, duplicates }) = self.totals else {
            return write!(f, "Wrote the values to {}.", self.path.display());
        };
        let wrote = format!("Wrote {positions} positions of {games} games to");
        match &self.files[..] {
            [] => write!(f, "There is nothing new to write."),
            [file] => write!(f, "{wrote} {}.", file.display()),
            [first, .., last] => {
                write!(
                    f,
                    "{wrote} {} files, from {} to {}.",
                    self.files.len(),
                    first.display(),
                    last.display()
                )
            }
        }?;
        let remarks = [
            ("Left out", forfeits, "forfeited game"),
            ("Left out", duplicates, "repeated position"),
            ("Pruned", self.pruned, "game"),
        ];
        let mut made = remarks.into_iter().filter(|&(_, count, _)| count > 0);
        made.try_for_each(|(deed, count, thing)| write!(f, " {deed} {}.", counted(count, thing)))
    }
}
