//! Where an export's bytes go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rokade_training::{Files, Part};

use super::numbered::Numbered;
use crate::failure::{Failure, Result};
use crate::replacement::{self, Replacement};

pub(super) struct Destination {
    /// The file that is being written, or was last. `None` for standard output.
    path: Option<PathBuf>,
    open: Option<Replacement>,
    numbered: Option<Numbered>,
    closed: Vec<PathBuf>,
}

impl Destination {
    /// One file, or standard output.
    pub fn one(path: Option<&Path>) -> Result<Self> {
        let open = path.map(Replacement::of).transpose()?;
        Ok(Self { path: path.map(Path::to_owned), open, numbered: None, closed: Vec::new() })
    }

    pub fn numbered(files: Numbered) -> Self {
        Self {
            path: Some(files.next_path()),
            open: None,
            numbered: Some(files),
            closed: Vec::new(),
        }
    }

    /// A folder for large temporary files. The system's own may be in memory.
    pub fn scratch(&self) -> PathBuf {
        let file = self.path.as_deref().filter(|path| !replacement::is_stream(path));
        let folder =
            file.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        folder.unwrap_or_else(std::env::temp_dir)
    }

    /// Gives its files, which hold the pairs before `next`.
    pub fn finish(self, next: u64) -> io::Result<Vec<PathBuf>> {
        self.numbered.map_or(Ok(()), |mut files| files.record(next)).map(|()| self.closed)
    }

    fn unwritable(&self, error: io::Error) -> io::Error {
        let name = self.path.as_ref().map_or("the output".into(), |path| path.to_string_lossy());
        io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
    }
}

impl Files for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let (None, Some(files)) = (&self.open, &self.numbered) {
            let path = self.path.insert(files.next_path());
            self.open = Some(Replacement::of(path).map_err(as_io)?);
        }
        match &mut self.open {
            Some(file) => file.write_all(bytes),
            None => io::stdout().write_all(bytes),
        }
        .map_err(|error| self.unwritable(error))
    }

    fn close(&mut self, part: Part, next: Option<u64>) -> io::Result<()> {
        match self.open.take() {
            Some(file) => file.finish().map_err(as_io)?,
            None => io::stdout().flush().map_err(|error| self.unwritable(error))?,
        }
        self.closed.extend(self.path.clone());
        let Some(files) = &mut self.numbered else { return Ok(()) };
        files.add(part);
        next.map_or(Ok(()), |next| files.record(next))
    }
}

fn as_io(failure: Failure) -> io::Error {
    io::Error::other(failure.message)
}
