//! Training data: what an export costs, and how soon a far opening is played.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::{Result, ensure};

use crate::programs::{Programs, Running, number, stdout};
use crate::row::{Duel, Row};
use crate::{Args, load, usage};

/// Of a whole `rokade export`, which has its coordinator in the same process.
struct Cost {
    cpu_seconds: f64,
    seconds: f64,
    peak_mib: f64,
    games: f64,
    positions: f64,
}

fn export(programs: &Programs, data: &Path, flags: &str) -> Result<Cost> {
    let out = programs.scratch()?;
    let mut command = programs.rokade(data, &format!("export 1 --json --format {flags} --out"));
    command.arg(out.path().join("file")).stdout(Stdio::piped());
    let (cpu_before, started) = (usage::children_cpu_seconds()?, Instant::now());
    let (mut export, mut peak_mib) = (Running(command.spawn()?), 0.0);
    while export.0.try_wait()?.is_none() {
        // A process that has ended has no figure.
        peak_mib = usage::memory(export.0.id(), "VmHWM").unwrap_or(peak_mib);
        thread::sleep(Duration::from_millis(5));
    }
    let (cpu_seconds, seconds) =
        (usage::children_cpu_seconds()? - cpu_before, started.elapsed().as_secs_f64());
    ensure!(export.0.wait()?.success(), "`export --format {flags}` failed");
    let written = export.0.stdout.take().map(io::read_to_string).transpose()?;
    let written = serde_json::from_str(&written.unwrap_or_default())?;
    let (games, positions) = (number(&written, "games")?, number(&written, "positions")?);
    Ok(Cost { cpu_seconds, seconds, peak_mib, games, positions })
}

/// Real games, which the other build plays and ours opens in a copy of its folder.
pub fn against_compact(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let released = args.released.as_deref().map(Programs::ready).transpose()?;
    let (other, games) = (released.as_ref().unwrap_or(programs), args.scaled(40_000));
    let (theirs, ours) = (programs.scratch()?, programs.scratch()?);
    let datagen = format!("datagen --games {games} --nodes 100 --seed 1 --resign off --draw off");
    stdout(&mut other.rokade(theirs.path(), &datagen))?;
    stdout(other.rokade(theirs.path(), "backup").arg(ours.path().join("rokade.db")))?;
    stdout(&mut programs.rokade(ours.path(), "runs"))?;

    let measure = |format: &str| {
        let round = |_| {
            Ok((export(programs, ours.path(), format)?, export(other, theirs.path(), "compact")?))
        };
        let rounds = (0..args.rounds).map(round).collect::<Result<Vec<_>>>()?;
        let duel = Duel::median_of(rounds.iter().map(|(a, b)| (a.cpu_seconds, b.cpu_seconds)));
        let mut row =
            duel.row(format!("CPU time of `{format}` against the compact export"), 1.0, "s");
        let (peak, own) = (rounds.iter().map(|it| it.0.peak_mib).fold(0.0, f64::max), &rounds[0].0);
        row.detail +=
            &format!("; {} positions of {} games, in {peak:.0} MiB", own.positions, own.games);
        Ok(row)
    };
    let mut rows = ["viri", "bullet"].map(measure).into_iter().collect::<Result<Vec<_>>>()?;
    rows.push(disk(programs, args.scaled(2000))?);
    Ok(rows)
}

/// With the settings of the preset, but for its nodes.
fn disk(programs: &Programs, games: usize) -> Result<Row> {
    let data = programs.scratch()?;
    let (data, file) = (data.path(), data.path().join("file"));
    let run = |words: &str| stdout(&mut programs.rokade(data, words));
    let datagen =
        "datagen --random-plies 8 --soft-nodes 500 --seed 1 --resign off --draw off --games";
    run(&format!("{datagen} 1"))?;
    let empty = usage::database_bytes(data);
    run(&format!("{datagen} {games}"))?;
    let stored = || (usage::database_bytes(data) - empty) / games as f64;
    let exported = |format: &str| {
        stdout(programs.rokade(data, &format!("export 2 --format {format} --out")).arg(&file))?;
        Ok::<_, anyhow::Error>(fs::metadata(&file)?.len() / games as u64)
    };
    let (whole, viri, bullet) = (stored(), exported("viri")?, exported("bullet")?);
    run("prune 2")?;
    let plies = (viri - 36) / 4;
    let detail = format!(
        "{plies} plies; {:.0} bytes once pruned, {viri} as `viri`, {bullet} as `bullet`",
        stored()
    );
    Ok(Row::new("A game in the database", format!("{whole:.0} bytes"), detail))
}

/// Simulated games: a tenth of `--games`, and then all of them.
pub fn scale(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for games in [10, 1].map(|part| args.scaled(args.load.games as usize / part)) {
        let data = load::stored_games(programs, &args.load, games)?;
        for flags in ["viri", "bullet", "bullet --unique"] {
            let Cost { cpu_seconds, seconds, peak_mib, games, .. } =
                export(programs, data.path(), flags)?;
            rows.push(Row::new(
                format!("`{flags}` of {games} games"),
                format!("{:.1} µs of CPU time a game", 1e6 * cpu_seconds / games),
                format!("{seconds:.1} s, {peak_mib:.0} MiB"),
            ));
        }
    }
    Ok(rows)
}

/// A whole command that plays one game. Each round has another seed, and so other games.
pub fn far_opening(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let time = |seed: u32, skipped: u64| {
        let line = format!(
            "datagen --games 1 --random-plies 8 --nodes 1 --seed {seed} --skip-openings {skipped}"
        );
        let (data, started) = (programs.scratch()?, Instant::now());
        stdout(&mut programs.rokade(data.path(), &line)).map(|_| started.elapsed().as_secs_f64())
    };
    let round = |seed| Ok((time(seed, 10_000_000)?, time(seed, 0)?));
    let duel = Duel::median_of((0..10 * args.rounds).map(round).collect::<Result<Vec<_>>>()?);
    Ok(vec![duel.row(
        "Time to the end of a first game at index ten million, against at zero",
        1e-3,
        "ms",
    )])
}
