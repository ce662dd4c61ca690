//! Follows a run to its end, with this machine's cores if it is to play.

mod eligibility;
mod local_worker;
mod progress;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use rokade_client::Connection;
use rokade_client::draft::{Author, Draft};
use rokade_client::programs::try_players;
use rokade_report::introduction;
use rokade_runs::{Run, RunId, State, Verdict};
use rokade_worker::Config;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub(crate) use self::eligibility::{require_build, require_tables};
pub(crate) use self::local_worker::configure_tables;
use self::progress::Progress;
pub(crate) use self::watch::ride_out;
use self::watch::{PAUSE_PATIENCE, watch};
use crate::args::playing::PlayArgs;
use crate::context::Context;
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::{signals, terminal};

/// Submits a run, sees it to its end, and writes its `export`.
pub(crate) async fn start(
    context: &Context,
    mut draft: Draft,
    args: PlayArgs,
    export: Option<Export>,
) -> Result {
    let (connection, author) = (&context.connection, draft.author.clone());
    // Before any signal is caught, so that Ctrl-C ends a slow probe or upload.
    if author == Author::User || args.allow_external {
        try_players(&mut draft, connection).await?;
    }
    draft.seat_variants();
    if draft.has_twins() {
        terminal::warn(&["dev and base are the same program with the same settings".into()]);
    }
    let PlayArgs { detach, gate, .. } = args;
    // It may refuse, and nothing should be left behind then.
    let worker = local_worker::plan(context, args, &draft.request, None, &author).await?;
    draft.upload(connection).await?;
    let follower = Follower { export, ..Follower::playing(context, worker, detach, gate) };
    let run = draft.submit(connection, follower.attached).await?;
    terminal::note(&introduction(&run));
    follower.follow(context, run).await
}

/// How a command takes part in a run.
pub(crate) struct Follower {
    /// This machine's worker, if it plays.
    worker: Option<Config>,
    detach: bool,
    gate: bool,
    /// The run is paused when this command goes away.
    pub attached: bool,
    /// What to write once the run has finished.
    export: Option<Export>,
    interruption: CancellationToken,
}

impl Follower {
    /// That of a command which only looks on.
    pub fn onlooker(gate: bool) -> Self {
        let interruption = signals::interruption();
        Self { worker: None, detach: false, gate, attached: false, export: None, interruption }
    }

    /// That of a command which goes on with a run, by `resume` or `extend`.
    pub async fn rejoining(context: &Context, args: PlayArgs, run: &Run) -> Result<Self> {
        let author = Author::of(run, &context.connection).await?;
        let PlayArgs { detach, gate, .. } = args;
        let (request, build) = (run.spec.to_request(), run.spec.required_build());
        let worker = local_worker::plan(context, args, &request, build, &author).await?;
        Ok(Self::playing(context, worker, detach, gate))
    }

    fn playing(context: &Context, worker: Option<Config>, detach: bool, gate: bool) -> Self {
        let attached = context.connection.is_local() && !detach;
        Self { worker, detach, attached, ..Self::onlooker(gate) }
    }

    /// Sees the run to its end, and then its successors, and prints the result.
    pub async fn follow(self, context: &Context, run: Run) -> Result {
        let connection = &context.connection;
        if self.detach {
            terminal::note(&format!("`rokade wait {}` follows it.", run.id));
            return context.show(run).await;
        }
        let mut run = self.see_through(connection, run).await?;
        let exported = self.export(connection, &run).await;
        let mut last = run.clone();
        while let Some(id) = last.successor {
            last = self.patiently(connection, async || connection.run(id).await).await?;
            if !last.state.has_ended() {
                terminal::note(&introduction(&last));
            }
            last = self.see_through(connection, last).await?;
            run.verdict = last.verdict;
        }
        let report = self.patiently(connection, async || context.report(run.clone()).await).await?;
        context.print(&report).or_else(Failure::unless_output_closed)?;
        exported.and(self.status(&last))
    }

    /// A result that was long in coming must not be lost to an outage at the very end.
    async fn patiently<T>(
        &self,
        connection: &Connection,
        call: impl AsyncFn() -> rokade_client::Result<T>,
    ) -> Result<T> {
        let riding = async {
            if connection.is_local() {
                return None;
            }
            self.interruption
                .run_until_cancelled(ride_out(rokade_client::Error::is_transient, &call))
                .await
        };
        match riding.await {
            Some(outcome) => outcome,
            None => Ok(call().await?),
        }
    }

    async fn export(&self, connection: &Connection, run: &Run) -> Result {
        match &self.export {
            Some(export) if run.state == State::Finished => {
                terminal::note(&export.write(connection, run).await?.to_string())
            }
            Some(_) => terminal::note(&format!(
                "No file is written; `rokade export {} --out FILE` does that.",
                run.id
            )),
            None => {}
        }
        Ok(())
    }

    /// The run once it has ended, or after an interruption.
    async fn see_through(&self, connection: &Arc<Connection>, mut run: Run) -> Result<Run> {
        let stop = CancellationToken::new();
        let mut progress =
            Progress::new(self.worker.as_ref().map(|config| config.building.clone()));
        let mut playing =
            tokio::spawn(play(self.worker.clone(), Arc::clone(connection), run.id, stop.clone()));
        let outcome = tokio::select! {
            outcome = watch(connection, self.attached, &mut run, &mut progress) => outcome,
            Ok(Err(failure)) = &mut playing => Err(failure),
            () = self.interruption.cancelled() => Ok(()),
        };
        drop(progress);
        stop.cancel();
        if !playing.is_finished() {
            let _ = playing.await;
        }
        outcome?;
        Ok(if run.state.has_ended() { run } else { self.after_interruption(connection, run).await })
    }

    /// How the command ends.
    fn status(&self, run: &Run) -> Result {
        let id = run.id;
        match (run.state, run.verdict) {
            (State::Failed, _) => Err(Failure::new(format!(
                "run {id} failed: {}",
                run.error.as_deref().unwrap_or_default()
            ))),
            (State::Paused, _) => {
                leave(&format!("Run {id} is paused. `rokade resume {id}` goes on with it."))
            }
            (state, _) if state.is_active() => leave(&format!(
                "Run {id} goes on. `rokade wait {id}` follows it, and `rokade stop {id}` ends it."
            )),
            (_, Some(Verdict::Rejected)) if self.gate => Err(Failure::REJECTED),
            (State::Stopped, _) | (_, Some(Verdict::Inconclusive)) if self.gate => {
                Err(Failure::INCONCLUSIVE)
            }
            _ => Ok(()),
        }
    }

    /// The coordinator pauses an attached run when it notices that the watch has ended.
    async fn after_interruption(&self, connection: &Connection, mut run: Run) -> Run {
        let refresh = async {
            while let Ok(now) = connection.run(run.id).await {
                run = now;
                if !(self.attached && run.state.is_active()) {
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
    connection: Arc<Connection>,
    run: RunId,
    stop: CancellationToken,
) -> Result {
    let Some(mut config) = worker else { return Ok(()) };
    config.only_run = Some(run.0);
    rokade_worker::run(config, || connection.connect(), stop).await.map_err(Failure::new)
}

fn leave(advice: &str) -> Result {
    terminal::note(advice);
    Err(Failure::INTERRUPTED)
}
