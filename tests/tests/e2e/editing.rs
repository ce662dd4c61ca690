//! `edit`, and a run's history.

use rokade_proto::v1;
use serde_json::{Value, json};

use crate::batch::column;
use crate::harness::*;

fn deeds(run: &Value) -> Value {
    let deed = |it: &Value| json!([it["user"], it["action"], it["field"], it["from"], it["to"]]);
    run["history"].as_array().unwrap().iter().map(deed).collect()
}

#[test]
fn the_history_says_who_did_what_and_outlasts_a_restart() {
    let mut server = Server::new();
    let [ada, bob] = ["ada", "bob"].map(|name| server.as_user(name, "user"));
    server.submit(&format!("sprt {CLOSE} --notes first {ada}"));
    server.run(&format!("edit 1 --name mine {bob}")).fails(1, &["belongs to ada"]);
    server.ok(&format!("edit 1 --priority -3 --name <b>\u{1b}[2J --notes second {ada}"));
    for line in ["pause 1", "pause 1", "edit 1 --priority -3", "resume 1 --detach", "stop 1"] {
        server.ok(line);
    }
    server.restart();
    let run = server.show(1);
    assert_eq!([&run["priority"], &run["notes"]], [&json!(-3), &json!("second")]);
    let expected = json!([
        ["ada", "edited", "priority", "0", "-3"],
        ["ada", "edited", "name", null, "<b>\u{1b}[2J"],
        ["ada", "edited", "notes", "first", "second"],
        ["admin", "paused", null, null, null],
        ["admin", "resumed", null, null, null],
        ["admin", "stopped", null, null, null],
    ]);
    assert_eq!(deeds(&run), expected);
    let text = server.ok("show 1");
    assert_mentions(&text, &["ada changed the priority from 0 to -3", "admin stopped it"]);
    assert!(!text.contains('\u{1b}'));
    assert_eq!(column(&server.json("runs --name <B>"), "/id"), json!([1]));
    assert_mentions(&server.ok("spec 1"), &["notes = \"second\""]);
}

#[test]
fn an_edit_that_is_refused_changes_nothing() {
    let server = Server::new();
    server.play(&format!("match --pairs 3 {CLOSE}"));
    server.play(&format!("sprt {STRONGER} --bounds 0,100"));
    server.submit("tune --params tempo.* --pairs 9 --nodes 99");
    let before = [1, 2, 3].map(|run| server.show(run)["history"].clone());
    let long = "n".repeat(4001);
    for (line, code, cause) in [
        ("2 --bounds -1,4", 2, "rokade rerun 2 --bounds"),
        ("2 --alpha 0.1", 2, "error rates"),
        ("1", 2, "--priority"),
        ("1 --name x --priority 101", 2, "from -100 to 100"),
        (&format!("1 --name x --notes {long}"), 2, "4000 characters"),
        ("1 --name x --max-pairs 9", 1, "rokade extend 1"),
        ("2 --name x --max-pairs 9999", 1, "final"),
        ("3 --name x --max-pairs 99", 1, "planned for its length"),
        ("4 --name x", 1, "no run"),
    ] {
        server.run(&format!("edit {line}")).fails(code, &[cause]);
    }
    assert_eq!([1, 2, 3].map(|run| server.show(run)["history"].clone()), before);
    assert_eq!(column(&server.json("runs"), "/name"), json!(["", "", ""]));
}

#[test]
fn a_limit_that_is_lowered_below_the_pairs_in_flight_ends_the_run_there() {
    for kind in [ENDLESS, "sprt", "sprt --share"] {
        let server = Server::new();
        server.submit(&format!("{kind} {CLOSE}"));
        let hello = v1::Hello { features: vec!["share".to_owned()], ..hello("one", 8) };
        let mut worker = Scripted::connect(server.worker_client(), hello).unwrap();
        for task in worker.take(5).iter().filter(|task| [0, 1, 4].contains(&task.index())) {
            worker.deliver(task, &task.play());
        }
        server.wait_for_run(1, "two pairs", |run| run["pairs"] == 2);
        server.run("edit 1 --max-pairs 2").fails(1, &["has counted 2 pairs"]);
        server.ok("edit 1 --max-pairs 3");
        drop(worker);
        let _worker = server.start_worker("two");
        let run = server.wait(1);
        assert_eq!([&run["pairs"], &run["reason"]], [&json!(3), &json!("pair_limit")], "{kind}");
        assert_eq!(server.games(1).len(), 6);
    }
}

#[test]
fn a_raised_priority_takes_the_next_core_and_cancels_no_game() {
    for kind in ["sprt", "sprt --share", "batch --change tempo.mg=1"] {
        let server = Server::new();
        server.submit(&format!("{ENDLESS} {CLOSE} --priority 5"));
        let players = if kind.starts_with("batch") { "--nodes 150" } else { CLOSE };
        server.submit(&format!("{kind} {players}"));
        let mut worker = server.scripted("one", 1);
        let held = worker.task();
        server.ok("edit 1 --priority 4");
        server.ok("edit 2 --priority 9");
        worker.deliver(&held, &held.play());
        drop(worker);
        let _worker = server.start_worker("two");
        server.wait_for_progress(2);
        assert_eq!(server.pairs(1), 1, "{kind}");
    }
}
