//! A worker's life: one call after another, with the games going on in between.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rokade_proto::{Client, explain, is_transient};
use rokade_runs::{Build, Features, Machine, RunId};
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

use crate::background::Background;
use crate::connection::{Call, Hello};
use crate::downloader::Downloader;
use crate::jobs::{Jobs, Preparer};
use crate::slots::Slots;
use crate::{Backoff, Config, idle, speed};

/// After a call that lasted this long, reconnection starts again from short delays.
const STEADY: Duration = Duration::from_secs(5);
/// A coordinator that takes this long over a welcome is told of.
const SLOW_WELCOME: Duration = Duration::from_secs(4);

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
    let mut machine = describe(config).await?;
    let nonce = getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?;
    let (slots, downloader) =
        (Slots::start(config, background)?, Arc::new(Downloader::new(background.clone())));
    let preparer =
        Preparer::new(config, Arc::clone(&downloader), background.clone(), slots.cores());
    let stop = &dismissed.child_token();
    let _idleness = config.max_idle.map(|limit| {
        background.spawn(idle::stop_after(limit, slots.cores(), background.clone(), stop.clone()))
    });
    let mut jobs = Jobs::new(slots, preparer, background.clone());
    let (mut backoff, mut complaint) = (Backoff::default(), String::new());
    let mut reached = false;
    loop {
        jobs.tidy();
        let claims = jobs.claims();
        let hello = Hello { machine: machine.clone(), nonce, more_runs: &config.more_runs, claims };
        let open = async { Call::open(connect().await?, hello).await };
        let open = tell_if_slow(open, complaint.is_empty() && config.only_run.is_none());
        let Some(call) = stop.run_until_cancelled(open).await else {
            let in_vain = !(reached || dismissed.is_cancelled() || complaint.is_empty());
            return if in_vain { Err(WorkerError::Unreached(complaint)) } else { Ok(()) };
        };
        let opened = Instant::now();
        let outcome = match call {
            Ok(call) => {
                reached = true;
                if adopt_fingerprint(&mut machine.build, call.build.as_ref()) {
                    continue;
                }
                announce(&machine, call.build.as_ref());
                downloader.connect(call.client.clone());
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

async fn tell_if_slow<T>(open: impl Future<Output = T>, is_news: bool) -> T {
    let mut open = std::pin::pin!(open);
    if let Ok(outcome) = tokio::time::timeout(SLOW_WELCOME, &mut open).await {
        return outcome;
    }
    if is_news {
        tracing::warn!("the coordinator does not answer; still waiting");
    }
    open.await
}

async fn describe(config: &Config) -> std::io::Result<Machine> {
    let config = config.clone();
    let measure = move || Machine {
        nps: config.calibrate.then(|| speed::measure(config.cores)).flatten(),
        ..this_machine(&config)
    };
    Ok(tokio::task::spawn_blocking(measure).await?)
}

/// Internal to Rokade: what a worker of these settings says of itself, but for its speed.
#[doc(hidden)]
pub fn this_machine(config: &Config) -> Machine {
    Machine {
        name: config.name.clone(),
        host: config.host.clone(),
        platform: rokade_proto::platform(),
        build: Build::current(),
        features: Features::current(),
        cores: config.cores,
        memory_mb: config.memory_mb,
        nps: None,
        only_run: config.only_run.map(RunId),
        allow_external: config.allow_external,
        syzygy_pieces: rokade_arena::Syzygy::pieces().into(),
        sandboxed: rokade_sandbox::is_on(),
        compilers: if config.allow_external {
            crate::build::compilers().to_vec()
        } else {
            Vec::new()
        },
        cpu_flags: crate::cpu::flags(),
    }
}

/// A coordinator gives its runs only to workers of its own fingerprint, so a worker that can play as
/// that build does greets it again under that one. Whether it has to.
fn adopt_fingerprint(ours: &mut Build, theirs: Option<&Build>) -> bool {
    let other = theirs.filter(|it| it.fingerprint != ours.fingerprint && it.is_reproduced());
    other.map(|theirs| ours.fingerprint = theirs.fingerprint).is_some()
}

/// `theirs` is the coordinator's build.
fn announce(machine: &Machine, theirs: Option<&Build>) {
    let Machine { name, cores, memory_mb, build: ours, .. } = machine;
    tracing::info!(?name, cores, memory_mb, "connected");
    if let Some(theirs) = theirs.filter(|theirs| theirs.fingerprint != ours.fingerprint) {
        let flag =
            if machine.allow_external { "" } else { " if it is started with --allow-external" };
        tracing::warn!(
            "this build, {}, plays differently from the coordinator's, {}, and gets no new run of \
             the embedded engine; it still plays runs of other engines{flag}",
            ours.label(),
            theirs.label().escape_debug()
        );
    }
}
