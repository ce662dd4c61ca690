//! A run's page.

mod family;
mod record;

use std::time::Duration;

use axum::extract::Path;
use axum::http::StatusCode;
use maud::{Markup, html};
use rokade_client::RunName;
use rokade_report::text::{join, plain};
use rokade_report::{Overview, breakdown, data, diff, stages};
use rokade_runs::{Run, RunDetail, Verdict};
use tokio::time::timeout;

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::forms::steer;
use crate::frame::Frame;
use crate::layout::{self, Page, class};
use crate::svg;

/// A tune may have thousands of parameters.
const MAX_PLOTS: usize = 120;
/// Only sources with large networks in them take so long to compare, and only the first time.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

/// The run that a path names.
pub(crate) fn name(text: &str) -> Result<RunName, ErrorPage> {
    text.parse().map_err(|cause| ErrorPage::new(StatusCode::NOT_FOUND, cause))
}

/// The heading of a page that is about some part of a run.
pub(crate) fn heading(frame: &Frame, run: &Run, what: &str) -> Markup {
    html! {
        header {
            h1 { (what) }
            p.fleet { a href=(frame.run_link(run.id, "")) { "Run " (run.id) ": " (Overview::of(run).title) } }
        }
    }
}

pub(crate) async fn page(
    Visitor(connection, frame): Visitor,
    Path(name): Path<String>,
) -> Result<Page, ErrorPage> {
    let name = self::name(&name)?;
    let detail = connection.detail(name.id(&connection).await?).await?;
    let run = &detail.run;
    let (overview, plots) = (Overview::of(run), rokade_report::plots(&detail));
    let has_games = run.tally.pairs() > 0 && !connection.is_wholly_pruned(run).await?;
    // A damaged relative must not hide the run.
    let chain = connection.chain(run).await.unwrap_or_default();
    let diff = match run.spec.compared_sources() {
        Some(_) => Some(timeout(DIFF_PATIENCE, connection.diff(run.id)).await.ok()),
        None => None,
    };
    let diff = diff.map(|diff| super::diff::excerpt(&frame, run, diff)).unwrap_or_default();
    let body = html! {
        (header(&frame, run, &overview, has_games))
        (steer::buttons(&frame, run, chain.last().unwrap_or(run)))
        @if run.awaits_approval { (record::notes(run)) (diff) (steer::approval(&frame, run)) }
        (family::chain(&frame, run, &stages::steps(&chain)))
        section.card.result {
            p { span.state.(class(overview.tone)) { (overview.state) } " " span.bad[overview.has_failed] { (join([&overview.speed, &overview.outlook], " · ")) } }
            (svg::gauge(&overview))
            (layout::facts(&rokade_report::findings(run)))
            @for warning in &run.warnings { p.wary { "Warning: " (plain(warning)) } }
            @if let Some(ratings) = rokade_report::rating_table(run) { pre.scroll { (ratings) } }
        }
        @if !run.awaits_approval { (record::notes(run)) }
        (record::setup_failure(&frame, run))
        @if let Some(board) = rokade_report::board(run) { (family::forest(&frame, &board)) }
        @if let Some(table) = rokade_report::head_to_head(run) { (family::head_to_head(&table)) }
        div.grid.small[detail.tune.is_some()] {
            @if run.tally.pairs() > 0 || detail.tune.is_some() {
                @for plot in plots.iter().take(MAX_PLOTS) { section.card { (svg::plot(plot)) } }
            }
        }
        @if plots.len() > MAX_PLOTS {
            p.calm { code { "rokade show " (run.id) } " has all " (plots.len()) " parameters." }
        }
        @if run.tally.pairs() > 0 { (breakdowns(&frame, &detail, has_games)) }
        @if !run.awaits_approval { (diff) }
        div.grid {
            section.card { h2 { "Setting" } (setting(run)) }
            (record::history(run))
        }
    };
    let title = format!("Run {} {}: {}", run.id, overview.state, overview.title);
    // Any other run can be resumed or extended.
    let is_settled = run.successor.is_none() && run.verdict.is_some_and(Verdict::is_final);
    Ok(Page::new(title, body).live(!is_settled || matches!(name, RunName::Latest)))
}

fn header(frame: &Frame, run: &Run, overview: &Overview, has_games: bool) -> Markup {
    html! {
        header {
            h1 { span.calm { "Run " (run.id) ":" } " " (overview.title) }
            p.fleet { span { (overview.tested.line()) } }
            p.fleet {
                span { (overview.kind) " by " (overview.user) }
                span { "submitted " (layout::time(run.created_at)) }
                @if let Some(ended) = run.ended_at { span { "ended " (layout::time(ended)) } }
                @if run.spec.priority != 0 { span { "priority " (run.spec.priority) } }
                @if let Some(sharing) = run.sharing {
                    a href=(frame.run_link(sharing.pool, "")) { @if sharing.is_in_batch { "Its batch" } @else { "Its pool" } }
                }
                @if let Some(url) = diff::code_url(&run.spec) { a href=(url) rel="noreferrer nofollow" { "Code" } }
                @if has_games {
                    a href=(frame.run_link(run.id, "/games")) { "Games" }
                    @if run.tally.forfeited() > 0 { a.bad href=(frame.run_link(run.id, "/games?ending=forfeit")) { "Forfeited games" } }
                    a href=(frame.run_link(run.id, "/games.pgn")) download { "Download PGN" }
                }
            }
        }
    }
}

fn breakdowns(frame: &Frame, detail: &RunDetail, has_games: bool) -> Markup {
    let (run, workers) = (&detail.run, breakdown::contributions(detail));
    let (heading, scores) = breakdown::scores(run);
    let games = |field: &str, value: &str| {
        let query = Fields::of([(field, value.to_owned())]).query(&[field], None);
        has_games.then(|| frame.run_link(run.id, &format!("/games{query}")))
    };
    let summary = detail.data.as_ref();
    html! {
        @if let Some(it) = summary { section.card { h2 { "Data" } (layout::facts(&data::facts(run, it))) } }
        div.grid {
            @for (heading, bars) in summary.into_iter().flat_map(data::spreads) { (svg::bars(heading, &bars, |_| None)) }
            @if run.standings.is_empty() && run.batch.is_none() { (svg::bars(heading, &scores, |_| None)) }
            (svg::bars("How games ended", &breakdown::endings(detail), |bar| games("ending", &bar.name)))
        }
        section.card {
            h2 { "Workers (" (detail.contributors) ")" }
            (layout::table(&workers[0], html! {
                @for ([name, figures @ ..], worker) in workers[1..].iter().zip(&detail.contributions) {
                    tr {
                        td { @if let Some(url) = games("worker", &worker.name) { a href=(url) { (name) } } @else { (name) } }
                        @for cell in figures { td { (cell) } }
                    }
                }
            }))
        }
    }
}

fn setting(run: &Run) -> Markup {
    let mut rows = rokade_report::setting(run, usize::MAX);
    rows.retain(|[heading, _]| heading != "Warning");
    layout::facts(&rows)
}
