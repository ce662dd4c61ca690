//! A fleet of simulated workers against a real `rokade serve`, on loopback.

mod fleet;
mod invent;
mod probe;

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rokade_proto::Trust;

use self::fleet::Fleet;
use self::probe::Probe;
use crate::programs::{Programs, json, number, stdout};
use crate::row::Row;
use crate::usage;

/// Whatever happens, a phase ends after this long.
const PATIENCE: Duration = Duration::from_secs(600);
const SHOW_INTERVAL: Duration = Duration::from_millis(200);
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
    games: u64,
}

/// The state of things at one moment.
#[derive(Clone, Copy)]
struct Sample {
    at: Instant,
    pairs: u64,
    memory: f64,
    cpu: f64,
    show: Duration,
}

pub fn run(programs: &Programs, settings: &Settings) -> Result<Vec<Row>> {
    let files = rlimit::increase_nofile_limit(1 << 20)?;
    ensure!(files > u64::from(settings.connections) + 100, "only {files} files may be open");
    // Beyond those stored: the pairs in flight, and those of the last moments.
    let pairs =
        settings.games / 2 + 4 * u64::from(settings.workers) + 4 * u64::from(settings.offered);
    let stock = invent::stock(SEED, pairs)?;
    let scratch = programs.scratch()?;
    let data = scratch.path();
    let started = Instant::now();
    let (serve, about) = programs.serve(data, "--tls --listen 127.0.0.1:0")?;
    let empty_start = started.elapsed();
    let url = about["url"].as_str().context("no url")?;
    let rokade = |words: &str| programs.rokade(data, &format!("{words} --server {url}"));

    let mut probe = Probe::new(&rokade("show 1 --json"))?;
    let trust = Trust::Pin(about["pin"].as_str().context("no pin")?.parse()?);
    let token = fs::read_to_string(data.join("worker.token"))?;
    let fleet = Fleet::start(&url.parse()?, &trust, &token, settings, stock)?;
    let mut watch = |pid: u32, done: &dyn Fn(&Sample) -> bool| -> Result<Vec<Sample>> {
        let (mut samples, began) = (Vec::new(), Instant::now());
        while !samples.last().is_some_and(done) {
            ensure!(
                began.elapsed() < PATIENCE,
                "the coordinator did not get there in {PATIENCE:?}"
            );
            thread::sleep(SHOW_INTERVAL);
            let at = Instant::now();
            let pairs = fleet.counts.stored.load(Relaxed);
            let show = probe.time()?;
            samples.push(Sample {
                at,
                pairs,
                memory: usage::memory(pid, "VmRSS")?,
                cpu: usage::cpu_seconds(pid)?,
                show,
            });
        }
        Ok(samples)
    };
    let all_connected =
        |_: &Sample| fleet.counts.connected.load(Relaxed) == u64::from(settings.workers);

    // A wall clock, as on Fishtest: the games are checked, and the workers compared, but no audit
    // finds out that they were never searched.
    stdout(&mut rokade(&format!(
        "match --set tempo.mg=1 --tc 10+0.1 --pairs {pairs} --seed {SEED} --detach"
    )))?;
    watch(serve.0.id(), &all_connected)?;
    let steady = watch(serve.0.id(), &|sample| 2 * sample.pairs >= settings.games)?;
    ensure!(all_connected(&steady[0]), "workers were dropped");
    let peak = usage::memory(serve.0.id(), "VmHWM")?;
    let (unwanted, address) =
        (fleet.counts.unwanted.load(Relaxed), url.trim_start_matches("https://"));

    drop(serve);
    thread::sleep(Duration::from_secs(1));
    let acknowledged = fleet.counts.stored.load(Relaxed);
    fleet.counts.idle.store(true, Relaxed);
    let started = Instant::now();
    let (serve, _) = programs.serve(data, &format!("--tls --listen {address}"))?;
    let full_start = started.elapsed();
    let storm = watch(serve.0.id(), &all_connected)?;
    let storm_seconds = started.elapsed().as_secs_f64();
    let workers = json(&mut rokade("workers --all"))?;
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
        disk(data, stored),
        Row::new(
            "Start after SIGKILL, with those games stored",
            format!("{} ms", full_start.as_millis()),
            format!(
                "{} ms when empty; all {acknowledged} acknowledged pairs were there",
                empty_start.as_millis()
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
    let over = |part: &[Sample], of: fn(&Sample) -> f64| {
        let (first, last) = (&part[0], &part[part.len() - 1]);
        (of(last) - of(first)) / (last.at - first.at).as_secs_f64()
    };
    let rate = |part| over(part, |sample| sample.pairs as f64);
    let cores = over(samples, |sample| sample.cpu);
    let cpu_a_pair = 1e6 * cores / rate(samples);
    let third = samples.len().div_ceil(3);
    let (early, late) = (&samples[..third], &samples[samples.len() - third..]);
    let Settings { workers, connections, offered, games } = settings;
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
