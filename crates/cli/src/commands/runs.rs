//! Commands that read runs: `runs`, `show` and `wait`.

use clap::Args;

use super::Context;
use crate::failure::Result;
use crate::follow::Part;
use crate::run_filter::RunFilter;
use crate::run_name::RunName;
use crate::{report, terminal};

/// The most runs that one call gives.
const CALL_RUNS: u32 = 1000;

#[derive(Args)]
pub(crate) struct RunArg {
    /// The run's number, or `latest`
    pub run: RunName,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade runs --state running,queued --user ada --name lmr")]
pub(crate) struct ListArgs {
    #[command(flatten)]
    filter: RunFilter,
    /// The runs on a page
    #[arg(long, value_name = "N", default_value = "50")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// List them all
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

#[derive(Args)]
pub(crate) struct WaitArgs {
    /// The run's number, or `latest`
    run: RunName,
    /// Exit with 3 if the test is rejected, and with 4 if it is inconclusive
    #[arg(long)]
    gate: bool,
}

pub(super) async fn list(context: &Context, args: ListArgs) -> Result {
    let limit = if args.all { u32::MAX } else { args.limit };
    let (mut request, mut runs) = (args.filter.request(0), Vec::new());
    // One more than is listed shows whether there is a next page.
    while runs.len() <= limit as usize {
        request.limit = (limit - runs.len() as u32).saturating_add(1).min(CALL_RUNS);
        let page = context.link.runs(&request).await?;
        let is_last = page.len() < request.limit as usize;
        request.before = page.last().map(|run| run.id);
        runs.extend(page);
        if is_last {
            break;
        }
    }
    let has_more = runs.len() > limit as usize;
    runs.truncate(limit as usize);
    context
        .output
        .emit(|| runs.iter().map(report::listed_json).collect(), || report::listing(&runs))?;
    if let Some(last) = runs.last().filter(|_| has_more) {
        terminal::note(&format!(
            "There are more: add --before {} for the next page, or --all.",
            last.id
        ));
    }
    Ok(())
}

pub(super) async fn show(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.link).await?;
    report::emit(&context.link, context.output, &context.link.run(id).await?).await
}

pub(super) async fn wait(context: &Context, args: WaitArgs) -> Result {
    let run = args.run.run(&context.link).await?;
    Part::onlooker(args.gate).follow(&context.link, context.output, run).await
}
