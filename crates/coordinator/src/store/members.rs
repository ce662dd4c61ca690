//! The members of pools.

use std::sync::Arc;

use prost::Message;
use rokade_arena::Digest;
use rokade_proto::v1;
use rokade_runs::pool::{Record, Schedule};
use rokade_runs::{Change, ClockScaling, RunId, State, Verdict};
use rusqlite::Row;

use super::checks::{MEMBERS, RUNS, damaged_run};
use super::columns::{bytes, case_at, damaged, message_at, optional_case_at};
use super::member_record::{StoredRecord, encode};
use super::{Db, RunRow, blobs, runs};
use crate::error::Result;

/// A member, with the little of its run that is needed for thousands at a time.
pub(crate) struct MemberRow {
    pub pool: RunId,
    pub number: usize,
    /// `None` once it is deleted.
    pub run: Option<RunId>,
    /// Its run's, unless that is deleted.
    pub user: Option<String>,
    /// A run that is deleted has stopped, and one that is damaged has failed.
    pub state: State,
    pub verdict: Option<Verdict>,
    /// It halted with its pool, and goes on with it.
    pub suspended: bool,
    /// It has given up its games before this pair of the pool.
    pub pruned_to: u64,
    pub record: Record,
    pub change: Change,
}

/// What a member's view takes from its pool's run.
pub(crate) struct PoolFacts {
    pub is_batch: bool,
    pub unapproved: bool,
    pub scaling: ClockScaling,
}

fn select(db: &Db, condition: &str, id: RunId) -> Result<Vec<MemberRow>> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT pool, number, run, suspended, pruned_to, record, change, {}, {}, state, verdict, user
         FROM members LEFT JOIN runs ON runs.id = run WHERE {condition} ORDER BY number",
        MEMBERS.intact(),
        RUNS.intact()
    ))?;
    select.query_and_then([id.0], read)?.collect()
}

fn read(row: &Row<'_>) -> Result<MemberRow> {
    let pool = RunId(row.get(0)?);
    if !row.get::<_, bool>(7)? {
        return Err(damaged_run(pool, "one of its members"));
    }
    let run = row.get::<_, Option<u64>>(2)?.map(RunId);
    let (state, verdict) = match run {
        None => (State::Stopped, None),
        Some(_) if !row.get::<_, bool>(8)? => (State::Failed, None),
        Some(_) => {
            (case_at::<v1::RunState, _>(row, 9)?, optional_case_at::<v1::Verdict, _>(row, 10)?)
        }
    };
    Ok(MemberRow {
        pool,
        number: row.get::<_, u32>(1)? as usize,
        run,
        user: row.get(11).unwrap_or_default(),
        state,
        verdict,
        suspended: row.get(3)?,
        pruned_to: row.get(4)?,
        record: message_at::<StoredRecord>(row, 5)?.into(),
        change: message_at::<v1::Change>(row, 6)?.try_into().map_err(|it| damaged(6, it))?,
    })
}

/// In the order of their numbers.
pub(crate) fn of_pool(db: &Db, pool: RunId) -> Result<Vec<MemberRow>> {
    let members = select(db, "pool = ?", pool)?;
    if members.iter().enumerate().any(|(at, member)| member.number != at) {
        return Err(damaged_run(pool, "its members"));
    }
    Ok(members)
}

/// `None` unless the run is a shared test that has joined a pool.
pub(crate) fn of_run(db: &Db, row: &RunRow) -> Result<Option<MemberRow>> {
    if row.spec.goal.share().is_none() || row.keeps_seed.is_some() {
        return Ok(None);
    }
    let member = select(db, "run = ?", row.id)?.pop();
    member.map(Some).ok_or_else(|| damaged_run(row.id, "its place in its pool"))
}

/// When each change of a pool plays.
pub(crate) fn schedule(db: &Db, pool: RunId, seed: u64) -> Result<Schedule> {
    let members = of_pool(db, pool)?.into_iter();
    let members: Vec<_> = members.map(|member| (Arc::new(member.change), member.record)).collect();
    Ok(Schedule::new(seed, members.iter().map(|(change, record)| (change, record))))
}

/// The runs of a pool's members, but for those that are deleted. This works on a damaged pool too.
pub(crate) fn runs(db: &Db, pool: RunId) -> Result<Vec<RunId>> {
    let sql =
        format!("SELECT run FROM members WHERE pool = ? AND run NOTNULL AND {}", MEMBERS.intact());
    let mut select = db.sql.prepare_cached(&sql)?;
    Ok(select.query_map([pool.0], |row| row.get(0).map(RunId))?.collect::<Result<_, _>>()?)
}

pub(crate) fn pool_facts(db: &Db, pool: RunId) -> Result<PoolFacts> {
    let mut select = db
        .sql
        .prepare_cached("SELECT kind = 'batch', scaling, unapproved FROM runs WHERE id = ?")?;
    let read = |row: &Row<'_>| {
        let scaling = message_at::<v1::ClockScaling>(row, 1)?.into();
        Ok(PoolFacts { is_batch: row.get(0)?, unapproved: row.get(2)?, scaling })
    };
    select
        .query_map([pool.0], read)?
        .next()
        .transpose()?
        .ok_or_else(|| damaged_run(pool, "its record"))
}

/// The pools that a new test may join: no batches, and only those with a test that has not ended.
pub(crate) fn open_pools(db: &Db) -> Result<Vec<RunRow>> {
    let condition = "kind = 'pool' AND openings IS NULL AND id IN
        (SELECT pool FROM runs JOIN members ON run = runs.id WHERE state IN (?, ?, ?)) ORDER BY id";
    runs::select(db, condition, [State::Queued, State::Running, State::Paused].map(runs::number))
}

/// Makes a run its pool's next member.
pub(crate) fn insert(
    db: &Db,
    pool: RunId,
    run: RunId,
    change: &Change,
    record: &Record,
) -> Result<()> {
    let mut insert = db.sql.prepare_cached(
        "INSERT INTO members (pool, number, run, change, record)
         VALUES (?1, (SELECT coalesce(max(number) + 1, 0) FROM members WHERE pool = ?1), ?2, ?3, ?4)",
    )?;
    insert.execute((pool.0, run.0, v1::Change::from(change).encode_to_vec(), encode(record)))?;
    // The others' games have its patch too, and they outlive its run.
    change.patch.iter().try_for_each(|patch| blobs::keep(db, pool, patch.archive.digest, true))
}

/// Takes a run out of its pool. Its change stays, as the others' games name it.
pub(crate) fn vacate(db: &Db, run: RunId) -> Result<()> {
    db.sql.execute("UPDATE members SET run = NULL WHERE run = ?", [run.0])?;
    Ok(())
}

/// The bench of a merge, which is `nodes` if nobody has reported one before.
pub(crate) fn pin_bench(db: &Db, pool: RunId, build: Digest, nodes: u64) -> Result<u64> {
    let mut insert =
        db.sql.prepare_cached("INSERT OR IGNORE INTO merged_benches VALUES (?, ?, ?)")?;
    insert.execute((pool.0, bytes(build), nodes.cast_signed()))?;
    let sql = "SELECT nodes FROM merged_benches WHERE pool = ? AND build = ?";
    let read = |row: &Row<'_>| row.get(0).map(i64::cast_unsigned);
    Ok(db.sql.prepare_cached(sql)?.query_row((pool.0, bytes(build)), read)?)
}

pub(crate) fn set_record(db: &Db, pool: RunId, number: usize, record: &Record) -> Result<()> {
    let sql = "UPDATE members SET record = ? WHERE pool = ? AND number = ?";
    db.sql.prepare_cached(sql)?.execute((encode(record), pool.0, number as u64))?;
    Ok(())
}

pub(crate) fn set_suspended(db: &Db, run: RunId, suspended: bool) -> Result<()> {
    let sql = "UPDATE members SET suspended = ?1 WHERE run = ?2 AND suspended != ?1";
    db.sql.prepare_cached(sql)?.execute((suspended, run.0))?;
    Ok(())
}

pub(crate) fn set_pruned_to(db: &Db, run: RunId, end: u64) -> Result<()> {
    db.sql
        .execute("UPDATE members SET pruned_to = max(pruned_to, ?) WHERE run = ?", [end, run.0])?;
    Ok(())
}

/// Notes in each member's run that its pool's games were pruned.
pub(crate) fn mark_pruned(db: &Db, pool: RunId) -> Result<()> {
    let sql = "UPDATE runs SET pruned = 1 WHERE NOT pruned AND id IN (SELECT run FROM members WHERE pool = ?)";
    db.sql.execute(sql, [pool.0])?;
    Ok(())
}

/// How many of a pool's members count pairs of a quarantined worker.
pub(crate) fn count_flagged(db: &Db, pool: RunId) -> Result<u64> {
    let sql = "SELECT count(*) FROM members WHERE pool = ? AND run IN (SELECT run FROM flags)";
    Ok(db.sql.prepare_cached(sql)?.query_row([pool.0], |row| row.get(0))?)
}

/// For a run that is deleted, be it a pool or a member.
pub(super) fn remove(db: &Db, id: RunId) -> Result<()> {
    vacate(db, id)?;
    db.sql.execute("DELETE FROM merged_benches WHERE pool = ?", [id.0])?;
    db.sql.execute("DELETE FROM members WHERE pool = ?", [id.0])?;
    Ok(())
}
