//! Ended runs that the operator has yet to be told of.

use prost::Message;
use rokade_proto::v1;
use rusqlite::{Connection, OptionalExtension};

use super::message_at;
use crate::error::Result;

pub(crate) fn push(db: &Connection, run: &v1::RunDetail) -> Result<()> {
    db.execute("INSERT INTO outbox (run) VALUES (?)", [run.encode_to_vec()])?;
    Ok(())
}

pub(crate) fn oldest(db: &Connection) -> Result<Option<(u64, v1::RunDetail)>> {
    let mut select = db.prepare_cached("SELECT id, run FROM outbox ORDER BY id LIMIT 1")?;
    Ok(select.query_row([], |row| Ok((row.get(0)?, message_at(row, 1)?))).optional()?)
}

pub(crate) fn remove(db: &Connection, id: u64) -> Result<()> {
    db.execute("DELETE FROM outbox WHERE id = ?", [super::bounded(id)])?;
    Ok(())
}

pub(crate) fn count(db: &Connection) -> Result<u64> {
    Ok(db.prepare_cached("SELECT count(*) FROM outbox")?.query_row([], |row| row.get(0))?)
}
