//! Ended runs that the operator has yet to be told of.

use prost::Message;
use rokade_proto::v1;
use rokade_runs::RunDetail;
use rusqlite::OptionalExtension;

use super::Db;
use super::checks::OUTBOX;
use super::columns::{bounded, message_at};
use crate::error::Result;

pub(crate) fn push(db: &Db, run: RunDetail) -> Result<()> {
    db.sql.execute(
        "INSERT INTO outbox (run) VALUES (?)",
        [v1::RunDetail::from(run).encode_to_vec()],
    )?;
    Ok(())
}

pub(crate) fn oldest(db: &Db) -> Result<Option<(u64, v1::RunDetail)>> {
    // A damaged entry would tell of a wrong result, or hold up those behind it.
    let sql = format!("SELECT id, run FROM outbox WHERE {} ORDER BY id LIMIT 1", OUTBOX.intact());
    let mut select = db.sql.prepare_cached(&sql)?;
    Ok(select.query_row([], |row| Ok((row.get(0)?, message_at(row, 1)?))).optional()?)
}

pub(crate) fn remove(db: &Db, id: u64) -> Result<()> {
    db.sql.execute("DELETE FROM outbox WHERE id = ?", [bounded(id)])?;
    Ok(())
}

pub(crate) fn count(db: &Db) -> Result<u64> {
    Ok(db.sql.prepare_cached("SELECT count(*) FROM outbox")?.query_row([], |row| row.get(0))?)
}
