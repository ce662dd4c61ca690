//! How dev's source differs from base's.

use axum::extract::Path;
use maud::{Markup, html};
use rokade_client::Result;
use rokade_report::diff;
use rokade_report::text::plain;
use rokade_runs::{Diff, Run};

use super::run;
use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::frame::Frame;
use crate::layout::Page;

/// A run's own page has so many lines of its diff.
const EXCERPT_LINES: usize = 200;

pub(crate) async fn page(
    Visitor(connection, frame): Visitor,
    Path(name): Path<String>,
) -> Result<Page, ErrorPage> {
    let run = run::name(&name)?.run(&connection).await?;
    let found = connection.diff(run.id).await?;
    let body = html! {
        (run::heading(&frame, &run, "Diff against base"))
        section.card { p.aside { (diff::summary(&found)) } (notice(&found)) (files(&found, usize::MAX).0) }
    };
    Ok(Page::new(format!("Diff of run {}", run.id), body))
}

/// `found` is `None` while the diff is being made.
pub(super) fn excerpt(frame: &Frame, run: &Run, found: Option<Result<Diff>>) -> Markup {
    let link = |words: &str| html! { p { a href=(frame.run_link(run.id, "/diff")) { (words) } } };
    html! {
        section.card {
            h2 { "Diff against base" }
            @match &found {
                None => (link("Show the diff")),
                Some(Err(error)) => p.calm { (plain(&error.message)) },
                Some(Ok(found)) => {
                    @let (start, is_whole) = files(found, EXCERPT_LINES);
                    p.aside { (diff::summary(found)) }
                    (notice(found))
                    (start)
                    (link(if is_whole { "On a page of its own" } else { "This is only its start. Show the whole diff" }))
                }
            }
        }
    }
}

fn notice(found: &Diff) -> Markup {
    html! { @if let Some(notice) = diff::cut_notice(found) { p.wary { (notice) } } }
}

/// At most so many lines, and whether those are all.
fn files(found: &Diff, mut room: usize) -> (Markup, bool) {
    let class = |line: &str| match line.as_bytes().first() {
        Some(b'+') => Some("added"),
        Some(b'-') => Some("removed"),
        Some(b'@' | b'\\') => Some("calm"),
        _ => None,
    };
    let (mut shown, mut is_whole) = (Vec::new(), true);
    for file in &found.files {
        let Some(rest) = room.checked_sub(1) else {
            is_whole = false;
            break;
        };
        let mut all = diff::lines(&file.hunks);
        let lines: Vec<_> = all.by_ref().take(rest).collect();
        (room, is_whole) = (rest - lines.len(), all.next().is_none());
        shown.push((file, lines));
    }
    let markup = html! {
        @for (file, lines) in shown {
            h3.path { (plain(&file.path)) " " small { (file.note) } }
            @if !lines.is_empty() {
                pre.diff { @for line in lines { span class=[class(&line)] { (line) "\n" } } }
            }
        }
    };
    (markup, is_whole)
}
