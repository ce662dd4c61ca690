//! The games of stored pairs, which can be pruned.

use rokade_arena::Ending;
use rokade_proto::v1;
use rokade_runs::{EncodedPair, RunId};
use rusqlite::{OptionalExtension, Row};

use super::Db;
use super::columns::{bounded, damaged, message_at};
use crate::error::Result;

fn pair_at(row: &Row<'_>, column: usize) -> rusqlite::Result<EncodedPair> {
    message_at::<v1::PlayedPair>(row, column)?.try_into().map_err(|error| damaged(column, error))
}

/// Deletes the games of the pairs in `from..to`, and says how many games that was.
pub(crate) fn prune(db: &Db, run: RunId, from: u64, to: u64) -> Result<u64> {
    let (range, params) = ("run = ? AND idx >= ? AND idx < ?", [run.0, from, to]);
    let games = count(db, run, from, to)?;
    db.sql.execute(
        &format!("DELETE FROM games WHERE id IN (SELECT games FROM pairs WHERE {range})"),
        params,
    )?;
    db.sql.execute(
        &format!("UPDATE pairs SET games = NULL WHERE {range} AND games IS NOT NULL"),
        params,
    )?;
    Ok(games)
}

pub(crate) fn count(db: &Db, run: RunId, from: u64, to: u64) -> Result<u64> {
    let sql = "SELECT count(*) + count(points_2) FROM pairs
               WHERE run = ? AND idx >= ? AND idx < ? AND games IS NOT NULL";
    Ok(db.sql.prepare_cached(sql)?.query_row([run.0, from, to], |row| row.get(0))?)
}

/// The pairs in `from..to` that still have their games.
pub(crate) fn played(db: &Db, run: RunId, from: u64, to: u64) -> Result<Vec<EncodedPair>> {
    let mut select = db.sql.prepare_cached(
        "SELECT played FROM pairs JOIN games ON games.id = pairs.games
         WHERE run = ? AND idx >= ? AND idx < ? ORDER BY idx",
    )?;
    let rows = select.query_map([run.0, from, to].map(bounded), |row| pair_at(row, 0))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// The last game before pair `end` in which the first player got `points` through a forfeit with
/// this ending: its pair, its place in that, and its worker's name.
pub(crate) fn last_forfeit(
    db: &Db,
    run: RunId,
    end: u64,
    ending: Ending,
    points: u8,
) -> Result<Option<(EncodedPair, usize, String)>> {
    let mut select = db.sql.prepare_cached(
        "SELECT played, (ending_2, points_2) IS (?3, ?4), name FROM pairs INDEXED BY forfeited_pairs
         JOIN games ON games.id = pairs.games JOIN workers ON workers.id = pairs.worker
         WHERE run = ?1 AND idx < ?2 AND (ending_1 BETWEEN 7 AND 10 OR ending_2 BETWEEN 7 AND 10)
         AND (?3, ?4) IN (VALUES (ending_1, points_1), (ending_2, points_2))
         ORDER BY idx DESC LIMIT 1",
    )?;
    let read = |row: &Row<'_>| Ok((pair_at(row, 0)?, row.get(1)?, row.get(2)?));
    Ok(select.query_row((run.0, end, ending.code(), points), read).optional()?)
}
