//! Saved parameter sets, and the baseline's history.

use rokade_arena::Digest;
use rokade_runs::{Baseline, ParameterSet, RunId};
use rusqlite::{OptionalExtension, Row};

use super::checks::{BASELINES, SETS, keep};
use super::columns::{bounded, bytes, digest_at, now};
use super::{Db, blobs};
use crate::error::{Error, Result};

/// A set's values and its owner.
pub(crate) fn find(db: &Db, name: &str) -> Result<Option<(Digest, String)>> {
    let sql = format!("SELECT digest, user, {} FROM sets WHERE name = ?", SETS.intact());
    let read = |row: &Row<'_>| Ok(((digest_at(row, 0)?, row.get(1)?), row.get(2)?));
    match db.sql.query_row(&sql, [name], read).optional()? {
        Some((_, false)) => Err(Error::Damaged(format!(
            "the set `{name}` is damaged in the database; an admin can replace it with --force"
        ))),
        found => Ok(found.map(|(set, _)| set)),
    }
}

pub(crate) fn list(db: &Db) -> Result<Vec<ParameterSet>> {
    let sql =
        format!("SELECT name, digest, user, saved_at, {} FROM sets ORDER BY name", SETS.intact());
    let mut select = db.sql.prepare(&sql)?;
    let sets = select.query_map([], |row| {
        if !keep(row.get(4)?, "a set") {
            return Ok(None);
        }
        Ok(Some(ParameterSet {
            name: row.get(0)?,
            digest: digest_at(row, 1)?,
            user: row.get(2)?,
            saved_at: row.get(3)?,
        }))
    })?;
    Ok(sets.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

pub(crate) fn save(db: &Db, name: &str, digest: Digest, user: &str) -> Result<ParameterSet> {
    let saved_at = now();
    db.sql.execute(
        "REPLACE INTO sets VALUES (?, ?, ?, ?, NULL)",
        (name, bytes(digest), user, saved_at),
    )?;
    let (name, user) = (name.to_owned(), Some(user.to_owned()));
    Ok(ParameterSet { name, digest, user, saved_at: Some(saved_at) })
}

/// Drops the damaged sets that cannot be replaced, as no set can be saved under their names.
pub(crate) fn drop_misnamed(db: &Db, is_a_name: impl Fn(&str) -> bool) -> Result<()> {
    let mut select =
        db.sql.prepare(&format!("SELECT rowid, name FROM sets WHERE NOT {}", SETS.intact()))?;
    let damaged = select.query_map([], |row| Ok((row.get(0)?, row.get(1).unwrap_or_default())))?;
    for (id, name) in damaged.collect::<Result<Vec<(i64, String)>, _>>()? {
        if name.is_empty() || !is_a_name(&name) {
            db.sql.execute("DELETE FROM sets WHERE rowid = ?", [id])?;
        }
    }
    Ok(())
}

/// One version of the baseline, or the current one.
pub(crate) fn baseline(db: &Db, version: Option<u64>) -> Result<Option<Digest>> {
    let sql = format!(
        "SELECT digest, {} FROM baselines WHERE ?1 IS NULL OR version = ?1 ORDER BY version DESC",
        BASELINES.intact()
    );
    let read = |row: &Row<'_>| Ok((digest_at(row, 0)?, row.get(1)?));
    match db.sql.query_row(&sql, [version.map(bounded)], read).optional()? {
        Some((_, false)) => Err(Error::Damaged(
            "the baseline is damaged in the database; `rokade params promote` sets another".into(),
        )),
        found => Ok(found.map(|(digest, _)| digest)),
    }
}

pub(crate) fn baselines(db: &Db) -> Result<Vec<Baseline>> {
    let mut select = db.sql.prepare(&format!(
        "SELECT version, digest, label, run, nullif(user, ''), promoted_at,
                EXISTS (SELECT 1 FROM flags WHERE flags.run = baselines.run), {}
         FROM baselines ORDER BY version",
        BASELINES.intact()
    ))?;
    let baselines = select.query_map([], |row| {
        if !keep(row.get(7)?, "a baseline") {
            return Ok(None);
        }
        let run = row.get::<_, Option<u64>>(3)?.map(RunId);
        Ok(Some(Baseline {
            version: row.get(0)?,
            digest: digest_at(row, 1)?,
            label: row.get(2)?,
            run,
            penta: run.and_then(|run| super::tallies::standing(db, run).ok()).map(|it| it.penta),
            user: row.get(4)?,
            promoted_at: row.get(5)?,
            flagged: row.get(6)?,
        }))
    })?;
    Ok(baselines.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// A flagged test that made these values the baseline, if there is one.
pub(crate) fn flagged_promotion(db: &Db, digest: Digest) -> Result<Option<u64>> {
    let sql = "SELECT run FROM baselines JOIN flags USING (run) WHERE digest = ?";
    Ok(db.sql.prepare_cached(sql)?.query_row([bytes(digest)], |row| row.get(0)).optional()?)
}

pub(crate) fn promote(
    db: &Db,
    digest: Digest,
    label: &str,
    run: Option<RunId>,
    user: Option<&str>,
) -> Result<Baseline> {
    let promoted_at = now();
    let version = db.sql.query_row(
        "INSERT INTO baselines VALUES (NULL, ?, ?, ?, ?, ?, NULL) RETURNING version",
        (bytes(digest), label, run.map(|run| run.0), user.unwrap_or_default(), promoted_at),
        |row| row.get(0),
    )?;
    let (label, user) = (label.to_owned(), user.map(str::to_owned));
    Ok(Baseline { version, digest, label, run, user, promoted_at, flagged: false, penta: None })
}

/// Drops the earlier baselines whose rows or values are damaged, and says how many. The current one
/// stays, so no version is given twice.
pub(crate) fn drop_damaged_baselines(db: &Db) -> Result<usize> {
    let mut select = db.sql.prepare(&format!(
        "SELECT version, iif({}, digest, NULL) FROM baselines
         WHERE version < (SELECT max(version) FROM baselines)",
        BASELINES.intact()
    ))?;
    let earlier = select.query_map([], |row| Ok((row.get(0)?, digest_at(row, 1).ok())))?;
    let mut dropped = 0;
    for (version, digest) in earlier.collect::<Result<Vec<(i64, _)>, _>>()? {
        if !digest.map_or(Ok(false), |digest| blobs::is_whole(db, digest))? {
            tracing::warn!("baseline@{version} is damaged in the database, and is dropped");
            dropped += db.sql.execute("DELETE FROM baselines WHERE version = ?", [version])?;
        }
    }
    Ok(dropped)
}
