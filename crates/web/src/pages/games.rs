//! The list of a run's games.

use axum::extract::Path;
use maud::{Markup, html};
use rokade_arena::Ending;
use rokade_report::Game;
use rokade_report::text::plain;
use rokade_runs::{GameFilter, RESULTS, Run};

use super::run;
use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::{self, Page};

const PAGE_PAIRS: u32 = 50;
/// The fields of the query, but for `from`. They are the flags of `rokade pgn`.
const FILTERS: [&str; 4] = ["result", "ending", "worker", "pair"];

pub(crate) fn filter(query: &Fields) -> Result<GameFilter, ErrorPage> {
    Ok(GameFilter {
        pair: query.number("pair")?,
        endings: query
            .words("ending")
            .map(GameFilter::endings_named)
            .collect::<Result<Vec<_>, _>>()?
            .concat(),
        half_points: query
            .words("result")
            .map(GameFilter::result_named)
            .collect::<Result<_, _>>()?,
        worker: query.given("worker").map(str::to_owned),
    })
}

pub(crate) async fn page(
    Visitor(connection, frame): Visitor,
    Path(name): Path<String>,
    query: Fields,
) -> Result<Page, ErrorPage> {
    let (run, filter) = (run::name(&name)?.run(&connection).await?, filter(&query)?);
    let found = connection
        .find(run.id, query.number("from")?.unwrap_or(0)..u64::MAX, &filter, PAGE_PAIRS)
        .await?;
    let games = found
        .pairs
        .iter()
        .flat_map(|pair| pair.games(&filter).map(|game| Game::new(&run, pair, game)));
    let games = games.collect::<Result<Vec<_>, _>>()?;
    let link = |page: &str, from: Option<u64>| {
        frame.run_link(
            run.id,
            &format!("/{page}{}", query.query(&FILTERS, from.map(|it| ("from", it)))),
        )
    };
    let body = html! {
        (run::heading(&frame, &run, "Games"))
        (form(&frame, &run, &query))
        @if let Some(next) = found.next.filter(|_| games.is_empty()) {
            p.calm { "No game fits up to pair " (next - 1) " of " (run.tally.pairs()) "." }
            p.actions { a.button href=(link("games", found.next)) rel="next" { "Look further" } }
        } @else if games.is_empty() {
            p.calm { "No game fits." @if run.pruned { " Some or all of the run's games were pruned." } }
        } @else {
            section.card {
                (layout::table(&["Game", "White", "Black", "Result", "Ending", "Plies", "Worker"], html! {
                    @for game in &games { (row(&frame, &run, game)) }
                }))
            }
            p.actions {
                @if found.next.is_some() { a.button href=(link("games", found.next)) rel="next" { "More" } }
                a.button href=(link("games.pgn", None)) download { "Download PGN" }
            }
        }
    };
    Ok(Page::new(format!("Games of run {}", run.id), body))
}

fn form(frame: &Frame, run: &Run, query: &Fields) -> Markup {
    let endings: Vec<_> =
        ["forfeit"].into_iter().chain(Ending::ALL.iter().map(|it| it.name())).collect();
    html! {
        form.filters action=(frame.run_link(run.id, "/games")) role="search" {
            input type="search" name="worker" value=(query.get("worker")) placeholder="Worker" aria-label="worker" maxlength="200";
            input type="search" inputmode="numeric" name="pair" value=(query.get("pair")) placeholder="Pair" aria-label="pair" size="6";
            (layout::choice("result", query.get("result"), &RESULTS))
            (layout::choice("ending", query.get("ending"), &endings))
            button { "Filter" }
        }
    }
}

fn row(frame: &Frame, run: &Run, game: &Game<'_>) -> Markup {
    let points = usize::from(game.pair.half_points(game.place));
    html! {
        tr {
            td { a href=(frame.run_link(run.id, &format!("/games/{}", game.number()))) { (game.number()) } }
            @for player in game.players { td { (plain(&player.name)) } }
            td { (game.result()) " " small.(["bad", "calm", "good"][points]) { (RESULTS[points]) } }
            td.bad[game.record.ending.is_forfeit()] { (game.record.ending) }
            td { (game.pair.opening.moves().len() + game.record.moves.len()) }
            td { (plain(&game.pair.worker)) }
        }
    }
}
