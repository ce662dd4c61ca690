//! Removes what nothing needs any more. That takes many steps, so it is on record until it is done.

use rokade_arena::Digest;
use rusqlite::OptionalExtension;

use super::columns::{bounded, bytes, digest_at, now};
use super::{Db, games};
use crate::error::Result;

/// Deleting a part of a blob writes about as much as deleting so many pairs.
const PAIRS_A_PART: u64 = 16;

/// Notes a blob that is being uploaded, and for which a submission is to come.
pub(crate) fn expect_use(db: &Db, digest: Digest) -> Result<()> {
    db.sql.execute("REPLACE INTO loose_blobs VALUES (?, ?)", (bytes(digest), now()))?;
    Ok(())
}

/// Stops waiting for a submission that uses this blob.
pub(crate) fn give_up(db: &Db, digest: Digest) -> Result<()> {
    db.sql
        .execute("UPDATE loose_blobs SET uploaded_at = NULL WHERE digest = ?", [bytes(digest)])?;
    Ok(())
}

/// The same for all that were uploaded so many `seconds` ago or more, or that far in the future.
pub(crate) fn give_up_after(db: &Db, seconds: u64) -> Result<()> {
    let sql = "UPDATE loose_blobs SET uploaded_at = NULL WHERE abs(uploaded_at - ?) >= ?";
    db.sql.execute(sql, [now(), bounded(seconds)])?;
    Ok(())
}

/// Whether there may be something to remove, now or later.
pub(crate) fn exists(db: &Db) -> Result<bool> {
    let sql = "SELECT 1 FROM deleted_runs UNION ALL SELECT 1 FROM loose_blobs";
    Ok(db.sql.prepare_cached(sql)?.exists([])?)
}

/// Removes about as much as so many `pairs`, and says whether there was anything.
pub(crate) fn collect(db: &Db, pairs: u64) -> Result<bool> {
    Ok(collect_blob(db, pairs.div_ceil(PAIRS_A_PART))? || collect_pairs(db, pairs)?)
}

fn collect_pairs(db: &Db, pairs: u64) -> Result<bool> {
    let sql = "SELECT id FROM deleted_runs EXCEPT SELECT id FROM runs";
    let Some(run) = db.sql.query_row(sql, [], |row| row.get::<_, u64>(0)).optional()? else {
        return Ok(false);
    };
    let first = "run = ?1 AND idx IN (SELECT idx FROM pairs WHERE run = ?1 ORDER BY idx LIMIT ?2)";
    games::delete(db, first, [run, pairs])?;
    if (db.sql.execute(&format!("DELETE FROM pairs WHERE {first}"), [run, pairs])? as u64) < pairs {
        db.sql.execute("DELETE FROM deleted_runs WHERE id = ?", [run])?;
    }
    Ok(true)
}

/// Part 0 goes first, so that what is left never passes for the whole.
fn collect_blob(db: &Db, parts: u64) -> Result<bool> {
    let sql = "SELECT digest FROM loose_blobs WHERE uploaded_at IS NULL";
    let Some(digest) = db.sql.query_row(sql, [], |row| digest_at(row, 0)).optional()? else {
        return Ok(false);
    };
    let delete = "DELETE FROM blobs WHERE rowid IN
                      (SELECT rowid FROM blobs WHERE digest = ?1 ORDER BY part LIMIT ?2)
                  AND NOT EXISTS (SELECT 1 FROM run_blobs WHERE digest = ?1
                                  UNION ALL SELECT 1 FROM sets WHERE digest = ?1
                                  UNION ALL SELECT 1 FROM files WHERE digest = ?1
                                  UNION ALL SELECT 1 FROM baselines WHERE digest = ?1)";
    if (db.sql.execute(delete, (bytes(digest), parts))? as u64) < parts {
        db.sql.execute("DELETE FROM loose_blobs WHERE digest = ?", [bytes(digest)])?;
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use rokade_proto::CHUNK_BYTES;
    use rokade_runs::RunId;

    use super::*;
    use crate::store::open::tests::first_release;
    use crate::store::{blobs, damage, runs, sets, workers};

    fn count(db: &Db, rows: &str) -> u64 {
        db.sql.query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
    }

    fn collect_all(db: &Db) {
        while collect(db, 1).unwrap() {}
    }

    #[test]
    fn deleted_runs_leave_nothing_and_take_nothing_that_others_need() {
        let (db, _folder) = first_release("INSERT INTO blobs VALUES (zeroblob(32), 3, x'00')");
        for run in (1..=8).map(RunId) {
            runs::delete(&db, run).unwrap();
            collect_all(&db);
            assert_eq!(damage::verify(&db), Ok(()));
        }
        let unused = "blobs WHERE digest NOT IN (SELECT digest FROM sets UNION SELECT digest FROM baselines)";
        assert_eq!(["pairs", "games", unused].map(|rows| count(&db, rows)), [0; 3]);
        assert!(!exists(&db).unwrap());
    }

    #[test]
    fn an_upload_stays_until_it_is_given_up_and_then_cannot_be_finished_with_a_hole() {
        let ((db, _folder), data) = (first_release(""), vec![7; 2 * CHUNK_BYTES + 1]);
        let (digest, later_parts) = (Digest::of(&data), "blobs WHERE part > 0");
        expect_use(&db, digest).unwrap();
        blobs::write_parts(&db, digest, &data, 1..3).unwrap();
        give_up_after(&db, 3600).unwrap();
        collect_all(&db);
        assert_eq!(count(&db, later_parts), 2);

        give_up_after(&db, 0).unwrap();
        collect_all(&db);
        assert_eq!(count(&db, later_parts), 0);
        assert!(blobs::write_parts(&db, digest, &data, 0..1).is_err());
        assert!(!blobs::exists(&db, digest).unwrap());
    }

    #[test]
    fn a_baseline_is_flagged_whether_its_run_is_deleted_before_or_after_the_quarantine() {
        for deleted_first in [false, true] {
            let ((db, _folder), run, digest) = (first_release(""), RunId(2), Digest::of(b""));
            let worker = crate::store::tallies::contributions(&db, run).unwrap()[0].0;
            sets::promote(&db, digest, "dev", Some(run), None).unwrap();
            for deletes in [deleted_first, !deleted_first] {
                let quarantine = || workers::quarantine(&db, worker, "it overheats");
                if deletes { runs::delete(&db, run) } else { quarantine() }.unwrap();
            }
            assert!(sets::baselines(&db).unwrap().pop().unwrap().flagged);
            assert_eq!(sets::flagged_promotion(&db, digest), Ok(Some(run.0)));
        }
    }
}
