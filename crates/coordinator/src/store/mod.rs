//! The SQLite database. SQL stays in this module.

pub(crate) mod blobs;
pub(crate) mod outbox;
pub(crate) mod pairs;
pub(crate) mod runs;
pub(crate) mod sets;
pub(crate) mod tallies;
pub(crate) mod tokens;
pub(crate) mod workers;

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use rokade_arena::Digest;
use rusqlite::types::Type;
use rusqlite::{Connection, OpenFlags, Row};
use rusqlite_migration::{M, Migrations};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::error::Result;

/// Marks the file as ours: "Rkde".
const APPLICATION_ID: i32 = 0x526b_6465;
/// One for each schema version. A released one never changes.
const MIGRATIONS: &[M<'_>] = &[M::up(include_str!("schema-1.sql"))];
const READERS: usize = 8;

/// Opens the one connection that writes, and brings the schema up to date.
pub(crate) fn open(path: &Path) -> Result<Connection, Box<dyn std::error::Error>> {
    let mut db = Connection::open(path)?;
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let (application, version) =
        (pragma("application_id").map_err(plainly)?, pragma("user_version")?);
    if application != APPLICATION_ID && pragma("schema_version")? != 0 {
        return Err("it is not a Rokade database".into());
    }
    if usize::try_from(version).is_ok_and(|version| version > MIGRATIONS.len()) {
        return Err(format!("a newer Rokade wrote it (schema {version}); upgrade this one").into());
    }
    if application != APPLICATION_ID {
        // Both are fixed by the first write. Five pairs of games fill a page of this size well.
        db.execute_batch("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL")?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    // In WAL mode only FULL syncs at each commit, and macOS needs fullfsync to reach the disk.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864",
    )?;
    db.set_prepared_statement_cache_capacity(64);
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
    Ok(db)
}

/// The first read makes the log's index. With no room for that, SQLite says only "disk I/O error".
fn plainly(error: rusqlite::Error) -> String {
    match error.sqlite_error() {
        Some(cause) if cause.extended_code == rusqlite::ffi::SQLITE_IOERR_SHMSIZE => {
            "the disk is full".to_owned()
        }
        _ => error.to_string(),
    }
}

/// Connections that read. In WAL mode they neither wait for the writer nor hold it up.
pub(crate) struct Readers {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
    turns: Semaphore,
}

impl Readers {
    pub fn new(path: PathBuf) -> Self {
        Self { path, idle: Mutex::default(), turns: Semaphore::new(READERS) }
    }

    /// Keeps the number of connections bounded.
    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.turns.acquire().await.ok()
    }

    pub fn with<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().pop();
        let mut db = idle.map_or_else(|| self.connect(), Ok)?;
        let result = read(&*db.transaction()?);
        self.idle.lock().push(db);
        result
    }

    /// Writes a consistent, compact copy of the database to a new or empty file.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        self.connect()?.execute("VACUUM INTO ?", [path.to_string_lossy()])?;
        Ok(())
    }

    /// The last connection to close folds the log into the database, if it is the one that writes.
    pub fn close_idle(&self) {
        self.idle.lock().clear();
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Connection::open_with_flags(&self.path, flags)
    }
}

/// Gives the pages of deleted rows back to the file system, up to 32 MiB of them.
pub(crate) fn release_space(db: &Connection) -> Result<()> {
    // The pragma frees one page for each step.
    let mut statement = db.prepare("PRAGMA incremental_vacuum(4096)")?;
    let mut steps = statement.query([])?;
    while steps.next()?.is_some() {}
    Ok(())
}

/// A secret that lasts as long as the database, made on first use.
pub(crate) fn secret(db: &Connection, name: &str) -> Result<[u8; 32]> {
    let fresh = crate::auth::random::<32>();
    db.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?)", (name, fresh))?;
    Ok(db.query_row("SELECT value FROM secrets WHERE name = ?", [name], |row| row.get(0))?)
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

fn bytes(digest: Digest) -> [u8; 32] {
    digest.into()
}

fn digest_at(row: &Row<'_>, column: usize) -> rusqlite::Result<Digest> {
    row.get::<_, [u8; 32]>(column).map(Digest::from)
}

fn message_at<M: prost::Message + Default>(row: &Row<'_>, column: usize) -> rusqlite::Result<M> {
    M::decode(row.get_ref(column)?.as_blob()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Blob, error.into())
    })
}

fn enum_at<E: TryFrom<i32>>(row: &Row<'_>, column: usize) -> rusqlite::Result<E> {
    let number: i32 = row.get(column)?;
    E::try_from(number).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, number.into()))
}

/// A caller's number as SQLite can bind it. No row has one so high, so nothing else changes.
fn bounded(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}
