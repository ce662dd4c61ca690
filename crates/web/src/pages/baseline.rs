//! The baseline's history.

use maud::html;
use rokade_report::text::plain;
use rokade_report::{Figures, Plot};

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::layout::{self, Page};
use crate::svg;

pub(crate) async fn page(Visitor(connection, frame): Visitor) -> Result<Page, ErrorPage> {
    let baselines = connection.baselines().await?;
    let rows = html! {
        @for (place, baseline) in baselines.iter().rev().enumerate() {
            tr {
                td { "baseline@" (baseline.version) @if place == 0 { " " span.state.good { "current" } } }
                td.long { (plain(&baseline.label)) }
                td {
                    @if let Some(run) = baseline.run { a href=(frame.run_link(run, "")) { "Run " (run) } " " }
                    @if let Some(penta) = baseline.penta { "Elo " (Figures::new(penta, None).elo()) }
                    @if baseline.flagged { " " span.wary { "flagged" } }
                }
                td { @if let Some(user) = &baseline.user { (user) } }
                td { (layout::time(baseline.promoted_at)) }
            }
        }
    };
    let body = html! {
        header { h1 { "Baseline" } p.fleet { "The embedded engine's champion, and those before it" } }
        @if baselines.len() > 1 {
            section.card {
                (svg::plot(&Plot::progress(&baselines)))
                p.aside { "This adds up the promoting tests, and tests that were accepted overstate their gains. A match against baseline@1 measures the whole." }
            }
        }
        section.card { (layout::table(&["Set", "Values", "Test", "User", "Since"], rows)) }
    };
    Ok(Page::new("Baseline", body).live(true))
}
