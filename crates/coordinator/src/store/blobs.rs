//! Bytes, named by their SHA-256.

use std::ops::Range;

use rokade_arena::Digest;
use rokade_proto::CHUNK_BYTES;
use rokade_runs::{ExternalEngine, Player, RunId, Spec};
use rusqlite::OptionalExtension;
use sha2::{Digest as _, Sha256};

use super::Db;
use super::checks::RUN_BLOBS;
use super::columns::bytes;
use crate::error::{Error, Result};

pub(crate) fn exists(db: &Db, digest: Digest) -> Result<bool> {
    let mut select = db.sql.prepare_cached("SELECT 1 FROM blobs WHERE digest = ? AND part = 0")?;
    Ok(select.exists([bytes(digest)])?)
}

/// Whether it is there, and undamaged. This reads all of it.
pub(crate) fn is_whole(db: &Db, digest: Digest) -> Result<bool> {
    let mut select =
        db.sql.prepare_cached("SELECT data FROM blobs WHERE digest = ? ORDER BY part")?;
    let (mut parts, mut sha256) = (select.query([bytes(digest)])?, Sha256::new());
    while let Some(part) = parts.next()? {
        sha256.update(part.get_ref(0)?.as_blob().unwrap_or_default());
    }
    Ok(exists(db, digest)? && sha256.finalize()[..] == bytes(digest))
}

pub(crate) fn write(db: &Db, data: &[u8]) -> Result<Digest> {
    let digest = Digest::of(data);
    write_parts(db, digest, data, 0..parts(data))?;
    Ok(digest)
}

/// Even an empty blob has a part.
pub(crate) fn parts(data: &[u8]) -> usize {
    data.len().div_ceil(CHUNK_BYTES).max(1)
}

/// Writes some parts of a blob, or mends them. The parts after them must be there.
pub(crate) fn write_parts(db: &Db, digest: Digest, data: &[u8], parts: Range<usize>) -> Result<()> {
    let mut next = db.sql.prepare_cached("SELECT 1 FROM blobs WHERE digest = ? AND part = ?")?;
    if parts.end < self::parts(data) && !next.exists((bytes(digest), parts.end))? {
        return Err(Error::unavailable("the upload was cleared away while it was being stored"));
    }
    let mut insert = db.sql.prepare_cached(
        "INSERT INTO blobs VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET data = excluded.data WHERE data IS NOT excluded.data",
    )?;
    for part in parts {
        let data = data.chunks(CHUNK_BYTES).nth(part).unwrap_or_default();
        insert.execute((bytes(digest), part, data))?;
    }
    Ok(())
}

/// `None` past the last part, and an error if there is no such blob.
pub(crate) fn part(db: &Db, digest: Digest, part: usize) -> Result<Option<Vec<u8>>> {
    let mut select =
        db.sql.prepare_cached("SELECT data FROM blobs WHERE digest = ? AND part = ?")?;
    match select.query_row((bytes(digest), part), |row| row.get(0)).optional()? {
        None if part == 0 => Err(Error::not_found(format!("the coordinator has no blob {digest}"))),
        data => Ok(data),
    }
}

pub(crate) fn read(db: &Db, digest: Digest) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for index in 0.. {
        let Some(data) = part(db, digest, index)? else { break };
        all.extend(data);
    }
    if Digest::of(&all) != digest {
        return Err(Error::Damaged(format!("the blob {digest} is damaged in the database")));
    }
    Ok(all)
}

/// Records the blobs that a spec needs.
pub(super) fn keep_for(db: &Db, run: RunId, spec: &Spec) -> Result<()> {
    let players = || spec.stages().flat_map(|stage| &stage.players);
    let parameters = players().filter_map(Player::parameters).copied();
    let public = spec.stages().map(|stage| stage.book.sha256).chain(parameters);
    let engines = players().filter_map(Player::external);
    let private = engines.flat_map(ExternalEngine::all_files).map(|file| file.digest);
    let mut all = public.map(|d| (d, false)).chain(private.map(|d| (d, true)));
    all.try_for_each(|(digest, private)| keep(db, run, digest, private))
}

/// Records one blob that a run needs. A `private` one is not for viewers.
pub(super) fn keep(db: &Db, run: RunId, digest: Digest, private: bool) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO run_blobs (run, digest, private) VALUES (?, ?, ?)";
    db.sql.prepare_cached(sql)?.execute((run.0, bytes(digest), private))?;
    db.sql.execute("DELETE FROM loose_blobs WHERE digest = ?", [bytes(digest)])?;
    Ok(())
}

/// The oldest runs that need it and have handed out a pair.
pub(crate) fn played_with(db: &Db, digest: Digest, limit: u32) -> Result<Vec<RunId>> {
    let mut select = db.sql.prepare_cached(
        "SELECT run FROM run_blobs JOIN runs ON runs.id = run
         WHERE digest = ? AND issued > 0 ORDER BY run LIMIT ?",
    )?;
    let runs = select.query_map((bytes(digest), limit), |row| row.get(0).map(RunId))?;
    Ok(runs.collect::<Result<_, _>>()?)
}

/// Whether it is known to be a book or parameter values, which viewers may have.
pub(crate) fn is_public(db: &Db, digest: Digest) -> Result<bool> {
    let sql = format!(
        "SELECT 1 FROM run_blobs WHERE digest = ?1 AND NOT private AND {}
         UNION ALL SELECT 1 FROM sets WHERE digest = ?1
         UNION ALL SELECT 1 FROM baselines WHERE digest = ?1",
        RUN_BLOBS.intact()
    );
    Ok(db.sql.prepare_cached(&sql)?.exists([bytes(digest)])?)
}

/// Leaves a run's blobs to [`garbage`](super::garbage), which keeps those that others need.
pub(super) fn release(db: &Db, run: RunId) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO loose_blobs SELECT digest, NULL FROM run_blobs WHERE run = ?";
    db.sql.execute(sql, [run.0])?;
    db.sql.execute("DELETE FROM run_blobs WHERE run = ?", [run.0])?;
    Ok(())
}
