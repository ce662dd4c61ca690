//! Saved parameter sets, and the baseline's history.

use rokade_arena::Digest;
use rokade_proto::v1;
use rokade_scheduler::RunId;
use rusqlite::{Connection, OptionalExtension};

use super::{bounded, bytes, digest_at, now};
use crate::error::Result;

/// A set's values and its owner.
pub(crate) fn find(db: &Connection, name: &str) -> Result<Option<(Digest, String)>> {
    let sql = "SELECT digest, user FROM sets WHERE name = ?";
    Ok(db.query_row(sql, [name], |row| Ok((digest_at(row, 0)?, row.get(1)?))).optional()?)
}

pub(crate) fn list(db: &Connection) -> Result<Vec<v1::ParameterSet>> {
    let mut select = db.prepare("SELECT name, digest, user, saved_at FROM sets ORDER BY name")?;
    let sets = select.query_map([], |row| {
        let (name, digest, user, saved_at) = row.try_into()?;
        Ok(v1::ParameterSet { name, digest, user, saved_at })
    })?;
    Ok(sets.collect::<Result<_, _>>()?)
}

pub(crate) fn save(
    db: &Connection,
    name: &str,
    digest: Digest,
    user: &str,
) -> Result<v1::ParameterSet> {
    let saved_at = now();
    db.execute("REPLACE INTO sets VALUES (?, ?, ?, ?)", (name, bytes(digest), user, saved_at))?;
    let (name, digest, user) = (name.to_owned(), bytes(digest).to_vec(), user.to_owned());
    Ok(v1::ParameterSet { name, digest, user, saved_at: Some(saved_at) })
}

/// One version of the baseline, or the current one.
pub(crate) fn baseline(db: &Connection, version: Option<u64>) -> Result<Option<Digest>> {
    let sql = "SELECT digest FROM baselines WHERE ?1 IS NULL OR version = ?1 ORDER BY version DESC";
    Ok(db.query_row(sql, [version.map(bounded)], |row| digest_at(row, 0)).optional()?)
}

pub(crate) fn baselines(db: &Connection) -> Result<Vec<v1::Baseline>> {
    let sql = "SELECT version, digest, label, run, user, promoted_at,
                      EXISTS (SELECT 1 FROM flags WHERE flags.run = baselines.run)
               FROM baselines ORDER BY version";
    let mut select = db.prepare(sql)?;
    let baselines = select.query_map([], |row| {
        let (version, digest, label, run, user, promoted_at, flagged) = row.try_into()?;
        Ok(v1::Baseline { version, digest, label, run, user, promoted_at, flagged })
    })?;
    Ok(baselines.collect::<Result<_, _>>()?)
}

/// A flagged test that made these values the baseline, if there is one.
pub(crate) fn flagged_promotion(db: &Connection, digest: Digest) -> Result<Option<u64>> {
    let sql = "SELECT run FROM baselines JOIN flags USING (run) WHERE digest = ?";
    Ok(db.prepare_cached(sql)?.query_row([bytes(digest)], |row| row.get(0)).optional()?)
}

pub(crate) fn promote(
    db: &Connection,
    digest: Digest,
    label: &str,
    run: Option<RunId>,
    user: &str,
) -> Result<v1::Baseline> {
    let (run, promoted_at) = (run.map(|run| run.0), now());
    let version = db.query_row(
        "INSERT INTO baselines VALUES (NULL, ?, ?, ?, ?, ?) RETURNING version",
        (bytes(digest), label, run, user, promoted_at),
        |row| row.get(0),
    )?;
    let (digest, label, user) = (bytes(digest).to_vec(), label.to_owned(), user.to_owned());
    Ok(v1::Baseline { version, digest, label, run, user, promoted_at, flagged: false })
}
