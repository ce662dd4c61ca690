//! `watch`: the dashboard on a terminal, and lines anywhere else.

use std::collections::HashMap;
use std::io::{IsTerminal, stdout};
use std::time::{Duration, Instant};

use rokade_client::{News, Scope};
use rokade_report::{Overview, Report, json};
use rokade_runs::{Run, RunFilter, RunId, Snapshot};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::args::runs::WatchArgs;
use crate::context::Context;
use crate::dashboard;
use crate::failure::Result;
use crate::{signals, terminal};

/// The runs that are listed beside the active ones.
const RECENT_RUNS: u32 = 50;
/// The least time between two lines about a run whose state stays the same.
const TEXT_INTERVAL: Duration = Duration::from_secs(5);
const JSON_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn run(context: &Context, args: WatchArgs) -> Result {
    let (connection, interruption) = (&context.connection, signals::interruption());
    let id = match args.run {
        Some(name) => Some(name.id(connection).await?),
        None => None,
    };
    let has_screen = stdout().is_terminal() && !context.output.json && !console::is_dumb();
    let filter = RunFilter::from(args.filter);
    let list = Scope::List(if has_screen { filter.for_people() } else { filter }, RECENT_RUNS);
    let scope = id.map_or_else(|| list.clone(), Scope::Run);
    // What is wrong from the start is an error, not an outage to sit out.
    let first = connection.snapshot(&scope).await?;
    let news = watch::Sender::new(News { snapshot: first, outage: None });
    let watching = async {
        if has_screen {
            return dashboard::run(connection, id, &list, &news).await;
        }
        tokio::select! {
            error = connection.follow(scope, &news) => Err(error.into()),
            outcome = write_lines(context, news.subscribe()) => outcome,
        }
    };
    tokio::select! {
        outcome = watching => outcome,
        () = interruption.cancelled() => Ok(()),
        () = signals::output_closed() => Ok(()),
    }
}

/// Goes on until a run that is followed by itself has ended.
async fn write_lines(context: &Context, mut news: watch::Receiver<News>) -> Result {
    let json = context.output.json;
    let interval = if json { JSON_INTERVAL } else { TEXT_INTERVAL };
    let (mut written, mut in_outage) = (HashMap::<RunId, (Run, Instant)>::new(), false);
    loop {
        let News { snapshot, outage } = news.borrow_and_update().clone();
        if let Some(cause) = outage.as_ref().filter(|_| !in_outage) {
            terminal::note(&format!("{cause}; trying again"));
        }
        in_outage = outage.is_some();
        let Snapshot { mut runs, detail, .. } = snapshot;
        let (alone, tune) = detail.map_or((None, None), |detail| (Some(detail.run), detail.tune));
        let is_over = alone.as_ref().is_some_and(|run| run.state.has_ended());
        let is_whole = alone.is_some();
        runs.extend(alone);
        runs.sort_by_key(|run| run.id);
        written.retain(|id, _| runs.binary_search_by_key(id, |run| run.id).is_ok());
        for run in runs {
            let is_news = written.get(&run.id).is_none_or(|(then, at)| {
                (then.state, then.verdict) != (run.state, run.verdict)
                    || (*then != run && at.elapsed() >= interval)
            });
            if !is_news {
                continue;
            }
            if json {
                let document = match is_whole {
                    true if is_over => {
                        let (closer, changes) = (context.look_closer(&run).await?, Vec::new());
                        let (run, tune) = (run.clone(), tune.clone());
                        Report { run, tune, successor: None, changes, closer }.json()
                    }
                    true => json::run(&run, tune.as_ref()),
                    false => json::listed(&run),
                };
                terminal::print_document(&format!("{document}\n"))?;
            } else {
                terminal::print_lines(&Overview::of(&run).line(run.id))?;
            }
            written.insert(run.id, (run, Instant::now()));
        }
        if is_over {
            return Ok(());
        }
        let _ = timeout(interval, news.changed()).await;
    }
}
