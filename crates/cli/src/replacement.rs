//! Writes the files that people name: whole, or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rokade_client::Temporary;
use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};

/// A file that takes the place of any old one only once it is whole. A pipe or a device is written
/// as it is.
pub(crate) struct Replacement {
    file: File,
    path: PathBuf,
    draft: Option<Temporary<NamedTempFile>>,
}

impl Replacement {
    /// Whether the file could be written, without touching it.
    pub fn check(path: &Path) -> Result {
        if is_stream(path) { Ok(()) } else { Self::of(path).map(drop) }
    }

    pub fn of(path: &Path) -> Result<Self> {
        Self::with_mode(path, 0o666)
    }

    /// One that only its owner can read.
    pub fn private(path: &Path) -> Result<Self> {
        Self::with_mode(path, 0o600)
    }

    fn with_mode(path: &Path, mode: u32) -> Result<Self> {
        let mut new = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut new, mode);
        new.write(true).create_new(true);
        let open = || {
            if is_stream(path) || path.is_dir() {
                let file = File::options().write(true).open(path)?;
                return Ok(Self { file, path: path.to_owned(), draft: None });
            }
            // A link is followed, and stays a link.
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let create = |draft: &Path| new.open(draft);
            let folder = path.parent().unwrap_or(&path);
            let draft = Temporary::new(|| tempfile::Builder::new().make_in(folder, create))?;
            if cfg!(windows) && mode == 0o600 {
                rokade_coordinator::make_private(draft.path())?;
            }
            let file = draft.as_file().try_clone()?;
            Ok(Self { file, path, draft: Some(draft) })
        };
        open().map_err(|error| unwritable(path, error))
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> Result {
        self.file.write_all(bytes).map_err(|error| unwritable(&self.path, error))?;
        self.finish()
    }

    pub fn finish(self) -> Result {
        let Some(draft) = self.draft else { return Ok(()) };
        let persist = |draft: NamedTempFile| Ok(draft.into_temp_path().persist(&self.path)?);
        let persisted = self.file.sync_all().and_then(|()| draft.keep(persist));
        persisted.map_err(|error| unwritable(&self.path, error))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result {
    Replacement::of(path)?.finish_with(bytes)
}

pub(crate) fn refuse_existing(path: &Path, force: bool) -> Result {
    if path.exists() && !force {
        return Err(Failure::new(format!("{} exists; --force replaces it", path.display())));
    }
    Ok(())
}

/// So that the names in it outlast a power cut too. Not every system can do this to a folder.
pub(crate) fn sync_folder_of(path: &Path) {
    let _ = std::path::absolute(path).and_then(|it| File::open(it.with_file_name(""))?.sync_all());
}

pub(crate) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir())
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {error}", path.display()))
}
