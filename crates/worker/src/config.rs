//! A worker's settings.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

/// A worker's settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Names it across restarts.
    pub name: String,
    /// The name of its machine.
    pub host: String,
    /// Cores to fill.
    pub cores: u32,
    /// Memory to give to hash tables, and to the processes of external engines.
    pub memory_mb: u64,
    /// Play this run and no other.
    pub only_run: Option<u64>,
    /// Beside that, play these runs of the same user, and those that the ends of all of them start.
    pub more_runs: Vec<u64>,
    /// Measure the machine's speed at the start, without which it gets no wall-clock games.
    pub calibrate: bool,
    /// A folder for books and engines, which several workers may share. Without one, engines are
    /// kept in a temporary folder until the worker ends.
    pub cache: Option<PathBuf>,
    /// Build and run the programs that runs bring.
    pub allow_external: bool,
    /// A folder for the UCI traffic of each pair, in files named `run-R-pair-P.log`.
    pub transcripts: Option<PathBuf>,
    /// Keep each pair on CPUs of its own.
    pub affinity: bool,
    /// Stop after this long with nothing to play or to prepare.
    pub max_idle: Option<Duration>,
    /// The worker keeps the number of its builds and benches under way in this.
    pub building: Arc<AtomicUsize>,
}

impl Config {
    /// A worker that plays any run of the embedded engine, and caches nothing on disk.
    pub fn new(name: String, cores: u32, memory_mb: u64) -> Self {
        Self {
            name,
            host: String::new(),
            cores,
            memory_mb,
            only_run: None,
            more_runs: Vec::new(),
            calibrate: true,
            cache: None,
            allow_external: false,
            transcripts: None,
            affinity: false,
            max_idle: None,
            building: Arc::default(),
        }
    }
}
