//! What it costs to play games, beyond the search.

use anyhow::{Context, Result};

use crate::programs::{Programs, Running, stdout};
use crate::row::Row;
use crate::{Args, usage};

/// Dev's one difference from base.
pub const CHANGE: &str = "material.knight.mg=335";

pub fn search_share(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let data = programs.scratch()?;
    // With one slot, nothing else needs the search's core, so its wall time is CPU time.
    let pairs = args.scaled(300);
    let play = format!("match --set {CHANGE} --nodes 1000 --pairs {pairs} --cores 1 --seed 1");
    let before = usage::children_cpu_seconds()?;
    stdout(&mut programs.rokade(data.path(), &play))?;
    let total = usage::children_cpu_seconds()? - before;
    let searching: f64 =
        move_times(&stdout(&mut programs.rokade(data.path(), "pgn 1"))?).iter().sum();
    let share = 100.0 * searching / total;
    let (result, detail) = (format!("{share:.1}%"), format!("{searching:.1} of {total:.1} s"));
    Ok(vec![
        Row::new("Share of CPU time spent searching, 1000 nodes a move", result, detail)
            .speed(share, "%"),
    ])
}

pub fn worker_memory(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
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

    let first = args.scaled(500);
    let (early_games, games) = (2 * first, 20 * first);
    run(format!("match --set {CHANGE} --nodes 200 --hash {HASH_MB} --pairs {first} --seed 1"))?;
    let early = beyond_hash("VmRSS")?;
    run(format!("extend 1 --pairs {}", 9 * first))?;
    let (late, peak) = (beyond_hash("VmRSS")?, beyond_hash("VmHWM")?);
    let plies = move_times(&run("pgn 1".to_owned())?).len() / games;
    drop((worker, serve));
    // Opening and closing the database folds its log in.
    stdout(&mut programs.rokade(data.path(), "runs"))?;
    let bytes = usage::database_bytes(data.path()) / games as f64;

    let growth = format!("{early:.1} MB after {early_games} games, {late:.1} MB after {games}");
    let whole =
        format!("the whole database with its book, over {games} real games of {plies} plies");
    Ok(vec![
        Row::new("A worker's peak memory beyond its hash tables", format!("{peak:.1} MB"), growth)
            .cost(peak, "MB"),
        Row::new("A game on disk", format!("{bytes:.0} bytes"), whole).cost(bytes, "bytes"),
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
