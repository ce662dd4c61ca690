//! `pgn`.

use rokade_arena::{PgnHeader, write_pgn};
use rokade_proto::v1::run_spec::Goal;
use serde_json::json;

use super::Context;
use crate::failure::{Failure, Result};
use crate::report::{Figures, timestamp};
use crate::terminal;

pub(super) async fn pgn(context: &Context, id: u64) -> Result {
    let run = context.link.run(id).await?;
    let (counted, spec) = (Figures::of(&run).penta.pairs(), run.spec.unwrap_or_default());
    let book = context.link.book(&spec).await?;
    let event =
        if spec.name.is_empty() { format!("Rokade run {id}") } else { terminal::plain(&spec.name) };
    let date = timestamp(run.created_at).chars().take(10).collect::<String>().replace('-', ".");
    let (mut written, json) = (0, context.output.json);
    context
        .link
        .each_pair(id, 0..counted, false, |pair| {
            let assignment = pair.assignment.clone().unwrap_or_default();
            let (opening, mut players) =
                (assignment.to_opening(&book)?, assignment.seats(&spec.players)?);
            let mut text = String::new();
            for (game, record) in pair.to_games()?.iter().enumerate() {
                let [white, black] = players.map(|player| player.name.as_str());
                let round = format!("{}.{}", assignment.index, game + 1);
                let header = PgnHeader {
                    event: &event,
                    site: "?",
                    date: &date,
                    round: &round,
                    white,
                    black,
                };
                let limits =
                    [players[0].to_limit()?, players[1].to_limit()?].map(|l| assignment.scale(l));
                let mut pgn = String::new();
                write_pgn(&mut pgn, &header, &opening, book.is_chess960(), limits, record);
                text += &if json {
                    format!("{}\n  {}", if written == 0 { '[' } else { ',' }, json!(pgn))
                } else {
                    pgn
                };
                written += 1;
                players.reverse();
            }
            terminal::print(&text)
        })
        .await?;
    let games = counted * if matches!(spec.goal, Some(Goal::Datagen(_))) { 1 } else { 2 };
    match written {
        0 if run.pruned => return Err(Failure::new(format!("the games of run {id} were pruned"))),
        _ if written < games => terminal::warn(&[format!("{} games were pruned", games - written)]),
        _ => {}
    }
    terminal::print(if !json {
        ""
    } else if written == 0 {
        "[]\n"
    } else {
        "\n]\n"
    })
}
