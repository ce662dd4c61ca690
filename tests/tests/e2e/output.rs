//! What scripts and terminals get: JSON, exit statuses, and text that stays text.

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn a_run_in_json_has_the_promised_fields_in_every_command() {
    let site = Site::new();
    let run = site.play(&format!("sprt {CLOSE} --max-pairs 20 --bounds -5,0 --name first"));
    for (field, value) in [
        ("id", json!(1)),
        ("kind", json!("sprt")),
        ("name", json!("first")),
        ("seed", json!(1)),
        ("reproducible", json!(true)),
        ("state", json!("finished")),
        ("verdict", json!("inconclusive")),
        ("pairs", json!(20)),
        ("time_losses", json!(0)),
        ("crashes", json!(0)),
    ] {
        assert_eq!(run[field], value, "{field}");
    }
    assert_eq!(site.games(1).len(), 40);
    assert_eq!(run["sprt"]["bounds"], json!([-5.0, 0.0]));

    let penta = run["penta"].to_string().replace(['[', ']'], "");
    let stats = site.json(&format!("stats --penta {penta} --bounds -5,0"));
    for field in ["llr", "elo", "elo_margin", "nelo", "los"] {
        assert!(run[field].is_f64() && run[field] == stats[field], "{field}: {run}");
    }
    assert_eq!(site.show(1), run);
    assert_eq!(site.json("wait 1"), run);
    assert_same_result(&site.json("runs")[0], &run);
    assert_eq!(site.json("pgn 1").as_array().unwrap().len(), 40);
    assert_mentions(&site.ok("show 1"), &["inconclusive", "[-5, 0] nElo", "seed 1"]);
}

#[test]
fn figures_that_are_not_defined_yet_are_null() {
    let server = Server::new();
    let run = server.show(server.submit(&format!("sprt {STRONGER}")));
    assert_eq!((&run["state"], &run["penta"]), (&json!("queued"), &json!([0, 0, 0, 0, 0])));
    for field in ["verdict", "llr", "elo", "elo_margin", "nelo", "los"] {
        assert_eq!(run.get(field), Some(&Value::Null), "{field}");
    }
}

#[test]
fn any_verdict_exits_0_and_with_gate_rejected_exits_3_and_inconclusive_4() {
    let site = Site::new();
    for (id, (players, verdict, status)) in (1..).zip([
        (STRONGER.to_owned(), "accepted", 0),
        (WEAKER.to_owned(), "rejected", 3),
        (format!("{CLOSE} --max-pairs 2"), "inconclusive", 4),
    ]) {
        let line = format!("sprt {players} --bounds 0,100 --cores 1 --json --gate");
        assert_eq!(site.run(&line).exits(status).json()["verdict"], verdict);
        site.run(&format!("wait {id} --gate")).exits(status);
        site.run(&format!("wait {id}")).exits(0);
    }
    assert_eq!(site.play(&format!("sprt {WEAKER} --bounds 0,100"))["verdict"], "rejected");
    site.run("show 99").fails(1, &["no run 99"]);
    site.run("show").fails(2, &["Usage"]);
}

#[test]
fn a_match_ends_at_its_margin_and_has_no_verdict() {
    let run = Site::new().play(&format!("match {CLOSE} --margin 100"));
    assert_eq!([&run["kind"], &run["reason"]], ["match", "margin_reached"]);
    assert!(run["elo_margin"].as_f64().unwrap() <= 100.0);
    assert_eq!([&run["verdict"], &run["llr"]], [&Value::Null; 2]);
}

#[test]
fn a_test_stopped_by_hand_is_stopped_and_inconclusive() {
    let site = Site::new();
    let playing = site.start_run(&format!("sprt {WEAKER} --bounds 0,0.01"));
    site.wait_for_run(1, "an LLR below 0", |run| run["llr"].as_f64().is_some_and(|llr| llr < 0.0));
    for run in [site.json("stop 1"), playing.finish().exits(0).json()] {
        assert_eq!([&run["state"], &run["verdict"]], ["stopped", "inconclusive"]);
    }
    site.run("wait 1 --gate").exits(4);
}

#[test]
fn control_characters_in_names_reach_no_terminal_and_break_no_pgn() {
    let name = "a\"b\\c\x1b[2J\n[Result \"1-0\"]\r\x07\x7f\u{9b}31m\u{202e}é";
    let server = Server::new();
    let mut worker = server.scripted(name, 1);
    let mut submit = server.command(&format!("match --pairs 1 {STRONGER} --detach --name"));
    let mut outputs = vec![Process::start(submit.arg(name)).finish().exits(0)];
    let task = worker.task();
    worker.deliver(&task, &task.play());
    server.wait(1);
    server.ok("workers quarantine 1");

    for line in ["show 1", "runs", "pgn 1", "spec 1", "workers", "watch 1"] {
        outputs.extend(["", "--json"].map(|flag| server.run(&format!("{line} {flag}")).exits(0)));
    }
    outputs.push(Process::start(server.command("params show").arg(name)).finish().exits(1));
    let said = outputs.into_iter().flat_map(|output| [output.stdout, output.stderr]);
    for said in said.chain([server.process.stderr()]) {
        let steers = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert!(!said.contains(steers), "{said:?}");
    }
    assert_eq!(server.show(1)["name"], name);
    assert_eq!(server.ok("runs").lines().count(), 2);
    assert_eq!(server.ok("pgn 1").lines().filter(|line| line.starts_with("[Result")).count(), 2);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let site = Site::new();
    site.play(&format!("match --pairs 2 {STRONGER}"));
    for line in [
        "pgn 1",
        "show 1 --json",
        "params list",
        "perft 2",
        "spec 1",
        "--help",
        "watch",
        "man",
        "completions zsh",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let process = Process::start_with(&mut site.command(line), |command| {
            command.stdout(writer);
        });
        assert_eq!(process.finish().exits(0).stderr, "", "{line}");
    }
}

#[test]
fn a_closed_pipe_does_not_open_the_gate() {
    let site = Site::new();
    site.play(&format!("sprt {WEAKER} --bounds 0,100"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let process = Process::start_with(&mut site.command("wait 1 --gate"), |command| {
        command.stdout(writer);
    });
    process.finish().exits(3);
}

#[test]
fn no_text_of_a_user_reverses_or_splits_a_line_of_the_log() {
    let reason = "hot\u{202e}dloc\u{200f}\u{61c}\u{2028}x";
    for format in ["text", "json"] {
        let mut server = crate::harness::Server::with(&format!("--log-format {format}"));
        let _worker = server.scripted("lab", 1);
        let mut quarantine = server.command("workers quarantine lab --reason");
        assert!(quarantine.arg(reason).output().unwrap().status.success());
        server.process.wait_for_log("dloc");
        let log = server.process.stderr();
        assert!(log.is_ascii() && log.contains("202e"), "{log}");
        assert!(
            format == "text"
                || log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
        );
    }
}
