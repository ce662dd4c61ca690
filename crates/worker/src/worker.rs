//! A worker's life: one call after another, with the games going on in between.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use rokade_proto::{Client, explain, is_transient, v1};
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use crate::background::Background;
use crate::call::Call;
use crate::jobs::Jobs;
use crate::link::Link;
use crate::materials::Materials;
use crate::setups::Setups;
use crate::slots::Slots;
use crate::{Backoff, idle, speed};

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

/// Why a worker gave up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkerError {
    /// Its threads could not be started.
    #[error("cannot start the worker's threads: {0}")]
    Threads(#[from] std::io::Error),
    /// Its folder for transcripts could not be made.
    #[error("cannot keep transcripts in {0}: {1}")]
    Transcripts(PathBuf, std::io::Error),
    /// The coordinator will not have it, and trying again would not help.
    #[error("the coordinator refuses this worker: {0}")]
    Refused(String),
    /// It was idle for as long as it may be, and every attempt to connect had failed.
    #[error("this worker never reached its coordinator: {0}")]
    Unreached(String),
}

/// Works until `stop` fires or it has been idle for too long, then hands its work back. `connect`
/// is called before each attempt to reach the coordinator; an outage of any length is ridden out.
pub async fn run<F>(
    config: Config,
    connect: impl Fn() -> F,
    stop: CancellationToken,
) -> Result<(), WorkerError>
where
    F: Future<Output = Result<Client, Status>>,
{
    if let Some(folder) = &config.transcripts {
        let made = std::fs::create_dir_all(folder);
        made.map_err(|error| WorkerError::Transcripts(folder.clone(), error))?;
    }
    let background = Background::default();
    let outcome = work(&config, connect, &stop, &background).await;
    background.wind_down().await;
    outcome
}

async fn work<F>(
    config: &Config,
    connect: impl Fn() -> F,
    dismissed: &CancellationToken,
    background: &Background,
) -> Result<(), WorkerError>
where
    F: Future<Output = Result<Client, Status>>,
{
    let hello = introduce(config).await?;
    let (slots, link) =
        (Slots::start(config, background)?, Arc::new(Link::new(background.clone())));
    let materials = Materials::new(config, Arc::clone(&link), background.clone(), slots.cores());
    let stop = &dismissed.child_token();
    let _idleness = config.max_idle.map(|limit| {
        background.spawn(idle::stop_after(limit, slots.cores(), background.clone(), stop.clone()))
    });
    let mut jobs = Jobs::new(slots, Setups::new(materials, background.clone()), background.clone());
    let (mut backoff, mut complaint) = (Backoff::default(), String::new());
    let mut reached = false;
    loop {
        jobs.tidy();
        let hello = v1::Hello { claims: jobs.claims(), ..hello.clone() };
        let open = async { Call::open(connect().await?, hello).await };
        let Some(call) = stop.run_until_cancelled(open).await else {
            let in_vain = !(reached || dismissed.is_cancelled() || complaint.is_empty());
            return if in_vain { Err(WorkerError::Unreached(complaint)) } else { Ok(()) };
        };
        let opened = Instant::now();
        let outcome = match call {
            Ok(call) => {
                reached = true;
                announce(config, &call.welcome);
                link.connect(call.client.clone());
                complaint.clear();
                call.work(&mut jobs, stop).await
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
        features: Vec::new(),
        host: config.host.clone(),
        platform: rokade_proto::platform(),
        allow_external: config.allow_external,
        syzygy_pieces: rokade_arena::Syzygy::pieces().into(),
    })
}

fn announce(config: &Config, welcome: &v1::Welcome) {
    tracing::info!(name = ?config.name, cores = config.cores, memory_mb = config.memory_mb, "connected");
    let (ours, theirs) = (v1::Build::current(), welcome.build.clone().unwrap_or_default());
    if ours.fingerprint != theirs.fingerprint {
        tracing::warn!(
            "this build, {}, plays differently from the coordinator's, {}, and gets none of its new runs",
            ours.label(),
            theirs.label().escape_debug()
        );
    }
}
