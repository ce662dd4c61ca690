//! The workers' page.

use axum::extract::Query;
use maud::html;
use rokade_client::Scope;
use rokade_report::text::plain;
use rokade_report::workers::{mnps, status};
use rokade_runs::WorkerId;
use serde::Deserialize;

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::layout::{self, Page};

const PAGE_WORKERS: usize = 200;

#[derive(Deserialize)]
pub(crate) struct From {
    after: Option<u64>,
}

pub(crate) async fn page(
    Visitor(connection, frame): Visitor,
    Query(from): Query<From>,
) -> Result<Page, ErrorPage> {
    let snapshot = connection.snapshot(&Scope::active()).await?;
    let workers = connection.workers_after(from.after.map(WorkerId), false).await?;
    let rows = html! {
        @for worker in workers.iter().take(PAGE_WORKERS) {
            tr {
                td { (plain(&worker.machine.name)) }
                @if worker.quarantined {
                    td.bad.long { (plain(&status(worker))) }
                } @else {
                    td.good { "connected" }
                }
                td { (worker.machine.cores) }
                td { (mnps(&worker.machine).unwrap_or_default()) }
                td { (worker.pairs) }
                td { (worker.user) }
                td { (plain(&worker.machine.platform)) }
                td { (rokade_report::workers::sandbox(&worker.machine)) }
                td { (plain(&worker.machine.build.label())) }
            }
        }
    };
    let headings =
        ["Worker", "State", "Cores", "Mnps", "Pairs", "User", "Platform", "Sandbox", "Build"];
    let body = html! {
        header { h1 { "Workers" } (layout::fleet(&snapshot.fleet)) }
        @if workers.is_empty() {
            p.calm { "None is connected." }
        } @else {
            section.card { (layout::table(&headings, rows)) }
        }
        @if workers.len() > PAGE_WORKERS {
            p { a.button href={ (frame.link("workers?after=")) (workers[PAGE_WORKERS - 1].id) } rel="next" { "More" } }
        }
    };
    Ok(Page::new("Workers", body).live(true))
}
