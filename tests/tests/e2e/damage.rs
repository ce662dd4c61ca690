//! A database that is damaged, lost, or restored from a backup.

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
