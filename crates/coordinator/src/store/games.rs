//! The games of stored pairs, which can be pruned.

use rokade_arena::Ending;
use rokade_proto::v1;
use rokade_runs::{EncodedPair, RunId};
use rusqlite::{Params, Row};

use super::Db;
use super::checks::{PAIRS, crc32, damaged_run};
use super::columns::{bounded, damaged, message_at};
use super::pairs::Gapless;
use crate::error::Result;

/// What [`read`] takes.
fn columns() -> String {
    format!("idx, {}, games, games_crc, played", PAIRS.intact())
}

/// `None` if the pair is pruned.
fn read(row: &Row<'_>, run: RunId) -> Result<Option<EncodedPair>> {
    let (index, intact) = (row.get::<_, i64>(0)?, row.get::<_, bool>(1)?);
    if intact && row.get::<_, Option<i64>>(2)?.is_none() {
        return Ok(None);
    }
    if !intact || row.get_ref(4)?.as_blob().ok().map(crc32) != Some(row.get(3)?) {
        return Err(damaged_run(run, format!("the games of pair {index}")));
    }
    let pair = message_at::<v1::PlayedPair>(row, 4)?.try_into();
    Ok(Some(pair.map_err(|error| damaged(4, error))?))
}

/// Deletes the games of some pairs, but for a damaged pair, which may name those of another run.
pub(super) fn delete(db: &Db, pairs: &str, params: impl Params) -> Result<()> {
    let ids = format!("SELECT games FROM pairs WHERE {pairs} AND {}", PAIRS.intact());
    db.sql.execute(&format!("DELETE FROM games WHERE id IN ({ids})"), params)?;
    Ok(())
}

/// Deletes the games of the pairs in `from..to`, and says how many games that was.
pub(crate) fn prune(db: &Db, run: RunId, from: u64, to: u64) -> Result<u64> {
    let (range, params) = ("run = ? AND idx >= ? AND idx < ?", [run.0, from, to]);
    let games = count(db, run, from, to)?;
    delete(db, range, params)?;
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
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT {} FROM pairs LEFT JOIN games ON games.id = pairs.games
         WHERE run = ? AND idx >= ? AND idx < ? ORDER BY idx",
        columns()
    ))?;
    let (mut gapless, mut pairs) = (Gapless::new(db, run, from, to)?, Vec::new());
    let mut rows = select.query([run.0, from, to].map(bounded))?;
    while let Some(row) = rows.next()? {
        pairs.extend(read(row, run)?);
        gapless.meet(Some(row.get(0)?))?;
    }
    gapless.meet(None).map(|()| pairs)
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
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT {}, (ending_2, points_2) IS (?3, ?4), name FROM pairs INDEXED BY forfeited_pairs
         JOIN games ON games.id = pairs.games JOIN workers ON workers.id = pairs.worker
         WHERE run = ?1 AND idx < ?2 AND (ending_1 BETWEEN 7 AND 10 OR ending_2 BETWEEN 7 AND 10)
         AND (?3, ?4) IN (VALUES (ending_1, points_1), (ending_2, points_2))
         ORDER BY idx DESC LIMIT 1",
        columns()
    ))?;
    let mut rows = select.query((run.0, end, ending.code(), points))?;
    let Some(row) = rows.next()? else { return Ok(None) };
    let (game, worker) = (row.get(5)?, row.get(6)?);
    Ok(read(row, run)?.map(|pair| (pair, game, worker)))
}
