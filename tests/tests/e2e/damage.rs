//! A database that is damaged, lost, or restored from a backup.

use std::fs;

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
    server.run("backup copy.db").fails(1, &["damaged: run 1, run 2, run 3."]);
    assert!(!server.path("copy.db").exists());

    (1..=3).for_each(|run| _ = server.ok(&format!("delete {run}")));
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
