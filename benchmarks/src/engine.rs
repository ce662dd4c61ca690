//! The speed of move generation and of search.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::programs::{Programs, json, number, peer, stdout};
use crate::row::{Duel, Row};

/// The start, Kiwipete, an endgame and a middlegame, each with a depth.
const PERFT: [(&str, u8); 4] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 5),
];

pub fn perft(programs: &Programs, rounds: u32) -> Result<Vec<Row>> {
    let duel = Duel::median(rounds, || {
        let (mut nodes, mut ours, mut theirs) = (0.0, 0.0, 0.0);
        for (fen, depth) in PERFT {
            let own = count_paths(programs, fen, depth)?;
            let cozy = stdout(programs.native("cozy-perft").arg(depth.to_string()).arg(fen))?;
            let (count, seconds) = cozy.trim().split_once(' ').context("no count")?;
            ensure!(count.parse::<f64>()? == number(&own, "nodes")?, "the counts differ for {fen}");
            nodes += number(&own, "nodes")?;
            ours += number(&own, "seconds")?;
            theirs += seconds.parse::<f64>()?;
        }
        Ok((nodes / ours, nodes / theirs))
    })?;
    Ok(vec![duel.row("Perft against cozy-chess with `pext`", 1e6, "M nodes/s")])
}

pub fn search(programs: &Programs, rounds: u32) -> Result<Vec<Row>> {
    let duel = Duel::median(rounds, || {
        let report = stdout(peer("ethereal-chess")?.arg("bench"))?;
        let nps = report.lines().find_map(|line| line.strip_prefix("NPS")?.split(':').nth(1));
        Ok((bench(Command::new(programs.engine()))?.1, nps.context("no NPS line")?.trim().parse()?))
    })?;
    Ok(vec![duel.row("`bench` against Ethereal 12's", 1e6, "M nodes/s")])
}

pub fn portable(programs: &Programs, rounds: u32) -> Result<Vec<Row>> {
    let duel = Duel::median(rounds, || {
        let portable = bench(Command::new(programs.engine()))?;
        let native = bench(programs.native("native-engine"))?;
        ensure!(portable.0 == native.0, "the two builds search different trees");
        Ok((portable.1, native.1))
    })?;
    Ok(vec![duel.row("Portable build against `target-cpu=native`", 1e6, "M nodes/s")])
}

pub fn threads(programs: &Programs, rounds: u32) -> Result<Vec<Row>> {
    let bench = |threads| {
        json(&mut programs.rokade(Path::new("unused"), &format!("bench --threads {threads}")))
    };
    let reports = (0..rounds).map(|_| Ok((bench(2)?, bench(1)?))).collect::<Result<Vec<_>>>()?;
    let duel = |field| -> Result<Duel> {
        let figures =
            reports.iter().map(|(two, one)| Ok((number(two, field)?, number(one, field)?)));
        Ok(Duel::median_of(figures.collect::<Result<Vec<_>>>()?))
    };
    Ok(vec![
        duel("nps")?.row("Two threads against one, speed", 1e6, "M nodes/s"),
        duel("seconds")?.row("Two threads against one, time to depth", 1.0, "s"),
    ])
}

pub fn perft_alone(programs: &Programs) -> Result<Vec<Row>> {
    let (mut nodes, mut seconds) = (0.0, 0.0);
    for (fen, depth) in PERFT {
        let report = count_paths(programs, fen, depth)?;
        nodes += number(&report, "nodes")?;
        seconds += number(&report, "seconds")?;
    }
    Ok(vec![Row::named("Perft").speed(nodes / seconds / 1e6, "M nodes/s")])
}

pub fn search_alone(programs: &Programs) -> Result<Vec<Row>> {
    let (_, nps) = bench(Command::new(programs.engine()))?;
    Ok(vec![Row::named("`rokade-engine bench`").speed(nps / 1e6, "M nodes/s")])
}

pub fn threads_alone(programs: &Programs) -> Result<Vec<Row>> {
    let report = json(&mut programs.rokade(Path::new("unused"), "bench --threads 2"))?;
    let nps = number(&report, "nps")?;
    Ok(vec![Row::named("`rokade bench --threads 2`").speed(nps / 1e6, "M nodes/s")])
}

fn count_paths(programs: &Programs, fen: &str, depth: u8) -> Result<serde_json::Value> {
    json(programs.rokade(Path::new("unused"), &format!("perft {depth} --fen")).arg(fen))
}

/// Nodes, and nodes a second.
fn bench(mut engine: Command) -> Result<(f64, f64)> {
    let output = stdout(engine.arg("bench"))?;
    let words: Vec<_> = output.lines().last().unwrap_or_default().split(' ').collect();
    let [nodes, "nodes", nps, "nps"] = words[..] else {
        anyhow::bail!("no bench line in {output}")
    };
    Ok((nodes.parse()?, nps.parse()?))
}
