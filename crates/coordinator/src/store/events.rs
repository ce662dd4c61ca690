//! What people did to runs.

use prost::Message;
use rokade_proto::v1;
use rokade_runs::{Event, FieldChange, RunId};

use super::Db;
use super::checks::{EVENTS, keep};
use super::columns::{message_at, now};
use crate::error::Result;

/// A run is shown with its latest events, so that it fits a message.
const EVENTS_SHOWN: u32 = 100;

pub(crate) fn add(
    db: &Db,
    run: RunId,
    user: &str,
    action: &str,
    change: Option<FieldChange>,
) -> Result<()> {
    let event = Event { at: now(), user: user.to_owned(), action: action.to_owned(), change };
    db.sql.execute(
        "INSERT INTO events (run, number, event)
         VALUES (?1, (SELECT coalesce(max(number) + 1, 0) FROM events WHERE run = ?1), ?2)",
        (run.0, v1::RunEvent::from(event).encode_to_vec()),
    )?;
    Ok(())
}

/// The oldest first.
pub(crate) fn latest(db: &Db, run: RunId) -> Result<Vec<Event>> {
    let mut select = db.sql.prepare_cached(&format!(
        "SELECT event, {} FROM events WHERE run = ? ORDER BY number DESC LIMIT {EVENTS_SHOWN}",
        EVENTS.intact()
    ))?;
    let events = select.query_map([run.0], |row| {
        keep(row.get(1)?, "an event").then(|| message_at::<v1::RunEvent>(row, 0)).transpose()
    })?;
    let events: Vec<_> = events.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    Ok(events.into_iter().rev().map(Event::from).collect())
}
