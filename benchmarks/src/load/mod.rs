//! A fleet of simulated workers against a real `rokade serve`, on loopback.

mod fleet;
mod invent;
pub mod pools;
mod probe;
pub mod review;
mod site;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tempfile::TempDir;

use self::invent::Stock;
use self::site::{Sample, Site, growth};
use crate::programs::{Programs, json, number, stdout};
use crate::row::Row;
use crate::usage;

const SEED: u64 = 1;

#[derive(Args)]
#[command(next_help_heading = "Load")]
pub struct Settings {
    /// Simulated workers, of one core each
    #[arg(long, default_value = "20000")]
    workers: u32,
    /// TLS connections that they share
    #[arg(long, default_value = "10000")]
    connections: u32,
    /// Pairs a second that they play if they never wait
    #[arg(long, default_value = "5500")]
    offered: u32,
    /// Games to store
    #[arg(long, default_value = "1000000")]
    pub games: u64,
    /// Simulated cores in `busy-cores`, which takes none of the sizes above
    #[arg(long, default_value = "1000", value_parser = clap::value_parser!(u32).range(1..))]
    cores: u32,
}

impl Settings {
    fn stock(&self) -> Result<Arc<Stock>> {
        // Beyond those stored: the pairs in flight, and those of the last moments.
        let pairs = self.games / 2 + 4 * u64::from(self.workers) + 4 * u64::from(self.offered);
        invent::stock(SEED, pairs).map(Arc::new)
    }
}

fn ordinary_run(stock: &Stock) -> String {
    format!("match --set tempo.mg=1 --pairs {}", stock.len())
}

/// A data folder whose run 1 is a stopped match of about so many `games`.
pub fn stored_games(programs: &Programs, settings: &Settings, games: usize) -> Result<TempDir> {
    // The pairs that wait for an earlier one when the run is stopped do not count.
    let games = games as u64 + 30_000;
    let settings = Settings { workers: 200, connections: 20, offered: 20_000, games, ..*settings };
    let stock = settings.stock()?;
    let (mut site, serve) = Site::start(programs, &settings, &stock)?;
    site.play(&serve, &ordinary_run(&stock))?;
    stdout(&mut site.rokade("stop 1"))?;
    // The coordinator stores a long run's history within five seconds.
    thread::sleep(Duration::from_secs(6));
    let Site { data, fleet, .. } = site;
    drop((fleet, serve, stock));
    Ok(data)
}

pub fn run(programs: &Programs, settings: &Settings) -> Result<Vec<Row>> {
    let stock = settings.stock()?;
    let (mut site, serve) = Site::start(programs, settings, &stock)?;
    let steady = site.play(&serve, &ordinary_run(&stock))?;
    let peak = usage::memory(serve.0.id(), "VmHWM")?;
    let unwanted = site.fleet.counts.unwanted.load(Relaxed);
    let address = site.url.trim_start_matches("https://");

    drop(serve);
    thread::sleep(Duration::from_secs(1));
    let acknowledged = site.fleet.counts.stored.load(Relaxed);
    site.fleet.counts.idle.store(true, Relaxed);
    let started = Instant::now();
    let (serve, _) = programs.serve(site.data.path(), &format!("--tls --listen {address}"))?;
    let full_start = started.elapsed();
    let storm = site.gather(&serve)?;
    let storm_seconds = started.elapsed().as_secs_f64();
    let workers = json(&mut site.rokade("workers --all"))?;
    let stored = workers
        .as_array()
        .context("no list")?
        .iter()
        .map(|w| number(w, "pairs"))
        .sum::<Result<f64>>()?;
    ensure!(
        stored >= acknowledged as f64,
        "{acknowledged} pairs were acknowledged, and {stored} are stored"
    );

    let mut rows = throughput(settings, &steady, peak, unwanted);
    rows.extend([
        disk(site.data.path(), stored),
        Row::new(
            "Start after SIGKILL, with those games stored",
            format!("{} ms", full_start.as_millis()),
            format!(
                "{} ms when empty; all {acknowledged} acknowledged pairs were there",
                site.empty_start.as_millis()
            ),
        )
        .cost(1e3 * full_start.as_secs_f64(), "ms"),
        Row::new(
            "All workers back after that",
            format!("{storm_seconds:.0} s"),
            format!("the slowest `show` meanwhile took {} ms", percentile(&storm, 1.0)),
        )
        .cost(storm_seconds, "s"),
    ]);
    Ok(rows)
}

fn throughput(settings: &Settings, samples: &[Sample], peak: f64, unwanted: u64) -> Vec<Row> {
    let rate = |part| growth(part, |sample| sample.pairs as f64);
    let cores = growth(samples, |sample| sample.cpu);
    let cpu_a_pair = 1e6 * cores / rate(samples);
    let third = samples.len().div_ceil(3);
    let (early, late) = (&samples[..third], &samples[samples.len() - third..]);
    let Settings { workers, connections, offered, games, .. } = settings;
    vec![
        Row::new(
            format!(
                "Checked, durable pairs a second, from {workers} workers on {connections} connections"
            ),
            format!("{:.0}", rate(samples)),
            format!(
                "of {offered} offered; {:.0} in the first third of {games} games, {:.0} in the last; \
                 {unwanted} unwanted",
                rate(early),
                rate(late),
            ),
        ).speed(rate(samples), "pairs/s"),
        Row::new(
            "The coordinator's CPU time for a pair",
            format!("{cpu_a_pair:.0} µs"),
            format!("it used {cores:.2} cores"),
        ).cost(cpu_a_pair, "µs"),
        Row::new(
            "The coordinator's peak memory",
            format!("{peak:.0} MiB"),
            format!(
                "{:.0} MiB after the first third, {:.0} at the end",
                early[third - 1].memory,
                late[third - 1].memory
            ),
        ).cost(peak, "MiB"),
        Row::new(
            "`rokade show` meanwhile, 99th percentile",
            format!("{} ms", percentile(samples, 0.99)),
            format!("median {} ms, of {} whole commands", percentile(samples, 0.5), samples.len()),
        ).cost(percentile(samples, 0.99) as f64, "ms"),
    ]
}

fn disk(data: &Path, pairs: f64) -> Row {
    let bytes = usage::database_bytes(data) / (2.0 * pairs);
    let detail = format!("database and log, for games of {} plies", invent::PLIES);
    Row::new("A simulated game on disk", format!("{bytes:.0} bytes"), detail).cost(bytes, "bytes")
}

/// Of the times that `show` took, in milliseconds.
fn percentile(samples: &[Sample], share: f64) -> u128 {
    let mut times: Vec<_> = samples.iter().map(|sample| sample.show).collect();
    times.sort();
    times[(share * times.len() as f64).ceil() as usize - 1].as_millis()
}
