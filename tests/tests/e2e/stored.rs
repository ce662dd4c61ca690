//! What each release stored opens whole. `scripts/write-fixture` makes the folders.

use std::fs;
use std::path::Path;

use prost::Message;
use rokade_proto::v1;
use serde_json::Value;

use crate::harness::*;

/// A site with a release's database in the data folder and its files beside it.
fn open(release: &Path) -> (Site, Value) {
    let site = Site::new();
    fs::create_dir(site.path("data")).unwrap();
    for file in fs::read_dir(release).unwrap().flatten() {
        fs::copy(file.path(), site.path(file.file_name())).unwrap();
    }
    fs::rename(site.path("rokade.db"), site.path("data/rokade.db")).unwrap();
    let expected = serde_json::from_str(&site.read("expected.json")).unwrap();
    (site, expected)
}

fn releases() -> Vec<(Site, Value)> {
    let folders = fs::read_dir(fixture("stored")).unwrap().flatten();
    let all: Vec<_> = folders.map(|it| open(&it.path())).collect();
    assert!(!all.is_empty());
    all
}

fn releases_that_stored(file: &str) -> Vec<(Site, Value)> {
    let mut all = releases();
    all.retain(|(site, _)| site.path(file).exists());
    assert!(!all.is_empty());
    all
}

/// A later release may add fields, and no more.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{place}: {key} is gone"));
                assert_holds(now, then, &format!("{place}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, place));
        }
        // `jq` writes 5.0 as 5.
        (Value::Number(now), Value::Number(then)) => {
            assert_eq!(now.as_f64(), then.as_f64(), "{place}");
        }
        // Release 0.1.0 counted a mate in moves, and its games have none that is further off.
        (Value::String(now), Value::String(then)) if place.starts_with("pgn") => {
            assert_eq!(now.replace("{-M2/", "{-M1/"), then.replace("{-M2/", "{-M1/"), "{place}");
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn every_command_says_of_a_stored_folder_what_its_own_release_said() {
    for (site, expected) in releases() {
        let server = Server::on(site, "");
        for (line, then) in expected["answers"].as_object().unwrap() {
            assert_holds(&server.json(line), then, line);
        }
        assert!(!server.games(1).is_empty());
        let tokens = server.json("token list");
        let ada = tokens.as_array().unwrap().iter().find(|token| token["name"] == "ada").unwrap();
        assert!(ada["role"] == "user" && ada["revoked_at"].is_null());
    }
}

#[test]
fn a_stored_unfinished_run_ends_as_it_did_on_its_own_build() {
    for (site, expected) in releases() {
        let (server, ended) = (Server::on(site, "--audit-rate 1"), &expected["unfinished"]);
        let (id, _workers) =
            (count(&ended["id"]), ["one", "two"].map(|it| server.start_worker(it)));
        assert!(server.pairs(id) > 0);
        for run in [id, server.submit(&format!("rerun {id} --seed 1"))] {
            assert_holds(&server.wait(run), &ended["result"], "the result");
        }
        assert_eq!(server.show(id)["build"]["fingerprint"], ended["fingerprint"]);
    }
}

#[test]
fn a_stored_run_of_every_kind_replays_and_so_does_its_spec_file() {
    for (site, _) in releases() {
        for run in 1..=6 {
            assert_eq!(site.json(&format!("replay {run} 0"))["same"], true, "run {run}");
        }
        let again = site.run("submit match.toml --cores 1 --json").exits(0);
        assert!(!again.stderr.contains("another build"), "{}", again.stderr);
        let moves = |run| Vec::from_iter(site.games(run).into_iter().map(|game| game.moves));
        assert_eq!(moves(count(&again.json()["id"])), moves(2));
    }
}

/// Shared games, made openings and the manifest of an export, which 0.1.0 did not have.
#[test]
fn work_goes_on_from_stored_runs_and_files_as_it_did_on_their_own_build() {
    for (site, expected) in releases_that_stored("made.viri.manifest") {
        for step in expected["steps"].as_array().unwrap() {
            let line = text(&step["line"]);
            assert_holds(&site.json(line), &step["answer"], line);
        }
        assert_eq!(site.bytes("made-00002.viri"), site.bytes("next.viri"));
    }
}

#[test]
#[ignore = "needs git and make"]
fn a_stored_project_file_is_read() {
    for (site, _) in releases_that_stored("rokade.toml") {
        let repo = Repo::new(&site);
        site.write("repo/rokade.toml", site.read("rokade.toml"));
        let test =
            repo.run("test random --nodes 50 --max-pairs 1 --cores 1 --json").exits(0).json();
        let first = &test[0]["stages"][0];
        assert!(first["stage"] == "short" && first["pairs"] == 1, "{first}");
        assert_eq!(first["players"][0]["hash_mb"], 16);
    }
}

#[test]
fn the_first_release_s_baseline_stays_and_its_saved_set_takes_the_later_defaults() {
    let (site, _) = open(&fixture("stored/0.1.0"));
    assert_eq!(site.json("params diff v0.1 baseline"), Value::Array(Vec::new()));
    let [saved, default, released] =
        ["rooks", "default", "v0.1"].map(|set| site.json(&format!("params show {set}")));
    assert_eq!(saved["material.knight.mg"], released["material.knight.mg"]);
    assert_eq!(saved["endgame.discount.drawn"], default["endgame.discount.drawn"]);
    assert_ne!(saved["endgame.discount.drawn"], released["endgame.discount.drawn"]);

    let warnings = |flags: &str| {
        site.run(&format!("match --pairs 1 --nodes 20 --cores 1 {flags}")).exits(0).stderr
    };
    for flags in ["--dev rooks", "--dev baseline --base rooks"] {
        assert_mentions(&warnings(flags), &["includes that upgrade", "an earlier version saved"]);
    }
    let note = warnings("--set endgame.discount.drawn=90");
    assert!(note.contains("plays as Rokade 0.1.0 did") && !note.contains("upgrade"), "{note}");
    for flags in ["--set tempo.mg=1", "--dev rooks --base default", "--dev v0.1 --set tempo.mg=1"] {
        assert!(!warnings(flags).contains("upgrade"), "{flags}");
    }
    for line in ["batch --change", "race --round-pairs 2 --variant"] {
        let run = site.run(&format!("{line} rooks tempo.mg=1 --max-pairs 2 --nodes 20 --cores 1"));
        assert_mentions(&run.exits(0).stderr, &["includes that upgrade"]);
    }
}

#[test]
fn a_whole_file_of_the_first_release_is_known_for_a_mixture() {
    let site = Site::new();
    site.write("old.toml", include_str!("../../../crates/engine/src/params/v0.1.toml"));
    site.write("new.toml", site.ok("params show v0.1"));
    let warnings = |file| site.run(&format!("params diff default {file}")).exits(0).stderr;
    assert_mentions(&warnings("old.toml"), &["old.toml has all the values of Rokade 0.1.0"]);
    assert!(!warnings("new.toml").contains("0.1.0"));
}

#[test]
fn a_pattern_takes_the_values_that_it_took_in_the_first_release() {
    let site = Site::new();
    site.ok("params save blind default --set search.null_move.*=100");
    let values = site.json("params show blind");
    assert_eq!(values["search.null_move.min_depth"], 100);
    assert_eq!(values["search.null_move.cut_only"], 1);
    site.run("params save no default --set search.null_move.cut*=100").fails(2, &["cut_only"]);
}

#[test]
fn a_stored_spec_that_cannot_be_parsed_fails_its_own_run_and_no_other() {
    let mut server = Server::new();
    (0..3).for_each(|_| _ = server.submit(&format!("match --pairs 2 {STRONGER}")));
    server.process.kill();
    let db = server.database();
    let specs = || -> Vec<Vec<u8>> {
        let spec = |id| db.query_row("SELECT spec FROM runs WHERE id = ?", [id], |row| row.get(0));
        vec![spec(1).unwrap(), spec(2).unwrap()]
    };
    let mut without_limit = v1::RunSpec::decode(&specs()[0][..]).unwrap();
    without_limit.players[0].limit = None;
    let damaged = [without_limit.encode_to_vec(), vec![0xff]];
    for (id, spec) in (1..).zip(&damaged) {
        db.execute("UPDATE runs SET spec = ? WHERE id = ?", (spec, id)).unwrap();
    }

    server.restart();
    let _worker = server.start_worker("one");
    assert_eq!(server.wait(3)["pairs"], 2);
    assert_eq!([&server.show(1)["state"], &server.show(2)["state"]], ["failed", "failed"]);
    assert_mentions(text(&server.show(1)["error"]), &["its spec cannot be read", "has no limit"]);
    assert_eq!(server.json("runs").as_array().unwrap().len(), 3);
    assert_eq!(specs(), damaged, "they are kept for a version that can read them");
}

#[test]
fn stored_files_are_read() {
    for (site, _) in releases() {
        assert_eq!(site.json("params diff rooks rooks.toml"), serde_json::json!([]));
        assert_eq!(site.play("submit match.toml")["pairs"], 2);
        let fitted =
            site.json("fit games.data --max-epochs 1 --validation-share 0 --result-share 1");
        assert_eq!(fitted["games"], 12);
    }
}
