//! What it costs to play games, beyond the search.

use std::path::Path;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rokade_arena::Book;

use crate::programs::{Programs, Running, peer, stdout};
use crate::{Duel, Row, usage};

/// Dev's one difference from base.
const CHANGE: &str = "material.knight.mg=335";

pub fn against_fastchess(programs: &Programs, rounds: u32) -> Result<Vec<Row>> {
    let cores = thread::available_parallelism()?.get();
    let mut rows = Vec::new();
    for (nodes, pairs_a_core, target) in [(100, 300, "≥ 2×"), (1000, 60, "≥ 1.1×")] {
        let pairs = pairs_a_core * cores;
        let duel = Duel::median(rounds, || {
            let scratch = programs.scratch()?;
            let folder = scratch.path();
            let mut epd = Vec::new();
            Book::builtin().write_epd(&mut epd)?;
            let openings: Vec<_> = epd.split_inclusive(|&byte| byte == b'\n').take(pairs).collect();
            fs::write(folder.join("book.epd"), openings.concat())?;

            let flags = format!("--nodes {nodes} --hash 1 --pairs {pairs} --cores {cores}");
            let ours = format!("match --set {CHANGE} --book book.epd --order sequential {flags}");
            let started = Instant::now();
            stdout(programs.rokade(&folder.join("data"), &ours).current_dir(folder))?;
            let our_seconds = started.elapsed().as_secs_f64();
            let our_moves =
                move_times(&stdout(&mut programs.rokade(&folder.join("data"), "pgn 1"))?).len();

            let started = Instant::now();
            fastchess(programs, folder, nodes, pairs, cores)?;
            let their_seconds = started.elapsed().as_secs_f64();
            let their_pgn = fs::read_to_string(folder.join("games.pgn"))?;
            ensure!(their_pgn.matches("[Result ").count() == 2 * pairs, "fastchess left games out");
            Ok((
                our_moves as f64 / our_seconds,
                move_times(&their_pgn).len() as f64 / their_seconds,
            ))
        })?;
        rows.push(duel.row(
            format!("Moves a second against fastchess, {nodes} nodes a move"),
            target,
            1e3,
            "k moves/s",
        ));
    }
    Ok(rows)
}

/// Plays the same match, with Rokade's default adjudication.
fn fastchess(
    programs: &Programs,
    folder: &Path,
    nodes: u32,
    pairs: usize,
    cores: usize,
) -> Result<String> {
    let flags = format!(
        "-engine name=dev option.{CHANGE} -engine name=base -openings file=book.epd format=epd \
         order=sequential -rounds {pairs} -repeat -concurrency {cores} -pgnout file=games.pgn \
         -resign movecount=3 score=600 twosided=true -draw movenumber=34 movecount=8 score=20 \
         -each nodes={nodes} option.Hash=1"
    );
    let engine = format!("cmd={}", programs.engine().display());
    stdout(peer("fastchess")?.current_dir(folder).args(flags.split_whitespace()).arg(engine))
}

pub fn search_share(programs: &Programs) -> Result<Vec<Row>> {
    let data = programs.scratch()?;
    // With one slot, nothing else needs the search's core, so its wall time is CPU time.
    let play = format!("match --set {CHANGE} --nodes 1000 --pairs 300 --cores 1 --seed 1");
    let before = usage::children_cpu_seconds()?;
    stdout(&mut programs.rokade(data.path(), &play))?;
    let total = usage::children_cpu_seconds()? - before;
    let searching: f64 =
        move_times(&stdout(&mut programs.rokade(data.path(), "pgn 1"))?).iter().sum();
    let (result, detail) =
        (format!("{:.1}%", 100.0 * searching / total), format!("{searching:.1} of {total:.1} s"));
    Ok(vec![Row::new(
        "Share of CPU time spent searching, 1000 nodes a move",
        "≥ 95%",
        result,
        detail,
    )])
}

pub fn worker_memory(programs: &Programs) -> Result<Vec<Row>> {
    const CORES: u32 = 2;
    const HASH_MB: u32 = 1;
    let data = programs.scratch()?;
    let (serve, about) = programs.serve(data.path(), "--listen 127.0.0.1:0")?;
    let server = format!("--server {}", about["url"].as_str().context("no url")?);
    let worker =
        Running(programs.rokade(data.path(), &format!("worker {server} --cores {CORES}")).spawn()?);
    let run =
        |words: String| stdout(&mut programs.rokade(data.path(), &format!("{words} {server}")));
    let beyond_hash = |field| {
        Ok::<_, anyhow::Error>(
            usage::memory(worker.0.id(), field)? - f64::from(2 * CORES * HASH_MB),
        )
    };

    run(format!("match --set {CHANGE} --nodes 200 --hash {HASH_MB} --pairs 500 --seed 1"))?;
    let early = beyond_hash("VmRSS")?;
    run("extend 1 --pairs 4500".to_owned())?;
    let (late, peak) = (beyond_hash("VmRSS")?, beyond_hash("VmHWM")?);
    let plies = move_times(&run("pgn 1".to_owned())?).len() / 10_000;
    drop((worker, serve));
    // Opening and closing the database folds its log in.
    stdout(&mut programs.rokade(data.path(), "runs"))?;
    let bytes = usage::database_bytes(data.path()) / 10_000.0;

    let growth = format!("{early:.1} MB after 1,000 games, {late:.1} MB after 10,000");
    let whole =
        format!("the whole database with its book, over 10,000 real games of {plies} plies");
    Ok(vec![
        Row::new(
            "A worker's peak memory beyond its hash tables",
            "≤ 50 MB, flat",
            format!("{peak:.1} MB"),
            growth,
        ),
        Row::new("A game on disk", "≤ 1 KB", format!("{bytes:.0} bytes"), whole),
    ])
}

/// The seconds in each comment such as `{+0.31/9 0.0123s}`: one for each move that was searched.
fn move_times(pgn: &str) -> Vec<f64> {
    let time = |comment: &str| {
        let mut words = comment.split(['}', ',', ' ', '\n']);
        words.next().filter(|score| score.contains('/'))?;
        words.next()?.strip_suffix('s')?.parse().ok()
    };
    pgn.split('{').skip(1).filter_map(time).collect()
}
