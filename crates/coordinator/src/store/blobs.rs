//! Bytes, named by their SHA-256.

use rokade_arena::Digest;
use rokade_proto::{CHUNK_BYTES, v1};
use rusqlite::{Connection, OptionalExtension};

use super::bytes;
use crate::error::{Error, Result};

pub(crate) fn exists(db: &Connection, digest: Digest) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM blobs WHERE digest = ?")?.exists([bytes(digest)])?)
}

pub(crate) fn write(db: &Connection, data: &[u8]) -> Result<Digest> {
    let digest = Digest::of(data);
    let mut insert = db.prepare_cached("INSERT OR IGNORE INTO blobs VALUES (?, ?, ?)")?;
    for (part, data) in data.chunks(CHUNK_BYTES).enumerate() {
        insert.execute((bytes(digest), part, data))?;
    }
    Ok(digest)
}

/// `None` past the last part, and an error if there is no such blob.
pub(crate) fn part(db: &Connection, digest: Digest, part: usize) -> Result<Option<Vec<u8>>> {
    let mut select = db.prepare_cached("SELECT data FROM blobs WHERE digest = ? AND part = ?")?;
    match select.query_row((bytes(digest), part), |row| row.get(0)).optional()? {
        None if part == 0 => Err(Error::not_found(format!("the coordinator has no blob {digest}"))),
        data => Ok(data),
    }
}

pub(crate) fn read(db: &Connection, digest: Digest) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for index in 0.. {
        let Some(data) = part(db, digest, index)? else { break };
        all.extend(data);
    }
    Ok(all)
}

pub(crate) fn parameters(db: &Connection, digest: Digest) -> Result<v1::ParameterValues> {
    Ok(v1::ParameterValues::from_blob(&part(db, digest, 0)?.unwrap_or_default())?)
}

pub(crate) fn delete_book_if_unused(db: &Connection, checksum: &[u8]) -> Result<()> {
    let sql =
        "DELETE FROM blobs WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM runs WHERE book = ?1)";
    db.execute(sql, [checksum])?;
    Ok(())
}
