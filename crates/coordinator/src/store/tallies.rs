//! Totals: a run's standing, and each worker's contribution to it.

use std::sync::LazyLock;

use rokade_runs::Standing;
use rokade_scheduler::{PairOutcome, RunId, StoredPair, Tally, WorkerId};
use rokade_stats::Penta;
use rusqlite::{OptionalExtension, Row, params_from_iter};

use super::Db;
use crate::error::Result;

const COLUMNS: &str = "ll, ld, dd, dw, ww, losses, draws, wins, \
                       time_losses, crashes, stalls, illegal_moves, opponent_time_losses, \
                       opponent_crashes, opponent_stalls, opponent_illegal_moves, mirrored";
const VALUES: &str = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?";
const WIDTH: usize = 17;
/// The players under which a whole run's totals are kept.
const WHOLE: [u32; 2] = [0, 0];

static CONTRIBUTE: LazyLock<String> = LazyLock::new(|| {
    let sums: Vec<_> = COLUMNS.split(", ").map(|c| format!("{c} = {c} + excluded.{c}")).collect();
    let sums = sums.join(", ");
    format!("INSERT INTO contributions VALUES (?, ?, {VALUES}) ON CONFLICT DO UPDATE SET {sums}")
});

fn values(tally: &Tally) -> impl Iterator<Item = u64> {
    let counts = tally.penta.counts().into_iter().chain(tally.games);
    counts.chain(tally.forfeits.into_iter().flatten()).chain([tally.mirrored])
}

fn read(row: &Row<'_>) -> rusqlite::Result<Tally> {
    Ok(Tally {
        penta: Penta::new(counts(row, 0)?),
        games: counts(row, 5)?,
        forfeits: [counts(row, 8)?, counts(row, 12)?],
        mirrored: row.get(16)?,
    })
}

fn counts<const N: usize>(row: &Row<'_>, first: usize) -> rusqlite::Result<[u64; N]> {
    let mut counts = [0; N];
    for (count, column) in counts.iter_mut().zip(first..) {
        *count = row.get(column)?;
    }
    Ok(counts)
}

/// Of all a run's counted pairs.
pub(crate) fn standing(db: &Db, run: RunId) -> Result<Tally> {
    between(db, run, WHOLE)
}

pub(crate) fn set_standing(db: &Db, run: RunId, tally: &Tally) -> Result<()> {
    set_between(db, run, WHOLE, tally)
}

/// Adds a counted pair to the totals of its two players.
pub(crate) fn add_to_pairing(
    db: &Db,
    run: RunId,
    players: [u32; 2],
    pair: &PairOutcome,
) -> Result<()> {
    let mut tally = between(db, run, players)?;
    tally.add(pair);
    set_between(db, run, players, &tally)
}

/// Of each two players that have met, if the run keeps them apart.
pub(crate) fn pairings(db: &Db, run: RunId) -> Result<Vec<Standing>> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT {COLUMNS}, first_player, second_player FROM standings
         WHERE run = ? AND second_player > 0 ORDER BY first_player, second_player"
    ))?;
    let rows = select.query_map([run.0], |row| {
        Ok(Standing { players: [row.get(WIDTH)?, row.get(WIDTH + 1)?], tally: read(row)? })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Takes a run back to no counted pairs.
pub(super) fn reset(db: &Db, run: RunId) -> Result<()> {
    db.sql.execute("DELETE FROM standings WHERE run = ?", [run.0])?;
    Ok(())
}

fn between(db: &Db, run: RunId, [first, second]: [u32; 2]) -> Result<Tally> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT {COLUMNS} FROM standings WHERE (run, first_player, second_player) = (?, ?, ?)"
    ))?;
    Ok(select.query_row((run.0, first, second), read).optional()?.unwrap_or_default())
}

fn set_between(db: &Db, run: RunId, [first, second]: [u32; 2], tally: &Tally) -> Result<()> {
    let mut replace =
        db.sql.prepare_cached(&format!("REPLACE INTO standings VALUES (?, ?, ?, {VALUES})"))?;
    let key = [run.0, first.into(), second.into()];
    replace.execute(params_from_iter(key.into_iter().chain(values(tally))))?;
    Ok(())
}

pub(crate) fn contributions(db: &Db, run: RunId) -> Result<Vec<(WorkerId, Tally)>> {
    let sql = format!(
        "SELECT {COLUMNS}, worker FROM contributions WHERE run = ? AND losses + draws + wins > 0"
    );
    let mut select = db.sql.prepare_cached(&sql)?;
    let rows = select.query_map([run.0], |row| Ok((WorkerId(row.get(WIDTH)?), read(row)?)))?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Adds a pair to its worker's contribution, or with a `sign` of -1 takes it off.
pub(super) fn contribute(db: &Db, run: RunId, pair: &StoredPair, sign: i64) -> Result<()> {
    let mut tally = Tally::default();
    tally.add(&pair.outcome);
    let key = [run.0 as i64, pair.worker.0 as i64];
    let values = key.into_iter().chain(values(&tally).map(|count| sign * count as i64));
    db.sql.prepare_cached(&CONTRIBUTE)?.execute(params_from_iter(values))?;
    Ok(())
}
