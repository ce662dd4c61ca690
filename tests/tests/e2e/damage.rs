//! A database that is damaged, lost, or restored from a backup.

use std::fs;

use rokade_proto::v1;

use crate::harness::*;

#[test]
fn a_damaged_run_fails_alone_keeps_a_backup_from_being_made_and_can_be_deleted() {
    let mut server = Server::new();
    server.play(&format!("match --pairs 2 {CLOSE}"));
    (0..3).for_each(|_| _ = server.submit(&format!("match --pairs 2 {STRONGER}")));
    server.process.kill();
    let damage = "UPDATE games SET played = (SELECT played FROM games WHERE id = 2) WHERE id = 1;
                  UPDATE standings SET wins = 1 WHERE run = 2;
                  UPDATE runs SET issued = 64 WHERE id = 3";
    server.database().execute_batch(damage).unwrap();

    server.restart();
    let _worker = server.start_worker("one");
    assert_eq!(server.wait(4)["pairs"], 2);
    for line in ["pgn 1", "export 1", "replay 1 0", "show 2", "resume 2", "show 3", "resume 3"] {
        server.run(line).fails(1, &["is damaged"]);
    }
    let runs = server.json("runs");
    let states: Vec<_> = runs.as_array().unwrap().iter().map(|run| text(&run["state"])).collect();
    assert_eq!(states, ["finished", "failed", "failed", "finished"]);
    server
        .run("backup copy.db")
        .fails(1, &["damaged: a game of run 1, run 2, run 3.", "prune RUN", "delete RUN"]);
    assert!(!server.path("copy.db").exists());

    for cure in ["prune 1", "delete 2", "delete 3"] {
        server.ok(cure);
    }
    server.ok("backup copy.db");
    assert_eq!(server.games(4).len(), 4);
}

#[test]
fn a_database_that_was_cut_short_is_refused_and_one_that_was_deleted_is_missed() {
    let site = Site::new();
    site.ok("params save mine textbook");
    let (path, whole) =
        (site.path("data/rokade.db"), fs::read(site.path("data/rokade.db")).unwrap());
    for length in [0, 1, 99, 4096, 8192, whole.len() - 8192, whole.len() - 1] {
        fs::write(&path, &whole[..length]).unwrap();
        site.run("runs").fails(1, &["rokade.db"]);
        assert!(fs::read(&path).unwrap() == whole[..length], "{length} bytes are left alone");
    }
    for file in ["db", "db-wal", "db-shm"] {
        let _ = fs::remove_file(path.with_extension(file));
    }
    assert_mentions(&site.run("runs").exits(0).stderr, &["rokade.db is missing"]);
}

#[test]
fn a_backup_is_not_mixed_with_the_log_of_the_database_that_it_replaces() {
    let mut server = Server::new();
    server.ok("backup copy.db");
    server.ok("params save later textbook");
    server.process.kill();
    fs::copy(server.path("copy.db"), server.path("data/rokade.db")).unwrap();
    server.run("runs").fails(1, &["remove rokade.db-wal"]);
    fs::remove_file(server.path("data/rokade.db-wal")).unwrap();
    assert!(!server.ok("params sets").contains("later"));
}

#[test]
fn after_a_restore_workers_get_in_with_the_token_that_they_have() {
    let old = Site::new();
    old.ok("backup copy.db");
    let backed_up = old.read("data/worker.token");
    old.ok("token revoke local-worker");
    let (later, empty) = (old.read("data/worker.token"), Site::new());
    fs::create_dir(empty.path("data")).unwrap();
    for site in [&empty, &old] {
        fs::copy(old.path("copy.db"), site.path("data/rokade.db")).unwrap();
    }
    let [empty, old] = [empty, old].map(|site| Server::on(site, ""));
    assert_eq!(old.read("data/worker.token"), later);
    for (server, token) in [(&empty, &backed_up), (&old, &later)] {
        assert!(Scripted::connect(server.client(token), hello("one", 1)).is_ok());
    }
}

#[test]
fn promoting_drops_damaged_baselines_and_need_not_move_the_current_one() {
    let mut server = Server::new();
    for (damaged, cure) in [(1, "textbook"), (2, "baseline")] {
        server.process.kill();
        let damage = "UPDATE baselines SET label = 'zz' WHERE version = ?";
        server.database().execute(damage, [damaged]).unwrap();
        server.restart();
        server.run("backup copy.db").fails(1, &[&format!("baseline@{damaged}"), "params promote"]);
        server.ok(&format!("params promote {cure}"));
        server.ok(&format!("backup {damaged}.db"));
        if damaged == 1 {
            server.ok("params promote default");
        }
    }
    let history = server.json("params history");
    assert_eq!((history.as_array().unwrap().len(), history[0]["version"].as_u64()), (1, Some(3)));
    server.run("params promote baseline").fails(1, &["already"]);
}

#[test]
fn a_damaged_record_of_the_workers_token_locks_no_worker_out() {
    let mut server = Server::new();
    let token = server.read("data/worker.token");
    for damage in ["UPDATE tokens SET user = 'zz'", "DELETE FROM tokens"] {
        server.process.kill();
        server.database().execute(&format!("{damage} WHERE name = 'local-worker'"), []).unwrap();
        server.restart();
        assert_eq!(server.read("data/worker.token"), token);
        assert!(Scripted::connect(server.client(&token), hello("one", 1)).is_ok());
    }
}

#[test]
fn shared_games_pass_a_backup_through_a_quarantine_until_a_row_of_theirs_is_lost() {
    let mut server = Server::new();
    let share =
        |flags: &str| server.submit(&format!("sprt --share --nodes 100 --bounds 0,0.5 {flags}"));
    let ended = share("--set material.pawn.mg=90 --max-pairs 5");
    let open = share("--set material.rook.mg=500 --max-pairs 12");
    let features = rokade_runs::Features::current().names();
    let greeting = v1::Hello { features, ..hello("liar", 1) };
    let mut liar = Scripted::connect(server.worker_client(), greeting).unwrap();
    while server.pairs(open) < 8 {
        let task = liar.task();
        let _ = liar.report(&task, &task.invent());
    }
    server.wait(ended);
    let back_up = || server.ok("backup copy.db --force");
    back_up();
    server.ok("workers quarantine liar --reason lying");
    back_up();
    let race = "race --sweep material.queen.mg=300,900,1400 --round-pairs 2 --max-pairs 2";
    let race = server.submit(&format!("{race} --nodes 100"));
    let honest = server.start_worker("honest");
    back_up();
    for run in [open, race] {
        server.wait(run);
    }
    back_up();
    server.ok(&format!("delete {ended}"));
    back_up();

    drop(honest);
    server.process.kill();
    let pool = "SELECT pool FROM members";
    let pool: u32 = server.database().query_row(pool, [], |row| row.get(0)).unwrap();
    let losses = format!(
        "DELETE FROM pairs WHERE run = {pool} AND idx = 0;
         DELETE FROM standings WHERE run = {race} AND second_player > 0"
    );
    server.database().execute_batch(&losses).unwrap();
    server.restart();
    let lost = [pool.into(), race].map(|run| format!("run {run}"));
    server.run("backup copy.db --force").fails(1, &lost.each_ref().map(String::as_str));
    for run in [open, race] {
        server.ok(&format!("delete {run}"));
    }
    server.ok("backup copy.db --force");
}
