//! Follows a run to its end, with this machine's cores if it is to play.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use rokade_proto::v1::{self, RunState, Verdict};
use rokade_proto::{explain, is_transient};
use rokade_worker::{Backoff, Config};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::machine;
use crate::report::{self, Progress};
use crate::terminal::{self, Output};

/// How long to wait for a run to be paused by an interruption, or to come back from one.
const PAUSE_PATIENCE: Duration = Duration::from_secs(10);
const REFRESH: Duration = Duration::from_secs(1);

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Playing")]
pub(crate) struct PlayArgs {
    /// Cores of this machine to play on [default: all; with --server, none]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=4096))]
    cores: Option<u32>,
    /// Leave the run to a `serve` and its workers, and return at once
    #[arg(long, conflicts_with_all = ["cores", "gate"])]
    detach: bool,
    /// Exit with 3 if the test is rejected, and with 4 if it is inconclusive
    #[arg(long)]
    gate: bool,
}

/// How a command takes part in a run.
pub(crate) struct Part {
    cores: u32,
    timed: bool,
    detach: bool,
    gate: bool,
    /// The run is paused when this command goes away.
    pub attached: bool,
    interruption: CancellationToken,
}

impl Part {
    /// That of a command which only looks on.
    pub fn onlooker(gate: bool) -> Self {
        let interruption = machine::interruption();
        Self { cores: 0, timed: false, detach: false, gate, attached: false, interruption }
    }

    /// Refuses a run that nobody could play.
    pub async fn player(link: &Link, args: PlayArgs, spec: &v1::RunSpec) -> Result<Self> {
        let attached = link.is_local() && !args.detach;
        let mut cores = args.cores.unwrap_or(if attached { machine::cores() } else { 0 });
        let players = spec.players.iter().map(|player| player.to_player(Default::default()));
        let players = players.collect::<Result<Vec<_>, _>>()?;
        if !link.server().await?.persistent {
            if args.detach {
                return Err(Failure::usage(
                    "--detach needs a coordinator that stays: start `rokade serve`",
                ));
            }
            check_fit(&players, spec.build.as_ref(), cores)?;
        }
        let timed = players.iter().any(|player| player.limit.is_timed());
        if timed && cores > machine::cores() {
            let most = machine::cores();
            return Err(Failure::usage(format!(
                "timed games need a core each, and this machine has {most}"
            )));
        }
        if timed && cores > 0 {
            cores = spare_cores(link, cores, args.cores.is_some()).await?;
        }
        Ok(Self { cores, timed, detach: args.detach, attached, ..Self::onlooker(args.gate) })
    }

    /// Sees the run to its end, and prints its result.
    pub async fn follow(self, link: &Arc<Link>, output: Output, mut run: v1::Run) -> Result {
        if self.detach {
            terminal::note(&format!("`rokade wait {}` follows it.", run.id));
            return report::emit(output, &run);
        }
        let (id, stop) = (run.id, CancellationToken::new());
        let mut playing = tokio::spawn(self.play(Arc::clone(link), id, stop.clone()));
        let mut progress = Progress::new();
        let outcome = tokio::select! {
            outcome = watch(link, self.attached, &mut run, &mut progress) => outcome,
            Ok(Err(failure)) = &mut playing => Err(failure),
            () = self.interruption.cancelled() => Ok(()),
        };
        drop(progress);
        stop.cancel();
        if !playing.is_finished() {
            let _ = playing.await;
        }
        outcome?;
        if !run.state().has_ended() {
            run = self.after_interruption(link, run).await;
        }
        report::emit(output, &run).or_else(Failure::unless_output_closed)?;
        match (run.state(), run.verdict()) {
            (RunState::Failed, _) => Err(Failure::new(format!("run {id} failed: {}", run.error))),
            (RunState::Paused, _) => {
                leave(&format!("Run {id} is paused. `rokade resume {id}` goes on with it."))
            }
            (state, _) if state.is_active() => leave(&format!(
                "Run {id} goes on. `rokade wait {id}` follows it, and `rokade stop {id}` ends it."
            )),
            (_, Verdict::Rejected) if self.gate => Err(Failure::REJECTED),
            (RunState::Stopped, _) | (_, Verdict::Inconclusive) if self.gate => {
                Err(Failure::INCONCLUSIVE)
            }
            _ => Ok(()),
        }
    }

    fn play(
        &self,
        link: Arc<Link>,
        run: u64,
        stop: CancellationToken,
    ) -> impl Future<Output = Result> + use<> {
        let name = format!("{} (local)", machine::host_name());
        let mut config = Config::new(name, self.cores, machine::memory_for_hash_mb());
        config.host = machine::host_name();
        (config.only_run, config.calibrate) = (Some(run), self.timed);
        async move {
            if config.cores == 0 {
                return Ok(());
            }
            rokade_worker::run(config, || link.connect(), stop).await.map_err(Failure::new)
        }
    }

    /// The coordinator pauses an attached run when it notices that the watch has ended.
    async fn after_interruption(&self, link: &Link, mut run: v1::Run) -> v1::Run {
        let refresh = async {
            while let Ok(now) = link.run(run.id).await {
                run = now;
                if !(self.attached && run.state().is_active()) {
                    break;
                }
                sleep(Duration::from_millis(20)).await;
            }
        };
        let _ = timeout(PAUSE_PATIENCE, refresh).await;
        run
    }
}

fn leave(advice: &str) -> Result {
    terminal::note(advice);
    Err(Failure::INTERRUPTED)
}

/// The cores for timed games, which must not share one with other games. Those of this machine's
/// standing workers are left to them, as they will play the run too.
async fn spare_cores(link: &Link, wanted: u32, insisted: bool) -> Result<u32> {
    let (host, all) = (machine::host_name(), machine::cores());
    let mut neighbours = link.workers(false).await?;
    neighbours.retain(|worker| worker.connected && worker.host == host);
    let standing: u32 = neighbours.iter().filter(|w| w.only_run.is_none()).map(|w| w.cores).sum();
    let cores = if insisted { wanted } else { wanted.min(all.saturating_sub(standing)) };
    let taken: u32 = neighbours.iter().map(|worker| worker.cores).sum();
    if cores > 0 && cores + taken > all {
        terminal::warn(&[format!(
            "other games use {taken} of this machine's {all} cores, which disturbs the clocks"
        )]);
    }
    Ok(cores)
}

/// Without a `serve` no other worker will come, so this machine must be able to play the run.
fn check_fit(players: &[rokade_arena::Player], build: Option<&v1::Build>, cores: u32) -> Result {
    let threads = players.iter().map(|player| player.threads).max().unwrap_or(1);
    if threads > cores as usize {
        return Err(Failure::usage(format!(
            "this run needs --cores {threads} or more, or a `rokade serve` with workers"
        )));
    }
    let (hash_mb, memory_mb) =
        (players.iter().map(|p| p.hash_mb as u64).sum::<u64>(), machine::memory_for_hash_mb());
    if hash_mb > memory_mb {
        return Err(Failure::usage(format!(
            "the hash tables take {hash_mb} MB, and this machine can spare {memory_mb}"
        )));
    }
    build.map_or(Ok(()), require_build)
}

/// Refuses to play for a run that another build began.
pub(crate) fn require_build(build: &v1::Build) -> Result {
    let ours = v1::Build::current();
    if ours.fingerprint == build.fingerprint {
        return Ok(());
    }
    let (needed, ours) = (build.label(), ours.label());
    Err(Failure::new(format!(
        "that run needs Rokade {needed}; this is {ours}, which plays differently"
    )))
}

/// Keeps `run` current until it has ended, through any outage.
async fn watch(link: &Link, attach: bool, run: &mut v1::Run, progress: &mut Progress) -> Result {
    let mut backoff = Backoff::default();
    let request = v1::WatchRunRequest { id: run.id, attach };
    while !run.state().has_ended() {
        let started = Instant::now();
        let outcome: Result<(), Status> = async {
            let mut updates =
                link.try_call(async |client| client.runs().watch_run(request).await).await?;
            let mut updated = Instant::now();
            loop {
                // A run that waits for a worker sends no updates, and a log should still say so.
                if let Ok(update) = timeout(REFRESH, updates.message()).await {
                    let Some(update) = update? else { return Ok(()) };
                    (*run, updated) = (update, Instant::now());
                }
                // An interrupted run goes on only if its command comes back, as after a takeover.
                if !attach
                    && run.reason() == v1::Reason::Interrupted
                    && updated.elapsed() > PAUSE_PATIENCE
                {
                    let id = run.id;
                    return Err(Status::aborted(format!(
                        "run {id} was interrupted; `rokade resume {id}` goes on with it"
                    )));
                }
                progress.show(run);
            }
        }
        .await;
        match outcome {
            Err(status) if !is_transient(&status) => return Err(status.into()),
            Err(status) if !link.is_local() => {
                progress.say(&format!("{}; trying again", explain(&status)))
            }
            _ => {}
        }
        if !run.state().has_ended() {
            if started.elapsed() > Duration::from_secs(5) {
                backoff.reset();
            }
            sleep(backoff.next_delay()).await;
        }
    }
    Ok(())
}
