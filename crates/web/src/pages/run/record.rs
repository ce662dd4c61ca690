//! What people and workers have said of a run, and done to it.

use maud::{Markup, html};
use rokade_report::deed;
use rokade_report::text::{plain, quoted};
use rokade_runs::Run;

use crate::frame::Frame;
use crate::layout;

const LOG_LINES: usize = 40;

pub(super) fn notes(run: &Run) -> Markup {
    let notes = &run.spec.about.notes;
    html! {
        div {
            @if !notes.is_empty() {
                section.card { h2 { "Notes" } p.notes { @for line in rokade_report::diff::lines(notes) { (line) "\n" } } }
            }
        }
    }
}

pub(super) fn history(run: &Run) -> Markup {
    html! {
        section.card {
            h2 { "History" }
            ol.history {
                @for event in run.history.iter().rev() {
                    li { small { (layout::time(event.at)) } span { b { (plain(&event.user)) } " " (plain(&deed(event))) } }
                }
                li { small { (layout::time(run.created_at)) } span { b { (plain(&run.user)) } " submitted it" } }
            }
        }
    }
}

/// What a build or an engine wrote is not for pages that anybody can read.
pub(super) fn setup_failure(frame: &Frame, run: &Run) -> Markup {
    html! {
        div {
            @if let Some(failure) = run.setup_failure.as_ref().filter(|_| frame.person.is_some()) {
                section.card {
                    h2 { (plain(&failure.worker)) " could not play it" }
                    p { (plain(&failure.error)) }
                    pre.scroll { (quoted(&failure.log, LOG_LINES).join("\n")) }
                }
            }
        }
    }
}
