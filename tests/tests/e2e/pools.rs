//! Shared tests on a cluster: they join and leave a pool, and what is done to one spares the others.

use rokade_proto::v1;
use serde_json::{Value, json};

use crate::external::bring_mock;
use crate::harness::*;

/// A shared test that is far from a verdict for as long as any test here takes.
fn endless(change: &str) -> String {
    format!("sprt --share --set {change} --nodes 100 --bounds 0,0.5")
}

fn stored_pairs(server: &Server) -> u64 {
    server.database().query_row("SELECT count(*) FROM games", [], |row| row.get(0)).unwrap()
}

fn pool_of(run: &Value) -> u64 {
    count(&run["shared"]["pool_id"])
}

#[track_caller]
fn wait_for_pairs(server: &Server, run: u64, more: u64) {
    let wanted = server.pairs(run) + more;
    server.wait_for_run(run, "more pairs", |run| count(&run["pairs"]) >= wanted);
}

/// Its PGN gives its counts, and its first and last pairs are what their tags say was played.
#[track_caller]
pub fn assert_whole(site: &Site, run: u64) {
    let last = site.games(run).len() / 2 - 1;
    [0, last].into_iter().for_each(|pair| drop(site.ok(&format!("replay {run} {pair}"))));
}

#[test]
fn tests_of_several_users_share_games_if_base_and_conditions_are_the_same() {
    let (server, elsewhere) = (Server::new(), Site::new());
    let _worker = server.start_worker("one");
    let first = server.submit(&endless("material.pawn.mg=90"));
    wait_for_pairs(&server, first, 5);
    let access = format!("--server {} --token {}", server.url, server.create_token("bob", "user"));
    let submit = |line: String| count(&elsewhere.json(&format!("{line} {access} --detach"))["id"]);
    let second = submit(endless("material.rook.mg=500").replace("0,0.5", "-0.5,0"));
    let others = ["--hash 2", "--seed 4", "--base-set material.pawn.mg=90"]
        .map(|flags| submit(format!("{} {flags}", endless("material.rook.mg=500"))));
    let pools = [first, second].into_iter().chain(others).map(|run| pool_of(&server.show(run)));
    assert_eq!(pools.collect::<Vec<_>>(), [2, 2, 5, 7, 9]);
    others.iter().for_each(|run| drop(server.ok(&format!("stop {run}"))));

    wait_for_pairs(&server, second, 10);
    elsewhere.run(&format!("stop {first} {access}")).fails(1, &["belongs to"]);
    server.run("stop 2").fails(1, &["run 2 is a pool"]);
    for run in [first, second] {
        server.ok(&format!("stop {run}"));
        assert_whole(&server, run);
        assert_eq!(server.show(run)["shared"]["others"], 1);
    }
    assert!(server.pairs(first) + server.pairs(second) > server.pairs(2));
    assert_eq!(server.show(first)["reproducible"], false);
    assert_eq!(server.json("runs").as_array().unwrap().len(), 5);
}

#[test]
fn a_pool_of_one_is_an_ordinary_test() {
    let (site, line) = (Site::new(), format!("sprt {STRONGER} --bounds 0,50"));
    let (alone, ordinary) = (site.play(&format!("{line} --share")), site.play(&line));
    assert_same_result(&alone, &ordinary);
    assert_eq!(json!([alone["verdict"], alone["verification"]]), json!(["accepted", null]));
    let moves = |run: &Value| site.games(count(&run["id"])).into_iter().map(|game| game.moves);
    assert!(moves(&alone).eq(moves(&ordinary)));
}

#[test]
fn an_acceptance_in_company_is_confirmed_on_fresh_openings_before_it_promotes() {
    let server = Server::new();
    server.ok("params promote textbook");
    let company = server.submit(&endless("search.aspiration.window=20"));
    let test = "sprt --share --dev default --nodes 100 --bounds 0,50 --promote";
    server.run(&format!("{test} --no-verify")).exits(2);
    let run = server.submit(test);
    let _worker = server.start_worker("one");
    let result = server.wait(run);
    let confirmation = &result["verification"];
    assert_eq!(json!([result["shared"]["others"], result["promotion"]]), json!([1, null]));
    assert_eq!([&confirmation["verdict"], &confirmation["promotion"]], ["accepted", "promoted"]);
    assert!(count(&confirmation["skip_openings"]) >= count(&result["pairs"]));
    wait_for_pairs(&server, company, 3);
}

#[test]
fn pause_stop_prune_and_delete_act_on_one_member() {
    let mut server = Server::new();
    let changes = ["material.pawn.mg=90", "material.rook.mg=500", "material.knight.mg=400"];
    let [paused, pruned, kept] = changes.map(|change| server.submit(&endless(change)));
    let _worker = server.start_worker("one");
    wait_for_pairs(&server, kept, 10);
    let before = count(&server.json(&format!("pause {paused}"))["pairs"]);
    server.ok(&format!("stop {pruned}"));
    server.restart();
    wait_for_pairs(&server, kept, 10);
    assert_eq!(server.pairs(paused), before);
    server.submit(&format!("resume {paused}"));
    wait_for_pairs(&server, paused, 10);

    assert_eq!(server.json(&format!("prune {pruned}"))["games"], 2 * server.pairs(pruned));
    server.run(&format!("pgn {pruned}")).fails(1, &["pruned"]);
    server.ok(&format!("delete {pruned}"));
    for run in [paused, kept] {
        server.ok(&format!("stop {run}"));
        assert_whole(&server, run);
        assert_eq!(server.show(run)["pruned"], false);
    }
    server.ok("backup copy.db");

    let stored = stored_pairs(&server);
    server.ok(&format!("prune {kept}"));
    assert!(stored_pairs(&server) < stored);
    assert_whole(&server, paused);
    [paused, kept].iter().for_each(|run| drop(server.ok(&format!("delete {run}"))));
    assert_eq!(stored_pairs(&server), 0);
    server.run("show 2").fails(1, &["no run 2"]);
}

#[test]
fn a_shared_test_at_its_limit_is_extended_in_its_pool() {
    let site = Site::new();
    let run = site.play(&format!("{} --max-pairs 6", endless("material.pawn.mg=90")));
    assert_eq!(json!([run["pairs"], run["reason"]]), json!([6, "pair_limit"]));
    assert_eq!(site.play("extend 1 --pairs 4")["pairs"], 10);
    assert_whole(&site, 1);
}

#[test]
fn a_batch_halts_and_goes_on_with_its_tests_and_goes_with_them() {
    let server = Server::new();
    let changes = "material.pawn.mg=90 material.rook.mg=500 material.knight.mg=400";
    server.submit(&format!(
        "batch --change {changes} --at-once 2 --lag 8 --nodes 100 --bounds 0,0.5"
    ));
    let _worker = server.start_worker("one");
    let states = || json!([2, 3, 4].map(|run| server.show(run)["state"].clone()));
    wait_for_pairs(&server, 2, 5);
    assert_eq!(states(), json!(["running", "running", "queued"]));
    server.ok("stop 3");
    wait_for_pairs(&server, 4, 5);

    server.ok("pause 1");
    assert_eq!(states(), json!(["paused", "stopped", "paused"]));
    server.run("resume 2 --detach").fails(1, &["batch 1, which is paused", "rokade resume 1"]);
    server.submit("resume 1");
    wait_for_pairs(&server, 4, 5);
    assert_eq!(states(), json!(["running", "stopped", "running"]));
    server.ok("pause 2");
    server.ok("delete 3");
    server.ok("stop 4");
    let is_waiting =
        |run: &Value| run["activity"]["waiting_for"].to_string().contains("paused tests");
    server.wait_for_run(1, "it to wait", is_waiting);
    server.ok("stop 1");
    assert_eq!(
        json!([server.show(2)["state"], server.show(1)["changes"][1]]),
        json!(["stopped", null])
    );
    assert_whole(&server, 4);

    let stored = stored_pairs(&server);
    assert_eq!(server.json("prune 1 2")["games"], 2 * stored);
    assert_eq!((stored_pairs(&server), &server.show(4)["pruned"]), (0, &json!(true)));
    server.ok("delete 1");
    assert_eq!(server.json("runs"), json!([]));
}

#[test]
fn a_released_worker_plays_races_but_no_shared_games_and_a_released_client_replays_none() {
    let server = Server::new();
    let mut released = server.scripted("released", 1);
    let shared = server.submit(&endless("material.pawn.mg=90"));
    let is_waiting =
        |run: &Value| run["activity"]["waiting_for"].to_string().contains("feature share");
    server.wait_for_run(shared, "it to wait", is_waiting);
    let race = server.submit("race --sweep material.pawn.mg=60,70,80 --nodes 100");
    assert_eq!(released.task().job.run, race);

    let request = v1::ListPairsRequest { id: shared, values: true, ..Default::default() };
    let refusal =
        block_on(server.client(&server.read("data/admin.token")).runs().list_pairs(request));
    assert_mentions(refusal.unwrap_err().message(), &["shared games", "upgrade"]);
}

#[test]
fn a_shared_test_whose_confirmation_is_deleted_is_not_accepted() {
    let site = Site::new();
    site.ok("params promote textbook");
    let run = site.play("sprt --share --dev default --nodes 100 --bounds 0,100 --promote");
    site.ok(&format!("delete {}", run["verification_id"]));
    assert_eq!([&run["verdict"], &site.show(1)["verdict"]], ["accepted", "inconclusive"]);
    assert_mentions(&site.ok("show 1"), &["it has no confirmation"]);
    site.run("extend 1 --pairs 5").fails(1, &["which is final"]);
}

/// A shared test of one of the mock engine's options.
fn with_option(setting: &str) -> String {
    format!(
        "sprt --share --dev uci:./mock --base uci:./mock --set {setting} --nodes 20 --bounds 0,0.5"
    )
}

#[test]
fn a_users_own_cores_play_on_beside_their_paused_test() {
    let site = Site::new();
    bring_mock(&site);
    let mut first = site.start_run(&with_option("Greed=51"));
    site.wait_for_run(1, "its pool", |run| {
        run["shared"]["pool_id"] == 2 && count(&run["pairs"]) > 2
    });
    first.signal(libc::SIGINT);
    first.finish();
    assert_eq!(site.play(&format!("{} --max-pairs 3", with_option("Greed=70")))["pairs"], 3);
}

#[test]
fn a_users_own_cores_get_no_other_users_options_and_play_on_when_those_have_left() {
    let (server, bob) = (Server::new(), Site::new());
    [&*server, &bob].into_iter().for_each(bring_mock);
    let access = format!("--server {} --token {}", server.url, server.create_token("bob", "user"));
    let submit = || bob.json(&format!("{} {access} --detach", with_option("Style=Solid")));
    let _own = server.start_run(&with_option("Greed=51"));
    wait_for_pairs(&server, 1, 3);
    assert_eq!(pool_of(&submit()), 4, "with no worker for both, they stay apart");
    server.ok("stop 3");

    let mut worker =
        server.start(&format!("worker --server {} --cores 1 --allow-external", server.url));
    worker.wait_for_log("connected");
    assert_eq!(pool_of(&submit()), 2);
    server.wait_for_run(5, "company", |run| run["shared"]["others"] == 1);
    let pair = server.pairs(5) - 1;
    server.run(&format!("replay 5 {pair}")).fails(2, &["other shared tests", "--allow-external"]);
    worker.signal(libc::SIGTERM);
    worker.finish();
    let is_waiting = |run: &Value| run["activity"]["waiting_for"].to_string().contains("a worker");
    server.wait_for_run(1, "it to wait", is_waiting);
    server.ok("stop 5");
    wait_for_pairs(&server, 1, 10);
}
