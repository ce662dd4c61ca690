//! A coordinator on a new data folder, its fleet, and the samples that are taken of them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fs, process::Command, thread};

use anyhow::{Context, Result, ensure};
use rokade_proto::Trust;
use tempfile::TempDir;

use super::Settings;
use super::fleet::Fleet;
use super::invent::Stock;
use super::probe::Probe;
use crate::programs::{Programs, Running, stdout};
use crate::usage;

/// Whatever happens, a phase ends after this long.
const PATIENCE: Duration = Duration::from_secs(600);
const SHOW_INTERVAL: Duration = Duration::from_millis(200);

/// The state of things at one moment.
#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Instant,
    pub pairs: u64,
    pub memory: f64,
    pub cpu: f64,
    pub show: Duration,
}

/// By how much something grew in a second, from the first sample to the last.
pub fn growth(samples: &[Sample], of: fn(&Sample) -> f64) -> f64 {
    let (first, last) = (&samples[0], &samples[samples.len() - 1]);
    (of(last) - of(first)) / (last.at - first.at).as_secs_f64()
}

pub struct Site<'a> {
    pub fleet: Fleet,
    pub url: String,
    /// How long the coordinator took to start.
    pub empty_start: Duration,
    pub data: TempDir,
    programs: &'a Programs,
    settings: &'a Settings,
    probe: Probe,
}

impl<'a> Site<'a> {
    /// It comes with its coordinator, which the caller may kill.
    pub fn start(
        programs: &'a Programs,
        settings: &'a Settings,
        stock: &Arc<Stock>,
    ) -> Result<(Self, Running)> {
        let files = rlimit::increase_nofile_limit(1 << 20)?;
        ensure!(files > u64::from(settings.connections) + 100, "only {files} files may be open");
        let (data, started) = (programs.scratch()?, Instant::now());
        let (serve, about) = programs.serve(data.path(), "--tls --listen 127.0.0.1:0")?;
        let empty_start = started.elapsed();
        let url = about["url"].as_str().context("no url")?.to_owned();
        let probe =
            Probe::new(&programs.rokade(data.path(), &format!("show 1 --json --server {url}")))?;
        let trust = Trust::Pin(about["pin"].as_str().context("no pin")?.parse()?);
        let token = fs::read_to_string(data.path().join("worker.token"))?;
        let fleet = Fleet::start(&url.parse()?, &trust, &token, settings, stock)?;
        Ok((Self { fleet, url, empty_start, data, programs, settings, probe }, serve))
    }

    pub fn rokade(&self, words: &str) -> Command {
        self.programs.rokade(self.data.path(), &format!("{words} --server {}", self.url))
    }

    /// Submits a run, and samples it from when all workers are there until the games are stored.
    pub fn play(&mut self, serve: &Running, run: &str) -> Result<Vec<Sample>> {
        // A wall clock, as on Fishtest: the games are checked, and the workers compared, but no audit
        // finds out that they were never searched.
        stdout(&mut self.rokade(&format!("{run} --tc 10+0.1 --seed {} --detach", super::SEED)))?;
        self.gather(serve)?;
        let games = self.settings.games;
        let samples = self.watch(serve, |_, sample| 2 * sample.pairs >= games)?;
        ensure!(samples.len() > 1, "the games were stored before all workers had come");
        ensure!(self.is_complete(), "workers were dropped");
        Ok(samples)
    }

    /// Samples until all workers are connected.
    pub fn gather(&mut self, serve: &Running) -> Result<Vec<Sample>> {
        self.watch(serve, |site, _| site.is_complete())
    }

    fn is_complete(&self) -> bool {
        self.fleet.counts.connected.load(Relaxed) == u64::from(self.settings.workers)
    }

    fn watch(
        &mut self,
        serve: &Running,
        done: impl Fn(&Self, &Sample) -> bool,
    ) -> Result<Vec<Sample>> {
        let (mut samples, began, pid) = (Vec::new(), Instant::now(), serve.0.id());
        while !samples.last().is_some_and(|last| done(self, last)) {
            ensure!(
                began.elapsed() < PATIENCE,
                "the coordinator did not get there in {PATIENCE:?}"
            );
            thread::sleep(SHOW_INTERVAL);
            let (at, pairs) = (Instant::now(), self.fleet.counts.stored.load(Relaxed));
            let show = self.probe.time()?;
            let (memory, cpu) = (usage::memory(pid, "VmRSS")?, usage::cpu_seconds(pid)?);
            samples.push(Sample { at, pairs, memory, cpu, show });
        }
        Ok(samples)
    }
}
