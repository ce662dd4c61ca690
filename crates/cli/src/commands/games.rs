//! Commands that read games: `pgn` and `replay`.

use clap::Args;
use rokade_arena::{Book, GameRecord, PgnHeader, Table, write_pgn};
use rokade_engine::Control;
use rokade_proto::{is_transient, v1};
use serde_json::json;

use super::Context;
use super::runs::{blob, stored_values};
use crate::failure::{Failure, Result};
use crate::follow::require_build;
use crate::report::{Figures, timestamp};
use crate::terminal;

#[derive(Args)]
#[command(after_help = "Example:\n  rokade replay 12 0")]
pub(crate) struct ReplayArgs {
    /// The run's number
    run: u64,
    /// The pair's number, from 0, as in the Round tag of its games
    pair: u64,
}

pub(super) async fn pgn(context: &Context, id: u64) -> Result {
    let run = context.link.run(id).await?;
    let (counted, spec) = (Figures::of(&run).penta.pairs(), run.spec.unwrap_or_default());
    let book = book(context, &spec).await?;
    let event =
        if spec.name.is_empty() { format!("Rokade run {id}") } else { terminal::plain(&spec.name) };
    let date = timestamp(run.created_at).chars().take(10).collect::<String>().replace('-', ".");
    let (mut written, json) = (0, context.output.json);
    each_pair(context, id, 0..counted, |pair| {
        let assignment = pair.assignment.clone().unwrap_or_default();
        let (opening, mut players) =
            (assignment.to_opening(&book)?, assignment.seats(&spec.players)?);
        let mut text = String::new();
        for (game, record) in pair.to_record()?.games.iter().enumerate() {
            let [white, black] = players.map(|player| player.name.as_str());
            let round = format!("{}.{}", assignment.index, game + 1);
            let header =
                PgnHeader { event: &event, site: "?", date: &date, round: &round, white, black };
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
    match written {
        0 if run.pruned => return Err(Failure::new(format!("the games of run {id} were pruned"))),
        _ if written < 2 * counted => {
            terminal::warn(&[format!("{} games were pruned", 2 * counted - written)])
        }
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

pub(super) async fn replay(
    context: &Context,
    ReplayArgs { run: id, pair: index }: ReplayArgs,
) -> Result {
    let run = context.link.run(id).await?;
    let (counted, spec) = (Figures::of(&run).penta.pairs(), run.spec.unwrap_or_default());
    if !run.reproducible {
        return Err(Failure::new(format!(
            "run {id} is not reproducible: it used a wall clock or several threads"
        )));
    }
    if index >= counted {
        return Err(Failure::new(format!(
            "run {id} has {counted} pairs, which are numbered from 0"
        )));
    }
    require_build(&spec.build.clone().unwrap_or_default())?;
    let mut stored = None;
    each_pair(context, id, index..index + 1, |pair| {
        stored = Some(pair);
        Ok(())
    })
    .await?;
    let stored =
        stored.ok_or_else(|| Failure::new(format!("the games of run {id} were pruned")))?;

    let mut players = Vec::new();
    for player in &spec.players {
        players.push(player.to_player(stored_values(context, player).await?.to_set()?.0)?);
    }
    let (book, rules) =
        (book(context, &spec).await?, spec.adjudication.unwrap_or_default().try_into()?);
    let (before, assignment) = (stored.to_record()?, stored.assignment.unwrap_or_default());
    let again = assignment
        .with_setup(&players, &book, rules, |s| Table::new().play_pair(s, &Control::default()));
    let again = again?.map_err(Failure::new)?;

    let same = before.same_play(&again);
    let describe = |game: usize| {
        let (before, again) = (&before.games[game], &again.games[game]);
        let (plies, ending) = (before.moves.len(), before.ending.name().replace('_', " "));
        let verdict = match first_difference(before, again) {
            None => "the same".to_owned(),
            Some(ply) => format!("differs from ply {ply} after the opening"),
        };
        format!("Game {}: {} by {ending} after {plies} plies: {verdict}", game + 1, before.result)
    };
    context
        .output
        .emit(
            || json!({"run": id, "pair": index, "same": same}),
            || format!("{}\n{}", describe(0), describe(1)),
        )
        .or_else(Failure::unless_output_closed)?;
    if same {
        Ok(())
    } else {
        Err(Failure::new(format!("pair {index} of run {id} is not what this build plays")))
    }
}

fn first_difference(before: &GameRecord, again: &GameRecord) -> Option<usize> {
    let alike = before
        .moves
        .iter()
        .zip(&again.moves)
        .take_while(|(a, b)| (a.mv, a.score, a.depth) == (b.mv, b.score, b.depth));
    (!before.same_play(again)).then(|| alike.count() + 1)
}

async fn book(context: &Context, spec: &v1::RunSpec) -> Result<Book> {
    let checksum = spec.book.clone().unwrap_or_default().blob()?;
    Book::from_copy(blob(context, checksum).await?, checksum).map_err(Failure::new)
}

/// Reads pairs in order. If the stream breaks, it goes on where that stopped.
async fn each_pair(
    context: &Context,
    id: u64,
    mut range: std::ops::Range<u64>,
    mut visit: impl FnMut(v1::PlayedPair) -> Result,
) -> Result {
    let mut failures = 0;
    loop {
        let request = v1::ListPairsRequest { id, from: range.start, to: Some(range.end) };
        let mut pages =
            context.link.call(async |client| client.runs().list_pairs(request).await).await?;
        let broken = loop {
            match pages.message().await {
                Ok(None) => return Ok(()),
                Err(status) => break status,
                Ok(Some(page)) => {
                    for pair in page.pairs {
                        range.start = pair
                            .assignment
                            .as_ref()
                            .map_or(range.start, |a| a.index.saturating_add(1));
                        visit(pair)?;
                    }
                }
            }
        };
        failures += 1;
        if !is_transient(&broken) || failures > 10 {
            return Err(broken.into());
        }
    }
}
