//! Looks for damage that no reader would come across, such as a row that has gone.

use std::collections::BTreeSet;

use rokade_runs::RunId;

use super::checks::{self, Table};
use super::columns::digest_at;
use super::{Db, blobs};
use crate::error::{Error, Result};

/// Those that are small enough to be read at each start.
const SMALL: [Table; 7] = [
    checks::RUNS,
    checks::STANDINGS,
    checks::FLAGS,
    checks::SETS,
    checks::BASELINES,
    checks::TOKENS,
    checks::WORKERS,
];
const OF_RUNS: [Table; 8] = [
    checks::MEMBERS,
    checks::RUNS,
    checks::PAIRS,
    checks::STANDINGS,
    checks::CONTRIBUTIONS,
    checks::FLAGS,
    checks::SETUP_FAILURES,
    checks::RUN_BLOBS,
];
/// The most that an error names.
const NAMED: usize = 10;

/// The small tables that are damaged. Their indexes are made again, so that a damaged row can still
/// be replaced or deleted.
pub(super) fn survey(db: &Db) -> Vec<&'static str> {
    let is_sound = |table: &Table| -> Result<bool> {
        if structural_fault(db, table.name)?.is_some() {
            db.sql.execute_batch(&format!("REINDEX {}", table.name))?;
            return Ok(false);
        }
        Ok(damaged_keys(db, table)?.is_empty())
    };
    SMALL.iter().filter(|table| is_sound(table) != Ok(true)).map(|table| table.name).collect()
}

/// Reads all of a database, and fails unless its runs, games, sets and blobs are whole.
pub(super) fn verify(db: &Db) -> Result<()> {
    let mut found = BTreeSet::new();
    for table in &OF_RUNS {
        found.extend(damaged_keys(db, table)?.iter().map(|run| format!("run {run}")));
    }
    let games = "SELECT DISTINCT run FROM pairs LEFT JOIN games ON games.id = pairs.games
                 WHERE games IS NOT NULL AND crc32(played) IS NOT games_crc";
    for run in db.sql.prepare(games)?.query_map([], |row| row.get(0).map(RunId))? {
        found.insert(format!("run {}", run?));
    }
    found.extend(damaged_keys(db, &checks::SETS)?.iter().map(|name| format!("the set {name}")));
    found.extend(damaged_keys(db, &checks::BASELINES)?.iter().map(|at| format!("baseline@{at}")));
    let needed = "SELECT digest, 'a file of run ' || min(run) FROM run_blobs GROUP BY digest
                  UNION ALL SELECT digest, 'the set ' || quote(name) FROM sets
                  UNION ALL SELECT digest, 'baseline@' || version FROM baselines";
    for blob in
        db.sql.prepare(needed)?.query_map([], |row| Ok((digest_at(row, 0)?, row.get(1)?)))?
    {
        let (digest, name) = blob?;
        if !blobs::is_whole(db, digest)? {
            found.insert(name);
        }
    }
    if found.is_empty() {
        found.extend(structural_fault(db, "1")?.map(|fault| format!("its structure ({fault})")));
    }
    let named: Vec<_> = found.into_iter().take(NAMED).collect();
    if named.is_empty() {
        return Ok(());
    }
    Err(Error::Damaged(format!("the database is damaged: {}", named.join(", "))))
}

/// The first column of the key of each damaged row, as text.
fn damaged_keys(db: &Db, table: &Table) -> Result<Vec<String>> {
    let (name, key) = (table.name, table.key.split(',').next().unwrap_or_default());
    let spec = if name == checks::RUNS.name { "OR crc32(spec) IS NOT spec_crc" } else { "" };
    let sql =
        format!("SELECT DISTINCT quote({key}) FROM {name} WHERE NOT {} {spec}", table.intact());
    let mut select = db.sql.prepare(&sql)?;
    Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// `scope` is a table, or the number of faults to look for in all of them.
fn structural_fault(db: &Db, scope: &str) -> Result<Option<String>> {
    let sql = format!("PRAGMA integrity_check({scope})");
    let first: String = db.sql.query_row(&sql, [], |row| row.get(0))?;
    Ok((first != "ok").then(|| first.replace('\n', " ")))
}

#[cfg(test)]
mod tests;
