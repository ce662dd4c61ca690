//! The eight guarantees of the design, in order.

use std::collections::HashSet;

use prost::Message;
use rokade_arena::PairRecord;
use rokade_chess::{GameResult, Move};
use rokade_proto::{Client, Trust, v1};
use rokade_stats::{Model, Penta, Sprt};
use serde_json::Value;
use tonic::Code;

use crate::harness::*;

#[test]
fn g1_a_pair_is_one_opening_with_colours_swapped_decided_by_seed_and_index() {
    let site = Site::new();
    site.play(&format!("match --pairs 6 {STRONGER}"));
    site.play(&format!("match --pairs 4 {CLOSE}"));
    site.play(&format!("match --pairs 4 {}", STRONGER.replace("--seed 1", "--seed 2")));
    let openings = |run| -> Vec<_> {
        let opening = |pair: &[Game]| {
            let sides = [0, 1].map(|at| [&*pair[at].tags["White"], &*pair[at].tags["Black"]]);
            assert_eq!(sides, [["dev", "base"], ["base", "dev"]]);
            assert_eq!(pair[0].opening, pair[1].opening);
            pair[0].opening.clone()
        };
        site.games(run).chunks(2).map(opening).collect()
    };
    let first = openings(1);
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), 6);
    assert_eq!(first[..4], openings(2));
    assert_ne!(first[..4], openings(3));
}

#[test]
fn g1_half_a_pair_never_counts() {
    let server = Server::new();
    server.submit(&format!("match --pairs 1 {STRONGER}"));
    let mut worker = server.scripted("half", 1);
    let task = worker.task();
    let refusal = worker.report_games(&task, vec![task.play().games[0].encode()]).unwrap_err();
    assert_mentions(refusal.message(), &["two games"]);
    assert!(server.games(1).is_empty());
}

#[test]
fn g2_pairs_count_in_index_order_and_the_first_to_cross_a_bound_decides() {
    let (server, line) = (Server::new(), format!("sprt {STRONGER} --bounds 0,100 --max-pairs 40"));
    server.submit(&line);
    let mut worker = server.scripted("backwards", 40);
    let mut tasks = worker.take(40);
    tasks.sort_by_key(Task::index);
    for task in tasks[1..].iter().rev() {
        worker.deliver(task, &task.play());
    }
    assert_eq!(server.pairs(1), 0);
    worker.deliver(&tasks[0], &tasks[0].play());

    let run = server.wait(1);
    assert_eq!(run["verdict"], "accepted");
    server.assert_plays_as(1, &line);
    let sprt = Sprt::new(Model::Normalized, 0.0, 100.0, 0.05, 0.05).unwrap();
    let (scores, mut penta) = (pair_scores(&server.games(1)), Penta::default());
    assert!(scores.len() < 40);
    for score in scores {
        assert_eq!(sprt.decide(&penta), None);
        penta.add(score);
    }
    assert!(sprt.decide(&penta).is_some());

    assert!(!worker.report(&tasks[39], &tasks[39].play()).unwrap());
    assert_eq!(server.show(1), run);
}

#[test]
fn g2_accepted_is_final_and_inconclusive_can_be_extended() {
    let (site, line) = (Site::new(), format!("sprt {STRONGER} --bounds 0,100"));
    assert_eq!(site.play(&format!("{line} --max-pairs 2"))["verdict"], "inconclusive");
    assert_eq!(site.play("extend 1 --pairs 500")["verdict"], "accepted");
    site.assert_plays_as(1, &line);

    site.run("extend 1 --pairs 5").fails(1, &["final"]);
    site.run("resume 1").fails(1, &["final"]);
    assert_eq!(site.json("stop 1")["verdict"], "accepted");
}

#[test]
fn g3_runs_are_reproducible_on_any_number_of_cores_and_no_state_leaks_between_games() {
    let site = Site::new();
    let line = format!("match --pairs 12 {}", CLOSE.replace("--nodes 150", "--depth 2"));
    site.ok(&format!("{line} --cores 3"));
    site.assert_plays_as(1, &line);
    // Here the last pair is played by engines that have played nothing before.
    assert_eq!(site.json("replay 1 11")["same"], true);
    site.run("replay 1 12").fails(1, &["12 pairs"]);
}

#[test]
fn g4_a_run_that_outlasts_its_book_repeats_no_games_and_says_so() {
    let site = Site::new();
    site.write("tiny.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n");
    let said = site.ok(&format!("match --pairs 20 {STRONGER} --book tiny.pgn --cores 1"));
    assert_mentions(&said, &["outlasted its book of 2 openings"]);
    assert_mentions(text(&site.show(1)["warnings"][0]), &["outlasted"]);

    let games = site.games(1);
    let line = |game: &Game| -> Vec<String> {
        game.opening.iter().chain(game.moves.iter().map(|(san, _)| san)).cloned().collect()
    };
    let pairs: HashSet<_> = games.chunks(2).map(|pair| (line(&pair[0]), line(&pair[1]))).collect();
    assert_eq!(pairs.len(), 20);
    assert_eq!(site.json("replay 1 19")["same"], true);
}

#[test]
fn g4_identical_deterministic_players_are_refused() {
    let site = Site::new();
    site.run("sprt --nodes 100").fails(2, &["identical"]);
    site.run("match --pairs 2 --dev default --tc 1+0.01 --virtual-nps 9").fails(2, &["identical"]);
    site.run("sprt --set tempo.mg=7 --base-set tempo.mg=7").fails(2, &["identical"]);
    assert_eq!(site.json("runs"), serde_json::json!([]));
}

#[test]
fn g4_a_change_that_alters_no_game_ends_as_no_difference_in_play() {
    let site = Site::new();
    // Time management plays no part under a node limit.
    let players = "--set search.time.horizon=30 --base-set search.time.horizon=40 --nodes 100";
    let said = site.run(&format!("sprt {players} --bounds 0,100 --cores 1 --gate")).exits(4);
    assert_mentions(&said.stdout, &["inconclusive: no difference in play"]);
    let run = site.show(1);
    assert_eq!([&run["state"], &run["verdict"]], ["finished", "inconclusive"]);
}

#[test]
fn g4_a_book_of_one_forced_mate_runs_out_of_openings() {
    let site = Site::new();
    site.write("mate.epd", "3rkr2/3p1p2/8/8/8/8/6PP/R3q2K w - -\n");
    for again in [&format!("sprt {STRONGER} --book mate.epd"), "extend 1 --pairs 10"] {
        let run = site.play(again);
        assert_eq!([&run["verdict"], &run["reason"]], ["inconclusive", "out_of_openings"]);
        assert_eq!(run["pairs"], 1);
    }
}

#[test]
fn g5_an_acknowledged_result_survives_sigkill_and_a_retry_changes_nothing() {
    let (mut server, line) = (Server::new(), format!("match --pairs 3 {CLOSE}"));
    server.submit(&line);
    let mut worker = server.scripted("twice", 3);
    let tasks = worker.take(3);
    let played: Vec<_> = tasks.iter().map(Task::play).collect();
    // Pair 2 is stored, but cannot count yet.
    for at in [0, 0, 2, 2] {
        worker.deliver(&tasks[at], &played[at]);
    }
    server.restart();
    assert_eq!(server.pairs(1), 1);
    assert_eq!(server.worker("twice")["pairs"], 2);

    let mut worker = server.scripted("twice", 3);
    for at in [0, 2, 1] {
        worker.deliver(&tasks[at], &played[at]);
    }
    server.wait(1);
    assert_eq!(server.worker("twice")["pairs"], 3);
    server.assert_plays_as(1, &line);
}

#[test]
fn g6_a_wrong_opening_an_illegal_move_and_a_wrong_result_are_caught() {
    type Forgery = fn(&Task) -> PairRecord;
    let wrong_opening: Forgery = |task| {
        let mut other = task.clone();
        other.assignment.opening ^= 0x1000;
        other.play()
    };
    let illegal_move: Forgery = |task| {
        let mut pair = task.play();
        pair.games[1].moves[3].mv = Move::from_bits(pair.games[1].moves[2].mv.to_bits());
        pair
    };
    let wrong_result: Forgery = |task| {
        let mut pair = task.play();
        let result = &mut pair.games[0].result;
        *result =
            if *result == GameResult::Draw { GameResult::WhiteWins } else { GameResult::Draw };
        pair
    };
    let cut_short: Forgery = |task| {
        let mut pair = task.play();
        pair.games[0].moves.pop();
        pair
    };

    let (server, line) = (Server::new(), format!("match --pairs 1 {STRONGER}"));
    server.submit(&line);
    for (name, forge, cause) in [
        ("opening", wrong_opening, "is invalid"),
        ("move", illegal_move, "not legal"),
        ("result", wrong_result, "result is wrong"),
        ("short", cut_short, "not over"),
    ] {
        let mut worker = server.scripted(name, 1);
        let task = worker.task();
        let refusal = worker.report(&task, &forge(&task)).unwrap_err();
        assert_eq!(refusal.code(), Code::FailedPrecondition);
        assert_mentions(text(&server.worker(name)["quarantine_reason"]), &["pair 0", cause]);
        assert_eq!(server.pairs(1), 0);
    }
    let _honest = server.start_worker("honest");
    server.wait(1);
    server.assert_plays_as(1, &line);
}

fn other_build() -> v1::Build {
    v1::Build { version: "0.0.7".to_owned(), fingerprint: vec![0xab; 32] }
}

#[test]
fn g7_a_worker_with_another_fingerprint_gets_no_job() {
    let server = Server::new();
    let stranger = v1::Hello { build: Some(other_build()), ..hello("stranger", 4) };
    let mut stranger = Scripted::connect(server.worker_client(), stranger).unwrap();
    server.submit(&format!("match --pairs 2 {STRONGER}"));
    let wanted = format!("a worker with build {}", v1::Build::current().label());
    server.wait_for_run(1, &wanted, |run| run["activity"]["waiting_for"] == *wanted);

    let _worker = server.start_worker("same");
    server.wait(1);
    stranger.send(v1::worker_message::Kind::Goodbye(v1::Goodbye {}));
    assert_eq!(stranger.receive().unwrap_err().code(), Code::Ok, "it got nothing before the end");
}

#[test]
fn g7_a_run_keeps_its_values_when_its_set_changes_and_replay_names_the_build_it_needs() {
    let site = Site::new();
    site.ok("params save mine --set material.knight.mg=200");
    let run = site.play("match --pairs 2 --dev mine --nodes 100");
    assert!(run["seed"].is_u64() && run["book"]["digest"].is_string(), "{run}");
    site.ok("params save mine textbook --force");
    assert_eq!(site.json("spec 1")["dev"]["set"]["material.knight.mg"], 200);
    assert_eq!(site.json("replay 1 1")["same"], true);

    let db = site.database();
    let spec: Vec<u8> = db.query_row("SELECT spec FROM runs", [], |row| row.get(0)).unwrap();
    let spec = v1::RunSpec { build: Some(other_build()), ..Message::decode(&spec[..]).unwrap() };
    let spec = spec.encode_to_vec();
    let crc = crc32fast::hash(&spec) as i32;
    db.execute("UPDATE runs SET spec = ?, spec_crc = ?", (spec, crc)).unwrap();
    drop(db);
    site.run("replay 1 1").fails(1, &["needs Rokade 0.0.7 (abababababab)"]);
    site.run("extend 1 --pairs 1").fails(1, &["needs Rokade 0.0.7"]);
}

#[test]
fn g8_a_local_run_is_a_coordinator_and_a_worker_that_talk_grpc() {
    let site = Site::new();
    let _local = site.start_run(&format!("{ENDLESS} {STRONGER}"));
    site.wait_for_progress(1);
    let endpoint: Value = serde_json::from_str(&site.read("data/endpoint.json")).unwrap();
    let workers = block_on(async {
        let target = text(&endpoint["url"]).parse().unwrap();
        let client = Client::new(&target, &Trust::System, &site.read("data/admin.token")).unwrap();
        client.workers().list_workers(v1::ListWorkersRequest::default()).await
    });
    let workers = workers.unwrap().into_inner().workers;
    assert!(matches!(&workers[..], [one] if one.connected && one.pairs > 0), "{workers:?}");
}
