//! What `prune`, `extend`, `delete`, a refusal and a step of the clock leave behind.

use std::fs;

use serde_json::json;

use crate::harness::*;

fn stored_file_bytes(site: &Site) -> u64 {
    let sql = "SELECT coalesce(sum(length(data)), 0) FROM blobs WHERE length(data) > 100000";
    site.database().query_row(sql, [], |row| row.get::<_, i64>(0)).unwrap() as u64
}

#[test]
fn a_named_run_is_pruned_although_the_clock_was_set_back_after_it_ended() {
    let site = Site::new();
    site.play(&format!("match --pairs 2 {CLOSE}"));
    site.database().execute("UPDATE runs SET ended_at = ended_at + 3600", []).unwrap();
    assert_eq!(site.json("prune --older-than 1s")["games"], 0);
    assert_eq!(site.json("prune 1")["games"], 4);
}

#[test]
fn every_command_works_on_a_run_in_every_state_that_upkeep_leaves() {
    let server = Server::with_pages("");
    let tune = "tune --params material.queen.mg --pairs 4 --nodes 50";
    let kinds = [
        format!("match --pairs 2 {CLOSE}"),
        format!("sprt --max-pairs 2 {CLOSE}"),
        "tournament --player default --player textbook --pairs 2 --nodes 50".to_owned(),
        tune.to_owned(),
    ];
    let _worker = server.start_worker("one");
    for line in kinds {
        let run = server.submit(&line);
        let check = |state: &str, has_games: bool| {
            server.wait(run);
            for command in ["show", "spec", "wait"] {
                server.ok(&format!("{command} {run}"));
            }
            server.ok("runs");
            ["/".to_owned(), format!("/runs/{run}")].iter().for_each(|at| _ = server.page(at));
            for command in ["pgn", "export"] {
                // A tune's export is its values.
                let has_games = has_games || command == "export" && line == tune;
                let read = server.run(&format!("{command} {run}"));
                if has_games { _ = read.exits(0) } else { read.fails(1, &["pruned"]) }
            }
            let again = server.submit(&format!("rerun {run}"));
            assert_eq!(server.wait(again)["state"], "finished", "{line}, {state}");
            server.ok(&format!("delete {again}"));
        };
        server.wait(run);
        let step = "UPDATE runs SET created_at = created_at + ?2, ended_at = ended_at + ?2 / 2
                    WHERE id = ?1";
        server.database().execute(step, [run as i64, 86400]).unwrap();
        check("from the future", true);
        server.ok(&format!("prune {run}"));
        check("pruned", false);
        server.submit(&format!("extend {run} --pairs 2"));
        check("pruned and extended", true);
        assert_eq!(server.json(&format!("prune {run}"))["runs"], json!([run]));
        server.ok(&format!("delete {run}"));
        for command in ["show", "pgn", "rerun", "resume", "prune", "delete"] {
            server.run(&format!("{command} {run}")).fails(1, &["no run"]);
        }
    }
    server.ok("backup copy.db");
}

#[test]
fn a_tune_and_its_verification_each_outlive_the_other() {
    let server = Server::with_pages("");
    let _worker = server.start_worker("one");
    server.write("queen.txt", "material.queen.mg, 600, 300, 1800, 300, 0.05");
    for deleted in 0..2 {
        let tune =
            server.submit("tune --spsa-file queen.txt --pairs 12 --nodes 50 --seed 1 --verify");
        server.wait_for_run(tune, "its end", |run| run["state"] == "finished");
        server.ok(&format!("stop {}", tune + 1));
        server.ok(&format!("delete {}", tune + deleted));
        let kept = tune + 1 - deleted;
        for command in ["show", "spec", "prune"] {
            server.ok(&format!("{command} {kept}"));
        }
        server.page(&format!("/runs/{kept}"));
    }
}

#[test]
#[cfg(unix)]
fn the_files_of_a_refused_run_are_cleared_away_unless_another_run_uses_them() {
    let server = Server::new();
    crate::external::bring_mock(&server);
    let line = |file| format!("match --dev uci:./mock --base default --pairs 1 --file {file}");
    server.write("kept.bin", vec![1; 200_000]);
    server.write("lost.bin", vec![2; 300_000]);
    server.submit(&line("kept.bin"));
    let before = stored_file_bytes(&server);
    for file in ["kept.bin", "lost.bin"] {
        server.run(&format!("{} --priority 101 --detach", line(file))).fails(2, &["priority"]);
        assert_eq!(stored_file_bytes(&server), before, "{file}");
    }
    server.ok("stop 1");
    server.ok("delete 1");
    assert_eq!(stored_file_bytes(&server), 0);
}

#[test]
fn an_upload_that_no_submission_follows_is_cleared_away_at_the_next_start() {
    let mut server = Server::new();
    let client = server.client(&server.read("data/admin.token"));
    let chunks = (0..4).map(|_| rokade_proto::v1::Chunk { data: vec![7; 1 << 20] });
    block_on(client.blobs().put_file(tonic::codegen::tokio_stream::iter(chunks))).unwrap();
    assert_eq!(stored_file_bytes(&server), 4 << 20);
    server.restart();
    wait_for("the upload to go", || (stored_file_bytes(&server) == 0).then_some(()));
    let size = || fs::metadata(server.path("data/rokade.db")).unwrap().len();
    wait_for("its room to be given back", || (size() < 1 << 20).then_some(()));
}
