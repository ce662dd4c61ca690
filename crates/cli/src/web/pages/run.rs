//! A run's page.

use axum::extract::Path;
use axum::http::StatusCode;
use maud::{Markup, html};
use rokade_proto::{Client, v1};

use crate::report::{self, Glance, Plot, breakdown, join};
use crate::run_name::RunName;
use crate::terminal::plain;
use crate::web::door::Visitor;
use crate::web::layout::{self, Page, class};
use crate::web::{Refusal, svg};

/// A tune may have thousands of parameters.
const MAX_PLOTS: usize = 120;

/// Of the run that a path names.
pub(in crate::web) async fn id(client: &Client, name: &str) -> Result<u64, Refusal> {
    let missing = |cause| Refusal::new(StatusCode::NOT_FOUND, cause);
    match name.parse().map_err(missing)? {
        RunName::Number(id) => Ok(id),
        RunName::Latest => {
            let request = v1::ListRunsRequest { limit: 1, ..Default::default() };
            let newest = client.runs().list_runs(request).await?.into_inner().runs;
            newest.first().map(|run| run.id).ok_or_else(|| missing("there are no runs yet"))
        }
    }
}

pub(in crate::web) async fn page(
    Visitor(client): Visitor,
    Path(name): Path<String>,
) -> Result<Page, Refusal> {
    let request = v1::SnapshotRequest { run: Some(id(&client, &name).await?), recent: 0 };
    let detail = client.monitor().get_snapshot(request).await?.into_inner().detail;
    let detail = detail.unwrap_or_default();
    let run = detail.run.clone().unwrap_or_default();
    let (glance, plots) = (Glance::of(&run), Plot::all(&detail));
    let (ratings, (heading, scores)) = (report::rating_table(&run), breakdown::scores(&run));
    let workers = breakdown::contributions(&run, &detail);
    let body = html! {
        header {
            h1 { span.calm { "Run " (run.id) } " " (glance.title) }
            p.fleet {
                span { (glance.kind) " by " (glance.user) }
                span { "submitted " (layout::time(run.created_at)) }
                @if let Some(ended) = run.ended_at { span { "ended " (layout::time(ended)) } }
                @if let Some(test) = run.verification { a href={ "/runs/" (test) } { "Its verification" } }
                @if !run.pruned { a href={ "/runs/" (run.id) "/games.pgn" } download { "Download PGN" } }
            }
        }
        section.card.result {
            p { span.state.(class(glance.tone)) { (glance.state) } " " (join([&glance.speed, &glance.outlook], " · ")) }
            (svg::gauge(glance.gauge))
            (facts(&report::findings(&run)))
            @for warning in &run.warnings { p.wary { "Warning: " (plain(warning)) } }
            @if let Some(ratings) = &ratings { pre.scroll { (ratings) } }
        }
        div.grid.small[detail.tune.is_some()] {
            @for plot in plots.iter().take(MAX_PLOTS) { section.card { (svg::plot(plot)) } }
        }
        @if plots.len() > MAX_PLOTS {
            p.calm { code { "rokade show " (run.id) } " has all " (plots.len()) " parameters." }
        }
        div.grid {
            @if ratings.is_none() { (svg::bars(heading, &scores)) }
            (svg::bars("How games ended", &breakdown::endings(&detail)))
        }
        div.grid {
            section.card { h2 { "Setting" } (facts(&report::setting(&run, usize::MAX))) }
            section.card {
                h2 { "Workers (" (detail.contributors) ")" }
                (layout::table(&workers[0], html! {
                    @for row in &workers[1..] { tr { @for cell in row { td { (cell) } } } }
                }))
            }
        }
    };
    let title = format!("Run {} {}: {}", run.id, glance.state, glance.title);
    // Any other run can be resumed or extended.
    let is_settled = run.verification.is_none()
        && matches!(run.verdict(), v1::Verdict::Accepted | v1::Verdict::Rejected);
    Ok(layout::page(&title, !is_settled || name.parse::<u64>().is_err(), body))
}

fn facts(rows: &[[String; 2]]) -> Markup {
    html! {
        dl {
            @for [heading, text] in rows.iter().filter(|[heading, _]| heading != "Warning") {
                @if !heading.is_empty() { dt { (heading) } }
                dd { (plain(text)) }
            }
        }
    }
}
