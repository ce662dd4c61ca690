//! Which runs hold pairs of a worker that was quarantined.

use rokade_runs::{RunId, WorkerId};

use super::checks::{CONTRIBUTIONS, FLAGS, damaged_run};
use super::{Db, members, workers};
use crate::error::{Error, Result};

/// A quarantined worker's part in a run.
pub(crate) struct Flag {
    pub worker: String,
    /// Not known for a shared test, whose pairs are its pool's.
    pub pairs: Option<u64>,
    pub reason: String,
}

/// Flags every run that holds a pair of the worker, and every shared test that counted one.
pub(super) fn raise(db: &Db, worker: WorkerId, reason: &str) -> Result<()> {
    db.sql.execute(
        "INSERT OR IGNORE INTO flags (run, worker, reason)
         SELECT run, worker, ?2 FROM contributions WHERE worker = ?1 AND losses + draws + wins > 0
         UNION SELECT run, worker, ?2 FROM baseline_workers WHERE worker = ?1",
        (worker.0, reason),
    )?;
    let pools = "SELECT run FROM flags WHERE worker = ? AND run IN (SELECT pool FROM members)";
    for pool in numbers(db, pools, &[worker.0])? {
        let own = "SELECT idx FROM pairs WHERE run = ? AND worker = ? ORDER BY idx";
        let own = numbers(db, own, &[pool, worker.0])?;
        let before = |index| own.partition_point(|&own| own < index);
        let members = match members::of_pool(db, RunId(pool)) {
            Err(Error::Damaged(_)) => continue,
            members => members?,
        };
        for member in members {
            let ranges = member.record.counted.ranges();
            let has_any = ranges.iter().any(|range| before(range.start) < before(range.end));
            if let Some(run) = member.run.filter(|_| has_any) {
                let sql = "INSERT OR IGNORE INTO flags (run, worker, reason) VALUES (?, ?, ?)";
                db.sql.prepare_cached(sql)?.execute((run.0, worker.0, reason))?;
            }
        }
    }
    Ok(())
}

fn numbers(db: &Db, sql: &str, params: &[u64]) -> Result<Vec<u64>> {
    let mut select = db.sql.prepare_cached(sql)?;
    let rows = select.query_map(rusqlite::params_from_iter(params), |row| row.get(0))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// The workers that a run is flagged for.
pub(crate) fn workers(db: &Db, run: RunId) -> Result<Vec<WorkerId>> {
    let ids = numbers(db, "SELECT worker FROM flags WHERE run = ?", &[run.0])?;
    Ok(ids.into_iter().map(WorkerId).collect())
}

/// The first of a run's flags, for people to read.
pub(crate) fn list(db: &Db, run: RunId) -> Result<Vec<Flag>> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT worker, ll + ld + dd + dw + ww, reason,
                {} AND ({} OR ll IS NULL AND run IN (SELECT run FROM members))
         FROM flags LEFT JOIN contributions USING (run, worker) WHERE run = ? LIMIT 100",
        FLAGS.intact(),
        CONTRIBUTIONS.intact()
    ))?;
    let flags = select.query_and_then([run.0], |row| {
        if row.get::<_, Option<bool>>(3)? != Some(true) {
            return Err(damaged_run(run, "its flags"));
        }
        let worker = workers::name(db, WorkerId(row.get(0)?))?;
        Ok(Flag { worker, pairs: row.get(1)?, reason: row.get(2)? })
    })?;
    flags.collect()
}

/// For a run that counts no pair of those workers any more.
pub(crate) fn clear(db: &Db, run: RunId) -> Result<()> {
    let of_flagged = "run = ?1 AND worker IN (SELECT worker FROM flags WHERE run = ?1)";
    for sql in [
        &format!(
            "UPDATE pairs INDEXED BY unaudited_pairs SET unaudited = 0 WHERE unaudited AND {of_flagged}"
        ),
        &format!("DELETE FROM contributions WHERE {of_flagged}"),
        "DELETE FROM flags WHERE run = ?1",
    ] {
        db.sql.execute(sql, [run.0])?;
    }
    Ok(())
}
