//! The baseline's history.

use maud::html;
use rokade_proto::v1;

use crate::report::Glance;
use crate::terminal::plain;
use crate::web::Refusal;
use crate::web::door::Visitor;
use crate::web::layout::{self, Page};

/// Each takes a call, so older promotions only link to their tests.
const GAINS_SHOWN: usize = 20;

pub(in crate::web) async fn page(Visitor(client): Visitor) -> Result<Page, Refusal> {
    let history = client.parameters().list_baselines(v1::ListBaselinesRequest {}).await?;
    let (mut baselines, mut gains) = (history.into_inner().baselines, Vec::new());
    baselines.reverse();
    for baseline in baselines.iter().take(GAINS_SHOWN) {
        // Its test may have been deleted since.
        let test = match baseline.run {
            Some(id) => client.runs().get_run(v1::RunRequest { id }).await.ok(),
            None => None,
        };
        gains.push(test.map(|test| Glance::of(test.get_ref()).elo).unwrap_or_default());
    }
    let rows = html! {
        @for (place, baseline) in baselines.iter().enumerate() {
            tr {
                td { "baseline@" (baseline.version) @if place == 0 { " " span.state.good { "current" } } }
                td.long { (plain(&baseline.label)) }
                td {
                    @if let Some(run) = baseline.run { a href={ "/runs/" (run) } { "Run " (run) } " " }
                    @if let Some(gain) = gains.get(place) { (gain) }
                    @if baseline.flagged { " " span.wary { "flagged" } }
                }
                td { (baseline.user) }
                td { (layout::time(baseline.promoted_at)) }
            }
        }
    };
    let body = html! {
        header { h1 { "Baseline" } p.fleet { "The embedded engine's champion, and those before it" } }
        section.card { (layout::table(&["Set", "Values", "Test", "User", "Since"], rows)) }
    };
    Ok(layout::page("Baseline", true, body))
}
