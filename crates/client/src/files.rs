//! Reads the files that people name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rokade_input::{Input, Rules};

use crate::{Error, Result};

const SMALL_BYTES: usize = 1 << 20;
/// A spec file may have every parameter of each of a tournament's players.
const TEXT_BYTES: usize = 8 << 20;

/// A small file, such as a certificate, as it is.
pub(crate) fn read_small(path: &Path) -> Result<Vec<u8>> {
    read(path, SMALL_BYTES)
}

/// The text of a spec file or a join file.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(rokade_input::decode(&read_unpacked(path, TEXT_BYTES, &["toml"])?))
}

/// A file that a person saved, taken out of any archive. In a zip, `extensions` tell it from others.
pub(crate) fn read_unpacked(
    path: &Path,
    max_bytes: usize,
    extensions: &'static [&'static str],
) -> Result<Vec<u8>> {
    let rules = Rules { max_bytes: Some(max_bytes as u64), extensions };
    Input::open(path, rules).and_then(Input::into_bytes).map_err(|error| match error {
        rokade_input::Error::Read(error) => unreadable(path, error),
        rokade_input::Error::TooLarge(_) => too_large(path, max_bytes),
        other => Error::new(other).at(path.display()),
    })
}

/// A file as it is.
pub(crate) fn read(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let (limit, unreadable) = (max_bytes as u64, |error| unreadable(path, error));
    let file = File::open(path).map_err(unreadable)?;
    let (stated, mut bytes) = (file.metadata().map_err(unreadable)?.len(), Vec::new());
    if stated > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? > max_bytes
    {
        return Err(too_large(path, max_bytes));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::new(format!("cannot read {}: {error}", path.display()))
}

fn too_large(path: &Path, max_bytes: usize) -> Error {
    Error::new(format!("{} is larger than the limit of {} MiB", path.display(), max_bytes >> 20))
}
