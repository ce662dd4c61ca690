//! The varied openings of one active run, in a scratch database of their own.
//!
//! No position may come twice, so every one must be remembered. SQLite keeps them in its cache, and
//! spills to the file only past that, so a run of any length takes bounded memory.

use std::path::Path;

use rokade_arena::OpeningRef;
use rusqlite::Connection;
use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};

/// The transaction is never committed: nothing here has to outlive the process.
const SETUP: &str = "
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -16384;
    BEGIN EXCLUSIVE;
    CREATE TABLE used (key INTEGER PRIMARY KEY);
    CREATE TABLE openings (number INTEGER PRIMARY KEY, opening INTEGER, variation BLOB)";

pub(crate) struct OpeningStore {
    // Closed before its file is deleted.
    sql: Connection,
    _file: TempPath,
}

impl OpeningStore {
    pub fn create(folder: &Path) -> Result<Self> {
        let file = std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
        let file = file.map_err(|error| Error::Storage(error.to_string()))?.into_temp_path();
        let sql = Connection::open(&file)?;
        sql.execute_batch(SETUP)?;
        Ok(Self { sql, _file: file })
    }

    /// Remembers a position, and says whether it was new.
    pub fn claim(&self, key: u64) -> Result<bool> {
        let mut insert = self.sql.prepare_cached("INSERT OR IGNORE INTO used VALUES (?)")?;
        Ok(insert.execute([key.cast_signed()])? == 1)
    }

    pub fn put(&self, number: u64, opening: &OpeningRef) -> Result<()> {
        let moves: Vec<_> = opening.variation.iter().flat_map(|bits| bits.to_le_bytes()).collect();
        let mut insert = self.sql.prepare_cached("INSERT INTO openings VALUES (?, ?, ?)")?;
        Ok(insert.execute((number, opening.index, moves)).map(drop)?)
    }

    pub fn get(&self, number: u64) -> Result<OpeningRef> {
        let sql = "SELECT opening, variation FROM openings WHERE number = ?";
        Ok(self.sql.prepare_cached(sql)?.query_row([number], |row| {
            let moves = row.get_ref(1)?.as_blob()?.as_chunks().0;
            let variation = moves.iter().copied().map(u16::from_le_bytes).collect();
            Ok(OpeningRef { index: row.get(0)?, variation })
        })?)
    }
}
