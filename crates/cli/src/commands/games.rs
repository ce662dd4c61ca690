//! `pgn`.

use rokade_proto::v1::run_spec::Goal;
use serde_json::json;

use super::Context;
use crate::failure::{Failure, Result};
use crate::report::{Figures, Pgn};
use crate::run_name::RunName;
use crate::terminal;

pub(super) async fn pgn(context: &Context, name: RunName) -> Result {
    let id = name.id(&context.link).await?;
    let run = context.link.run(id).await?;
    let (counted, spec) = (Figures::of(&run).penta.pairs(), run.spec.clone().unwrap_or_default());
    let pgn = Pgn::new(&run, context.link.book(&spec).await?);
    let (mut written, json) = (0, context.output.json);
    context
        .link
        .each_pair(id, 0..counted, false, |pair| {
            let mut text = String::new();
            for game in pgn.games(&pair)? {
                text += &if json {
                    format!("{}\n  {}", if written == 0 { '[' } else { ',' }, json!(game))
                } else {
                    game
                };
                written += 1;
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
