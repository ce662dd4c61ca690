//! The checks by which a reader notices damage. SQLite has none of its own for what a row holds.
//!
//! A row has a checksum of its columns, but for times, on which no result rests. A spec and a pair's
//! games have a CRC beside them, and a blob is named by its SHA-256.

use std::fmt::Display;

use rokade_runs::RunId;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;

use super::tallies;
use crate::error::Error;

/// A table with a column `checksum`. Its columns are as in the migration that last sealed it.
pub(super) struct Table {
    pub name: &'static str,
    pub key: &'static str,
    columns: &'static str,
    sealed: Sealed,
}

/// What writes a table's checksums. A trigger writes the row again, which is too slow for results.
#[derive(PartialEq)]
enum Sealed {
    /// Triggers do. A damaged row stays damaged when it is updated.
    Always,
    /// Triggers do, also for a damaged row, as its next update brings nearly all of it anew.
    Afresh,
    /// A trigger does after an update, and an insertion does itself.
    OnUpdate,
    ByStatement,
}

const fn table(
    name: &'static str,
    key: &'static str,
    columns: &'static str,
    sealed: Sealed,
) -> Table {
    Table { name, key, columns, sealed }
}

pub(super) const RUNS: Table = table(
    "runs",
    "id",
    "user, request_id, kind, names, reproducible, state, verdict, reason, error, \
     promotion, attached, extended, pruned, issued, openings, rewinds, successor, parent, \
     saved, scaling, notice, unapproved, keeps_seed, engines, branches, has_stages",
    Sealed::Always,
);
pub(super) const PAIRS: Table = table(
    "pairs",
    "run, idx",
    "worker, first_player, second_player, points_1, ending_1, points_2, ending_2, mirrored, \
     digest, unaudited, games, games_crc",
    Sealed::OnUpdate,
);
pub(super) const STANDINGS: Table =
    table("standings", "run, first_player, second_player", tallies::COLUMNS, Sealed::ByStatement);
pub(super) const CONTRIBUTIONS: Table =
    table("contributions", "run, worker", tallies::COLUMNS, Sealed::ByStatement);
pub(super) const FLAGS: Table = table("flags", "run, worker", "reason", Sealed::Always);
pub(super) const SETUP_FAILURES: Table = table("setup_failures", "run", "failure", Sealed::Always);
pub(super) const RUN_BLOBS: Table = table("run_blobs", "run, digest", "private", Sealed::Always);
pub(super) const SETS: Table = table("sets", "name", "digest, user", Sealed::Always);
pub(super) const BASELINES: Table =
    table("baselines", "version", "digest, label, run, user", Sealed::Always);
pub(super) const WORKERS: Table =
    table("workers", "id", "user, name, hello, quarantined, quarantine_reason", Sealed::Afresh);
pub(super) const TOKENS: Table =
    table("tokens", "hash", "name, user, role, revoked_at, approver", Sealed::Always);
pub(super) const OUTBOX: Table = table("outbox", "id", "run", Sealed::Always);
pub(super) const MEMBERS: Table =
    table("members", "pool, number", "run, suspended, pruned_to, record, change", Sealed::Always);

pub(super) const FILES: Table = table("files", "name", "digest, user", Sealed::Always);
pub(super) const EVENTS: Table = table("events", "run, number", "event", Sealed::Always);

const TABLES: [Table; 15] = [
    EVENTS,
    FILES,
    MEMBERS,
    RUNS,
    PAIRS,
    STANDINGS,
    CONTRIBUTIONS,
    FLAGS,
    SETUP_FAILURES,
    RUN_BLOBS,
    SETS,
    BASELINES,
    WORKERS,
    TOKENS,
    OUTBOX,
];

impl Table {
    /// SQL for whether a row of the table is as it was written.
    pub fn intact(&self) -> String {
        self.intact_as(self.name)
    }

    fn intact_as(&self, row: &str) -> String {
        format!("({row}.checksum IS {})", self.checksum(row))
    }

    fn checksum(&self, row: &str) -> String {
        let all = [self.key, self.columns].map(|columns| of_row(row, columns));
        format!("row_checksum({})", all.join(", "))
    }

    fn triggers(&self) -> String {
        let Self { name, key, columns, sealed } = self;
        let (sum, own) = (self.checksum("new"), of_row("new", key));
        let seal =
            format!("BEGIN UPDATE {name} SET checksum = {sum} WHERE ({key}) = ({own}); END;");
        let insert = format!("CREATE TEMP TRIGGER {name}_added AFTER INSERT ON {name} {seal}");
        let update = format!("CREATE TEMP TRIGGER {name}_set AFTER UPDATE OF {columns} ON {name}");
        let if_intact = format!("WHEN {}", self.intact_as("old"));
        match sealed {
            Sealed::Always => format!("{insert} {update} {if_intact} {seal}"),
            Sealed::Afresh => format!("{insert} {update} {seal}"),
            Sealed::OnUpdate => format!("{update} {if_intact} {seal}"),
            Sealed::ByStatement => String::new(),
        }
    }
}

fn of_row(row: &str, columns: &str) -> String {
    format!("{row}.{}", columns.replace(", ", &format!(", {row}.")))
}

/// Gives a connection the functions `crc32` and `row_checksum`. What they compute is stored, so it
/// never changes.
pub(super) fn add_functions(db: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    db.create_scalar_function("crc32", 1, flags, |call| {
        Ok(call.get_raw(0).as_blob().ok().map(crc32))
    })?;
    db.create_scalar_function("row_checksum", -1, flags, |call| Ok(row_checksum(call)))
}

/// The triggers belong to the connection, so that other programs can still write to the database.
pub(super) fn add_triggers(db: &Connection) -> rusqlite::Result<()> {
    TABLES.iter().try_for_each(|table| db.execute_batch(&table.triggers()))
}

/// It is signed, as SQLite then stores it in four bytes.
pub(super) fn crc32(bytes: &[u8]) -> i32 {
    crc32fast::hash(bytes) as i32
}

/// The values as the digits of a number, modulo a prime. A flipped bit changes a digit by a power
/// of two, so it always changes the sum.
fn row_checksum(call: &Context<'_>) -> i64 {
    const PRIME: u64 = (1 << 31) - 1;
    const BASE: u64 = 1_583_458_089;
    let digit = |at| match call.get_raw(at) {
        ValueRef::Integer(number) => number as u64,
        ValueRef::Real(number) => number.to_bits(),
        ValueRef::Null => BASE,
        ValueRef::Text(bytes) => u64::from(crc32fast::hash(bytes)) + BASE + 1,
        ValueRef::Blob(bytes) => u64::from(crc32fast::hash(bytes)) + BASE + 2,
    };
    (0..call.len()).fold(1, |sum, at| (sum * BASE + digit(at) % PRIME) % PRIME) as i64
}

/// The error for a run of which `part` fails its check.
pub(super) fn damaged_run(run: RunId, part: impl Display) -> Error {
    Error::Damaged(format!(
        "run {run} is damaged in the database ({part}); restore a backup, or `rokade delete {run}`"
    ))
}

/// For a list that goes on without its damaged rows. Gives `intact` back.
pub(super) fn keep(intact: bool, what: &str) -> bool {
    if !intact {
        tracing::error!("{what} is damaged in the database, and is left out");
    }
    intact
}
