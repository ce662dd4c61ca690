//! Totals: a run's standing, and each worker's contribution to it.

use std::sync::LazyLock;

use rokade_runs::Standing;
use rokade_scheduler::{PairOutcome, RunId, StoredPair, Tally, WorkerId};
use rokade_stats::Penta;
use rusqlite::{Row, params_from_iter};

use super::checks::{CONTRIBUTIONS, STANDINGS, damaged_run};
use super::{Db, runs};
use crate::error::Result;

pub(super) const COLUMNS: &str = "ll, ld, dd, dw, ww, losses, draws, wins, time_losses, crashes, stalls, illegal_moves, \
     opponent_time_losses, opponent_crashes, opponent_stalls, opponent_illegal_moves, \
     mirrored";
const WIDTH: usize = 17;
/// The players under which a whole run's totals are kept.
const WHOLE: [u32; 2] = [0, 0];

/// A damaged row loses its checksum when it is added to.
static CONTRIBUTE: LazyLock<String> = LazyLock::new(|| {
    let sums: Vec<_> = COLUMNS.split(", ").zip(3..).map(|(c, at)| format!("{c} + ?{at}")).collect();
    let (sums, intact) = (sums.join(", "), CONTRIBUTIONS.intact());
    format!(
        "UPDATE contributions SET ({COLUMNS}) = ({sums}),
         checksum = iif({intact}, row_checksum(run, worker, {sums}), NULL)
         WHERE run = ?1 AND worker = ?2"
    )
});
static FIRST_CONTRIBUTION: LazyLock<String> = LazyLock::new(|| {
    format!("INSERT INTO contributions VALUES ({0}, row_checksum({0}))", placeholders(2))
});
static SET_STANDING: LazyLock<String> = LazyLock::new(|| {
    format!("REPLACE INTO standings VALUES ({0}, row_checksum({0}))", placeholders(3))
});
static GET_STANDING: LazyLock<String> = LazyLock::new(|| {
    let (key, intact) = (STANDINGS.key, STANDINGS.intact());
    format!("SELECT {COLUMNS}, {intact} FROM standings WHERE ({key}) = (?, ?, ?)")
});

/// For a row with so many columns in its `key`.
fn placeholders(key: usize) -> String {
    (1..=key + WIDTH).map(|at| format!("?{at}")).collect::<Vec<_>>().join(", ")
}

fn values(tally: &Tally) -> impl Iterator<Item = u64> {
    let counts = tally.penta.counts().into_iter().chain(tally.games);
    counts.chain(tally.forfeits.into_iter().flatten()).chain([tally.mirrored])
}

/// The row has the counts, and then whether it is intact.
fn read(row: &Row<'_>, run: RunId) -> Result<Tally> {
    if !row.get::<_, bool>(WIDTH)? {
        return Err(damaged_run(run, "its totals"));
    }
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
    match between(db, run, WHOLE)? {
        Some(tally) => Ok(tally),
        None => runs::get(db, run).and(Err(damaged_run(run, "its totals"))),
    }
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
    let mut tally = between(db, run, players)?.unwrap_or_default();
    tally.add(pair);
    set_between(db, run, players, &tally)
}

/// Of each two players that have met, if the run keeps them apart.
pub(crate) fn pairings(db: &Db, run: RunId) -> Result<Vec<Standing>> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT {COLUMNS}, {}, first_player, second_player FROM standings
         WHERE run = ? AND second_player > 0 ORDER BY first_player, second_player",
        STANDINGS.intact()
    ))?;
    let rows = select.query_and_then([run.0], |row| {
        Ok(Standing { tally: read(row, run)?, players: [row.get(WIDTH + 1)?, row.get(WIDTH + 2)?] })
    })?;
    rows.collect()
}

/// Gives a run no counted pairs.
pub(super) fn reset(db: &Db, run: RunId) -> Result<()> {
    db.sql.execute("DELETE FROM standings WHERE run = ?", [run.0])?;
    set_standing(db, run, &Tally::default())
}

fn between(db: &Db, run: RunId, [first, second]: [u32; 2]) -> Result<Option<Tally>> {
    let mut select = db.sql.prepare_cached(&GET_STANDING)?;
    let mut rows = select.query_and_then((run.0, first, second), |row| read(row, run))?;
    rows.next().transpose()
}

fn set_between(db: &Db, run: RunId, [first, second]: [u32; 2], tally: &Tally) -> Result<()> {
    let key = [run.0, first.into(), second.into()];
    let row = params_from_iter(key.into_iter().chain(values(tally)));
    db.sql.prepare_cached(&SET_STANDING)?.execute(row)?;
    Ok(())
}

pub(crate) fn contributions(db: &Db, run: RunId) -> Result<Vec<(WorkerId, Tally)>> {
    let intact = CONTRIBUTIONS.intact();
    let sql = format!("SELECT {COLUMNS}, {intact}, worker FROM contributions WHERE run = ?");
    let mut select = db.sql.prepare_cached(&sql)?;
    let rows = select
        .query_and_then([run.0], |row| Ok((WorkerId(row.get(WIDTH + 1)?), read(row, run)?)))?;
    let mut all: Vec<(_, Tally)> = rows.collect::<Result<_>>()?;
    all.retain(|(_, tally)| tally.pairs() > 0);
    Ok(all)
}

/// Adds a pair to its worker's contribution, or with a `sign` of -1 takes it off.
pub(super) fn contribute(db: &Db, run: RunId, pair: &StoredPair, sign: i64) -> Result<()> {
    let mut tally = Tally::default();
    tally.add(&pair.outcome);
    let key = [run.0 as i64, pair.worker.0 as i64];
    let row = || params_from_iter(key.into_iter().chain(values(&tally).map(|n| sign * n as i64)));
    if db.sql.prepare_cached(&CONTRIBUTE)?.execute(row())? == 0 {
        db.sql.prepare_cached(&FIRST_CONTRIBUTION)?.execute(row())?;
    }
    Ok(())
}
