//! The fields of each command's JSON, with their types.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::Facts;
use crate::harness::*;
use crate::webhook::Receiver;

/// It has an option, and forfeits every game.
const CRASHING_ENGINE: &str = r#"#!/bin/sh
while read -r word _; do
    case $word in
        uci) printf 'id name crash\noption name Level type spin default 1 min 1 max 9\nuciok\n' ;;
        isready) echo readyok ;;
        go | quit) exit 1 ;;
    esac
done
"#;

/// Adds a line for each object in a document.
fn add_fields(facts: &mut Facts, place: &str, value: &Value) {
    match value {
        // These have a field for each parameter, and the parameters have a list of their own.
        Value::Object(_) if place.ends_with(".values") || place.ends_with(".set") => {}
        Value::Object(fields) => {
            for (name, value) in fields {
                // What this holds depends on the moment, so one test waits for it.
                let value = if name == "activity" { &Value::Null } else { value };
                facts.add(place, [format!("{name}:{}", kind(value))]);
                add_fields(facts, &format!("{place}.{name}"), value);
            }
        }
        Value::Array(items) => {
            let place = format!("{place}[]");
            for item in items.iter().filter(|item| !item.is_null()) {
                facts.add(&place, (!item.is_object()).then(|| kind(item)));
                add_fields(facts, &place, item);
            }
        }
        _ => {}
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "list",
        Value::Object(_) => "object",
    }
}

/// Runs each line, which is a name for the lists, `: `, and a command; or a command alone.
fn add_commands(facts: &mut Facts, site: &Site, lines: &str) {
    for line in lines.lines().map(str::trim) {
        let (name, command) = line.split_once(": ").unwrap_or((line, line));
        add_fields(facts, &format!("{name} $"), &site.json(command));
    }
}

#[test]
fn every_kind_of_run_keeps_its_fields() {
    let (site, mut facts) = (Site::new(), Facts::default());
    fs::copy(binary("rokade-engine"), site.path("engine")).unwrap();
    site.write("crash", CRASHING_ENGINE);
    fs::set_permissions(site.path("crash"), Permissions::from_mode(0o755)).unwrap();
    site.write("notes.txt", "a file that the engine brings");
    site.ok("params promote textbook");
    let games = "--nodes 100 --seed 1 --cores 1";
    // The option changes no move, so the one pair is level and has an Elo.
    let external = "--dev uci:./engine --base uci:./engine --set search.vote.base=1 --env A=b --file notes.txt";
    let runs = format!(
        "sprt: sprt --dev default --bounds 0,100 --promote {games}
        match: match {CLOSE} --pairs 8 --margin 1 --cores 1
        tournament: tournament --player default --player textbook --pairs 12 {games}
        tune: tune --params material.pawn.* --pairs 8 --save tuned --verify --max-pairs 24 {games}
        datagen: datagen --games 12 --out games.data {games}
        external match: match {external} --pairs 1 {games}
        forfeited match: match --dev uci:./crash --tc 60+1 --pairs 1 --seed 1 --cores 1
        show of a tune: show 4
        wait: wait 1
        extend: extend 2 --pairs 1 --cores 1
        verify: verify 4 --max-pairs 24 {games}
        rerun: rerun 2 {games}
        runs
        replay 1 0
        pgn 2
        spec 2
        export 2 --out positions.txt
        export 4 --out tuned.txt
        fit: fit games.data --max-epochs 1 --validation-share 0.3 --result-share 1 --save fitted
        params history
        prune 1
        delete 3"
    );
    add_commands(&mut facts, &site, &runs);
    site.write("match.toml", site.ok("spec 2"));
    site.write("games.pgn", site.ok("pgn 2"));
    add_commands(&mut facts, &site, "submit: submit match.toml --cores 1\nstats games.pgn");
    facts.assert_keep("json-runs");
}

#[test]
fn every_command_of_a_cluster_keeps_its_fields() {
    let (receiver, mut facts) = (Receiver::new(), Facts::default());
    let server = Server::with_pages(&receiver.flag());
    add_fields(&mut facts, "serve $", &server.banner);
    let waiting = format!(
        "detached: match {CLOSE} --pairs 8 --detach
        pause 1
        resume 1 --detach"
    );
    add_commands(&mut facts, &server, &waiting);
    let idle = server.wait_for_run(1, "a reason", |run| run["activity"]["waiting_for"].is_string());
    add_fields(&mut facts, "a waiting run $.activity", &idle["activity"]);
    let _worker = server.start_worker("one");
    server.wait(1);
    add_fields(&mut facts, "webhook $", &receiver.take(Some(200)));
    let lines = "watch 1
        workers
        workers quarantine one
        workers --all
        workers admit one
        token create ada
        token create lab --role worker
        token create fleet --role worker --join-file fleet.join
        token revoke ada
        token list
        backup copy.db";
    add_commands(&mut facts, &server, lines);
    let log = server.run("show 99 --log-format json").exits(1).stderr;
    add_fields(&mut facts, "log $", &serde_json::from_str(&log).unwrap());
    facts.assert_keep("json-cluster");
}

#[test]
fn every_tool_keeps_its_fields() {
    let mut facts = Facts::default();
    let lines = "params list tempo.*
        params save rooks --set material.rook.eg=600
        params show rooks tempo.*
        params diff default rooks
        params promote rooks
        params sets
        stats --penta 26,6712,17798,7081,27
        stats --plan --true-elo 2
        book generate --count 3 --cores 1 --out openings.epd
        book check openings.epd
        perft 1
        bench";
    add_commands(&mut facts, &Site::new(), lines);
    facts.assert_keep("json-tools");
}
