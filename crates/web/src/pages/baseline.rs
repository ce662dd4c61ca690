//! The baseline's history.

use maud::html;
use rokade_report::Overview;
use rokade_report::text::plain;

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::layout::{self, Page};

/// Each takes a call, so older promotions only link to their tests.
const GAINS_SHOWN: usize = 20;

pub(crate) async fn page(Visitor(connection): Visitor) -> Result<Page, ErrorPage> {
    let (mut baselines, mut gains) = (connection.baselines().await?, Vec::new());
    baselines.reverse();
    for baseline in baselines.iter().take(GAINS_SHOWN) {
        // Its test may have been deleted since.
        let test = match baseline.run {
            Some(id) => connection.run(id).await.ok(),
            None => None,
        };
        gains.push(test.map(|test| Overview::of(&test).elo).unwrap_or_default());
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
                td { @if let Some(user) = &baseline.user { (user) } }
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
