//! `tune`: its values, its segments, and the test that follows it.

use serde_json::{Value, json};

use crate::harness::*;

/// The queen is worth far too little.
const START: &str = "--dev default --set material.queen.*=350 --nodes 100 --seed 1";
const QUEEN: &str = "tune --params material.queen.* --lag 6";

/// Each parameter's value before rounding, and its path.
fn course(run: &Value) -> Vec<Value> {
    let parameters = run["tune"]["parameters"].as_array().unwrap();
    parameters.iter().map(|p| json!([p["name"], p["unrounded"], p["path"]])).collect()
}

#[test]
fn a_tune_has_the_same_values_on_one_worker_on_three_and_across_a_kill() {
    let line = format!("{QUEEN} {START} --pairs 120");
    let alone = Site::new();
    let calm = alone.play(&line);
    assert_eq!(
        (&calm["kind"], &calm["pairs"], &calm["verdict"]),
        (&json!("tune"), &json!(120), &json!(null))
    );
    assert_ne!(calm["tune"]["parameters"][0]["unrounded"], 350.0);

    let mut server = Server::with("--lease-timeout 3600 --audit-rate 0.1");
    let _workers = ["a", "b", "c"].map(|name| server.start_worker(name));
    let run = server.submit(&line);
    for _ in 0..2 {
        server.wait_for_run(run, "more pairs", |run| count(&run["pairs"]) >= 10);
        server.restart();
    }
    assert_eq!(course(&server.wait(run)), course(&calm));
    assert_eq!(server.games(run), alone.games(1));
    assert_eq!(server.json("replay 1 77")["same"], true);
}

#[test]
fn abandoned_jobs_do_not_move_a_tune_and_its_lag_caps_the_pairs_in_flight() {
    let server = Server::new();
    let line = format!("{QUEEN} {START} --pairs 12");
    let run = server.submit(&line);
    for number in 0..20 {
        let mut worker = server.scripted(&format!("gone-{number}"), 8);
        let mut pairs: Vec<_> = worker.take(6).iter().map(|task| task.assignment.index).collect();
        pairs.sort();
        assert_eq!(pairs, [0, 1, 2, 3, 4, 5]);
        if number == 0 {
            server.wait_for_run(run, "idle cores", |run| run["activity"]["idle_cores"] == 2);
            assert_mentions(&server.ok("show 1"), &["its lag leaves 2 cores idle"]);
        }
    }
    assert_eq!(server.pairs(run), 0);
    let _worker = server.start_worker("steady");
    assert_eq!(course(&server.wait(run)), course(&Site::new().play(&line)));
}

#[test]
fn a_result_from_before_a_restart_is_applied_once_with_its_own_step() {
    let (mut server, line) = (Server::new(), format!("{QUEEN} {START} --pairs 8"));
    let run = server.submit(&line);
    let tasks = server.scripted("early", 6).take(6);
    server.restart();
    let mut back = server.scripted("early", 1);
    for task in tasks.iter().chain(&tasks) {
        back.deliver(task, &task.play());
    }
    assert_eq!(server.pairs(run), 6);
    drop(back);
    let _worker = server.start_worker("steady");
    assert_eq!(course(&server.wait(run)), course(&Site::new().play(&line)));
}

#[test]
fn a_tune_rewinds_to_the_first_pair_of_a_quarantined_worker() {
    let (server, line) = (Server::new(), format!("{QUEEN} {START} --pairs 30"));
    let run = server.submit(&line);
    let mut honest = server.scripted("honest", 1);
    let first = honest.take(2);
    let mut liar = server.scripted("liar", 4);
    for task in liar.take(4) {
        liar.deliver(&task, &task.invent());
    }
    drop(liar);
    first.iter().for_each(|task| honest.deliver(task, &task.play()));
    // These rest on the liar's results. One is stored, and the other is still out at the rewind.
    let tainted = honest.take(2);
    honest.deliver(&tainted[0], &tainted[0].play());
    server.ok("workers quarantine liar --reason invention");
    assert_eq!(server.pairs(run), 2);
    assert!(!honest.report(&tainted[1], &tainted[1].play()).unwrap());
    drop(honest);

    let _worker = server.start_worker("steady");
    let (end, calm) = (server.wait(run), Site::new());
    assert_eq!(course(&end), course(&calm.play(&line)));
    assert_eq!(server.games(run), calm.games(1));
    assert_mentions(&end["warnings"].to_string(), &["went back"]);
}

#[test]
fn the_coordinator_saves_verifies_and_promotes_with_no_client() {
    let server = Server::new();
    server.ok("params save weak default --set material.queen.*=300");
    server.ok("params promote weak");
    server.write("queen.txt", "material.queen.mg, 300, 300, 1800, 300, 0.05\nmaterial.queen.eg, int, 300, 300, 1800, 300, 0.05\n");
    let run = server.submit("tune --spsa-file queen.txt --pairs 60 --nodes 100 --seed 1 --save better --promote --bounds 0,100");
    let _worker = server.start_worker("steady");
    wait_for("the promotion", || server.json("params history").get(2).cloned());

    let tune = server.show(run);
    let (test, end) = (&tune["verification"], &tune["tune"]["parameters"][0]);
    assert_eq!(
        [&tune["verdict"], &test["verdict"], &test["promotion"]],
        ["accepted", "accepted", "promoted"]
    );
    assert_eq!(end["moved"], true);
    assert_eq!(server.json("params show better")["material.queen.mg"], end["end"]);
    assert_eq!(server.json("params diff better baseline"), json!([]));
    assert!(server.ok("export 1").starts_with(&format!("material.queen.mg, {}\n", end["end"])));
    let used = server.games(run);
    assert!(server.games(2).iter().all(|game| used.iter().all(|old| old.opening != game.opening)));

    // An extension has to beat the accepted result, and replaces only its own set.
    server.ok("params save better textbook --force");
    server.submit("extend 1 --pairs 20");
    let tune = server.wait_for_run(run, "its end", |run| run["state"] == "finished");
    assert_eq!(tune["verification"]["players"][1]["label"], "the result of tune 1 after 60 pairs");
    assert_eq!(
        (&tune["tune"]["saved"], server.json("params diff better textbook")),
        (&json!(false), json!([]))
    );
}

#[test]
fn a_tune_is_paused_resumed_and_stopped_through_its_verification() {
    let server = Server::new();
    server.write("queen.txt", "material.queen.mg, 600, 300, 1800, 300, 0.05\n");
    let output = server
        .run("tune --spsa-file queen.txt --pairs 12 --nodes 100 --seed 1 --verify --detach")
        .exits(0);
    assert_mentions(&output.stderr, &["warning", "material.queen.mg", "-> 600"]);
    let mut worker = server.scripted("brief", 12);
    worker.take(12).iter().for_each(|task| worker.deliver(task, &task.play()));
    assert_eq!(server.show(2)["players"][1]["label"], "baseline, at the tune's start");

    server.run("extend 1 --pairs 5 --detach").fails(1, &["run 2", "stop it"]);
    assert_eq!(server.json("pause 1")["id"], 2);
    assert_eq!(server.submit("resume 1"), 2);
    server.ok("stop 1");
    assert_eq!([&server.show(2)["state"], &server.show(1)["verdict"]], ["stopped", "inconclusive"]);
    server.run("extend 1 --pairs 100000000 --detach").exits(2);
    assert_eq!(server.show(1)["state"], "finished");

    let again = server.submit("verify 1 --nodes 200");
    assert_eq!(server.show(again)["differences"], server.show(2)["differences"]);
}

#[test]
fn a_local_tune_plays_its_verification_and_ends_with_its_verdict() {
    let site = Site::new();
    let line = format!(
        "{QUEEN} {START} --pairs 40 --verify --max-pairs 2 --out values.txt --gate --cores 1"
    );
    let output = site.run(&line).exits(4);
    assert_mentions(&output.stdout, &["material.queen.eg", "inconclusive", "the result of tune 1"]);
    assert_eq!(site.read("values.txt"), site.ok("export 1"));
    assert_eq!(site.show(1)["verification"]["pairs"], 2);
}

#[test]
fn an_extension_is_a_new_segment_and_a_spec_plays_both_again() {
    let site = Site::new();
    site.play(&format!("{QUEEN} {START} --pairs 20"));
    let before = site.games(1);
    let extended = site.play("extend 1 --pairs 15");
    assert_eq!((&extended["pairs"], &extended["tune"]["segments"]), (&json!(35), &json!([20, 15])));
    assert_eq!(site.games(1)[..40], before);

    let elsewhere = Site::new();
    elsewhere.write("tune.toml", site.ok("spec 1"));
    assert_eq!(course(&elsewhere.play("submit tune.toml")), course(&extended));
}

#[test]
fn constants_that_make_no_sense_are_refused_at_submission() {
    let site = Site::new();
    for (line, cause) in [
        ("tempo.mg, 10, 0, 50, 0, 0.002", "c_end"),
        ("tempo.mg, 10, 0, 50, -1, 0.002", "c_end"),
        ("tempo.mg, 10, 0, 50, NaN, 0.002", "c_end"),
        ("tempo.mg, 10, 50, 0, 2, 0.002", "min"),
        ("tempo.mg, 10, 0, 9000, 2, 0.002", "beyond the engine's own"),
        ("tempo.mg, float, 10, 0, 50, 2, 0.002", "whole numbers"),
        ("tempo, 10, 0, 50, 2, 0.002", "no parameter"),
    ] {
        site.write("spsa.txt", line);
        let output = site.run("tune --spsa-file spsa.txt --pairs 10");
        assert_mentions(&output.stderr, &["error", cause]);
    }
    site.run("tune --params tempo.* --pairs 10 --set tempo.mg=1 --promote").exits(2);
    site.run("tune --params tempo.* --pairs 10 --save default").exits(2);
    site.run("tune --params tempo.* --pairs 10 --gate").fails(2, &["--verify"]);
    site.run("tune --params tempo.* --pairs 10 --bounds 0,3").fails(2, &["--verify"]);
    site.run("tune --params tempo.* --pairs 10 --verify --max-pairs 0").exits(2);
    site.run("tune --params tempo.* --pairs 10 --out missing/values.txt").exits(1);
    assert_eq!(site.json("runs"), json!([]));
}

#[test]
fn options_of_a_uci_engine_are_tuned_as_the_same_parameters_are() {
    let (site, engine) = (Site::new(), binary("rokade-engine"));
    site.write("spsa.txt", "material.queen.mg, 400, 300, 1800, 100, 0.02\n");
    let line = "tune --spsa-file spsa.txt --pairs 12 --lag 2 --nodes 100 --hash 1 --seed 1";
    let dev = format!("--dev uci:{}", engine.display());
    assert_eq!(course(&site.play(&format!("{line} {dev}"))), course(&site.play(line)));

    site.write("spsa.txt", "material.queen.mg, 400, 0, 1800, 100, 0.02\n");
    assert_mentions(
        &site.run(&format!("{line} {dev}")).exits(2).stderr,
        &["beyond the engine's own"],
    );
}

#[test]
#[ignore = "needs Debian's toga2"]
fn two_options_of_a_real_engine_are_tuned_to_the_end() {
    let line = "tune --dev uci:/usr/games/toga2 --params material king*safety --pairs 16 --depth 2";
    let run = Site::new().play(line);
    assert_eq!((&run["state"], &run["pairs"]), (&json!("finished"), &json!(16)));
    let parameters = run["tune"]["parameters"].as_array().unwrap();
    assert_eq!(
        parameters.iter().map(|p| text(&p["name"])).collect::<Vec<_>>(),
        ["Material", "King Safety"]
    );
}
