//! Races, as their users see them.

use serde_json::json;

use crate::batch::{FOOL, QUICK, column};
use crate::harness::*;

/// The first equals base, and the last is far the best.
const VARIANTS: [&str; 4] =
    ["material.queen.mg=300", "psqt.rook.*=-400,psqt.bishop.*=-400", "tempo.mg=30", "default"];

fn race() -> String {
    format!("race {FOOL} {QUICK} --round-pairs 24 --variant {}", VARIANTS.join(" --variant "))
}

#[test]
fn the_winner_of_a_race_is_tested_against_base() {
    let site = Site::new();
    let run = site.play(&format!("{} --gate", race()));
    let (variants, test) = (&run["variants"], &run["verification"]);
    assert_eq!([&run["kind"], &run["winner"], &run["verdict"]], ["race", "default", "accepted"]);
    assert_eq!([&test["players"][0]["label"], &test["verdict"]], ["default", "accepted"]);
    assert_eq!(column(variants, "/label"), json!(VARIANTS));
    let mut rounds: Vec<_> = (0..4).map(|at| variants[at]["left_in_round"].as_u64()).collect();
    rounds.sort();
    assert_eq!(rounds, [None, Some(1), Some(1), Some(2)]);
    assert_eq!(
        json!([run["pairs"], variants[3]["pairs"], test["skip_openings"]]),
        json!([48, 36, 48])
    );
    assert_eq!([site.show(1), site.json("wait 1")], [run.clone(), run.clone()]);
    assert_mentions(&site.ok("show 1"), &["run 2 accepted the winner", "left in round 2", " ± "]);
    assert_mentions(&site.ok("runs --kind race"), &["default won", "4 variants of baseline"]);

    site.write("race.pgn", site.ok("pgn 1"));
    assert_mentions(&site.read("race.pgn"), &["[White \"v4\"]", "[BlackChange1 \"default\"]"]);
    for rating in site.json("stats race.pgn")["ratings"].as_array().unwrap() {
        let own = variants.as_array().unwrap().iter().find(|it| it["name"] == rating["name"]);
        assert!(
            ["wins", "losses", "draws"].iter().all(|it| own.unwrap()[it] == rating[it]),
            "{rating}"
        );
    }
    site.run("params save best --run 1").fails(1, &["the dev of run 2"]);
    assert_eq!(site.json("replay 1 47")["same"], true);
}

#[test]
fn a_race_is_played_again_from_its_spec_and_under_other_conditions() {
    let (site, there) = (Site::new(), Site::new());
    let run = site.play(&race());
    there.write("race.toml", site.ok("spec 1"));
    assert_eq!(there.play("submit race.toml")["variants"], run["variants"]);
    assert_eq!(there.ok("spec 1"), site.ok("spec 1"));
    let again = site.play("rerun 1 --nodes 100");
    assert_eq!(column(&again["variants"], "/label"), json!(VARIANTS));
    assert_eq!(again["verification"]["players"][1]["limit"]["nodes"], 100);
}

#[test]
#[cfg(unix)]
fn a_sweep_of_an_option_has_a_variant_for_each_value() {
    let site = Site::new();
    crate::external::bring_mock(&site);
    let line = "race --base uci:./mock --nodes 10 --seed 1 --round-pairs 6 --max-pairs 2 --sweep";
    site.run(&format!("{line} Greed=0,101")).fails(2, &["variant 2", "from 0 to 100"]);
    let run = site.play(&format!("{line} Greed=0,50,100"));
    assert_eq!(column(&run["variants"], "/label"), json!(["Greed=0", "Greed=50", "Greed=100"]));
    assert_eq!(run["verification"]["players"][0]["label"], run["winner"]);
    site.write("race.toml", site.ok("spec 1"));
    assert_eq!(site.play("submit race.toml")["variants"], run["variants"]);
}

#[test]
fn a_field_that_makes_no_race_is_refused() {
    let site = Site::new();
    let cases: &[(&str, &[&str])] = &[
        ("--sweep tempo.mg=1", &["2 to 31 variants, not 1"]),
        ("--sweep 1,2", &["expected NAME=A,B,C"]),
        ("--sweep tempo.mg=1,2,1", &["variant 3", "repeats variant 1"]),
        ("--sweep tempo.mg=1,,2", &["variant 2", "it is empty"]),
        ("--sweep tempo.gm=1,2", &["tempo.mg"]),
        ("--variant baseline --variant default", &["repeats variant 1"]),
        ("--sweep tempo.mg=1,2 --round-pairs 0", &["a round has"]),
        ("--sweep tempo.mg=1,2 --base textbook --promote", &["--promote"]),
    ];
    for (flags, parts) in cases {
        site.run(&format!("race {flags}")).fails(2, parts);
    }
}

#[test]
fn the_pages_the_metrics_and_the_webhook_tell_of_a_race() {
    let receiver = crate::webhook::Receiver::new();
    let server = Server::with_pages(&format!("{} --webhook-format slack", receiver.flag()));
    let id = server.submit(&race());
    assert_mentions(
        &server.page("/metrics"),
        &["rokade_run_variants_left{kind=\"race\",run=\"1\","],
    );
    assert_mentions(&server.page("/runs/1"), &["round 1 of 2, with 4 variants"]);
    let _worker = server.start_worker("one");
    server.wait(id);
    assert_mentions(
        &server.page("/runs/1"),
        &["left in round 1", "<a href=\"../runs/2\">default</a>"],
    );
    assert_mentions(text(&receiver.take(Some(200))["text"]), &["Winner", "left in round 2"]);
}
