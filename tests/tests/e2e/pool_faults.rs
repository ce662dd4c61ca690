//! Batches and races among processes that die, workers that lie, and options that break an engine.

use rokade_proto::v1;
use serde_json::{Value, json};

use crate::batch::column;
use crate::external::bring_mock;
use crate::harness::*;
use crate::pools::assert_whole;

/// Its changes take turns, two of them set the same value, and one is so bad that it is cut.
const BATCH: &str = "batch --change material.queen.*=300,material.rook.*=200,material.bishop.*=100 material.pawn.mg=40 material.pawn.mg=130 \
    material.knight.*=100 pieces.rook_open_file.mg=90 search.aspiration.window=60 \
    --at-once 3 --lag 6 --max-pairs 40 --bounds 0,80 --nodes 100 --seed 1";
const RACE: &str = "race --sweep material.queen.mg=300,500,900,1400,1800 --round-pairs 20 \
    --max-pairs 20 --nodes 100 --seed 1";

/// The run has the games that `line` gives on one core with nothing in its way, and so do its tests.
#[track_caller]
fn assert_undisturbed(server: &Server, run: u64, line: &str) {
    let (calm, ours) = (Site::new(), server.wait(run));
    let theirs = calm.play(line);
    let pgn = |site: &Site, run: &Value| {
        let pgn = site.ok(&format!("pgn {}", run["id"]));
        let words =
            pgn.lines().filter(|line| !line.starts_with("[Event")).flat_map(str::split_whitespace);
        // Wall times differ.
        words
            .filter(|word| !word.ends_with("s}") && !word.ends_with("s,"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(pgn(server, &ours) == pgn(&calm, &theirs), "the games differ");
    let tests = |run: &Value| run["changes"].as_array().cloned().unwrap_or_default();
    tests(&ours)
        .iter()
        .zip(&tests(&theirs))
        .for_each(|(ours, theirs)| assert_same_result(ours, theirs));
    assert_same_result(&ours["verification"], &theirs["verification"]);
    assert_eq!([&ours["verdict"], &ours["winner"]], [&theirs["verdict"], &theirs["winner"]]);
}

#[test]
fn under_repeated_sigkill_a_batch_and_a_race_have_the_games_and_verdicts_of_calm_ones() {
    let mut server = Server::with("--lease-timeout 5");
    // The match keeps every kill among games, however soon the others end.
    let [_, batch, race] =
        [&format!("{ENDLESS} {CLOSE}"), BATCH, RACE].map(|line| server.submit(line));
    let names = ["one", "two", "three"];
    let mut workers = names.map(|name| server.start_worker(name));
    for round in 0..6 {
        server.wait_for_progress(1);
        if round % 3 != 0 {
            workers[round % 3].kill();
            workers[round % 3] = server.start_worker(names[round % 3]);
        }
        if round % 3 != 1 {
            server.restart();
        }
    }
    server.ok("stop 1");
    assert_undisturbed(&server, batch, BATCH);
    assert_undisturbed(&server, race, RACE);
    (1..=6).for_each(|test| assert_whole(&server, batch + test));
}

fn liar(server: &Server) -> Scripted {
    let features = rokade_runs::Features::current().names();
    Scripted::connect(server.worker_client(), v1::Hello { features, ..hello("liar", 1) }).unwrap()
}

fn lie(liar: &mut Scripted) {
    let task = liar.task();
    let _ = liar.report(&task, &task.invent());
}

#[test]
fn a_liar_that_is_caught_leaves_no_trace_in_a_batch_or_a_race() {
    for line in [BATCH, RACE] {
        let server = Server::with("--lease-timeout 3600");
        let (run, mut liar) = (server.submit(line), liar(&server));
        (0..4).for_each(|_| lie(&mut liar));
        let _honest = server.start_worker("honest");
        assert_undisturbed(&server, run, line);
        assert_eq!(server.worker("liar")["state"], "quarantined");
        assert!(!server.json("runs").to_string().contains(r#""flagged":true"#));
    }
}

#[test]
fn a_quarantine_flags_a_test_that_has_ended_and_the_others_drop_those_pairs() {
    let server = Server::new();
    let share =
        |flags: &str| server.submit(&format!("sprt --share --nodes 100 --bounds 0,0.5 {flags}"));
    let ended = share("--set material.pawn.mg=90 --max-pairs 5");
    let open = share("--set material.rook.mg=500 --max-pairs 12");
    let mut liar = liar(&server);
    while server.pairs(open) < 8 {
        lie(&mut liar);
    }
    let before = server.wait(ended);
    server.ok("workers quarantine liar --reason lying");
    assert_eq!(json!([server.pairs(open), server.show(open)["flagged"]]), json!([0, false]));
    assert_same_result(&server.show(ended), &before);
    assert_mentions(&server.ok(&format!("show {ended}")), &["some pairs are from worker liar"]);
    assert_eq!(server.games(ended).len(), 10);

    let _honest = server.start_worker("honest");
    assert_eq!(server.wait(open)["pairs"], 12);
    assert_whole(&server, open);
    server.submit(&format!("extend {ended} --pairs 1"));
    assert_eq!(json!([server.wait(ended)["flagged"], server.pairs(ended)]), json!([false, 6]));
    assert_whole(&server, ended);
}

/// A batch of the mock engine's options, with these arguments.
fn batch_of_options(site: &Site, arguments: &[&str], changes: &[&str]) -> Value {
    bring_mock(site);
    let mut command =
        site.command("batch --base uci:./mock --nodes 20 --seed 1 --json --no-verify");
    command.args(["--bounds", "0,0.5", "--max-pairs", "80", "--draw", "10,4,2000"]);
    command
        .args(arguments.iter().flat_map(|argument| ["--arg", argument]))
        .arg("--change")
        .args(changes);
    Process::start(&mut command).finish().exits(0).json()
}

#[test]
fn an_option_that_breaks_the_engine_alone_fails_its_test_before_it_joins() {
    let site = Site::new();
    let changes = ["Greed=60", "Random Seed=13", "Random Seed=14", "Style=Very Wild"];
    let run = batch_of_options(&site, &["fault=exit", "seed=13", "dies=14"], &changes);
    let tests = &run["changes"];
    assert_eq!(column(tests, "/state"), json!(["finished", "failed", "failed", "finished"]));
    assert_eq!(
        json!([run["pairs"], tests[0]["pairs"], tests[0]["shared"]["others"]]),
        json!([80, 80, 1])
    );
    assert_mentions(
        &site.ok("show 3"),
        &["alone against base it did in 4 of 4 games", "out of luck"],
    );
    assert_mentions(text(&tests[2]["error"]), &["before it said readyok"]);
    assert_eq!(site.games(3).len(), 4);
}

#[test]
fn of_two_options_that_break_the_engine_together_one_fails_and_no_test_counts_those_games() {
    let site = Site::new();
    let changes = ["Greed=60", "Random Seed=13", "Style=Very Wild"];
    let run = batch_of_options(&site, &["fault=illegal", "seed=13", "greed=60"], &changes);
    let tests = &run["changes"];
    assert_eq!(column(tests, "/state"), json!(["finished", "failed", "finished"]));
    assert_eq!(column(tests, "/forfeits/illegal_move"), json!([0, 46, 0]));
    assert_eq!(column(tests, "/shared/skipped_pairs"), json!([23, 0, 23]));
    assert_mentions(&site.ok("show 3"), &["in 23 shared pairs its side did", "a1a1"]);
    assert_eq!([2, 4].map(|test| site.games(test).len()), [160, 160]);
    site.games(3);
}

#[test]
fn a_base_that_breaks_down_fails_its_batch_before_any_shared_game() {
    let site = Site::new();
    bring_mock(&site);
    let line = "batch --base uci:./mock --arg fault=illegal --change Greed=60 Greed=70 --nodes 20";
    assert_mentions(&site.run(line).exits(1).stderr, &["all its tests failed", "base crashed"]);
    assert_eq!(site.pairs(1), 0);
}
