//! Follows a run to its end, with this machine's cores if it is to play.

mod branches;
mod eligibility;
mod local_worker;
mod progress;
mod watch;

use std::cell::RefCell;
use std::slice::from_ref;
use std::sync::Arc;
use std::time::Duration;

use rokade_client::draft::{Author, Draft};
use rokade_client::programs::try_players;
use rokade_client::{Connection, RunName};
use rokade_report::introduction;
use rokade_report::stages::{self, Branch};
use rokade_runs::{Build, Request, Run, RunId, Spec, State, Verdict};
use rokade_worker::Config;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub(crate) use self::branches::MAX_BRANCHES;
pub(crate) use self::eligibility::{require_build, require_tables};
pub(crate) use self::local_worker::{configure_tables, cores};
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
    prepare(context, &mut draft, author == Author::User || args.allow_external).await?;
    // It may refuse, and nothing should be left behind then.
    let follower =
        Follower::planned(context, args, from_ref(&draft.request), None, &author).await?;
    draft.upload(connection).await?;
    let run = draft.submit(&draft.request, connection, follower.attached).await?;
    announce(context, &run).await;
    Follower { export, ..follower }.follow(context, run).await
}

/// Finishes a draft's request. This comes before any signal is caught, so that Ctrl-C ends a slow
/// probe or upload.
pub(crate) async fn prepare(context: &Context, draft: &mut Draft, is_trusted: bool) -> Result {
    if is_trusted {
        try_players(draft, &context.connection).await?;
    }
    draft.seat_variants();
    if draft.has_twins() {
        terminal::warn(&["dev and base are the same program with the same settings".into()]);
    }
    Ok(())
}

/// Says that a run has started, and where its page is.
pub(crate) async fn announce(context: &Context, run: &Run) {
    terminal::note(&introduction(run));
    if run.awaits_approval {
        let id = run.id;
        terminal::note(&format!(
            "It waits until an admin or an approver gives `rokade approve {id}`."
        ));
    }
    if let Ok(server) = context.connection.server().await
        && let Some(url) = &server.pages_url
    {
        terminal::note(&format!("{}/runs/{}", url.trim_end_matches('/'), run.id));
    }
}

/// The runs that a command names, each once.
pub(crate) async fn named(
    connection: &Connection,
    names: &[RunName],
) -> rokade_client::Result<Vec<Run>> {
    if names.len() > MAX_BRANCHES {
        let cause = format!("a command follows at most {MAX_BRANCHES} runs");
        return Err(rokade_client::Error::usage(cause));
    }
    let mut runs: Vec<Run> = Vec::new();
    for name in names {
        let run = name.run(connection).await?;
        runs.extend(runs.iter().all(|other| other.id != run.id).then_some(run));
    }
    Ok(runs)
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
    pub async fn rejoining(context: &Context, args: PlayArgs, runs: &[Run]) -> Result<Self> {
        let mut author = Author::User;
        for run in runs {
            if author == Author::User {
                author = Author::of(run, &context.connection).await?;
            }
        }
        let stages = || runs.iter().flat_map(|run| run.spec.stages());
        let requests: Vec<_> = stages().map(Spec::to_request).collect();
        Self::planned(context, args, &requests, stages().find_map(Spec::required_build), &author)
            .await
    }

    /// That of a command which is to play these requests. `build` is the one that they are pinned to.
    pub async fn planned(
        context: &Context,
        args: PlayArgs,
        requests: &[Request],
        build: Option<&Build>,
        author: &Author,
    ) -> Result<Self> {
        let PlayArgs { detach, gate, .. } = args;
        let worker = local_worker::plan(context, args, requests, build, author).await?;
        let attached = context.connection.is_local() && !detach;
        Ok(Self { worker, detach, attached, ..Self::onlooker(gate) })
    }

    /// Follows one run as [`follow`](Self::follow) does, and several as branches.
    pub async fn follow_all(self, context: &Context, runs: Vec<Run>) -> Result {
        match <[Run; 1]>::try_from(runs) {
            Ok([run]) => self.follow(context, run).await,
            Err(runs) => {
                self.follow_branches(context, runs.into_iter().map(Branch::of).collect()).await
            }
        }
    }

    /// Sees the run to its end, and then its successors, and prints the result.
    pub async fn follow(self, context: &Context, run: Run) -> Result {
        let connection = &context.connection;
        if self.detach {
            terminal::note(&format!("`rokade wait {}` follows it.", run.id));
            return context.show(run).await;
        }
        let run = self.see_through(connection, run).await?;
        let exported = self.export(connection, &run).await;
        let branch = self.see_successors(context, Branch::of(run)).await?;
        let mut run = branch.runs[0].clone();
        if run.verification().is_some() {
            run.verdict = branch.verdict();
        }
        let report = self.patiently(connection, async || context.report(run.clone()).await).await?;
        let text = || {
            if run.next_stage().is_some() { stages::text(from_ref(&branch)) } else { report.text() }
        };
        context.output.emit(|| report.json(), text).or_else(Failure::unless_output_closed)?;
        exported.and(self.status(&[branch]))
    }

    /// Adds the runs that follow a branch's last one, each when it has ended.
    async fn see_successors(&self, context: &Context, mut branch: Branch) -> Result<Branch> {
        let connection = &context.connection;
        while let Some(id) = branch.last().successor {
            let next = self.patiently(connection, async || connection.run(id).await).await?;
            if !next.state.has_ended() {
                announce(context, &next).await;
            }
            branch.runs.push(self.see_through(connection, next).await?);
        }
        Ok(branch)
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
        let (progress, id) = (RefCell::new(self.progress()), run.id);
        let show = |run: &Run| progress.borrow_mut().show(run);
        self.play_during(
            connection,
            vec![id],
            watch(connection, self.attached, &mut run, &progress, show),
        )
        .await?;
        drop(progress);
        Ok(if run.state.has_ended() { run } else { self.after_interruption(connection, run).await })
    }

    fn progress(&self) -> Progress {
        Progress::new(self.worker.as_ref().map(|config| config.building.clone()))
    }

    /// Plays these runs until `watching` ends, or the user interrupts.
    async fn play_during(
        &self,
        connection: &Arc<Connection>,
        runs: Vec<RunId>,
        watching: impl Future<Output = Result>,
    ) -> Result {
        let stop = CancellationToken::new();
        let mut playing =
            tokio::spawn(play(self.worker.clone(), Arc::clone(connection), runs, stop.clone()));
        let outcome = tokio::select! {
            outcome = watching => outcome,
            Ok(Err(failure)) = &mut playing => Err(failure),
            () = self.interruption.cancelled() => Ok(()),
        };
        stop.cancel();
        if !playing.is_finished() {
            let _ = playing.await;
        }
        outcome
    }

    /// How the command ends: by the worst that has happened to a branch.
    fn status(&self, branches: &[Branch]) -> Result {
        let lasts = || branches.iter().map(Branch::last);
        let those = |test: fn(State) -> bool| {
            let ids: Vec<_> =
                lasts().filter(|run| test(run.state)).map(|run| run.id.to_string()).collect();
            (ids.len(), ids.join(" "))
        };
        match (those(|state| state == State::Paused), those(State::is_active)) {
            ((1, id), _) => {
                return leave(&format!(
                    "Run {id} is paused. `rokade resume {id}` goes on with it."
                ));
            }
            ((2.., ids), _) => {
                return leave(&format!(
                    "The runs are paused. `rokade resume {ids}` goes on with them."
                ));
            }
            (_, (1, id)) => {
                return leave(&format!(
                    "Run {id} goes on. `rokade wait {id}` follows it, and `rokade stop {id}` ends it."
                ));
            }
            (_, (2.., ids)) => {
                return leave(&format!("The runs go on. `rokade wait {ids}` follows them."));
            }
            _ => {}
        }
        let fault = |run: &Run| {
            format!("run {} failed: {}", run.id, run.error.as_deref().unwrap_or_default())
        };
        let faults: Vec<_> = lasts().filter(|run| run.state == State::Failed).map(fault).collect();
        let any = |verdict| branches.iter().any(|branch| branch.verdict() == Some(verdict));
        if !faults.is_empty() {
            Err(Failure::new(faults.join("; ")))
        } else if self.gate && any(Verdict::Rejected) {
            Err(Failure::REJECTED)
        } else if self.gate
            && (any(Verdict::Inconclusive) || lasts().any(|run| run.state == State::Stopped))
        {
            Err(Failure::INCONCLUSIVE)
        } else {
            Ok(())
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
    runs: Vec<RunId>,
    stop: CancellationToken,
) -> Result {
    let Some(mut config) = worker else { return Ok(()) };
    config.only_run = runs.first().map(|id| id.0);
    config.more_runs = runs.iter().filter(|_| runs.len() > 1).map(|id| id.0).collect();
    rokade_worker::run(config, || connection.connect(), stop).await.map_err(Failure::new)
}

fn leave(advice: &str) -> Result {
    terminal::note(advice);
    Err(Failure::INTERRUPTED)
}
