//! Reading, adding, changing and deleting runs.

use prost::Message;
use rokade_proto::v1;
use rokade_runs::{RunId, SetupFailure, Spec, State};
use rusqlite::{OptionalExtension, Params, Row, params};

use super::checks::{SETUP_FAILURES, crc32, damaged_run};
use super::columns::{bounded, bytes, message_at, now};
use super::run_row::COLUMNS;
use super::{Db, RunRow, blobs, links, listing, members, specs, tallies};
use crate::error::{Error, Result};

pub(super) fn number(state: State) -> i32 {
    v1::RunState::from(state).into()
}

pub(super) fn select(db: &Db, condition: &str, params: impl Params) -> Result<Vec<RunRow>> {
    let mut select =
        db.sql.prepare_cached(&format!("SELECT {} FROM runs WHERE {condition}", *COLUMNS))?;
    let rows = select.query_map(params, RunRow::read)?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub(crate) fn get(db: &Db, id: RunId) -> Result<RunRow> {
    let row = select(db, "id = ?", [bounded(id.0)])?.pop();
    row.ok_or_else(|| Error::not_found(format!("there is no run {id}")))
}

pub(crate) fn active(db: &Db) -> Result<Vec<RunRow>> {
    let mut rows = select(db, "state IN (?, ?)", [State::Queued, State::Running].map(number))?;
    rows.retain(|row| row.state.is_active());
    Ok(rows)
}

/// The queued runs that await approval.
pub(crate) fn count_unapproved(db: &Db) -> Result<usize> {
    let mut select =
        db.sql.prepare_cached("SELECT count(*) FROM runs WHERE state = ? AND unapproved")?;
    Ok(select.query_row([number(State::Queued)], |row| row.get(0))?)
}

/// For 0 `seconds`, all that have ended, even if the clock has been set back since.
pub(crate) fn ended_ago(db: &Db, seconds: u64) -> Result<Vec<RunRow>> {
    let latest = if seconds == 0 { i64::MAX } else { now().saturating_sub(bounded(seconds)) };
    select(db, "ended_at <= ? ORDER BY id", [latest])
}

pub(crate) fn by_request(db: &Db, user: &str, request_id: &str) -> Result<Option<RunId>> {
    let sql = "SELECT id FROM runs WHERE user = ? AND request_id = ?";
    Ok(db.sql.query_row(sql, [user, request_id], |row| row.get(0).map(RunId)).optional()?)
}

pub(crate) fn insert(db: &Db, user: &str, request_id: &str, spec: &Spec) -> Result<RunRow> {
    let (encoded, state) = (specs::encode(spec), number(State::Queued));
    let reproducible = spec.players.iter().all(|player| player.outline().is_deterministic());
    let id = db.sql.query_row(
        "INSERT INTO runs (user, request_id, kind, names, spec, reproducible, state, attached,
                           created_at, spec_crc, engines, branches, has_stages)
         VALUES (?, nullif(?, ''), ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?) RETURNING id",
        params![
            user,
            request_id,
            spec.goal.name(),
            specs::names(spec),
            encoded,
            reproducible,
            state,
            now(),
            crc32(&encoded),
            listing::lines(spec.engines()),
            listing::lines(spec.branches()),
            !spec.later_stages.is_empty()
        ],
        |row| row.get(0).map(RunId),
    )?;
    tallies::reset(db, id)?;
    blobs::keep_for(db, id, spec)?;
    get(db, id)
}

/// Stores all that can change but the spec, the links, `issued` and `rewinds`.
pub(crate) fn update(db: &Db, row: &RunRow) -> Result<()> {
    row.check_intact()?;
    let mut update = db.sql.prepare_cached(
        "UPDATE runs SET state = ?, verdict = ?, reason = ?, error = ?, promotion = ?, attached = ?,
                         extended = ?, pruned = ?, ended_at = ?, openings = ?, notice = ?,
                         saved = ?, scaling = ?, changed_at = ?, unapproved = ?, keeps_seed = ?
         WHERE id = ?",
    )?;
    update.execute(params![
        number(row.state),
        v1::Verdict::from(row.verdict) as i32,
        v1::Reason::from(row.reason) as i32,
        row.error.as_deref().unwrap_or_default(),
        v1::Promotion::from(row.promotion) as i32,
        row.attached,
        row.extended,
        row.pruned,
        row.ended_at,
        row.openings,
        row.notice,
        row.saved.map(bytes),
        v1::ClockScaling::from(row.scaling).encode_to_vec(),
        row.changed_at,
        row.unapproved,
        row.keeps_seed,
        row.id.0,
    ])?;
    Ok(())
}

pub(crate) fn set_issued(db: &Db, id: RunId, issued: u64) -> Result<()> {
    db.sql
        .prepare_cached("UPDATE runs SET issued = ?1 WHERE id = ?2 AND issued != ?1")?
        .execute([issued, id.0])?;
    Ok(())
}

/// Takes a run back to where `pair` is the next to be handed out.
pub(super) fn rewind(db: &Db, id: RunId, pair: u64) -> Result<()> {
    db.sql
        .execute("UPDATE runs SET issued = ?, rewinds = rewinds + 1 WHERE id = ?", [pair, id.0])?;
    Ok(())
}

pub(crate) fn setup_failure(db: &Db, id: RunId) -> Result<Option<SetupFailure>> {
    let sql =
        format!("SELECT failure, {} FROM setup_failures WHERE run = ?", SETUP_FAILURES.intact());
    let read = |row: &Row<'_>| Ok((message_at::<v1::SetupFailure>(row, 0)?, row.get(1)?));
    match db.sql.prepare_cached(&sql)?.query_row([id.0], read).optional()? {
        Some((_, false)) => Err(damaged_run(id, "a worker's failure")),
        found => Ok(found.map(|(failure, _)| failure.into())),
    }
}

pub(crate) fn set_setup_failure(db: &Db, id: RunId, failure: Option<SetupFailure>) -> Result<()> {
    match failure.map(|failure| v1::SetupFailure::from(failure).encode_to_vec()) {
        Some(bytes) => db
            .sql
            .execute("REPLACE INTO setup_failures (run, failure) VALUES (?, ?)", (id.0, bytes))?,
        None => db.sql.execute("DELETE FROM setup_failures WHERE run = ?", [id.0])?,
    };
    Ok(())
}

/// Deletes a run, and leaves its pairs, games and blobs to [`garbage`](super::garbage).
pub(crate) fn delete(db: &Db, id: RunId) -> Result<()> {
    // A baseline outlives the run that made it, and so does what there is to say against it.
    for sql in [
        "INSERT OR IGNORE INTO baseline_workers SELECT worker, run FROM contributions
         WHERE run = ?1 AND losses + draws + wins > 0 AND run IN (SELECT run FROM baselines)",
        "DELETE FROM flags WHERE run = ?1 AND NOT EXISTS (SELECT 1 FROM baselines WHERE run = ?1)",
        "DELETE FROM events WHERE run = ?",
        "DELETE FROM standings WHERE run = ?",
        "DELETE FROM contributions WHERE run = ?",
        "DELETE FROM setup_failures WHERE run = ?",
        "DELETE FROM runs WHERE id = ?",
        "INSERT OR IGNORE INTO deleted_runs VALUES (?)",
    ] {
        db.sql.execute(sql, [id.0])?;
    }
    links::remove(db, id)?;
    members::remove(db, id)?;
    blobs::release(db, id)
}
