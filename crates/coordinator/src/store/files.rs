//! Books and networks that are kept under a name.

use rokade_arena::Digest;
use rokade_runs::StoredFile;
use rusqlite::Row;

use super::Db;
use super::checks::{FILES, keep};
use super::columns::{bytes, digest_at, now};
use crate::error::Result;

/// The one with this name, or all of them. Those that are damaged are left out.
pub(crate) fn list(db: &Db, name: Option<&str>) -> Result<Vec<StoredFile>> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT name, digest, user, added_at, {},
                (SELECT coalesce(sum(length(data)), 0) FROM blobs WHERE blobs.digest = files.digest)
         FROM files WHERE ?1 IS NULL OR name = ?1 ORDER BY name",
        FILES.intact()
    ))?;
    let read = |row: &Row<'_>| {
        if !keep(row.get(4)?, "a stored file") {
            return Ok(None);
        }
        Ok(Some(StoredFile {
            name: row.get(0)?,
            digest: digest_at(row, 1)?,
            user: row.get(2)?,
            added_at: row.get(3)?,
            bytes: row.get(5)?,
        }))
    };
    Ok(select.query_map([name], read)?.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

pub(crate) fn count(db: &Db) -> Result<u64> {
    Ok(db.sql.query_row("SELECT count(*) FROM files", [], |row| row.get(0))?)
}

pub(crate) fn add(db: &Db, name: &str, digest: Digest, user: &str) -> Result<()> {
    remove(db, name)?;
    let sql = "INSERT INTO files VALUES (?, ?, ?, ?, NULL)";
    db.sql.execute(sql, (name, bytes(digest), user, now()))?;
    Ok(())
}

/// Leaves its blob to [`garbage`](super::garbage), which keeps one that a run needs.
pub(crate) fn remove(db: &Db, name: &str) -> Result<()> {
    db.sql.execute(
        "REPLACE INTO loose_blobs SELECT digest, NULL FROM files WHERE name = ?",
        [name],
    )?;
    db.sql.execute("DELETE FROM files WHERE name = ?", [name])?;
    Ok(())
}
