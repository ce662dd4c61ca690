//! `pgn`.

use rokade_report::Pgn;
use rokade_runs::GameFilter;
use serde_json::json;

use crate::args::runs::PgnArgs;
use crate::context::Context;
use crate::export::warn_of_pruned;
use crate::failure::Result;
use crate::terminal;

pub(super) async fn run(context: &Context, args: PgnArgs) -> Result {
    let (connection, json) = (&context.connection, context.output.json);
    let (run, filter) = (args.run.run(connection).await?, GameFilter::from(args));
    connection.require_games(&run).await?;
    let (pgn, mut written) = (Pgn::new(&run), 0);
    let mut write = |games: Vec<String>| {
        let mut text = String::new();
        for game in games {
            let before = if written == 0 { '[' } else { ',' };
            text += &if json { format!("{before}\n  {}", json!(game)) } else { game };
            written += 1;
        }
        terminal::print(&text)
    };
    if filter == GameFilter::default() {
        let book = connection.book(run.spec.book.sha256).await?;
        let mut pairs = connection.pairs(run.id, 0..run.tally.pairs(), false);
        while let Some(pair) = pairs.next().await? {
            write(pgn.games(&pair, &book)?)?;
        }
        warn_of_pruned(&run, written);
    } else {
        let mut search = connection.search(&run, &filter).await?;
        while let Some(pair) = search.next().await? {
            write(pgn.found(&pair, &filter)?)?;
        }
        if run.pruned {
            terminal::warn(&[format!("some games of run {} were pruned", run.id)]);
        }
        if written == 0 {
            terminal::note(&format!("No game of run {} fits.", run.id));
        }
    }
    terminal::print(match written {
        _ if !json => "",
        0 => "[]\n",
        _ => "\n]\n",
    })
}
