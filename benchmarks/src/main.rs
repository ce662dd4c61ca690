//! Measures the figures in `docs/performance.md`, and prints them as its tables. It reads `/proc`,
//! so it needs Linux, and an otherwise idle machine.

mod beside;
mod branches;
mod endings;
mod engine;
mod export;
mod fastchess;
mod games;
mod listing;
mod load;
mod programs;
mod row;
mod sandbox;
mod shared;
mod usage;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use rokade_engine::ParamSet;

use crate::programs::Programs;
use crate::row::Row;

/// The simulated workers take their CPU time from the coordinator that they load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Rokade's benchmarks. The peers `ethereal-chess`, `stockfish` and `fastchess` are taken from PATH.
#[derive(Parser)]
struct Args {
    /// What to measure [default: everything but `shared` and `branches`, which take long]
    which: Vec<Benchmark>,
    /// Times that each side of a ratio is measured, in turn; the median ratio counts
    #[arg(long, default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Multiplies the pairs that are played and the runs that are listed; `load`, `pools` and `shared`
    /// have their own sizes
    #[arg(long, value_name = "X", default_value = "1")]
    scale: f64,
    /// Take our `rokade` and `rokade-engine` from this folder, and do not build them
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,
    /// Measure ours against the `rokade` and `rokade-engine` in this folder, and not against peers
    #[arg(long, value_name = "DIR")]
    beside: Option<PathBuf>,
    /// In `export`, take the compact export from the `rokade` in this folder [default: ours]
    #[arg(long, value_name = "DIR")]
    released: Option<PathBuf>,
    /// The Syzygy tables by which `endings` knows the outcomes; without them it is left out
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,
    #[command(flatten)]
    load: load::Settings,
    #[command(flatten)]
    shared: shared::Settings,
    #[command(flatten)]
    branches: branches::Settings,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    Perft,
    Search,
    Portable,
    Threads,
    Endings,
    #[value(alias = "fastchess")]
    Games,
    Uci,
    Sandbox,
    SearchShare,
    WorkerMemory,
    Listing,
    Review,
    Export,
    ExportScale,
    FarOpening,
    Load,
    Pools,
    BusyCores,
    Shared,
    Branches,
}

impl Args {
    /// A count of pairs or runs at the scale that was asked for.
    fn scaled(&self, count: usize) -> usize {
        (count as f64 * self.scale).ceil() as usize
    }

    fn against_peers(&self, benchmark: Benchmark, programs: &Programs) -> Result<Vec<Row>> {
        match benchmark {
            Benchmark::Perft => engine::perft(programs, self.rounds),
            Benchmark::Search => engine::search(programs, self.rounds),
            Benchmark::Portable => engine::portable(programs, self.rounds),
            Benchmark::Threads => engine::threads(programs, self.rounds),
            Benchmark::Games => fastchess::embedded(programs, self),
            Benchmark::Uci => fastchess::external(programs, self),
            _ => self.alone(benchmark, programs),
        }
    }

    /// One build's own figures, measured once.
    fn alone(&self, benchmark: Benchmark, programs: &Programs) -> Result<Vec<Row>> {
        match benchmark {
            Benchmark::Perft => engine::perft_alone(programs),
            Benchmark::Search => engine::search_alone(programs),
            Benchmark::Portable => bail!("`portable` compares two builds of this tree"),
            Benchmark::Threads => engine::threads_alone(programs),
            Benchmark::Endings => {
                let tables = self.syzygy.as_deref().context("`endings` needs --syzygy")?;
                endings::run(tables, &ParamSet::default(), self.scaled(100))
            }
            Benchmark::Games => fastchess::embedded_alone(programs, self),
            Benchmark::Uci => fastchess::external_alone(programs, self),
            Benchmark::Sandbox => sandbox::cost(programs, self),
            Benchmark::SearchShare => games::search_share(programs, self),
            Benchmark::WorkerMemory => games::worker_memory(programs, self),
            Benchmark::Listing => listing::run(programs, self),
            Benchmark::Review => load::review::run(programs, self),
            Benchmark::Export => export::against_compact(programs, self),
            Benchmark::ExportScale => export::scale(programs, self),
            Benchmark::FarOpening => export::far_opening(programs, self),
            Benchmark::Load => load::run(programs, &self.load),
            Benchmark::Pools => load::pools::rate(programs, &self.load),
            Benchmark::BusyCores => load::pools::busy(programs, &self.load, self.scale),
            Benchmark::Shared => shared::run(programs, &self.shared),
            Benchmark::Branches => branches::run(programs, &self.branches),
        }
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    ensure!(args.scale > 0.0 && args.scale <= 10.0, "--scale must be above 0, and at most 10");
    let other = args.beside.as_deref().map(Programs::ready).transpose()?;
    let mut which = args.which.clone();
    if which.is_empty() {
        which.extend(Benchmark::value_variants());
        which.retain(|benchmark| match benchmark {
            Benchmark::Shared | Benchmark::Branches => false,
            // It plays the engine of this tree, whichever the binaries are.
            Benchmark::Endings => other.is_none() && args.syzygy.is_some(),
            // The other build may be one without these features.
            Benchmark::Portable
            | Benchmark::Sandbox
            | Benchmark::Review
            | Benchmark::Export
            | Benchmark::ExportScale
            | Benchmark::FarOpening
            | Benchmark::Pools
            | Benchmark::BusyCores => other.is_none(),
            _ => true,
        });
    }
    let ours = args.binaries.as_deref().map_or_else(Programs::build, Programs::ready)?;
    if other.is_none() && which.iter().any(|b| matches!(b, Benchmark::Perft | Benchmark::Portable))
    {
        ours.build_native()?;
    }

    println!("| Measure | Result | Detail |\n|---|---|---|");
    let mut failures = 0;
    for benchmark in which {
        let rows = match &other {
            Some(other) => {
                beside::compare([&ours, other], args.rounds, |it| args.alone(benchmark, it))
            }
            None => args.against_peers(benchmark, &ours),
        };
        match rows {
            Ok(rows) => {
                for Row { measure, result, detail, .. } in rows {
                    println!("| {measure} | {result} | {detail} |");
                }
            }
            Err(error) => {
                eprintln!("error: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} benchmarks could not be run");
    Ok(())
}
