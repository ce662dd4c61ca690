//! A run's page.

use axum::extract::Path;
use axum::http::StatusCode;
use maud::{Markup, html};
use rokade_client::RunName;
use rokade_report::text::{Row, join, plain};
use rokade_report::{Board, Overview, breakdown};
use rokade_runs::Verdict;

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::layout::{self, Page, class};
use crate::svg;

/// A tune may have thousands of parameters.
const MAX_PLOTS: usize = 120;

/// The run that a path names.
pub(crate) fn name(text: &str) -> Result<RunName, ErrorPage> {
    text.parse().map_err(|cause| ErrorPage::new(StatusCode::NOT_FOUND, cause))
}

pub(crate) async fn page(
    Visitor(connection): Visitor,
    Path(name): Path<String>,
) -> Result<Page, ErrorPage> {
    let name = self::name(&name)?;
    let detail = connection.detail(name.id(&connection).await?).await?;
    let run = &detail.run;
    let (overview, plots) = (Overview::of(run), rokade_report::plots(&detail));
    let (ratings, (heading, scores)) = (rokade_report::rating_table(run), breakdown::scores(run));
    let board = rokade_report::board(run);
    let workers = breakdown::contributions(&detail);
    let has_games = !connection.is_wholly_pruned(run).await?;
    let body = html! {
        header {
            h1 { span.calm { "Run " (run.id) } " " (overview.title) }
            p.fleet {
                span { (overview.kind) " by " (overview.user) }
                span { "submitted " (layout::time(run.created_at)) }
                @if let Some(ended) = run.ended_at { span { "ended " (layout::time(ended)) } }
                @if let Some(test) = run.verification() { a href={ "/runs/" (test) } { "Its verification" } }
                @if let Some(next) = run.next_stage() { a href={ "/runs/" (next) } { "Its next stage" } }
                @if let Some(parent) = run.parent { a href={ "/runs/" (parent) } { "Follows run " (parent) } }
                @if let Some(sharing) = run.sharing {
                    a href={ "/runs/" (sharing.pool) } { @if sharing.is_in_batch { "Its batch" } @else { "Its pool" } }
                }
                @if has_games { a href={ "/runs/" (run.id) "/games.pgn" } download { "Download PGN" } }
            }
        }
        section.card.result {
            p { span.state.(class(overview.tone)) { (overview.state) } " " (join([&overview.speed, &overview.outlook], " · ")) }
            (svg::gauge(&overview))
            (facts(&rokade_report::findings(run)))
            @for warning in &run.warnings { p.wary { "Warning: " (plain(warning)) } }
            @if let Some(ratings) = &ratings { pre.scroll { (ratings) } }
        }
        @if let Some(board) = &board { (changes(board)) }
        div.grid.small[detail.tune.is_some()] {
            @for plot in plots.iter().take(MAX_PLOTS) { section.card { (svg::plot(plot)) } }
        }
        @if plots.len() > MAX_PLOTS {
            p.calm { code { "rokade show " (run.id) } " has all " (plots.len()) " parameters." }
        }
        div.grid {
            @if ratings.is_none() && board.is_none() { (svg::bars(heading, &scores)) }
            (svg::bars("How games ended", &breakdown::endings(&detail)))
        }
        div.grid {
            section.card { h2 { "Setting" } (facts(&rokade_report::setting(run, usize::MAX))) }
            section.card {
                h2 { "Workers (" (detail.contributors) ")" }
                (layout::table(&workers[0], html! {
                    @for row in &workers[1..] { tr { @for cell in row { td { (cell) } } } }
                }))
            }
        }
    };
    let title = format!("Run {} {}: {}", run.id, overview.state, overview.title);
    // Any other run can be resumed or extended.
    let is_settled = run.successor.is_none() && run.verdict.is_some_and(Verdict::is_final);
    Ok(layout::page(&title, !is_settled || matches!(name, RunName::Latest), body))
}

fn changes(board: &Board) -> Markup {
    let rows = html! {
        @for line in &board.lines {
            @let [name, state, figures @ .., label] = &line.cells;
            tr {
                td { (name) }
                td.(class(line.tone)) { (state) }
                @for figure in figures { td { (figure) } }
                td.long {
                    @if let Some(run) = line.run { a href={ "/runs/" (run) } { (label) } } @else { (label) }
                }
            }
        }
    };
    html! { section.card { h2 { (board.title) } (layout::table(&board.headings, rows)) } }
}

fn facts(rows: &[Row]) -> Markup {
    html! {
        dl {
            @for [heading, text] in rows.iter().filter(|[heading, _]| heading != "Warning") {
                @if !heading.is_empty() { dt { (heading) } }
                dd { (plain(text)) }
            }
        }
    }
}
