//! The filters of `pgn`, and the workers and forfeits in `show`.

use serde_json::{Value, json};

use crate::batch::column;
use crate::external::bring_mock;
use crate::harness::*;

fn pgn(site: &Site, line: &str) -> Vec<String> {
    serde_json::from_value(site.json(&format!("pgn {line}"))).unwrap()
}

fn tag<'a>(game: &'a str, name: &str) -> &'a str {
    game.split_once(&format!("[{name} \"")).unwrap().1.split('"').next().unwrap()
}

fn dev_result(game: &str) -> &'static str {
    match (tag(game, "Result"), tag(game, "White") == "dev") {
        ("1/2-1/2", _) => "draw",
        ("1-0", true) | ("0-1", false) => "win",
        _ => "loss",
    }
}

/// Holds each filter against the same choice from all the run's games.
fn assert_filters(site: &Site, run: u64) {
    let all = pgn(site, &run.to_string());
    let check = |flags: &str, fits: &dyn Fn(&str) -> bool| {
        let expected: Vec<_> = all.iter().filter(|game| fits(game)).cloned().collect();
        assert!(!expected.is_empty() && expected.len() < all.len(), "{flags} tests nothing");
        assert!(pgn(site, &format!("{run} {flags}")) == expected, "{flags}");
    };
    let resigned = |game: &str| game.replace('\n', " ").contains("wins by adjudication");
    check("--pair 3", &|game| tag(game, "Round").starts_with("3."));
    check("--result win", &|game| dev_result(game) == "win");
    check("--result Loss,draw", &|game| dev_result(game) != "win");
    check("--ending resignation --result loss", &|game| {
        resigned(game) && dev_result(game) == "loss"
    });
    check("--ending Resignation,crash", &resigned);
    assert_eq!(pgn(site, &format!("{run} --ending forfeit")), [""; 0]);
}

#[test]
fn a_filter_gives_just_its_games_over_many_pages_and_from_shared_games() {
    let site = Site::new();
    site.play("match --pairs 300 --set material.knight.mg=200 --nodes 40 --seed 1");
    assert_filters(&site, 1);
    site.play("batch --change material.knight.mg=200 --change tempo.mg=1 --nodes 40 --seed 1 --max-pairs 40 --no-verify");
    assert_filters(&site, 3);
    site.run("pgn 1 --pair 300").fails(1, &["no pair 300"]);
    site.run("pgn 1 --ending mate").fails(2, &["checkmate"]);
    site.run("pgn 1 --result 1-0").fails(2, &["win, loss or draw"]);
    site.run("pgn 1 --worker nobody").fails(1, &["no worker named"]);
}

#[test]
fn results_and_games_are_told_apart_by_worker() {
    let server = Server::new();
    server.submit(&format!("match --pairs 5 {CLOSE}"));
    for (name, pairs) in [("one", 3), ("two", 2)] {
        let mut worker = server.scripted(name, 5);
        for task in worker.take(pairs) {
            worker.deliver(&task, &task.play());
        }
    }
    let run = server.wait(1);
    assert_eq!(column(&run["by_worker"], "/name"), json!(["one", "two"]));
    for worker in run["by_worker"].as_array().unwrap() {
        let games = pgn(&server, &format!("1 --worker {}", text(&worker["name"])));
        let wins = games.iter().filter(|game| dev_result(game) == "win").count();
        assert_eq!(
            [json!(games.len() / 2), json!(wins)],
            [worker["pairs"].clone(), worker["wins"].clone()]
        );
    }
    assert_mentions(&server.ok("show 1"), &["Worker  Pairs  Won", "\none     3"]);
}

/// What the engines were sent, as their transcripts have it.
fn transcripts(site: &Site) -> Vec<String> {
    let files = std::fs::read_dir(site.path("logs")).unwrap();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn each_forfeit_is_listed_with_the_very_lines_that_its_engine_was_sent() {
    for (fault, limit, cause) in [
        ("exit", "--tc 40/20+0.1", "crash"),
        ("illegal", "--nodes 50 --book 960.epd", "illegal_move"),
        ("hang", "--tc 0.3+0.01", "time"),
    ] {
        let site = Site::new();
        bring_mock(&site);
        site.write(
            "960.epd",
            "rk2nbqr/pppb1ppp/3p1n2/4p3/4P3/3P1N2/PPPB1PPP/RK2NBQR w HAha - 0 5\n",
        );
        let players =
            format!("--dev uci:./mock --dev-arg fault={fault} --dev-arg at=4 --base uci:./mock");
        let run = site.play(&format!("match --pairs 2 {players} {limit} --transcripts logs"));
        let (forfeits, logs, shown) =
            (run["forfeited_games"].as_array().unwrap(), transcripts(&site), site.ok("show 1"));
        assert_eq!(json!(forfeits.len()), run["forfeits"][cause]);
        assert!(
            !forfeits.is_empty()
                && forfeits.len() == pgn(&site, &format!("1 --ending {cause}")).len()
        );
        for forfeit in forfeits {
            let [position, go] = ["position", "go"].map(|name| text(&forfeit[name]));
            let was_sent = |log: &String| {
                let lines: Vec<_> = log.lines().collect();
                lines.windows(2).any(|two| two[0].ends_with(position) && two[1].ends_with(go))
            };
            assert!(logs.iter().any(was_sent), "{forfeit}");
            assert_eq!([&forfeit["player"], &forfeit["cause"]], ["dev", cause]);
            assert_mentions(&shown, &[&format!("\n{position}\n{go}\n")]);
            match &forfeit["white_clock_ms"] {
                Value::Null => assert_eq!(go, "go nodes 50"),
                clock => assert_mentions(go, &[&format!("wtime {clock} ")]),
            }
        }
    }
}
