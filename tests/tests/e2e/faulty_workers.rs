//! Workers that invent games, lose them on time, or cannot play at all.

use rokade_arena::{Book, Ending, GameRecord, PairRecord};
use rokade_chess::GameResult;
use rokade_proto::v1::{self, worker_message::Kind as Out};
use tonic::Code;

use crate::harness::*;

#[test]
fn invented_games_are_caught_and_replaced_and_a_finished_run_is_flagged() {
    let (server, line) =
        (Server::with("--lease-timeout 3600"), format!("match --pairs 12 {CLOSE}"));
    let mut liar = server.scripted("liar", 12);
    for (run, pairs) in [(1, 12), (2, 6)] {
        assert_eq!(server.submit(&line), run);
        for task in &liar.take(12)[..pairs] {
            liar.deliver(task, &task.invent());
        }
        assert_eq!(server.pairs(run), pairs as u64);
    }
    // With nobody to audit it, the first run ended on its word.
    assert_eq!(server.wait(1)["flagged"], false);

    let _honest = server.start_worker("honest");
    assert_eq!(server.wait(2)["flagged"], false);
    server.assert_plays_as(2, &line);
    assert_eq!(liar.dismissal().code(), Code::FailedPrecondition);
    assert_mentions(text(&server.worker("liar")["quarantine_reason"]), &["run 2", "replay"]);
    assert_eq!(server.worker("honest")["state"], "connected");

    assert_eq!(server.show(1)["flagged"], true);
    assert_mentions(&server.ok("show 1"), &["12 pairs are from worker liar"]);
    assert_eq!(server.run("replay 1 0 --json").exits(1).json()["same"], false);
    server.submit("extend 1 --pairs 1");
    assert_eq!(server.wait(1)["flagged"], false);
    server.assert_begins_as(1, CLOSE);
}

#[test]
fn an_auditor_that_lies_is_the_one_to_be_quarantined() {
    let (server, line) = (Server::with("--lease-timeout 3600"), format!("match --pairs 1 {CLOSE}"));
    server.submit(&line);
    let mut honest = server.scripted("honest", 1);
    let task = honest.task();
    let mut liar = server.scripted("liar", 1);
    honest.deliver(&task, &task.play());
    let audit = liar.task();
    let _ = liar.report(&audit, &audit.invent());

    server.wait(1);
    server.assert_plays_as(1, &line);
    assert_eq!(server.worker("liar")["state"], "quarantined");
    assert_eq!(server.worker("honest")["state"], "connected");
}

#[test]
fn a_quarantine_outlasts_a_restart_and_an_admitted_worker_plays_again() {
    let mut server = Server::new();
    let mut worker = server.start_worker("suspect");
    worker.wait_for_log("connected");
    server.ok("workers quarantine suspect --reason overheating");
    worker.wait_for_log("overheating");
    server.restart();
    let refusal = Scripted::connect(server.worker_client(), hello("suspect", 1)).err().unwrap();
    assert_mentions(refusal.message(), &["overheating", "rokade workers admit"]);

    server.ok("workers admit suspect");
    assert_eq!(server.wait(server.submit(&format!("match --pairs 2 {CLOSE}")))["pairs"], 2);
    let record = server.worker("suspect");
    assert_eq!(record["state"], "connected");
    assert_mentions(text(&record["quarantine_reason"]), &["overheating"]);
}

fn both_lost_on_time(task: &Task) -> PairRecord {
    let opening = task.assignment.to_opening(&Book::builtin()).unwrap();
    let result = GameResult::win_for(!opening.position().side_to_move());
    let game = GameRecord {
        moves: Vec::new(),
        result,
        ending: Ending::TimeForfeit,
        report: String::new(),
    };
    PairRecord { games: [game.clone(), game] }
}

#[test]
fn a_worker_that_loses_most_games_on_time_is_quarantined_and_the_others_are_not() {
    let server = Server::new();
    server.submit(&format!("{ENDLESS} --dev default --base textbook --tc 10+0.1"));
    let mut workers = ["laggard", "one", "two"].map(|name| server.scripted(name, 1));
    let [laggard, healthy @ ..] = &mut workers;
    let mut play_a_round = || {
        for worker in &mut *healthy {
            let task = worker.task();
            worker.deliver(&task, &task.invent());
        }
    };
    let refusal = wait_for("a quarantine", || {
        play_a_round();
        laggard.try_task().and_then(|task| laggard.report(&task, &both_lost_on_time(&task))).err()
    });
    assert_mentions(refusal.message(), &["quarantined", "forfeited"]);
    assert_mentions(text(&server.worker("laggard")["quarantine_reason"]), &["forfeited"]);

    let run = wait_for("its pairs to be replaced", || {
        play_a_round();
        Some(server.show(1)).filter(|run| count(&run["pairs"]) >= 10)
    });
    assert_eq!([&run["time_losses"], &run["base_time_losses"]], [0, 0]);
    assert_eq!([&server.worker("one")["state"], &server.worker("two")["state"]], ["connected"; 2]);
}

#[test]
fn a_worker_that_cannot_play_is_set_aside_and_it_takes_a_second_to_fail_the_run() {
    let server = Server::new();
    server.submit(&format!("match --pairs 1 {CLOSE}"));
    let fail = |name| {
        let mut worker = server.scripted(name, 1);
        let job = worker.task().job.id;
        worker.send(Out::Failure(v1::Failure {
            patches: Vec::new(),
            log: String::new(),
            job,
            error: "no engine".to_owned(),
        }));
        worker
    };
    let _first = fail("first");
    let set_aside = |run: &serde_json::Value| run["activity"].to_string().contains("no engine");
    assert_eq!(server.wait_for_run(1, "the error", set_aside)["state"], "running");

    let _second = fail("second");
    let failed = server.run("wait 1 --json").exits(1);
    assert_eq!([&failed.json()["state"], &failed.json()["error"]], ["failed", "no engine"]);
}

#[test]
fn workers_on_hosts_of_one_name_have_records_of_their_own_which_outlast_a_restart() {
    let (server, elsewhere) = (Server::new(), [Site::new(), Site::new()]);
    let line = format!(
        "worker --cores 1 --server {} --token {}",
        server.url,
        server.create_token("lab", "worker")
    );
    for _ in 0..2 {
        let workers = elsewhere.each_ref().map(|site| site.start(&line));
        for mut worker in workers {
            worker.wait_for_log("connected");
        }
        assert_eq!(server.json("workers --all").as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_baseline_that_rests_on_a_quarantined_worker_is_flagged() {
    let server = Server::new();
    server.ok("params promote textbook");
    let _worker = server.start_worker("doubtful");
    server.submit("sprt --dev default --nodes 150 --seed 1 --bounds 0,100 --promote");
    assert_eq!(server.wait(1)["promotion"], "promoted");
    assert_eq!(server.json("params history")[2]["flagged"], false);
    server.ok("workers quarantine doubtful");
    assert_eq!(server.json("params history")[2]["flagged"], true);
    server.submit("sprt --set tempo.mg=1");
    assert_mentions(&server.ok("show 2"), &["baseline in run 1, which is flagged"]);
}
