//! One game's page. Without JavaScript, each step is a link.

mod board;
mod plies;
mod plots;

use axum::extract::Path;
use axum::http::StatusCode;
use maud::{Markup, html};
use rokade_chess::Color;
use rokade_report::Game;
use rokade_report::text::{plain, quoted};
use rokade_runs::{GameFilter, Run};

use self::plies::Ply;
use super::run;
use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::{self, Page};

const OUTPUT_LINES: usize = 40;

pub(crate) async fn page(
    Visitor(connection, frame): Visitor,
    Path((name, number)): Path<(String, String)>,
    query: Fields,
) -> Result<Page, ErrorPage> {
    let run = run::name(&name)?.run(&connection).await?;
    let lack =
        |status, what: &str| ErrorPage::new(status, format!("run {} {what} {number:.40}", run.id));
    let none = || lack(StatusCode::NOT_FOUND, "has no game");
    let (index, place) = match number.split_once('.') {
        Some((pair, game @ ("1" | "2"))) => {
            (pair.parse().map_err(|_| none())?, usize::from(game == "2"))
        }
        _ => return Err(none()),
    };
    let filter = GameFilter { pair: Some(index), ..GameFilter::default() };
    let pair =
        connection.find(run.id, 0..u64::MAX, &filter, 1).await?.pairs.pop().ok_or_else(|| {
            if index < run.tally.pairs() {
                lack(StatusCode::GONE, "was pruned of its game")
            } else {
                none()
            }
        })?;
    let game = Game::new(&run, &pair, (place, pair.played.games.get(place).ok_or_else(none)?))?;
    let plies = plies::of(&game);
    // A forfeit is told by its last position, and any other game from where the engines took over.
    let usual =
        if game.record.ending.is_forfeit() { usize::MAX } else { pair.opening.moves().len() };
    let shown = query.number("ply")?.unwrap_or(usual).min(plies.len() - 1);
    let names = game.players.map(|player| plain(&player.name));
    let title = format!("{} – {}, {}", names[0], names[1], game.result());
    let body = html! {
        (run::heading(&frame, &run, &format!("Game {}: {title}", game.number())))
        (neighbours(&frame, &run, &game))
        (forfeit(&frame, &game))
        section.card.game {
            div { (board::board(&plies[shown])) (steps(&plies, shown)) }
            (moves(&plies, shown, &game))
            (plots::both(&plies, [&names[0], &names[1]], shown))
        }
        section.card { (facts(&game)) }
        script src=(frame.link("game.js")) type="module" {}
    };
    Ok(Page::new(format!("Run {}, game {}: {title}", run.id, game.number()), body))
}

fn neighbours(frame: &Frame, run: &Run, game: &Game<'_>) -> Markup {
    let (index, place) = (game.pair.played.assignment.index, game.place);
    let link =
        |pair: u64, place: usize| frame.run_link(run.id, &format!("/games/{pair}.{}", place + 1));
    html! {
        p.actions {
            @if game.pair.played.games.len() == 2 { a #other .button href=(link(index, 1 - place)) { "Other game of the pair" } }
            @if index > 0 { a.button href=(link(index - 1, 0)) rel="prev" { "Previous pair" } }
            @if index + 1 < run.tally.pairs() { a.button href=(link(index + 1, 0)) rel="next" { "Next pair" } }
            a.button href=(frame.run_link(run.id, &format!("/games.pgn?pair={index}"))) download { "PGN" }
        }
    }
}

fn steps(plies: &[Ply], shown: usize) -> Markup {
    let last = plies.len() - 1;
    let steps = [
        ("first", "«", 0),
        ("back", "‹", shown.saturating_sub(1)),
        ("forward", "›", last.min(shown + 1)),
        ("last", "»", last),
    ];
    html! {
        p.actions.steps {
            @for (name, sign, ply) in steps { a.button id=(name) href={ "?ply=" (ply) } aria-label=(name) { (sign) } }
            button #flip hidden { "Flip" }
        }
        p #caption aria-live="polite" { (plies[shown].caption()) }
        small { code #fen { (plies[shown].position) } }
    }
}

fn moves(plies: &[Ply], shown: usize, game: &Game<'_>) -> Markup {
    html! {
        div #moves {
            @for (at, ply) in plies.iter().enumerate() {
                @let made = ply.made.as_ref();
                @let marked: Vec<_> = ply.marked().iter().map(usize::to_string).collect();
                @if let Some(made) = made.filter(|made| made.side == Color::White || at == 1) {
                    small { (made.number) "." }
                    @if made.side == Color::Black { span { "…" } }
                }
                a.calm[made.is_none_or(|made| made.search.is_none())].wide[made.is_none()] href={ "?ply=" (at) }
                    title=(ply.caption()) data-fen=(ply.position) data-marked=(marked.join(" "))
                    aria-current=[(at == shown).then_some("step")] {
                    (made.map_or("Start", |made| &made.san))
                }
            }
            b.wide { (game.result()) " by " (game.record.ending) }
        }
    }
}

/// What an engine wrote is not for pages that anybody can read.
fn forfeit(frame: &Frame, game: &Game<'_>) -> Markup {
    let Some(forfeit) = game.forfeit() else { return html! {} };
    let output = game.record.report.split_once('\n').filter(|_| frame.person.is_some());
    html! {
        section.card {
            h2.bad { (forfeit.summary()) }
            @if !forfeit.clocks().is_empty() { p { "Clocks: " (forfeit.clocks()) } }
            pre.lines { (forfeit.search.position) "\n" (forfeit.search.go) }
            @if let Some((_, output)) = output {
                details { summary { "The engine's last output" } pre.scroll { (quoted(output, OUTPUT_LINES).join("\n")) } }
            }
        }
    }
}

fn facts(game: &Game<'_>) -> Markup {
    let mut rows = Vec::new();
    let sides = game.players.into_iter().zip(game.limits()).zip(game.changes());
    for (colour, ((player, limit), changes)) in ["White", "Black"].into_iter().zip(sides) {
        rows.push([colour.to_owned(), format!("{}: {}; {limit}", player.name, player.label)]);
        rows.extend(changes.into_iter().map(|label| [String::new(), format!("with {label}")]));
    }
    let variant = if game.pair.chess960 { " (Chess960)" } else { "" };
    rows.push(["Start".to_owned(), format!("{}{variant}", game.pair.opening.start())]);
    rows.push(["Worker".to_owned(), game.pair.worker.clone()]);
    layout::facts(&rows)
}
