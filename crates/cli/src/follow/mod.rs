//! Follows a run to its end, with this machine's cores if it is to play.

mod eligibility;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::BoolishValueParser;
use rokade_proto::v1::{self, RunState, Verdict};
use rokade_worker::Config;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub(crate) use self::eligibility::{Author, require_build, require_tables};
use self::eligibility::{check_fit, spare_cores};
use self::watch::watch;
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::link::Link;
use crate::report::{self, Progress};
use crate::terminal::{self, Output};
use crate::{machine, signals};

/// How long to wait for a run to be paused by an interruption, or to come back from one.
const PAUSE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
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
    pub gate: bool,
    /// Let this machine run programs that another user, or a spec file from elsewhere, brought
    #[arg(long)]
    pub allow_external: bool,
    #[command(flatten)]
    tables: TableArgs,
}

// How this machine plays, for `worker` and for the commands that bring their own cores.
#[derive(Args)]
pub(crate) struct TableArgs {
    /// Keep what is said to and by UCI engines on this machine, in a file for each pair
    #[arg(long, env = "ROKADE_TRANSCRIPTS", value_name = "DIR")]
    transcripts: Option<PathBuf>,
    /// Pin each pair of games to CPUs of its own
    #[arg(long, env = "ROKADE_AFFINITY", value_parser = BoolishValueParser::new())]
    affinity: bool,
}

impl TableArgs {
    pub fn configure(self, config: &mut Config) -> Result {
        if let Some(folder) = &self.transcripts {
            std::fs::create_dir_all(folder).map_err(|error| {
                Failure::new(format!("cannot create {}: {error}", folder.display()))
            })?;
        }
        (config.transcripts, config.affinity) = (self.transcripts, self.affinity);
        Ok(())
    }
}

/// How a command takes part in a run.
pub(crate) struct Part {
    /// This machine's worker, if it plays.
    worker: Option<Config>,
    detach: bool,
    gate: bool,
    /// The run is paused when this command goes away.
    pub attached: bool,
    /// What to write once the run has finished.
    pub export: Option<Export>,
    interruption: CancellationToken,
}

impl Part {
    /// That of a command which only looks on.
    pub fn onlooker(gate: bool) -> Self {
        let interruption = signals::interruption();
        Self { worker: None, detach: false, gate, attached: false, export: None, interruption }
    }

    /// Refuses a run that nobody could play, or that this machine should not.
    pub async fn player(
        link: &Link,
        args: PlayArgs,
        spec: &v1::RunSpec,
        author: &Author,
    ) -> Result<Self> {
        let attached = link.is_local() && !args.detach;
        let mut cores = args.cores.unwrap_or(if attached { machine::cores() } else { 0 });
        let players = spec.players.iter().map(v1::Player::to_outline);
        let players = players.collect::<Result<Vec<_>, _>>()?;
        let external = spec.players.iter().any(|player| player.external().is_some());
        if external && cores > 0 && !args.allow_external {
            author.require_trust()?;
        }
        if !link.server().await?.persistent {
            if args.detach {
                return Err(Failure::usage(
                    "--detach needs a coordinator that stays: start `rokade serve`",
                ));
            }
            check_fit(spec, &players, cores)?;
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
        let name = format!("{} (local)", machine::host_name());
        let mut config = Config::new(name, cores, machine::memory_for_hash_mb());
        config.host = machine::host_name();
        (config.calibrate, config.allow_external) = (timed, external);
        config.cache = external.then(|| link.worker_home().join("cache"));
        args.tables.configure(&mut config)?;
        let worker = (cores > 0).then_some(config);
        Ok(Self { worker, detach: args.detach, attached, ..Self::onlooker(args.gate) })
    }

    /// Sees the run to its end, and a tune's verification too, and prints the result.
    pub async fn follow(self, link: &Arc<Link>, output: Output, run: v1::Run) -> Result {
        if self.detach {
            terminal::note(&format!("`rokade wait {}` follows it.", run.id));
            return report::emit(link, output, &run).await;
        }
        let mut run = self.see_through(link, run).await?;
        let mut exported = Ok(());
        if self.export.is_some() && run.state() != RunState::Finished {
            terminal::note(&format!(
                "No file is written; `rokade export {} --out FILE` does that.",
                run.id
            ));
        } else if let Some(export) = &self.export {
            exported =
                export.write(link, &run).await.map(|written| terminal::note(&written.to_string()));
        }
        let mut last = run.clone();
        if let Some(id) = run.verification {
            last = link.run(id).await?;
            if !last.state().has_ended() {
                terminal::note(&report::introduction(&last));
            }
            last = self.see_through(link, last).await?;
            run.verdict = last.verdict;
        }
        report::emit(link, output, &run).await.or_else(Failure::unless_output_closed)?;
        exported.and(self.status(&last))
    }

    /// The run once it has ended, or after an interruption.
    async fn see_through(&self, link: &Arc<Link>, mut run: v1::Run) -> Result<v1::Run> {
        let stop = CancellationToken::new();
        let mut progress =
            Progress::new(self.worker.as_ref().map(|config| config.building.clone()));
        let mut playing =
            tokio::spawn(play(self.worker.clone(), Arc::clone(link), run.id, stop.clone()));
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
        Ok(if run.state().has_ended() { run } else { self.after_interruption(link, run).await })
    }

    /// How the command ends.
    fn status(&self, run: &v1::Run) -> Result {
        let id = run.id;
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

async fn play(
    worker: Option<Config>,
    link: Arc<Link>,
    run: u64,
    stop: CancellationToken,
) -> Result {
    let Some(mut config) = worker else { return Ok(()) };
    config.only_run = Some(run);
    rokade_worker::run(config, || link.connect(), stop).await.map_err(Failure::new)
}

fn leave(advice: &str) -> Result {
    terminal::note(advice);
    Err(Failure::INTERRUPTED)
}
