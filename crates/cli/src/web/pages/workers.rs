//! The workers' page.

use axum::extract::Query;
use maud::html;
use rokade_proto::v1;
use serde::Deserialize;

use crate::terminal::plain;
use crate::web::Refusal;
use crate::web::door::Visitor;
use crate::web::layout::{self, Page};

const PAGE_WORKERS: usize = 200;

#[derive(Deserialize)]
pub(in crate::web) struct From {
    after: Option<u64>,
}

pub(in crate::web) async fn page(
    Visitor(client): Visitor,
    Query(from): Query<From>,
) -> Result<Page, Refusal> {
    let snapshot =
        client.monitor().get_snapshot(v1::SnapshotRequest::default()).await?.into_inner();
    let request = v1::ListWorkersRequest { all: false, after: from.after.unwrap_or(0) };
    let workers = client.workers().list_workers(request).await?.into_inner().workers;
    let rows = html! {
        @for worker in workers.iter().take(PAGE_WORKERS) {
            tr {
                td { (plain(&worker.name)) }
                @if worker.quarantined {
                    td.bad.long { "quarantined: " (plain(&worker.quarantine_reason)) }
                } @else {
                    td.good { "connected" }
                }
                td { (worker.cores) }
                td { @if let Some(nps) = worker.nps { (format!("{:.2}", nps as f64 / 1e6)) } }
                td { (worker.pairs) }
                td { (worker.user) }
                td { (plain(&worker.platform)) }
                td { (plain(&worker.build.clone().unwrap_or_default().label())) }
            }
        }
    };
    let headings = ["Worker", "State", "Cores", "Mnps", "Pairs", "User", "Platform", "Build"];
    let body = html! {
        header { h1 { "Workers" } (layout::fleet(&snapshot.fleet.unwrap_or_default())) }
        @if workers.is_empty() {
            p.calm { "None is connected." }
        } @else {
            section.card { (layout::table(&headings, rows)) }
        }
        @if workers.len() > PAGE_WORKERS {
            p { a.button href={ "/workers?after=" (workers[PAGE_WORKERS - 1].id) } rel="next" { "More" } }
        }
    };
    Ok(layout::page("Workers", true, body))
}
