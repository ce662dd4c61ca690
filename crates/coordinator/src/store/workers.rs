//! Workers' records.

use prost::Message;
use rokade_proto::v1;
use rokade_runs::{Machine, Worker, WorkerId};
use rusqlite::OptionalExtension;

use super::checks::{CONTRIBUTIONS, WORKERS, keep};
use super::columns::{bounded, damaged, message_at, now};
use super::{Db, flags};
use crate::error::{Error, Result};

/// Records a hello. Returns the worker, and the reason if it is quarantined.
pub(crate) fn greet(db: &Db, user: &str, machine: &Machine) -> Result<(WorkerId, Option<String>)> {
    let mut upsert = db.sql.prepare_cached(
        "INSERT INTO workers (user, name, hello, seen_at) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET hello = excluded.hello, seen_at = excluded.seen_at
         RETURNING id, iif(quarantined, quarantine_reason, NULL)",
    )?;
    let hello = v1::Hello::from(machine.clone());
    let params = (user, &hello.name, hello.encode_to_vec(), now());
    Ok(upsert.query_row(params, |row| Ok((WorkerId(row.get(0)?), row.get(1)?)))?)
}

pub(crate) fn mark_seen(db: &Db, worker: WorkerId) -> Result<()> {
    db.sql
        .prepare_cached("UPDATE workers SET seen_at = ? WHERE id = ?")?
        .execute((now(), worker.0))?;
    Ok(())
}

/// Up to `limit` workers with ids above `after`, of those that `wanted` picks by id and quarantine.
pub(crate) fn list(
    db: &Db,
    after: u64,
    limit: usize,
    wanted: impl Fn(WorkerId, bool) -> bool,
) -> Result<Vec<Worker>> {
    let mut count = db.sql.prepare_cached(&format!(
        "SELECT coalesce(sum(ll + ld + dd + dw + ww) FILTER (WHERE {0}), 0), coalesce(min({0}), 1)
         FROM contributions WHERE worker = ?",
        CONTRIBUTIONS.intact()
    ))?;
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT id, quarantined, user, hello, seen_at, nullif(quarantine_reason, ''), {}
         FROM workers WHERE id > ? ORDER BY id",
        WORKERS.intact()
    ))?;
    let (mut rows, mut workers) = (select.query([bounded(after)])?, Vec::new());
    while workers.len() < limit
        && let Some(row) = rows.next()?
    {
        let (id, quarantined) = (row.get(0)?, row.get(1)?);
        if wanted(WorkerId(id), quarantined) && keep(row.get(6)?, "a worker") {
            let (pairs, intact) = count.query_row([id], |row| row.try_into())?;
            keep(intact, "a count of a worker's pairs");
            let hello: v1::Hello = message_at(row, 3)?;
            workers.push(Worker {
                id: WorkerId(id),
                user: row.get(2)?,
                machine: (&hello).try_into().map_err(|error| damaged(3, error))?,
                connected: false,
                pairs,
                seen_at: row.get(4)?,
                quarantined,
                quarantine_reason: row.get(5)?,
            });
        }
    }
    Ok(workers)
}

pub(crate) fn get(db: &Db, id: WorkerId) -> Result<Worker> {
    let next = list(db, id.0.saturating_sub(1), 1, |_, _| true)?.pop();
    next.filter(|worker| worker.id == id)
        .ok_or_else(|| Error::not_found(format!("there is no worker {id}")))
}

pub(crate) fn name(db: &Db, id: WorkerId) -> Result<String> {
    let sql = format!("SELECT name FROM workers WHERE id = ? AND {}", WORKERS.intact());
    let name = db.sql.prepare_cached(&sql)?.query_row([id.0], |row| row.get(0)).optional()?;
    Ok(name.unwrap_or_else(|| "(damaged)".to_owned()))
}

pub(crate) fn count_quarantined(db: &Db) -> Result<u32> {
    let mut select = db.sql.prepare_cached("SELECT count(*) FROM workers WHERE quarantined")?;
    Ok(select.query_row([], |row| row.get(0))?)
}

/// Puts the reason on record, and flags every run that holds a pair of the worker.
pub(crate) fn quarantine(db: &Db, worker: WorkerId, reason: &str) -> Result<()> {
    let params = (worker.0, reason);
    db.sql.execute(
        "UPDATE workers SET quarantined = 1, quarantine_reason = ?2 WHERE id = ?1",
        params,
    )?;
    flags::raise(db, worker, reason)
}

pub(crate) fn admit(db: &Db, worker: WorkerId) -> Result<()> {
    db.sql.execute("UPDATE workers SET quarantined = 0 WHERE id = ?", [worker.0])?;
    Ok(())
}

/// Whether a worker of this name ever connected.
pub(crate) fn is_known(db: &Db, name: &str) -> Result<bool> {
    Ok(db.sql.prepare_cached("SELECT 1 FROM workers WHERE name = ?")?.exists([name])?)
}
