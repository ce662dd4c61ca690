//! Looks for damage that no reader would come across, such as a row that has gone.

mod finding;
mod losses;

use std::collections::BTreeSet;

use self::finding::Finding;
use super::checks::{self, Table};
use super::columns::digest_at;
use super::{Db, blobs};
use crate::error::Result;

/// Those that are small enough to be read at each start.
const SMALL: [Table; 8] = [
    checks::FILES,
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

/// Reads all of a database, and fails unless its runs, games, sets and blobs are whole. The error
/// says what mends each part.
pub(super) fn verify(db: &Db) -> Result<()> {
    let mut runs = losses::runs(db)?;
    for table in &OF_RUNS {
        runs.extend(damaged_keys(db, table)?.iter().filter_map(|run| run.parse::<u64>().ok()));
    }
    let games = "SELECT DISTINCT run FROM pairs LEFT JOIN games ON games.id = pairs.games
                 WHERE games IS NOT NULL AND crc32(played) IS NOT games_crc";
    let (games, all) = (numbers(db, games)?, numbers(db, "SELECT id FROM runs")?);
    // Nobody reads what a deleted run has left, and no command could mend it.
    let mut found: BTreeSet<_> = runs.intersection(&all).copied().map(Finding::Run).collect();
    found.extend((&games - &runs).intersection(&all).copied().map(Finding::Games));
    found.extend(damaged_keys(db, &checks::SETS)?.into_iter().map(Finding::Set));
    found.extend(damaged_keys(db, &checks::BASELINES)?.into_iter().map(Finding::Baseline));
    let of_runs = "SELECT digest, quote(min(run)) FROM run_blobs WHERE run IN (SELECT id FROM runs)
                   GROUP BY digest";
    found.extend(lacking_blobs(db, of_runs)?.into_iter().map(Finding::File));
    let of_sets = "SELECT digest, quote(name) FROM sets";
    found.extend(lacking_blobs(db, of_sets)?.into_iter().map(Finding::Set));
    let of_baselines = "SELECT digest, quote(version) FROM baselines";
    found.extend(lacking_blobs(db, of_baselines)?.into_iter().map(Finding::Baseline));
    if found.is_empty() {
        found.extend(structural_fault(db, "1")?.map(Finding::Structure));
    }
    if found.is_empty() { Ok(()) } else { Err(finding::error(&found)) }
}

/// A negative number is damage, which the check of its row finds.
fn numbers(db: &Db, sql: &str) -> Result<BTreeSet<u64>> {
    let mut select = db.sql.prepare(sql)?;
    let rows = select.query_map([], |row| Ok(row.get(0).ok()))?;
    Ok(rows.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// `sql` gives digests, each with the name of what needs it. These are the names that lack theirs.
fn lacking_blobs(db: &Db, sql: &str) -> Result<Vec<String>> {
    let (mut select, mut names) = (db.sql.prepare(sql)?, Vec::new());
    for blob in select.query_map([], |row| Ok((digest_at(row, 0).ok(), text_at(row, 1)?)))? {
        let (digest, name) = blob?;
        if !digest.map_or(Ok(false), |digest| blobs::is_whole(db, digest))? {
            names.push(name);
        }
    }
    Ok(names)
}

/// Damaged text need not be UTF-8.
fn text_at(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<String> {
    Ok(String::from_utf8_lossy(row.get_ref(column)?.as_bytes()?).into_owned())
}

/// The first column of the key of each damaged row, as text.
fn damaged_keys(db: &Db, table: &Table) -> Result<Vec<String>> {
    let (name, key) = (table.name, table.key.split(',').next().unwrap_or_default());
    let spec = if name == checks::RUNS.name { "OR crc32(spec) IS NOT spec_crc" } else { "" };
    let sql =
        format!("SELECT DISTINCT quote({key}) FROM {name} WHERE NOT {} {spec}", table.intact());
    let mut select = db.sql.prepare(&sql)?;
    Ok(select.query_map([], |row| text_at(row, 0))?.collect::<Result<_, _>>()?)
}

/// `scope` is a table, or the number of faults to look for in all of them.
fn structural_fault(db: &Db, scope: &str) -> Result<Option<String>> {
    let sql = format!("PRAGMA integrity_check({scope})");
    let first: String = db.sql.query_row(&sql, [], |row| row.get(0))?;
    Ok((first != "ok").then(|| first.replace('\n', " ")))
}

#[cfg(test)]
mod tests;
