//! Commands that steer, repeat and remove runs.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_paused_run_stays_as_it_is_also_through_a_restart_until_it_is_resumed() {
    let mut server = Server::new();
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    let _worker = server.start_worker("one");
    server.wait_for_progress(1);
    let paused = server.json("pause 1");
    assert_eq!((&paused["state"], &paused["verdict"]), (&json!("paused"), &json!(null)));
    server.restart();
    server.wait(server.submit(&format!("match --pairs 4 {STRONGER}")));
    assert_eq!(server.show(1), paused);

    server.submit("resume 1");
    server.wait_for_progress(1);
    server.ok("stop 1");
    server.run("pause 1").fails(1, &["has ended"]);
    server.assert_begins_as(1, CLOSE);
}

#[test]
fn a_short_run_is_not_stuck_behind_a_long_one_and_priority_goes_first() {
    let server = Server::new();
    server.submit(&format!("{ENDLESS} {CLOSE} --priority -1"));
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    let _worker = server.start_worker("one");
    server.wait_for_progress(2);
    assert_eq!(server.wait(server.submit(&format!("match --pairs 4 {STRONGER}")))["pairs"], 4);
    assert_eq!(server.show(1)["state"], "queued");
}

#[test]
fn an_extended_match_is_the_longer_match() {
    let site = Site::new();
    site.play(&format!("match --pairs 3 {CLOSE}"));
    site.run("resume 1").fails(1, &["rokade extend 1"]);
    site.play("extend 1 --pairs 4");
    site.assert_plays_as(1, &format!("match --pairs 7 {CLOSE}"));
}

#[test]
fn a_rerun_has_the_same_players_under_other_conditions() {
    let site = Site::new();
    let first = site.play("match --pairs 3 --set material.knight.mg=200 --nodes 100");
    site.ok("params promote textbook");
    let second = site.play("rerun 1 --nodes 150 --seed 1");
    assert_eq!((&second["id"], &second["differences"]), (&json!(2), &first["differences"]));
    site.assert_plays_as(2, &format!("match --pairs 3 {CLOSE}"));
}

#[test]
fn a_spec_that_is_submitted_in_another_folder_gives_the_same_games() {
    let (here, there) = (Site::new(), Site::new());
    here.ok("params save mine --set material.knight.mg=200");
    here.ok("book generate --count 4 --out book.epd");
    there.ok("params promote textbook");
    let games = "--book book.epd --order sequential --tc 1+0.01 --virtual-nps 8000 --resign 2,400";
    let test = "--bounds -3.5,1 --model logistic --alpha 0.1 --max-pairs 6";
    let original = here.play(&format!("sprt --dev mine {games} {test} --name x\"y"));
    there.write("test.toml", here.ok("spec 1"));

    there.run("submit test.toml").fails(1, &["book.epd"]);
    there.write("book.epd", "4k3/8/8/8/8/8/4P3/4K3 w - -\n");
    there.run("submit test.toml").fails(1, &["book.epd", "book_sha256"]);
    there.write("book.epd", here.read("book.epd"));
    assert_same_result(&there.play("submit test.toml"), &original);
    assert_eq!(there.games(1), here.games(1));
    assert_eq!(there.ok("spec 1"), here.ok("spec 1"));
}

#[test]
fn delete_removes_one_idle_run_and_its_number_is_not_used_again() {
    let server = Server::new();
    for _ in 0..2 {
        server.play(&format!("match --pairs 2 {CLOSE}"));
    }
    server.submit(&format!("match --pairs 2 {CLOSE}"));
    server.run("delete 3").fails(1, &["stop it first"]);
    server.ok("stop 3");
    for run in [2, 3] {
        server.ok(&format!("delete {run}"));
        server.run(&format!("show {run}")).fails(1, &["no run"]);
    }
    server.assert_begins_as(1, CLOSE);
    let games = server.database().query_row("SELECT count(*) FROM games", [], |row| row.get(0));
    assert_eq!(games, Ok(2));
    assert_eq!(server.submit(&format!("match --pairs 2 {CLOSE}")), 4);
}

#[test]
fn prune_drops_the_games_of_old_runs_and_keeps_their_results() {
    let site = Site::new();
    let [old, _] = [3, 2].map(|pairs| site.play(&format!("match --pairs {pairs} {CLOSE}")));
    let age = "UPDATE runs SET ended_at = ended_at - 40 * 86400 WHERE id = 1";
    site.database().execute(age, []).unwrap();
    for flag in ["--dry-run", ""] {
        assert_eq!(site.games(1).len(), 6);
        let pruned = site.json(&format!("prune --older-than 30d {flag}"));
        assert_eq!((&pruned["runs"], &pruned["games"]), (&json!([1]), &json!(6)));
    }
    assert_same_result(&site.show(1), &old);
    for line in ["pgn 1", "replay 1 0"] {
        site.run(line).fails(1, &["pruned"]);
    }
    assert_eq!(site.games(2).len(), 4);

    let longer = Site::new().play(&format!("match --pairs 5 {CLOSE}"));
    assert_same_result(&site.play("extend 1 --pairs 2"), &longer);
    assert_mentions(&site.run("pgn 1").exits(0).stderr, &["6 games were pruned"]);
}

#[test]
fn a_run_that_was_pruned_and_then_extended_gives_its_new_games_to_every_reader() {
    let server = Server::with_pages("");
    server.play(&format!("match --pairs 2 {CLOSE}"));
    server.ok("prune 1");
    let fit = "fit --run 1 --max-epochs 1 --validation-share 0 --result-share 1";
    for line in ["pgn 1", "export 1", fit] {
        server.run(line).fails(1, &["pruned"]);
    }
    assert_eq!(server.get("/runs/1/games.pgn", &[]).0, 410);
    assert!(!server.page("/runs/1").contains("games.pgn"));

    server.play("extend 1 --pairs 3");
    for line in ["pgn 1", "export 1", fit] {
        assert_mentions(&server.run(line).exits(0).stderr, &["4 games were pruned"]);
    }
    assert_eq!(server.json("export 1 --out new.txt")["games"], 6);
    assert_eq!(server.page("/runs/1/games.pgn").matches("[Event ").count(), 6);
    assert!(server.page("/runs/1").contains("games.pgn"));
    assert_eq!(server.json("replay 1 4")["same"], true);
    server.run("replay 1 1").fails(1, &["pair 1", "pruned"]);
}

#[test]
fn a_rerun_on_another_clock_stays_on_a_virtual_one_unless_told_otherwise() {
    let site = Site::new();
    site.play("match --set tempo.mg=1 --pairs 1 --tc 1+0.01 --virtual-nps 3000");
    let limit = |line| {
        let limit = site.play(line)["players"][0]["limit"].clone();
        json!([limit["tc"], limit["virtual_nps"], limit["nodes"]])
    };
    assert_eq!(limit("rerun 1 --tc 0.2+0.002"), json!(["0.2+0.002", 3000, null]));
    assert_eq!(limit("rerun 2 --virtual-nps off"), json!(["0.2+0.002", null, null]));
    assert_eq!(limit("rerun 1 --nodes 100"), json!([null, null, 100]));
}

#[test]
fn timed_games_leave_the_cores_of_this_machines_workers_to_them() {
    let server = Server::new();
    let _worker = server.start(&format!("worker --server {}", server.url));
    wait_for("the worker", || server.json("workers").get(0).cloned());
    assert_eq!(server.json("match --set tempo.mg=1 --pairs 2 --movetime 1")["pairs"], 2);
    assert_eq!(server.json("workers --all").as_array().unwrap().len(), 1);
}
