//! Played pairs and their results.

use std::ops::Range;

use prost::Message;
use rokade_arena::Ending;
use rokade_proto::v1;
use rokade_runs::{EncodedPair, GameFilter};
use rokade_scheduler::{
    Forfeit, GameOutcome, PairIndex, PairOutcome, RunId, RunProgress, StoredPair, WorkerId,
};
use rusqlite::{Params, params};

use super::checks::{PAIRS, crc32, damaged_run};
use super::columns::bounded;
use super::{Db, RunRow, flags, games, runs, tallies};
use crate::error::Result;

const IN_RANGE: &str = "WHERE run = ? AND idx >= ? AND idx < ? ORDER BY idx";
const FROM_FLAGGED: &str = "run = ?1 AND worker IN (SELECT worker FROM flags WHERE run = ?1)";

/// A pair that passed its check, ready to be stored.
pub(crate) struct CheckedPair {
    pub index: PairIndex,
    pub outcome: PairOutcome,
    players: [u32; 2],
    endings: [u8; 2],
    played: Vec<u8>,
    crc: i32,
}

impl CheckedPair {
    /// `results` has the first player's half points and the ending of each game; a single game is
    /// there twice.
    pub fn new(
        played: EncodedPair,
        results: [(u8, Ending); 2],
        mirrored: bool,
        digest: u64,
    ) -> Self {
        let games = results.map(|(half_points, ending)| game_outcome(half_points, ending.code()));
        let (index, players) = (PairIndex(played.assignment.index), played.assignment.players);
        let outcome = PairOutcome { games, single: played.games.len() == 1, mirrored, digest };
        let (endings, played) = (
            results.map(|(_, ending)| ending.code()),
            v1::PlayedPair::from(played).encode_to_vec(),
        );
        Self { index, outcome, players, endings, crc: crc32(&played), played }
    }
}

fn game_outcome(half_points: u8, ending: u8) -> GameOutcome {
    let forfeit = match Ending::from_code(ending) {
        Some(Ending::TimeForfeit) => Some(Forfeit::Time),
        Some(Ending::Crash) => Some(Forfeit::Crash),
        Some(Ending::Stall) => Some(Forfeit::Stall),
        Some(Ending::IllegalMove) => Some(Forfeit::IllegalMove),
        _ => None,
    };
    GameOutcome { half_points, forfeit }
}

pub(crate) fn insert(
    db: &Db,
    run: RunId,
    worker: WorkerId,
    pair: &CheckedPair,
    unaudited: bool,
) -> Result<()> {
    let games =
        db.sql.prepare_cached("INSERT INTO games (played) VALUES (?)")?.insert([&pair.played])?;
    let CheckedPair { index, outcome, players, endings, .. } = *pair;
    db.sql
        .prepare_cached(
            "INSERT INTO pairs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14,
                 row_checksum(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14))",
        )?
        .execute(params![
            run.0,
            index.0,
            worker.0,
            players[0],
            players[1],
            outcome.games[0].half_points,
            endings[0],
            (!outcome.single).then_some(outcome.games[1].half_points),
            (!outcome.single).then_some(endings[1]),
            outcome.mirrored,
            outcome.digest as i64,
            unaudited,
            games,
            pair.crc,
        ])?;
    tallies::contribute(db, run, &StoredPair { index, worker, outcome }, 1)
}

/// Checks that no counted pair is missing from a range that is read in order.
pub(super) struct Gapless {
    run: RunId,
    due: Range<u64>,
}

impl Gapless {
    pub fn new(db: &Db, run: RunId, from: u64, to: u64) -> Result<Self> {
        Ok(Self { run, due: from..to.min(tallies::standing(db, run)?.pairs()) })
    }

    /// Takes the index of the next pair, or `None` after the last.
    pub fn meet(&mut self, index: Option<u64>) -> Result<()> {
        match self.due.next() {
            Some(due) if index != Some(due) => Err(damaged_run(self.run, format!("pair {due}"))),
            _ => Ok(()),
        }
    }
}

/// Visits pairs, each with how its one or two games ended.
fn scan(
    db: &Db,
    run: RunId,
    rest: &str,
    params: impl Params,
    mut visit: impl FnMut(StoredPair, [Option<Ending>; 2]) -> Result<()>,
) -> Result<()> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT idx, worker, points_1, ending_1, points_2, ending_2, mirrored, digest, {}
         FROM pairs {rest}",
        PAIRS.intact()
    ))?;
    let mut rows = select.query(params)?;
    while let Some(row) = rows.next()? {
        if !row.get::<_, bool>(8)? {
            return Err(damaged_run(run, format!("pair {}", row.get::<_, i64>(0)?)));
        }
        let endings: (u8, Option<u8>) = (row.get(3)?, row.get(5)?);
        let first = game_outcome(row.get(2)?, endings.0);
        let second = row.get::<_, Option<u8>>(4)?.zip(endings.1).map(|(p, e)| game_outcome(p, e));
        let outcome = PairOutcome {
            games: [first, second.unwrap_or(first)],
            single: second.is_none(),
            mirrored: row.get(6)?,
            digest: row.get::<_, i64>(7)? as u64,
        };
        let pair =
            StoredPair { index: PairIndex(row.get(0)?), worker: WorkerId(row.get(1)?), outcome };
        visit(pair, [Ending::from_code(endings.0), endings.1.and_then(Ending::from_code)])?;
    }
    Ok(())
}

fn select(db: &Db, run: RunId, rest: &str, params: impl Params) -> Result<Vec<StoredPair>> {
    let mut pairs = Vec::new();
    scan(db, run, rest, params, |pair, _| {
        pairs.push(pair);
        Ok(())
    })?;
    Ok(pairs)
}

/// What the scheduler needs to go on with a run. It reads no pair that is counted and audited.
pub(crate) fn progress(db: &Db, run: &RunRow) -> Result<RunProgress> {
    let tally = tallies::standing(db, run.id)?;
    Ok(RunProgress {
        tally,
        issued: run.issued,
        waiting: select(db, run.id, "WHERE run = ? AND idx >= ?", [run.id.0, tally.pairs()])?,
        unaudited: select(
            db,
            run.id,
            "INDEXED BY unaudited_pairs WHERE run = ? AND unaudited",
            [run.id.0],
        )?,
        by_worker: tallies::contributions(db, run.id)?,
    })
}

/// Reads what it takes to go on with a run, and fails if any of that is damaged.
pub(crate) fn check_playable(db: &Db, run: &RunRow) -> Result<()> {
    run.check_intact()?;
    let counted = progress(db, run)?.tally.pairs();
    tallies::pairings(db, run.id)?;
    let flagged = !flags::workers(db, run.id)?.is_empty();
    // These are folded again from their first pair.
    if run.pool.is_none() && (flagged || run.spec.goal.lag().is_some()) {
        each_outcome(db, run.id, 0, counted, |_, _| {})?;
    }
    Ok(())
}

pub(crate) fn mark_audited(db: &Db, run: RunId, pair: PairIndex) -> Result<()> {
    let sql = "UPDATE pairs SET unaudited = 0 WHERE run = ? AND idx = ?";
    db.sql.prepare_cached(sql)?.execute([run.0, pair.0])?;
    Ok(())
}

/// The stored pairs in `from..to`, in order.
pub(crate) fn outcomes(db: &Db, run: RunId, from: u64, to: u64) -> Result<Vec<StoredPair>> {
    let mut pairs = Vec::new();
    each_outcome(db, run, from, to, |pair, _| pairs.push(pair)).map(|()| pairs)
}

/// The same one at a time, each with how its games ended.
pub(crate) fn each_outcome(
    db: &Db,
    run: RunId,
    from: u64,
    to: u64,
    mut visit: impl FnMut(StoredPair, [Option<Ending>; 2]),
) -> Result<()> {
    let mut gapless = Gapless::new(db, run, from, to)?;
    scan(db, run, IN_RANGE, [run.0, from, to], |pair, endings| {
        gapless.meet(Some(pair.index.0)).map(|()| visit(pair, endings))
    })?;
    gapless.meet(None)
}

/// The pairs in `from..to` that have a forfeit, each with how its games ended.
pub(crate) fn forfeited(
    db: &Db,
    run: RunId,
    from: u64,
    to: u64,
) -> Result<Vec<(StoredPair, [Option<Ending>; 2])>> {
    let rest = "INDEXED BY forfeited_pairs WHERE run = ? AND idx >= ? AND idx < ?
                AND (ending_1 BETWEEN 7 AND 10 OR ending_2 BETWEEN 7 AND 10) ORDER BY idx";
    let mut pairs = Vec::new();
    scan(db, run, rest, [run.0, from, to], |pair, endings| {
        pairs.push((pair, endings));
        Ok(())
    })?;
    Ok(pairs)
}

/// The first pairs in a `range` that still have their games, and of which one game passes a filter.
pub(crate) fn matching(
    db: &Db,
    run: RunId,
    range: Range<u64>,
    filter: &GameFilter,
    limit: usize,
) -> Result<Vec<(StoredPair, [Option<Ending>; 2])>> {
    let bits = |set: &mut dyn Iterator<Item = u8>| set.map(|it| 1 << it).reduce(|a, b| a | b);
    let endings: i64 = bits(&mut filter.endings.iter().map(|ending| ending.code())).unwrap_or(-1);
    let points = bits(&mut filter.half_points.iter().copied()).unwrap_or(-1);
    let source = match filter.is_of_forfeits() {
        true => {
            "INDEXED BY forfeited_pairs WHERE (ending_1 BETWEEN 7 AND 10 OR ending_2 BETWEEN 7 AND 10) AND"
        }
        false => "WHERE",
    };
    let rest = format!(
        "{source} run = ?1 AND idx >= ?2 AND idx < ?3
         AND (?4 IS NULL OR worker IN (SELECT id FROM workers WHERE name = ?4))
         AND (?5 >> ending_1 & (?6 >> points_1) & 1 OR ?5 >> ending_2 & (?6 >> points_2) & 1)
         AND games IS NOT NULL ORDER BY idx LIMIT ?7"
    );
    let (from, to, mut pairs) = (bounded(range.start), bounded(range.end), Vec::new());
    scan(
        db,
        run,
        &rest,
        (run.0, from, to, &filter.worker, endings, points, limit),
        |pair, endings| {
            pairs.push((pair, endings));
            Ok(())
        },
    )?;
    Ok(pairs)
}

/// Deletes the pairs from `first` on, and has them handed out anew. No earlier ticket is good then.
pub(crate) fn rewind(db: &Db, run: RunId, first: u64) -> Result<()> {
    delete_from(db, run, first)?;
    runs::rewind(db, run, first)
}

/// Gives a run no pairs.
pub(crate) fn start_over(db: &Db, run: RunId) -> Result<()> {
    rewind(db, run, 0)?;
    flags::clear(db, run)?;
    db.sql.execute("DELETE FROM contributions WHERE run = ?", [run.0])?;
    tallies::reset(db, run)
}

/// The first pair from a worker that the run is flagged for.
pub(crate) fn first_flagged(db: &Db, run: RunId) -> Result<Option<u64>> {
    if flags::workers(db, run)?.is_empty() {
        return Ok(None);
    }
    let first = format!("SELECT min(idx) FROM pairs WHERE {FROM_FLAGGED}");
    Ok(db.sql.query_row(&first, [run.0], |row| row.get(0))?)
}

/// Deletes the pairs past a final verdict.
pub(crate) fn delete_uncounted(db: &Db, run: RunId) -> Result<()> {
    delete_from(db, run, tallies::standing(db, run)?.pairs())
}

fn delete_from(db: &Db, run: RunId, first: u64) -> Result<()> {
    for pair in select(db, run, "WHERE run = ? AND idx >= ?", [run.0, first])? {
        tallies::contribute(db, run, &pair, -1)?;
    }
    delete(db, "run = ? AND idx >= ?", [run.0, first]).map(drop)
}

/// Deletes a run's pairs from the workers that it is flagged for, and in a run with a lag all
/// that follow the first of them. If there were any, its totals go back to zero, to be folded afresh.
pub(crate) fn delete_flagged(db: &Db, run: RunId) -> Result<()> {
    if flags::workers(db, run)?.is_empty() {
        return Ok(());
    }
    if runs::get(db, run)?.spec.goal.lag().is_some()
        && let Some(first) = first_flagged(db, run)?
    {
        rewind(db, run, first)?;
    }
    delete(db, FROM_FLAGGED, [run.0])?;
    flags::clear(db, run)?;
    tallies::reset(db, run)
}

fn delete(db: &Db, condition: &str, params: impl Params + Copy) -> Result<usize> {
    games::delete(db, condition, params)?;
    Ok(db.sql.execute(&format!("DELETE FROM pairs WHERE {condition}"), params)?)
}
