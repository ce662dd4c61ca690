//! The SQLite database. SQL and SQLite's types stay in this module, and so does the encoding of
//! values as protocol messages.

pub(crate) mod blobs;
pub(crate) mod calls;
mod checks;
mod columns;
mod damage;
pub(crate) mod events;
pub(crate) mod file;
pub(crate) mod files;
pub(crate) mod flags;
pub(crate) mod games;
pub(crate) mod garbage;
pub(crate) mod histories;
pub(crate) mod links;
pub(crate) mod listing;
mod member_record;
pub(crate) mod members;
mod open;
mod openings;
pub(crate) mod outbox;
pub(crate) mod pairs;
pub(crate) mod parameters;
mod readers;
mod run_row;
pub(crate) mod runs;
pub(crate) mod sets;
mod space;
pub(crate) mod specs;
pub(crate) mod tallies;
pub(crate) mod tokens;
pub(crate) mod workers;

use rusqlite::{Connection, ErrorCode};

pub(crate) use self::open::open;
pub(crate) use self::openings::OpeningStore;
pub(crate) use self::readers::Readers;
pub(crate) use self::run_row::RunRow;
use crate::error::{Error, Result};

/// A connection, which others can only pass to this module's functions.
pub(crate) struct Db {
    sql: Connection,
}

impl Db {
    pub fn begin(&self) -> Result<()> {
        Ok(self.sql.execute_batch("BEGIN")?)
    }

    pub fn commit(&self) -> Result<()> {
        Ok(self.sql.execute_batch("COMMIT")?)
    }

    pub fn roll_back(&self) {
        // SQLite has rolled back already after some errors, and then this one fails harmlessly.
        let _ = self.sql.execute_batch("ROLLBACK");
    }

    /// The rows that it has changed since it was opened.
    pub fn writes(&self) -> u64 {
        self.sql.total_changes()
    }

    /// Makes the indexes again. SQLite deletes no row that disagrees with its index.
    pub fn reindex(&self) -> Result<()> {
        Ok(self.sql.execute_batch("REINDEX")?)
    }

    /// Says in the log what is damaged in the small tables.
    pub fn report_damage(&self) {
        let tables = damage::survey(self);
        if !tables.is_empty() {
            tracing::error!(
                "the database is damaged in its {}; `rokade backup` checks all of it",
                tables.join(", ")
            );
        }
    }

    /// A secret that lasts as long as the database. On first use it is `fresh`.
    pub fn secret(&self, name: &str, fresh: [u8; 32]) -> Result<[u8; 32]> {
        self.sql.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?)", (name, fresh))?;
        Ok(self
            .sql
            .query_row("SELECT value FROM secrets WHERE name = ?", [name], |row| row.get(0))?)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error,
        };
        let is_misread = matches!(
            error,
            FromSqlConversionFailure(..)
                | IntegralValueOutOfRange(..)
                | InvalidColumnType(..)
                | Utf8Error(..)
        );
        if is_misread || error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) {
            return Self::Damaged(format!("the database is damaged: {error}"));
        }
        Self::Storage(error.to_string())
    }
}
