//! The answers to the latest calls that changed something.

use prost::Message;
use rokade_arena::Digest;
use rusqlite::OptionalExtension;

use super::Db;
use super::columns::{bytes, message_at};
use crate::error::Result;

/// A number and not an age, so that a step of the clock forgets none.
const KEPT: i64 = 10_000;

pub(crate) fn answer<M: Message + Default>(db: &Db, call: Digest) -> Result<Option<M>> {
    let mut select = db.sql.prepare_cached("SELECT answer FROM calls WHERE digest = ?")?;
    Ok(select.query_row([bytes(call)], |row| message_at(row, 0)).optional()?)
}

pub(crate) fn record(db: &Db, call: Digest, answer: &impl Message) -> Result<()> {
    let mut replace = db.sql.prepare_cached("REPLACE INTO calls (digest, answer) VALUES (?, ?)")?;
    let id = replace.insert((bytes(call), answer.encode_to_vec()))?;
    db.sql.prepare_cached("DELETE FROM calls WHERE id <= ?")?.execute([id - KEPT])?;
    Ok(())
}
