//! Totals: a run's standing, and each worker's contribution to it.

use std::sync::LazyLock;

use rokade_scheduler::{RunId, StoredPair, Tally, WorkerId};
use rokade_stats::Penta;
use rusqlite::{Connection, OptionalExtension, Row, params_from_iter};

use crate::error::Result;

const COLUMNS: &str = "ll, ld, dd, dw, ww, losses, draws, wins, time_losses, opponent_time_losses, \
                       crashes, opponent_crashes, mirrored";
const VALUES: &str = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?";

static CONTRIBUTE: LazyLock<String> = LazyLock::new(|| {
    let sums: Vec<_> = COLUMNS.split(", ").map(|c| format!("{c} = {c} + excluded.{c}")).collect();
    let sums = sums.join(", ");
    format!("INSERT INTO contributions VALUES (?, ?, {VALUES}) ON CONFLICT DO UPDATE SET {sums}")
});

fn values(tally: &Tally) -> impl Iterator<Item = u64> {
    let counts = tally.penta.counts().into_iter().chain(tally.games);
    counts.chain(tally.time_losses).chain(tally.crashes).chain([tally.mirrored])
}

fn read(row: &Row<'_>) -> rusqlite::Result<Tally> {
    let (ll, ld, dd, dw, ww) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?);
    Ok(Tally {
        penta: Penta::new([ll, ld, dd, dw, ww]),
        games: [row.get(5)?, row.get(6)?, row.get(7)?],
        time_losses: [row.get(8)?, row.get(9)?],
        crashes: [row.get(10)?, row.get(11)?],
        mirrored: row.get(12)?,
    })
}

/// Of dev against base.
pub(crate) fn standing(db: &Connection, run: RunId) -> Result<Tally> {
    let sql = format!(
        "SELECT {COLUMNS} FROM standings WHERE (run, first_player, second_player) = (?, 0, 1)"
    );
    Ok(db.prepare_cached(&sql)?.query_row([run.0], read).optional()?.unwrap_or_default())
}

pub(crate) fn set_standing(db: &Connection, run: RunId, tally: &Tally) -> Result<()> {
    let mut replace =
        db.prepare_cached(&format!("REPLACE INTO standings VALUES (?, 0, 1, {VALUES})"))?;
    replace.execute(params_from_iter([run.0].into_iter().chain(values(tally))))?;
    Ok(())
}

pub(crate) fn contributions(db: &Connection, run: RunId) -> Result<Vec<(WorkerId, Tally)>> {
    let sql = format!(
        "SELECT {COLUMNS}, worker FROM contributions WHERE run = ? AND losses + draws + wins > 0"
    );
    let mut select = db.prepare_cached(&sql)?;
    let rows = select.query_map([run.0], |row| Ok((WorkerId(row.get(13)?), read(row)?)))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Adds a pair to its worker's contribution, or with a `sign` of -1 takes it off.
pub(super) fn contribute(db: &Connection, run: RunId, pair: &StoredPair, sign: i64) -> Result<()> {
    let mut tally = Tally::default();
    tally.add(&pair.outcome);
    let key = [run.0 as i64, pair.worker.0 as i64];
    let values = key.into_iter().chain(values(&tally).map(|count| sign * count as i64));
    db.prepare_cached(&CONTRIBUTE)?.execute(params_from_iter(values))?;
    Ok(())
}
