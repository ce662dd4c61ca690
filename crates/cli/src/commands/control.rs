//! Commands that change a run: `pause`, `resume`, `stop`, `extend`, `delete` and `prune`.

use std::time::Duration;

use clap::{ArgGroup, Args};
use rokade_proto::v1::{self, RunState};
use serde_json::json;

use super::Context;
use crate::failure::Result;
use crate::follow::{Author, Part, PlayArgs};
use crate::link::Link;
use crate::run_name::RunName;
use crate::{durations, report, terminal};

#[derive(Args)]
pub(crate) struct ResumeArgs {
    /// The run's number, or `latest`
    run: RunName,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade extend 12 --pairs 5000")]
pub(crate) struct ExtendArgs {
    /// The run's number, or `latest`
    run: RunName,
    /// How many pairs to add: in a tournament for each two players that meet, in a tune as a new
    /// segment, and in a datagen as single games
    #[arg(long, visible_alias = "games", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("which").required(true).multiple(true))]
#[command(after_help = "Example:\n  rokade prune --older-than 30d")]
pub(crate) struct PruneArgs {
    /// Prune these runs
    #[arg(group = "which")]
    runs: Vec<RunName>,
    /// Prune the runs that ended this long ago, such as 12h, 30d or 8w
    #[arg(long, value_name = "DURATION", group = "which", value_parser = durations::duration)]
    older_than: Option<Duration>,
    /// Say what would be deleted, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) async fn pause(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.link).await?;
    let run =
        context.link.call(async |client| client.runs().pause_run(v1::PauseRunRequest { id }).await);
    report::emit(&context.link, context.output, &run.await?).await
}

pub(super) async fn stop(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.link).await?;
    let run =
        context.link.call(async |client| client.runs().stop_run(v1::StopRunRequest { id }).await);
    report::emit(&context.link, context.output, &run.await?).await
}

pub(super) async fn resume(context: &Context, args: ResumeArgs) -> Result {
    let link = &context.link;
    let run = args.run.run(link).await?;
    let part = part(link, args.play, &run).await?;
    let request = v1::ResumeRunRequest { id: run.id, attached: part.attached };
    let run = link.call(async |client| client.runs().resume_run(request).await).await?;
    terminal::note(&report::introduction(&run));
    part.follow(link, context.output, run).await
}

pub(super) async fn extend(context: &Context, args: ExtendArgs) -> Result {
    let link = &context.link;
    let run = args.run.run(link).await?;
    let counted = report::Figures::of(&run).penta.pairs();
    let spec = run.spec.clone().unwrap_or_default();
    let limit = spec.pair_limit().filter(|_| run.state() != RunState::Finished).unwrap_or(counted);
    // A tournament's limit is for each two players that meet.
    let each = limit.div_ceil(spec.pairings().len().max(1) as u64);
    let total_pairs = each.saturating_add(args.pairs);
    let part = part(link, args.play, &run).await?;
    let request = v1::ExtendRunRequest { id: run.id, total_pairs, attached: part.attached };
    let run = link.call(async |client| client.runs().extend_run(request).await).await?;
    terminal::note(&report::introduction(&run));
    part.follow(link, context.output, run).await
}

async fn part(link: &Link, play: PlayArgs, run: &v1::Run) -> Result<Part> {
    let author = Author::of(link, run).await?;
    Part::player(link, play, &run.spec.clone().unwrap_or_default(), &author).await
}

pub(super) async fn delete(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.link).await?;
    context
        .link
        .call(async |client| client.runs().delete_run(v1::DeleteRunRequest { id }).await)
        .await?;
    context.output.emit(|| json!({"run": id}), || format!("Deleted run {id}."))
}

pub(super) async fn prune(context: &Context, args: PruneArgs) -> Result {
    let PruneArgs { runs, older_than, dry_run } = args;
    let mut ids = Vec::new();
    for name in runs {
        ids.push(name.id(&context.link).await?);
    }
    let older_than_seconds = older_than.unwrap_or_default().as_secs();
    let request = v1::PruneGamesRequest { older_than_seconds, ids, dry_run };
    let pruned =
        context.link.call(async |client| client.runs().prune_games(request.clone()).await).await?;
    let verb = if dry_run { "Would delete" } else { "Deleted" };
    context.output.emit(
        || json!({"runs": pruned.ids, "games": pruned.games, "dry_run": dry_run}),
        || match &pruned.ids[..] {
            [] => "No run has games to delete.".to_owned(),
            ids => {
                let ids: Vec<_> = ids.iter().map(u64::to_string).collect();
                format!("{verb} {} games, of run {}. Results stay.", pruned.games, ids.join(", "))
            }
        },
    )
}
