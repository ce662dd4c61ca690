//! The connections that read.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};

use super::{Db, checks, damage};
use crate::error::Result;
use crate::turns::Turns;

const READERS: usize = 8;

/// In WAL mode they neither wait for the writer nor hold it up.
pub(crate) struct Readers {
    path: PathBuf,
    idle: Mutex<Vec<Db>>,
    /// They keep the number of connections bounded.
    pub turns: Turns,
}

impl Readers {
    pub fn new(path: PathBuf) -> Self {
        Self { path, idle: Mutex::default(), turns: Turns::new(READERS) }
    }

    pub fn with<T>(&self, read: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().pop();
        let db = idle.map_or_else(|| connect(&self.path), Ok)?;
        let snapshot = db.sql.unchecked_transaction()?;
        let result = read(&db);
        drop(snapshot);
        self.idle.lock().push(db);
        result
    }

    /// Writes a consistent, compact copy of the database to a new or empty file, and checks that.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        connect(&self.path)?.sql.execute("VACUUM INTO ?", [path.to_string_lossy()])?;
        damage::verify(&connect(path)?)
    }

    /// The last connection to close folds the log into the database, if it is the one that writes.
    pub fn close_idle(&self) {
        self.idle.lock().clear();
    }
}

fn connect(path: &Path) -> Result<Db> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let sql = Connection::open_with_flags(path, flags)?;
    checks::add_functions(&sql)?;
    Ok(Db { sql })
}
