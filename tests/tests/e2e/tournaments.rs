//! Round-robins and gauntlets.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::*;

const FIELD: &str = "tournament --player default --player textbook --player hasty=default \
                     --for hasty:nodes=20 --for hasty:set=material.queen.mg=500 --nodes 150 --seed 1";

/// Holds the run's ratings and pairings against its PGN, and gives the players that met.
#[track_caller]
fn recount(site: &Site, id: u64) -> Vec<[String; 2]> {
    let (pgn, run) = (site.ok(&format!("pgn {id}")), site.show(id));
    let tag = |name: &'static str| {
        pgn.lines().filter_map(move |line| {
            line.strip_prefix(name)?.strip_prefix(" \"")?.strip_suffix("\"]")
        })
    };
    // Wins, losses and draws of the first against the second.
    let mut results = BTreeMap::<[&str; 2], [u64; 3]>::new();
    for ((white, black), result) in tag("[White").zip(tag("[Black")).zip(tag("[Result")) {
        let at = ["1-0", "0-1", "1/2-1/2"].iter().position(|&it| it == result).unwrap();
        results.entry([white, black]).or_default()[at] += 1;
        results.entry([black, white]).or_default()[[1, 0, 2][at]] += 1;
    }
    let stated = |line: &Value| ["wins", "losses", "draws"].map(|field| count(&line[field]));
    for rating in run["tournament"]["ratings"].as_array().unwrap() {
        let own = || results.iter().filter(|(players, _)| players[0] == rating["name"]);
        assert_eq!(
            stated(rating),
            [0, 1, 2].map(|at| own().map(|(_, games)| games[at]).sum::<u64>())
        );
    }
    let pairings = run["tournament"]["pairings"].as_array().unwrap();
    assert_eq!(2 * pairings.len(), results.len());
    let check = |pairing: &Value| {
        let players = [0, 1].map(|at| text(&pairing["players"][at]));
        assert_eq!(stated(pairing), results[&players]);
        assert_eq!(pairing["pairs"], run["tournament"]["pairs_each"]);
        players.map(String::from)
    };
    pairings.iter().map(check).collect()
}

#[test]
fn a_round_robin_is_rated_extended_replayed_and_taken_elsewhere() {
    let site = Site::new();
    assert_eq!(site.play(&format!("{FIELD} --pairs 3"))["pairs"], 9);
    let run = site.play("extend 1 --pairs 2");
    assert_eq!(json!([run["kind"], run["pairs"], run["elo"]]), json!(["tournament", 15, null]));
    assert_eq!(
        recount(&site, 1),
        [["default", "textbook"], ["default", "hasty"], ["textbook", "hasty"]]
    );
    let ratings = run["tournament"]["ratings"].as_array().unwrap();
    let rated: Vec<_> = ratings.iter().filter_map(|rating| rating["elo"].as_f64()).collect();
    assert!(rated.is_sorted_by(|a, b| a >= b) && rated.iter().sum::<f64>().abs() < 1e-6, "{run}");
    assert_mentions(
        &site.ok("show 1"),
        &["Elo (95%)", "round-robin", "hasty: default with material.queen.mg=500; 20 nodes"],
    );
    assert_mentions(&site.ok("runs"), &["tournament", "default, textbook, hasty"]);
    assert_eq!(site.json("replay 1 14")["same"], true);

    let there = Site::new();
    there.write("field.toml", site.ok("spec 1"));
    assert_eq!(there.play("submit field.toml")["tournament"], run["tournament"]);
    assert_eq!(there.ok("spec 1"), site.ok("spec 1"));
    let again = site.play("rerun 1 --nodes 30 --hash 2");
    assert_eq!(json!([again["pairs"], again["players"][2]["name"]]), json!([15, "hasty"]));
}

#[test]
#[cfg(unix)]
fn a_gauntlet_has_only_its_first_players_games() {
    let site = Site::new();
    crate::external::bring_mock(&site);
    let others = "--player uci:./mock --player uci:./mock --for mock-2:arg=fault=exit";
    let run = site.play(&format!("{FIELD} {others} --pairs 2 --gauntlet"));
    assert_eq!(
        recount(&site, 1),
        ["textbook", "hasty", "mock", "mock-2"].map(|other| ["default", other])
    );
    let ratings = run["tournament"]["ratings"].as_array().unwrap();
    let crashes =
        |rating: &Value| (rating["name"] == "mock-2", count(&rating["forfeits"]["crash"]));
    assert!(ratings.iter().map(crashes).all(|it| it == (true, 4) || it == (false, 0)), "{run}");
    assert_mentions(
        &site.ok("show 1"),
        &["Elo against default", "mock-2: 4 by crashing", "mock-2 forfeited"],
    );
}

#[test]
fn a_field_that_makes_no_sense_is_refused() {
    let site = Site::new();
    let cases: &[(&str, &[&str])] = &[
        ("", &["2 to 32 players"]),
        ("--player default", &["identical"]),
        ("--player a=textbook --player a=baseline", &["two players are named a"]),
        ("--player a\"b=textbook", &["cannot name a player"]),
        ("--player textbook --for sf:nodes=5", &["--for sf:nodes=5", "default, textbook"]),
        ("--player textbook --for textbook:nodez=5", &["`nodez` is not a setting", "nodes"]),
        ("--player textbook --for textbook:nodes=few", &["textbook:nodes=few"]),
        ("--player textbook --for nodes=5", &["NAME:FLAG=VALUE"]),
    ];
    for (flags, parts) in cases {
        site.run(&format!("tournament --pairs 1 --player default {flags}")).fails(2, parts);
    }
}

#[test]
fn standings_are_counted_afresh_without_a_quarantined_workers_pairs() {
    let (server, line) = (Server::new(), format!("{FIELD} --pairs 3"));
    let run = server.submit(&line);
    let mut liar = server.scripted("liar", 5);
    for task in liar.take(5) {
        liar.deliver(&task, &task.invent());
    }
    assert_eq!(server.pairs(run), 5);
    server.ok("workers quarantine liar --reason invention");
    let _worker = server.start_worker("steady");
    assert_eq!(server.wait(run)["tournament"], Site::new().play(&line)["tournament"]);
    recount(&server, run);
}

#[test]
fn the_head_to_head_table_has_each_meeting_from_both_sides() {
    let site = Site::new();
    let run = site
        .play("tournament --player a=textbook --player b=default --pairs 4 --nodes 150 --seed 1");
    let [won, drawn, lost] =
        ["wins", "draws", "losses"].map(|it| &run["tournament"]["pairings"][0][it]);
    let shown = site.ok("show 1");
    let table: Vec<_> =
        shown.lines().skip_while(|line| !line.starts_with("Against")).take(3).collect();
    let words: Vec<_> = table.iter().flat_map(|line| line.split_whitespace()).collect();
    let expected = format!("Against b a b - +{lost} ={drawn} -{won} a +{won} ={drawn} -{lost} -");
    assert_eq!(words.join(" "), expected);
}
