//! What `--sandbox` costs.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::Args;
use crate::games::{CHANGE, move_times};
use crate::programs::{Programs, stdout};
use crate::row::{Duel, Row};

/// The same games with and without it, from the command's start to its exit. Searches are short, so
/// that all else counts for much.
pub fn cost(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    const NODES: u32 = 1000;
    let play = |flag: &str| {
        let (data, pairs) = (programs.scratch()?, args.scaled(100));
        let line = format!(
            "match --set {CHANGE} --nodes {NODES} --hash 1 --pairs {pairs} --cores 1 --seed 1 {flag}"
        );
        let mut command = programs.rokade(data.path(), &line);
        command.arg(format!("--base=uci:{}", programs.engine().display()));
        let started = Instant::now();
        stdout(&mut command)?;
        let seconds = started.elapsed().as_secs_f64();
        Ok::<_, anyhow::Error>((
            move_times(&stdout(&mut programs.rokade(data.path(), "pgn 1"))?).len(),
            seconds,
        ))
    };
    let round = |round: u32| {
        // They take turns to go first.
        let (confined, free) = match round % 2 {
            0 => (play("--sandbox")?, play("")?),
            _ => play("").and_then(|free| Ok((play("--sandbox")?, free)))?,
        };
        ensure!(confined.0 == free.0, "the games differ, so their times do not compare");
        Ok((confined.0 as f64 / confined.1, free.0 as f64 / free.1))
    };
    let rounds = (0..args.rounds).map(round).collect::<Result<Vec<_>>>()?;
    let ratios: Vec<_> =
        rounds.iter().map(|(confined, free)| format!("{:.3}", confined / free)).collect();
    let measure = format!(
        "Moves a second of UCI engines in the sandbox against outside it, {NODES} nodes a move"
    );
    let mut row = Duel::median_of(rounds).row(measure, 1e3, "k moves/s");
    row.detail += &format!("; the rounds gave {}", ratios.join(", "));
    Ok(vec![row])
}
