//! Commands that change a run: `edit`, `approve`, `pause`, `resume`, `stop`, `extend`, `delete` and `prune`.

use rokade_client::RunName;
use rokade_runs::{Edit, State};
use serde_json::json;

use crate::args::runs::{EditArgs, ExtendArgs, PruneArgs, ResumeArgs};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::play::{self, Follower};

pub(super) async fn edit(context: &Context, args: EditArgs) -> Result {
    let EditArgs { run, priority, name, notes, max_pairs, bounds } = args;
    let id = run.id(&context.connection).await?;
    if !bounds.is_empty() {
        return Err(Failure::usage(format!(
            "a test's bounds cannot be edited, as it would lose its error rates; \
             `rokade rerun {id} --bounds ELO0,ELO1` starts a test with other bounds"
        )));
    }
    context
        .show(context.connection.edit(id, Edit { priority, name, notes, max_pairs }).await?)
        .await
}

pub(super) async fn approve(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.connection).await?;
    context.show(context.connection.approve(id).await?).await
}

pub(super) async fn pause(context: &Context, name: RunName) -> Result {
    let connection = &context.connection;
    context.show(connection.pause(name.id(connection).await?).await?).await
}

pub(super) async fn stop(context: &Context, name: RunName) -> Result {
    let connection = &context.connection;
    context.show(connection.stop(name.id(connection).await?).await?).await
}

pub(super) async fn resume(context: &Context, args: ResumeArgs) -> Result {
    let mut runs = play::named(&context.connection, &args.runs).await?;
    let follower = Follower::rejoining(context, args.play, &runs).await?;
    for run in &mut runs {
        *run = context.connection.resume(run.id, follower.attached).await?;
        play::announce(context, run).await;
    }
    follower.follow_all(context, runs).await
}

pub(super) async fn extend(context: &Context, args: ExtendArgs) -> Result {
    let run = args.run.run(&context.connection).await?;
    let played = run.tally.pairs().div_ceil(run.spec.pairings().len() as u64);
    let so_far = run.spec.goal.rounds().filter(|_| run.state != State::Finished).unwrap_or(played);
    let follower = Follower::rejoining(context, args.play, std::slice::from_ref(&run)).await?;
    let rounds = so_far.saturating_add(args.pairs);
    let run = context.connection.extend(run.id, rounds, follower.attached).await?;
    play::announce(context, &run).await;
    follower.follow(context, run).await
}

pub(super) async fn delete(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.connection).await?;
    context.connection.delete(id).await?;
    context.output.emit(|| json!({"run": id.0}), || format!("Deleted run {id}."))
}

pub(super) async fn prune(context: &Context, args: PruneArgs) -> Result {
    let PruneArgs { runs, older_than, before, dry_run } = args;
    let mut named = Vec::new();
    for name in runs {
        named.push(name.id(&context.connection).await?);
    }
    let pruned = match before {
        Some(end) => context.connection.prune_part(&named, 0..end, dry_run).await?,
        None => context.connection.prune(&named, older_than.unwrap_or_default(), dry_run).await?,
    };
    let (ids, games) = (pruned.runs.iter().map(|id| id.0).collect::<Vec<_>>(), pruned.games);
    let text = || {
        if ids.is_empty() {
            return "No run has games to delete.".to_owned();
        }
        let verb = if dry_run { "Would delete" } else { "Deleted" };
        let ids: Vec<_> = ids.iter().map(u64::to_string).collect();
        format!("{verb} {games} games, of run {}. Results stay.", ids.join(", "))
    };
    context.output.emit(|| json!({"runs": ids, "games": games, "dry_run": dry_run}), text)
}
