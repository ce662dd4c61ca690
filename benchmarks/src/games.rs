//! What it costs to play games, beyond the search.

use anyhow::{Context, Result};

use crate::programs::{Programs, Running, stdout};
use crate::{Row, usage};

/// Dev's one difference from base.
pub const CHANGE: &str = "material.knight.mg=335";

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
pub fn move_times(pgn: &str) -> Vec<f64> {
    let time = |comment: &str| {
        let mut words = comment.split(['}', ',', ' ', '\n']);
        words.next().filter(|score| score.contains('/'))?;
        words.next()?.strip_suffix('s')?.parse().ok()
    };
    pgn.split('{').skip(1).filter_map(time).collect()
}
