//! Where an export's bytes go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rokade_training::{Files, Part};

use super::numbered::Numbered;
use crate::failure::Result;
use crate::replacement::Replacement;

pub(super) enum Destination {
    Stdout,
    /// `None` once it is whole.
    File(PathBuf, Option<Replacement>),
    Numbered(Numbered),
}

impl Destination {
    /// One file, or standard output.
    pub fn one(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::Stdout) };
        Ok(Self::File(path.to_owned(), Some(Replacement::of(path)?)))
    }

    /// Gives its files, which hold the pairs before `next`.
    pub fn finish(self, next: u64) -> io::Result<Vec<PathBuf>> {
        match self {
            Self::Stdout => Ok(Vec::new()),
            Self::File(path, _) => Ok(vec![path]),
            Self::Numbered(files) => files.finish(next),
        }
    }
}

impl Files for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).map_err(unwritable("the output")),
            Self::File(path, file) => {
                file.iter_mut().try_for_each(|file| file.write_all(bytes)).map_err(unwritable(path))
            }
            Self::Numbered(files) => files.write(bytes),
        }
    }

    fn close(&mut self, part: Part, next: Option<u64>) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().flush().map_err(unwritable("the output")),
            Self::File(_, file) => file
                .take()
                .map_or(Ok(()), Replacement::finish)
                .map_err(|it| io::Error::other(it.message)),
            Self::Numbered(files) => files.close(part, next),
        }
    }
}

pub(super) fn unwritable(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> io::Error {
    move |error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.as_ref().display()))
    }
}
