//! A worker's life: one call after another, with the games going on in between.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rokade_proto::{Client, explain, is_transient, v1};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use crate::cache::Cache;
use crate::call::Call;
use crate::jobs::Jobs;
use crate::materials::Materials;
use crate::slots::Slots;
use crate::{Backoff, speed};

/// After a call that lasted this long, reconnection starts again from short delays.
const STEADY: Duration = Duration::from_secs(5);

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
    /// Memory to give to hash tables.
    pub memory_mb: u64,
    /// Play this run and no other.
    pub only_run: Option<u64>,
    /// Measure the machine's speed at the start, without which it gets no wall-clock games.
    pub calibrate: bool,
    /// A folder for books that were fetched.
    pub cache: Option<PathBuf>,
}

impl Config {
    /// A worker that plays any run, and caches nothing on disk.
    pub fn new(name: String, cores: u32, memory_mb: u64) -> Self {
        Self {
            name,
            host: String::new(),
            cores,
            memory_mb,
            only_run: None,
            calibrate: true,
            cache: None,
        }
    }
}

/// Why a worker gave up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkerError {
    /// Its threads could not be started.
    #[error("cannot start the worker's threads: {0}")]
    Threads(#[from] std::io::Error),
    /// The coordinator will not have it, and trying again would not help.
    #[error("the coordinator refuses this worker: {0}")]
    Refused(String),
}

/// Works until `stop` fires, then hands its work back. `connect` is called before each attempt to
/// reach the coordinator; an outage of any length is ridden out.
pub async fn run<F>(
    config: Config,
    connect: impl Fn() -> F,
    stop: CancellationToken,
) -> Result<(), WorkerError>
where
    F: Future<Output = Result<Client, Status>>,
{
    let hello = introduce(&config).await?;
    let memory_mb = usize::try_from(config.memory_mb).unwrap_or(usize::MAX);
    let mut jobs = Jobs::new(Slots::start(config.cores as usize, memory_mb)?);
    let materials = Arc::new(Mutex::new(Materials::new(config.cache.clone().map(Cache::new))));
    let (mut backoff, mut complaint) = (Backoff::default(), String::new());
    loop {
        let hello = v1::Hello { claims: jobs.claims(), ..hello.clone() };
        let open = async { Call::open(connect().await?, hello).await };
        let Some(call) = stop.run_until_cancelled(open).await else { return Ok(()) };
        let opened = Instant::now();
        let outcome = match call {
            Ok(call) => {
                announce(&config, &call.welcome);
                complaint.clear();
                call.work(&mut jobs, &materials, &stop).await
            }
            Err(status) => Err(status),
        };
        let Err(status) = outcome else { return Ok(()) };
        let cause = explain(&status);
        match status.code() {
            _ if is_transient(&status) => {}
            // Quarantined. A standing worker waits to be let back in.
            Code::FailedPrecondition if config.only_run.is_none() => jobs.cancel_all(),
            // What proxies and broken streams give.
            Code::Unknown | Code::Internal | Code::DeadlineExceeded => {}
            _ => return Err(WorkerError::Refused(cause)),
        }
        if cause != complaint && config.only_run.is_none() {
            tracing::warn!("{cause}; trying again");
        }
        complaint = cause;
        if opened.elapsed() >= STEADY {
            backoff.reset();
        }
        stop.run_until_cancelled(tokio::time::sleep(backoff.next_delay())).await;
    }
}

async fn introduce(config: &Config) -> std::io::Result<v1::Hello> {
    let (cores, calibrate) = (config.cores, config.calibrate);
    let measure =
        move || (v1::Build::current(), calibrate.then(|| speed::measure(cores)).flatten());
    let (build, nps) = tokio::task::spawn_blocking(measure).await?;
    Ok(v1::Hello {
        name: config.name.clone(),
        nonce: getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?,
        build: Some(build),
        cores,
        memory_mb: config.memory_mb,
        nps,
        only_run: config.only_run,
        claims: Vec::new(),
        host: config.host.clone(),
        platform: format!("{OS}-{ARCH}"),
    })
}

fn announce(config: &Config, welcome: &v1::Welcome) {
    tracing::info!(name = ?config.name, cores = config.cores, "connected");
    let (ours, theirs) = (v1::Build::current(), welcome.build.clone().unwrap_or_default());
    if ours.fingerprint != theirs.fingerprint {
        tracing::warn!(
            "this build, {}, plays differently from the coordinator's, {}, and gets none of its new runs",
            ours.label(),
            theirs.label().escape_debug()
        );
    }
}
