//! `pgn`.

use rokade_client::RunName;
use rokade_report::Pgn;
use serde_json::json;

use crate::context::Context;
use crate::export::warn_of_pruned;
use crate::failure::Result;
use crate::terminal;

pub(super) async fn run(context: &Context, name: RunName) -> Result {
    let (connection, json) = (&context.connection, context.output.json);
    let run = name.run(connection).await?;
    connection.require_games(&run).await?;
    let pgn = Pgn::new(&run, connection.book(run.spec.book.sha256).await?);
    let (mut pairs, mut written) = (connection.pairs(run.id, 0..run.tally.pairs(), false), 0);
    while let Some(pair) = pairs.next().await? {
        let mut text = String::new();
        for game in pgn.games(&pair)? {
            let before = if written == 0 { '[' } else { ',' };
            text += &if json { format!("{before}\n  {}", json!(game)) } else { game };
            written += 1;
        }
        terminal::print(&text)?;
    }
    warn_of_pruned(&run, written);
    terminal::print(match written {
        _ if !json => "",
        0 => "[]\n",
        _ => "\n]\n",
    })
}
