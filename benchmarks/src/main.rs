//! Measures the figures in `docs/performance.md`, and prints them as its tables. It reads `/proc`,
//! so it needs Linux, and an otherwise idle machine.

mod engine;
mod fastchess;
mod games;
mod listing;
mod load;
mod programs;
mod usage;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::programs::Programs;

/// The simulated workers take their CPU time from the coordinator that they load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Rokade's benchmarks. The peers `ethereal-chess`, `stockfish` and `fastchess` are taken from PATH.
#[derive(Parser)]
struct Args {
    /// What to measure [default: everything]
    which: Vec<Benchmark>,
    /// Times that each side of a ratio is measured, in turn; the median ratio counts
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    #[command(flatten)]
    load: load::Settings,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    Perft,
    Search,
    Portable,
    Threads,
    Fastchess,
    Uci,
    SearchShare,
    WorkerMemory,
    Listing,
    Load,
}

/// One line of the table.
struct Row {
    measure: String,
    target: &'static str,
    result: String,
    detail: String,
}

impl Row {
    fn new(
        measure: impl Into<String>,
        target: &'static str,
        result: String,
        detail: String,
    ) -> Self {
        Self { measure: measure.into(), target, result, detail }
    }
}

/// Two figures that were measured one after the other.
#[derive(Clone, Copy)]
struct Duel {
    ours: f64,
    theirs: f64,
}

impl Duel {
    /// The round with the median ratio.
    fn median(rounds: u32, round: impl Fn() -> Result<(f64, f64)>) -> Result<Self> {
        Ok(Self::median_of((0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?))
    }

    fn median_of(rounds: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut all: Vec<_> =
            rounds.into_iter().map(|(ours, theirs)| Self { ours, theirs }).collect();
        all.sort_by(|a, b| (a.ours / a.theirs).total_cmp(&(b.ours / b.theirs)));
        all[(all.len() - 1) / 2]
    }

    /// A row whose detail gives both figures in multiples of `scale`.
    fn row(self, measure: impl Into<String>, target: &'static str, scale: f64, unit: &str) -> Row {
        let detail = format!("{:.2} against {:.2} {unit}", self.ours / scale, self.theirs / scale);
        Row::new(measure, target, format!("{:.2}×", self.ours / self.theirs), detail)
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let which = if args.which.is_empty() { Benchmark::value_variants() } else { &args.which };
    let native = which.iter().any(|b| matches!(b, Benchmark::Perft | Benchmark::Portable));
    let programs = Programs::build(native)?;
    println!("| Measure | Target | Result | Detail |\n|---|---|---|---|");
    let mut failures = 0;
    for benchmark in which {
        let rows = match benchmark {
            Benchmark::Perft => engine::perft(&programs, args.rounds),
            Benchmark::Search => engine::search(&programs, args.rounds),
            Benchmark::Portable => engine::portable(&programs, args.rounds),
            Benchmark::Threads => engine::threads(&programs, args.rounds),
            Benchmark::Fastchess => fastchess::embedded(&programs, args.rounds),
            Benchmark::Uci => fastchess::external(&programs, args.rounds),
            Benchmark::SearchShare => games::search_share(&programs),
            Benchmark::WorkerMemory => games::worker_memory(&programs),
            Benchmark::Listing => listing::run(&programs),
            Benchmark::Load => load::run(&programs, &args.load),
        };
        match rows {
            Ok(rows) => {
                for Row { measure, target, result, detail } in rows {
                    println!("| {measure} | {target} | {result} | {detail} |");
                }
            }
            Err(error) => {
                eprintln!("error: {error:#}");
                failures += 1;
            }
        }
    }
    anyhow::ensure!(failures == 0, "{failures} benchmarks could not be run");
    Ok(())
}
