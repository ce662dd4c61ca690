//! What `--sandbox` costs.

use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};

use crate::Args;
use crate::games::{CHANGE, move_times};
use crate::programs::{Programs, stdout};
use crate::row::{Duel, Row};

/// The same games with and without it, from the command's start to its exit. Searches are short, so
/// that all else counts for much. The two play at the same time, each on one CPU, and then change
/// CPUs: a machine's speed drifts by far more than the difference that is sought.
pub fn cost(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    const NODES: u32 = 1000;
    let play = |flag: &str, cpu: usize| {
        pin(cpu)?;
        let (data, pairs) = (programs.scratch()?, args.scaled(50));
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
    let together = |cpu: usize| {
        let [confined, free] = thread::scope(|scope| {
            let sides = [("--sandbox", cpu), ("", 1 - cpu)];
            let threads = sides.map(|(flag, cpu)| scope.spawn(move || play(flag, cpu)));
            threads.map(|thread| thread.join().map_err(|_| anyhow!("a side panicked"))?)
        });
        let (confined, free) = (confined?, free?);
        ensure!(confined.0 == free.0, "the games differ, so their times do not compare");
        Ok((free.0 as f64, confined.1, free.1))
    };
    let round = |_| {
        let (first, second) = (together(0)?, together(1)?);
        let moves = first.0 + second.0;
        Ok((moves / (first.1 + second.1), moves / (first.2 + second.2)))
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

/// Keeps this thread, and so all that it starts, on the `nth` of the CPUs that it may use.
fn pin(nth: usize) -> Result<()> {
    let allowed = core_affinity::get_core_ids().unwrap_or_default();
    let is_pinned = allowed.get(nth).is_some_and(|&cpu| core_affinity::set_for_current(cpu));
    ensure!(is_pinned, "it needs two CPUs");
    Ok(())
}
