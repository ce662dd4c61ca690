use std::fs;

use rokade_arena::Digest;
use rokade_runs::{RunFilter, RunId};

use super::*;
use crate::error::Error;
use crate::store::open::tests::first_release;
use crate::store::{self, RunRow, games, pairs, parameters, runs, sets, tallies, tokens, workers};

/// All that readers see of a run, but for its times.
fn read_run(db: &Db, id: RunId) -> Result<String> {
    let row = RunRow { created_at: 0, changed_at: 0, ended_at: None, ..runs::get(db, id)? };
    row.check_readable()?;
    let tally = tallies::standing(db, id)?;
    let totals = (tallies::pairings(db, id)?, pairs::progress(db, &row)?);
    let played =
        (pairs::outcomes(db, id, 0, tally.pairs())?, games::played(db, id, 0, tally.pairs())?);
    let digests = row.spec.players.iter().filter_map(|player| player.parameters());
    let values: Vec<_> = digests.map(|&it| parameters::values(db, it)).collect::<Result<_>>()?;
    let book = blobs::read(db, row.spec.book.sha256)?.len();
    Ok(format!("{row:?} {totals:?} {played:?} {values:?} {book}"))
}

fn read_all(db: &Db) -> Result<Vec<String>> {
    let ids = crate::store::listing::newest(db, &RunFilter::default(), 100)?
        .into_iter()
        .map(|row| row.id);
    let mut all: Vec<_> = ids.map(|id| read_run(db, id)).collect::<Result<_>>()?;
    all.extend(sets::list(db)?.iter().map(|it| format!("{} {}", it.name, it.digest)));
    all.extend(sets::baselines(db)?.iter().map(|it| format!("{} {}", it.label, it.digest)));
    all.extend(tokens::list(db)?.iter().map(|(hash, it)| format!("{hash} {:?}", it.role)));
    let machines = workers::list(db, 0, 100, |_, _| true)?.into_iter();
    all.extend(machines.map(|it| format!("{:?} {}", it.machine, it.quarantined)));
    Ok(all)
}

/// The parts that a backup calls damaged.
fn named(db: &Db) -> String {
    let error = verify(db).unwrap_err().to_string();
    error.trim_start_matches("the database is damaged: ").split(". ").next().unwrap().to_owned()
}

#[test]
fn what_the_first_release_stored_passes_every_check() {
    let (db, _folder) = first_release("");
    assert_eq!((verify(&db), survey(&db)), (Ok(()), Vec::new()));
    for table in [checks::TOKENS, checks::WORKERS, checks::OUTBOX] {
        assert_eq!(damaged_keys(&db, &table), Ok(Vec::new()));
    }
}

#[test]
fn no_flipped_bit_changes_what_is_read_unless_it_is_noticed() {
    const FLIPS: usize = 100;
    let (db, folder) = first_release("");
    let expected = read_all(&db).unwrap();
    // Most of the file is a book, the schema's comments and empty room, where a flip tests little.
    let pages = "SELECT pgoffset, pgsize, name IN ('contributions', 'unaudited_pairs')
                 FROM dbstat WHERE name NOT IN ('blobs', 'sqlite_schema')";
    let pages: Vec<(usize, usize, bool)> = {
        let mut select = db.sql.prepare(pages).unwrap();
        select.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
    };
    drop(db);
    let whole = fs::read(folder.path().join("db")).unwrap();
    let in_page = |&(start, size, _): &(usize, usize, bool)| {
        (start..start + size).filter(|&at| whole[at] != 0)
    };
    let places: Vec<Vec<_>> = pages.iter().map(|page| in_page(page).collect()).collect();

    let mut noticed = 0;
    for seed in 0..FLIPS {
        let random = <[u8; 32]>::from(Digest::of(&(seed as u64).to_le_bytes())).map(usize::from);
        let (page, (.., is_of_oversight)) =
            (&places[seed % pages.len()], pages[seed % pages.len()]);
        let (at, bit) = (page[(random[0] << 8 | random[1]) % page.len()], random[2] % 8);
        let (mut bytes, path) = (whole.clone(), folder.path().join(seed.to_string()));
        bytes[at] ^= 1 << bit;
        fs::write(&path, bytes).unwrap();
        let db = store::open(&path).ok().filter(|db| survey(db).is_empty());
        match db.and_then(|db| Some((read_all(&db).ok()?, db))) {
            // No result rests on these rows, and only a backup reads enough to miss one.
            Some((read, db)) if is_of_oversight && read != expected => {
                assert!(verify(&db).is_err(), "bit {bit} of byte {at}");
            }
            Some((read, _)) => assert!(read == expected, "bit {bit} of byte {at}"),
            None => noticed += 1,
        }
    }
    assert!(noticed > FLIPS / 5, "{noticed}");
}

#[test]
fn each_kind_of_damage_is_named_by_readers_and_by_a_backup_and_harms_no_other_run() {
    let game = "(SELECT games FROM pairs WHERE run = 2 AND idx = 1)";
    for damage in [
        "UPDATE runs SET verdict = verdict + 1 WHERE id = 2",
        "UPDATE runs SET state = 99 WHERE id = 2",
        "UPDATE runs SET spec = (SELECT spec FROM runs WHERE id = 1) WHERE id = 2",
        "UPDATE standings SET wins = wins + 1 WHERE run = 2",
        "UPDATE contributions SET dd = dd + 1 WHERE run = 2",
        "UPDATE pairs SET digest = 7 WHERE run = 2 AND idx = 1",
        "UPDATE pairs SET games = NULL WHERE run = 2 AND idx = 1",
        &format!("UPDATE games SET played = (SELECT min(played) FROM games) WHERE id = {game}"),
        &format!("DELETE FROM games WHERE id = {game}"),
    ] {
        let (db, folder) = first_release("");
        let other = read_run(&db, RunId(1)).unwrap();
        rusqlite::Connection::open(folder.path().join("db")).unwrap().execute(damage, []).unwrap();
        // An update must not make the damage pass for good.
        runs::set_issued(&db, RunId(2), 9).unwrap();
        let error = read_run(&db, RunId(2)).unwrap_err().to_string();
        assert!(error.starts_with("run 2 is damaged"), "{damage}: {error}");
        let part = if damage.contains(" games SET") || damage.starts_with("DELETE") {
            "a game of run 2"
        } else {
            "run 2"
        };
        assert_eq!(named(&db), part, "{damage}");
        assert_eq!(read_run(&db, RunId(1)).unwrap(), other);
    }
}

#[test]
fn totals_and_pairs_that_have_gone_are_missed() {
    for table in ["standings WHERE run = 2", "pairs WHERE run = 2 AND idx = 0"] {
        let (db, _folder) = first_release("");
        db.sql.execute(&format!("DELETE FROM {table}"), []).unwrap();
        assert!(matches!(read_run(&db, RunId(2)), Err(Error::Damaged(_))), "{table}");
    }
}

#[test]
fn a_backup_misses_any_row_of_a_runs_results_until_the_run_is_deleted() {
    let (db, _folder) = first_release("");
    let rows = "SELECT 'standings', run, printf('(first_player, second_player) = (%d, %d)',
                                                first_player, second_player) FROM standings
                UNION ALL SELECT 'contributions', run, 'worker = ' || worker FROM contributions
                          WHERE losses + draws + wins > 0
                UNION ALL SELECT 'pairs', run, 'idx = ' || min(idx) FROM pairs GROUP BY run
                UNION ALL SELECT 'pairs', run, 'idx = ' || max(idx) FROM pairs GROUP BY run";
    let mut select = db.sql.prepare(rows).unwrap();
    let rows: Vec<(String, u64, String)> =
        select.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
    assert!(rows.len() > 24);
    for (table, run, key) in rows {
        db.begin().unwrap();
        db.sql.execute(&format!("DELETE FROM {table} WHERE run = {run} AND {key}"), []).unwrap();
        assert_eq!(named(&db), format!("run {run}"), "{table}: {key}");
        runs::delete(&db, RunId(run)).unwrap();
        assert_eq!(verify(&db), Ok(()));
        db.roll_back();
    }
}

#[test]
fn what_a_quarantine_leaves_is_sound() {
    let (db, _folder) = first_release("");
    let worker = tallies::contributions(&db, RunId(2)).unwrap()[0].0;
    workers::quarantine(&db, worker, "it overheats").unwrap();
    // As a pool does, this run keeps the worker's pairs and drops its contribution.
    db.sql.execute("UPDATE runs SET kind = 'batch', rewinds = 0 WHERE id = 2", []).unwrap();
    store::flags::clear(&db, RunId(2)).unwrap();
    assert_eq!(named(&db), "run 2");
    pairs::rewind(&db, RunId(2), 1 << 30).unwrap();
    for run in (1..=8).map(RunId) {
        pairs::delete_flagged(&db, run).unwrap();
        assert_eq!(verify(&db), Ok(()));
    }
}

#[test]
fn baselines_and_sets_that_nothing_can_replace_are_dropped() {
    let (db, folder) = first_release("");
    let [lost, kept] = [b"lost", b"kept"].map(|values| blobs::write(&db, values).unwrap());
    let versions = [kept, lost, kept].map(|it| sets::promote(&db, it, "a", None, None).unwrap());
    let [first, second, last] = versions.map(|it| it.version);
    sets::save(&db, "odd", kept, "ada").unwrap();
    let damage = format!(
        "UPDATE baselines SET label = 'zz' WHERE version = {first};
         DELETE FROM blobs WHERE data = CAST('lost' AS BLOB);
         UPDATE sets SET name = CAST(x'6fe464' AS TEXT) WHERE name = 'odd'"
    );
    rusqlite::Connection::open(folder.path().join("db")).unwrap().execute_batch(&damage).unwrap();
    assert_eq!(named(&db), format!("the set 'o\u{fffd}d', baseline@{first}, baseline@{second}"));
    assert_eq!(sets::drop_damaged_baselines(&db), Ok(2));
    sets::drop_misnamed(&db, |name| name.is_ascii()).unwrap();
    assert_eq!(verify(&db), Ok(()));
    assert_eq!(sets::baselines(&db).unwrap().pop().unwrap().version, last);
}

#[test]
fn a_damaged_blob_is_refused_until_it_is_written_again() {
    let (db, _folder) = first_release("");
    let digest = blobs::write(&db, b"values").unwrap();
    db.sql.execute("UPDATE blobs SET data = x'00' WHERE length(data) = 6", []).unwrap();
    assert!(matches!(blobs::read(&db, digest), Err(Error::Damaged(_))));
    assert_eq!(blobs::is_whole(&db, digest), Ok(false));
    blobs::write(&db, b"values").unwrap();
    assert_eq!(blobs::read(&db, digest).unwrap(), b"values");
}
