//! Opens the database, and brings its schema up to date.

use std::path::Path;

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use super::{Db, checks, listing};

/// Marks the file as ours: "Rkde".
const APPLICATION_ID: i32 = 0x526b_6465;
/// One for each schema version. A released one never changes.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("schema-1.sql")),
    M::up(include_str!("schema-2.sql")),
    M::up(include_str!("schema-3.sql")),
    M::up(include_str!("schema-4.sql")),
    M::up(include_str!("schema-5.sql")),
    M::up(include_str!("schema-6.sql")),
];

/// Opens the one connection that writes.
pub(crate) fn open(path: &Path) -> Result<Db, Box<dyn std::error::Error>> {
    let mut db = Connection::open(path)?;
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let (application, version) =
        (pragma("application_id").map_err(plainly)?, pragma("user_version")?);
    if application != APPLICATION_ID && pragma("schema_version")? != 0 {
        return Err("it is not a Rokade database".into());
    }
    if usize::try_from(version).is_ok_and(|version| version > MIGRATIONS.len()) {
        return Err(format!("a newer Rokade wrote it (schema {version}); upgrade this one").into());
    }
    if application != APPLICATION_ID {
        // Both are fixed by the first write. Five pairs of games fill a page of this size well.
        db.execute_batch("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL")?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    // In WAL mode only FULL syncs at each commit, and macOS needs fullfsync to reach the disk.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864;
         PRAGMA temp_store = MEMORY",
    )?;
    db.set_prepared_statement_cache_capacity(96);
    checks::add_functions(&db)?;
    listing::add_functions(&db)?;
    // Its own error would repeat the whole migration.
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => {
            format!("upgrading it failed: {err}")
        }
        error => error.to_string(),
    })?;
    checks::add_triggers(&db)?;
    Ok(Db { sql: db })
}

/// The first read makes the log's index. With no room for that, SQLite says only "disk I/O error".
fn plainly(error: rusqlite::Error) -> String {
    match error.sqlite_error() {
        Some(cause) if cause.extended_code == rusqlite::ffi::SQLITE_IOERR_SHMSIZE => {
            "the disk is full; free 4 MB, and `rokade prune` can then make more room".to_owned()
        }
        _ => error.to_string(),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use rokade_runs::RunId;
    use tempfile::TempDir;

    use super::*;
    use crate::store::{links, runs};

    /// Opens what version 0.1.0 stored, after this change to it. Run 4 is a tune, and run 5 its test.
    pub(in crate::store) fn first_release(change: &str) -> (Db, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let (stored, copy) =
            ("../../tests/fixtures/stored/0.1.0/rokade.db", folder.path().join("db"));
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(stored), &copy).unwrap();
        Connection::open(&copy).unwrap().execute_batch(change).unwrap();
        (open(&copy).unwrap(), folder)
    }

    /// Each run that has a link, with its parent and its successor.
    pub(in crate::store) fn linked(db: &Db) -> Vec<(u64, Option<u64>, Option<u64>)> {
        let rows = runs::select(db, "coalesce(parent, successor) ORDER BY id", []).unwrap();
        let number = |id: Option<RunId>| id.map(|id| id.0);
        rows.iter().map(|row| (row.id.0, number(row.parent), number(row.successor))).collect()
    }

    #[test]
    fn a_stored_verification_becomes_its_tunes_successor() {
        let (db, _folder) = first_release("");
        assert_eq!(linked(&db), [(4, None, Some(5)), (5, Some(4), None)]);
        assert!(links::last_accepted_child(&db, RunId(4)).unwrap().is_none());
        let rows = runs::select(&db, "true", []).unwrap();
        assert!(rows.len() == 8 && rows.iter().all(|row| row.unreadable.is_none()));
    }

    #[test]
    fn a_stored_incumbent_becomes_its_tunes_last_accepted_child() {
        let (db, _folder) = first_release(
            "UPDATE runs SET incumbent = 5, verification = 8 WHERE id = 4;
             UPDATE runs SET verdict = 1 WHERE id = 5",
        );
        assert_eq!(linked(&db), [(4, None, Some(8)), (5, Some(4), None), (8, Some(4), None)]);
        assert_eq!(links::last_accepted_child(&db, RunId(4)).unwrap().unwrap().id, RunId(5));
    }
}
