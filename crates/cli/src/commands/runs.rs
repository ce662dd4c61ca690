//! Commands that read runs: `runs`, `show`, `wait` and `spec`.

use rokade_client::{Error, ErrorKind, RunName, spec_file};
use rokade_report::{blocks, diff, introduction, json};
use rokade_runs::{RunFilter, RunId};

use crate::args::runs::{BlockFormat, ListArgs, ShowArgs, WaitArgs};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::play::{self, Follower, ride_out};
use crate::{machine, terminal};

pub(super) async fn list(context: &Context, args: ListArgs) -> Result {
    let limit = if args.all { usize::MAX } else { args.limit as usize };
    let filter = RunFilter { before: args.before.map(RunId), ..args.filter.into() };
    let filter = if context.output.json { filter } else { filter.for_people() };
    let (runs, has_more) = context.connection.runs(&filter, limit).await?;
    context.output.emit(
        || runs.iter().map(json::listed).collect(),
        || rokade_report::list(&runs, machine::now()),
    )?;
    if let Some(id) = runs.last().filter(|_| has_more).map(|last| last.id) {
        terminal::note(&format!("There are more: add --before {id} for the next page, or --all."));
    }
    Ok(())
}

pub(super) async fn show(context: &Context, args: ShowArgs) -> Result {
    let run = args.run.run(&context.connection).await?;
    if let Some(folder) = &args.code {
        return super::code::save(context, &run.spec, folder).await;
    }
    if args.diff {
        let found = context.connection.diff(run.id).await?;
        return match context.output.json {
            true => context.output.emit(|| diff::json(&found), String::new),
            false => terminal::print(&diff::text(&found)),
        };
    }
    let block = match args.format {
        BlockFormat::Rokade => {
            let mut report = context.report(run).await?;
            if !context.output.json {
                report.closer = context.look_closer(&report.run).await?;
            }
            return context.print(&report);
        }
        _ if context.output.json => return Err(Failure::usage("--format cannot go with --json")),
        BlockFormat::Openbench => blocks::openbench,
        BlockFormat::Fishtest => blocks::fishtest,
    };
    // The run that tests a result has the figures that decide.
    let run = match run.verification() {
        Some(id) => {
            terminal::note(&format!("This is run {id}, which tests the result of run {}.", run.id));
            context.connection.run(id).await?
        }
        None => run,
    };
    let (id, kind) = (run.id, run.spec.goal.name());
    // The block does not say whose it is, and `latest` may be anybody's.
    terminal::note(&format!("{}; by {}", introduction(&run), run.user));
    terminal::print_lines(&block(&run).ok_or_else(|| {
        Failure::usage(format!("run {id} is a {kind}, and that format is for a test or a match"))
    })?)
}

pub(super) async fn wait(context: &Context, args: WaitArgs) -> Result {
    // Any other failure of the first call may be a wrong address, which would never pass.
    let is_busy = |error: &Error| error.kind == ErrorKind::Busy;
    let runs =
        ride_out(is_busy, async || play::named(&context.connection, &args.runs).await).await?;
    Follower::onlooker(args.gate).follow_all(context, runs).await
}

pub(super) async fn spec(context: &Context, name: RunName) -> Result {
    let run = name.known_run(&context.connection).await?;
    let file = spec_file::document(&run.spec, &context.connection).await?;
    terminal::print_document(&if context.output.json {
        serde_json::to_string_pretty(&file).map_err(Failure::new)? + "\n"
    } else {
        toml::to_string(&file).map_err(Failure::new)?
    })
}
