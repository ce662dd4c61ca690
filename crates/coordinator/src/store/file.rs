//! What the database's files say before SQLite opens them. It takes a missing or an empty file for
//! a new database, and applies whatever log it finds, so these must be told apart first.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Where a database's header gives its size of page, and its version: 2 if it has a log.
const PAGE_SIZE: usize = 16;
const WRITE_VERSION: usize = 18;
/// The header's end, and where it counts the changes of the schema.
const HEADER_BYTES: usize = 100;
const SCHEMA_COOKIE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    Nothing,
    Empty,
    /// One that no coordinator has opened yet.
    Backup,
    Database,
}

/// Refuses files that cannot be whole, and leaves them as they are.
pub(crate) fn inspect(path: &Path) -> io::Result<Found> {
    let refuse = |cause: &str| Err(io::Error::other(cause));
    let has_log = path.with_extension("db-wal").metadata().is_ok_and(|log| log.len() > 0);
    let (mut header, mut length) = (Vec::new(), None);
    match File::open(path) {
        Ok(file) => {
            length = Some(file.metadata()?.len());
            file.take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let is_backup = header.get(WRITE_VERSION) == Some(&1);
    if has_log && (header.len() < HEADER_BYTES || is_backup) {
        return refuse(
            "it was deleted, emptied or replaced, and rokade.db-wal is left from the one before; \
             put that database back, or remove rokade.db-wal and rokade.db-shm",
        );
    }
    let Some(length) = length else { return Ok(Found::Nothing) };
    if header.len() < HEADER_BYTES {
        return if length == 0 { Ok(Found::Empty) } else { refuse(CUT_SHORT) };
    }
    // A log may hold the rest of a page, and the schema.
    if has_log || !header.starts_with(b"SQLite format 3\0") {
        return Ok(Found::Database);
    }
    if !length.is_multiple_of(u16::from_be_bytes([header[PAGE_SIZE], header[PAGE_SIZE + 1]]).into())
    {
        return refuse(CUT_SHORT);
    }
    Ok(match header[SCHEMA_COOKIE..][..4] {
        [0, 0, 0, 0] => Found::Empty,
        _ if is_backup => Found::Backup,
        _ => Found::Database,
    })
}

const CUT_SHORT: &str = "it has been cut short; restore a backup";
