//! Changes as people write them: in flags, in a file with one on each line, or as a sweep.
//!
//! This is only their wording. [`Draft::set_changes`](crate::draft::Draft::set_changes) holds them
//! against base.

mod cells;
mod lines;
#[cfg(test)]
mod tests;
mod wording;

use std::io;
use std::path::{Path, PathBuf};

use rokade_input::{Input, Rules};

pub use self::lines::lines;
pub use self::wording::Wording;
use crate::{Error, Result, files};

const MAX_FILE_BYTES: usize = 4 << 20;
const EXTENSIONS: &[&str] = &["txt", "csv", "tsv"];

/// The changes of a batch, or the variants of a race.
pub struct Changes {
    pub(crate) wordings: Vec<Wording>,
    pub(crate) places: Places,
    /// Where the files that they name are looked for first.
    pub(crate) folder: Option<PathBuf>,
}

/// Where each change of a list was written, for errors.
#[derive(Clone, Default)]
pub(crate) struct Places {
    file: Option<PathBuf>,
    lines: Vec<usize>,
}

impl Changes {
    /// One for each text.
    pub fn given(texts: &[String]) -> Self {
        Self::of(texts.iter().map(|text| Wording::of(text)).collect())
    }

    /// One for each value of a `NAME=A,B,C`.
    pub fn sweep(text: &str) -> Result<Self> {
        let wrong = || Error::usage("expected NAME=A,B,C").at(format!("--sweep {text}"));
        Wording::sweep(text).map(Self::of).ok_or_else(wrong)
    }

    /// One for each line of a file, or of standard input if the path is `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = if path == Path::new("-") {
            let rules = Rules { max_bytes: Some(MAX_FILE_BYTES as u64), extensions: EXTENSIONS };
            let (name, read) = (Path::new("standard input"), Input::new(io::stdin(), rules));
            (name, read.and_then(Input::into_bytes).map_err(|it| Error::new(it).in_file(name))?)
        } else {
            (path, files::read_unpacked(path, MAX_FILE_BYTES, EXTENSIONS)?)
        };
        let text = rokade_input::decode(&bytes);
        if text.contains('\0') {
            return Err(Error::new(rokade_input::Error::Binary).in_file(name));
        }
        let (lines, wordings): (_, Vec<_>) = lines(&text).into_iter().unzip();
        if wordings.is_empty() {
            return Err(Error::new("it has no changes; write one on each line").in_file(name));
        }
        let places = Places { file: Some(name.to_owned()), lines };
        Ok(Self { wordings, places, folder: path.parent().map(Path::to_owned) })
    }

    pub(crate) fn of(wordings: Vec<Wording>) -> Self {
        Self { wordings, places: Places::default(), folder: None }
    }
}

impl Places {
    /// Such as `line 7`, or `change 2` if a `thing` is a change.
    pub(crate) fn of(&self, at: usize, thing: &str) -> String {
        self.lines.get(at).map_or_else(|| format!("{thing} {}", at + 1), |it| format!("line {it}"))
    }

    pub(crate) fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// The error for a fault of the list.
    pub(crate) fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        match &self.file {
            Some(path) => Error::new(cause).in_file(path),
            None => Error::usage(cause),
        }
    }
}
