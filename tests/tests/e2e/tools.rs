//! Commands that need no coordinator, and the engine over UCI.

use std::io::Write;
use std::process::{Command, Stdio};

use rokade_chess::Position;

use crate::harness::*;

fn last_line(output: &str) -> &str {
    output.lines().last().unwrap_or_default()
}

#[test]
fn perft_ends_with_the_published_count_and_makes_no_data_folder() {
    let site = Site::new();
    assert_eq!(last_line(&site.ok("perft 4")), "197281");
    assert_eq!(last_line(&site.ok("perft 0")), "1");
    for (flags, fen, nodes) in [
        ("", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", "97862"),
        (
            "--chess960",
            "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9",
            "12189",
        ),
    ] {
        let perft = Process::start(site.command(&format!("perft 3 {flags} --fen")).arg(fen));
        assert_eq!(last_line(&perft.finish().exits(0).stdout), nodes);
    }
    assert!(!site.path("data").exists());
}

#[test]
fn both_binaries_bench_the_same_nodes() {
    let engine = Process::start(Command::new(binary("rokade-engine")).arg("bench"));
    let nodes = [Site::new().ok("bench"), engine.finish().exits(0).stdout].map(|output| {
        let words: Vec<_> = last_line(&output).split(' ').collect();
        let [nodes, "nodes", nps, "nps"] = words[..] else { panic!("{output}") };
        assert!(nps.parse::<u64>().unwrap() > 0);
        nodes.parse::<u64>().unwrap()
    });
    assert!(nodes[0] > 0 && nodes[0] == nodes[1], "{nodes:?}");
}

#[test]
fn stats_gives_a_verdict_with_its_unit_and_valid_json_at_the_edges() {
    let site = Site::new();
    let line = "stats --penta 52,2212,5759,2484,57 --bounds 0,4";
    assert_mentions(&site.ok(line), &["accepted", "[0, 4] nElo"]);
    assert_mentions(&site.ok(&format!("{line} --model logistic")), &["[0, 4] Elo"]);
    for penta in ["0,0,0,0,0", "0,0,1000,0,0", "1,0,0,0,0"] {
        let stats = site.json(&format!("stats --penta {penta}"));
        assert_ne!(stats["elo_margin"], 0.0);
        assert!(!site.ok(&format!("stats --penta {penta}")).contains("NaN"));
    }
}

#[test]
fn the_engine_speaks_uci_and_answers_while_it_searches() {
    let mut engine = Process::start_with(&mut Command::new(binary("rokade-engine")), |command| {
        command.stdin(Stdio::piped());
    });
    let (mut input, mut seen) = (engine.child.stdin.take().unwrap(), 0);
    let mut ask = |commands: &str, answer: &str| {
        writeln!(input, "{commands}").unwrap();
        let said = engine.wait_for(answer, |engine| {
            let said = engine.stdout().split_off(seen);
            let complete = said.rfind('\n').map(|end| said[..=end].to_owned());
            complete.filter(|said| said.lines().any(|line| line.starts_with(answer)))
        });
        seen += said.len();
        said
    };
    let options = ["Threads", "Hash", "UCI_Chess960", "material.knight.mg"];
    assert_mentions(&ask("uci", "uciok"), &options);
    ask("setoption name Threads value 2\nucinewgame\nisready", "readyok");

    let mate = ask("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo depth 4", "bestmove");
    assert_mentions(&mate, &["score mate 1", "bestmove a1a8"]);

    assert!(!ask("position startpos\ngo infinite\nisready", "readyok").contains("bestmove"));
    let stopped = ask("stop", "bestmove");
    let best = last_line(&stopped).split(' ').nth(1).unwrap();
    assert!(Position::start().parse_uci(best).is_ok(), "{stopped}");

    writeln!(input, "quit").unwrap();
    engine.finish().exits(0);
}
