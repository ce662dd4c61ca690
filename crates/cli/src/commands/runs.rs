//! Commands that read runs: `runs`, `show`, `wait` and `spec`.

use clap::Args;
use rokade_proto::v1;

use super::Context;
use crate::failure::{Failure, Result};
use crate::follow::Part;
use crate::{report, spec_file, terminal};

const LINES_SHOWN: usize = 30;

#[derive(Args)]
pub(crate) struct RunArg {
    /// The run's number
    pub run: u64,
}

#[derive(Args)]
pub(crate) struct ListArgs {
    /// List at most N runs [default: 30; with --json, all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Args)]
pub(crate) struct WaitArgs {
    /// The run's number
    run: u64,
    /// Exit with 3 if the test is rejected, and with 4 if it is inconclusive
    #[arg(long)]
    gate: bool,
}

pub(super) async fn list(context: &Context, args: ListArgs) -> Result {
    let limit = args.limit.unwrap_or(if context.output.json { usize::MAX } else { LINES_SHOWN });
    let mut runs: Vec<v1::Run> = Vec::new();
    while runs.len() < limit {
        let wanted = (limit - runs.len()).min(1000);
        let request =
            v1::ListRunsRequest { limit: wanted as u32, before: runs.last().map(|run| run.id) };
        let page =
            context.link.call(async |client| client.runs().list_runs(request).await).await?.runs;
        let last = page.len() < wanted;
        runs.extend(page);
        if last {
            break;
        }
    }
    context.output.emit(|| runs.iter().map(report::json).collect(), || report::listing(&runs))?;
    if args.limit.is_none() && runs.len() == limit {
        terminal::note("These are the newest; --limit lists more.");
    }
    Ok(())
}

pub(super) async fn show(context: &Context, id: u64) -> Result {
    report::emit(&context.link, context.output, &context.link.run(id).await?).await
}

pub(super) async fn wait(context: &Context, args: WaitArgs) -> Result {
    let run = context.link.run(args.run).await?;
    Part::onlooker(args.gate).follow(&context.link, context.output, run).await
}

pub(super) async fn spec(context: &Context, id: u64) -> Result {
    let spec = context.link.run(id).await?.spec.unwrap_or_default();
    let mut values = Vec::new();
    for player in &spec.players {
        values.push(match player.external() {
            Some(_) => v1::ParameterValues::default(),
            None => stored_values(context, player).await?,
        });
    }
    let file = spec_file::document(&spec, &values)?;
    if context.output.json {
        return terminal::print_document(
            &(serde_json::to_string_pretty(&file).map_err(Failure::new)? + "\n"),
        );
    }
    terminal::print_document(&toml::to_string(&file).map_err(Failure::new)?)
}

/// A player's parameters exactly as its run stored them.
pub(super) async fn stored_values(
    context: &Context,
    player: &v1::Player,
) -> Result<v1::ParameterValues> {
    Ok(v1::ParameterValues::from_blob(&context.link.blob(player.parameters()?).await?)?)
}
