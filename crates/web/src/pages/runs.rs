//! The front page: the runs.

use std::time::UNIX_EPOCH;

use axum::http::StatusCode;
use maud::{Markup, html};
use rokade_client::Scope;
use rokade_report::Overview;
use rokade_report::text::{join, minute};
use rokade_runs::{Run, RunFilter, RunId, Verdict, kinds};

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::{self, Page, class};
use crate::svg;

const PAGE_RUNS: usize = 50;
/// The fields of the query, but for `before`.
const FILTERS: [&str; 7] = ["name", "user", "engine", "branch", "verdict", "state", "kind"];

fn filter(query: &Fields) -> Result<RunFilter, ErrorPage> {
    let words = |name: &str, known: &[&str]| match query.words(name).find(|it| !known.contains(it))
    {
        Some(word) => {
            let cause = format!("`{word:.40}` is none of {}", known.join(", "));
            Err(ErrorPage::new(StatusCode::BAD_REQUEST, cause))
        }
        None => Ok(query.words(name).map(str::to_owned).collect::<Vec<_>>()),
    };
    let [user, name, engine, branch] =
        ["user", "name", "engine", "branch"].map(|it| query.given(it).map(str::to_owned));
    let filter = RunFilter {
        verdicts: words("verdict", &Verdict::names())?
            .iter()
            .filter_map(|it| Verdict::named(it))
            .collect(),
        kinds: words("kind", &kinds::NAMES)?,
        user,
        name,
        engine,
        branch,
        before: query.number("before")?.map(RunId),
        ..RunFilter::of_states(&words("state", &RunFilter::state_names())?)
    };
    Ok(filter.for_people())
}

pub(crate) async fn page(
    Visitor(connection, frame): Visitor,
    query: Fields,
) -> Result<Page, ErrorPage> {
    let (filter, all) = (filter(&query)?, RunFilter::default().for_people());
    let snapshot = connection.snapshot(&Scope::List(all.clone(), 0)).await?;
    let (mut runs, has_more) = connection.runs(&filter, PAGE_RUNS).await?;
    let older = runs
        .last()
        .filter(|_| has_more)
        .map(|run| query.query(&FILTERS, Some(("before", run.id.0))));
    // However old, a run that is being played belongs on the first page.
    let is_front = filter == all;
    let (unapproved, playing): (Vec<_>, Vec<_>) =
        snapshot.runs.into_iter().filter(|_| is_front).partition(|run| run.awaits_approval);
    let active = [("Awaiting approval", unapproved), ("Running and queued", playing)];
    let is_active = |run: &Run| active.iter().flat_map(|(_, runs)| runs).any(|it| it.id == run.id);
    runs.retain(|run| !is_active(run));
    let body = html! {
        header { h1 { "Runs" } (layout::fleet(&snapshot.fleet)) }
        (form(&frame, &query))
        @for (heading, runs) in &active {
            section {
                @if !runs.is_empty() {
                    h2 { (heading) }
                    (list(&frame, &runs[..runs.len().min(PAGE_RUNS)]))
                    @if runs.len() > PAGE_RUNS { p { a href=(frame.link("?state=running,queued")) { "All of them" } } }
                }
            }
        }
        section {
            @if !runs.is_empty() {
                h2 { @if is_front { "Recent" } @else { "Found" } }
                (list(&frame, &runs))
            } @else if active.iter().all(|(_, runs)| runs.is_empty()) {
                p.calm { @if is_front { "No runs yet." } @else { "No run fits." } }
            }
            @if let Some(older) = older { p { a.button href=(frame.link(older)) rel="next" { "Older" } } }
        }
    };
    Ok(Page::new("Runs", body).live(true))
}

fn form(frame: &Frame, query: &Fields) -> Markup {
    let text = |name: &str, hint: &str| {
        html! {
            input type="search" name=(name) value=(query.get(name)) placeholder=(hint) aria-label=(name) maxlength="200" size="6";
        }
    };
    html! {
        form.filters action=(frame.link("")) role="search" {
            (text("name", "Name, subject or player"))
            (text("user", "User"))
            (text("engine", "Engine"))
            (text("branch", "Branch"))
            (layout::choice("verdict", query.get("verdict"), &Verdict::names()))
            (layout::choice("state", query.get("state"), &RunFilter::state_names()))
            (layout::choice("kind", query.get("kind"), &kinds::NAMES))
            button { "Filter" }
        }
    }
}

fn list(frame: &Frame, runs: &[Run]) -> Markup {
    let now = UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64);
    html! {
        ol.runs {
            @for run in runs {
                @let overview = Overview::of(run);
                @let tested = &overview.tested;
                li {
                    span.state.(class(overview.tone)) { (overview.state) }
                    div.what {
                        a href=(frame.run_link(run.id, "")) { span.calm { (run.id) ":" } " " (overview.title) }
                        small { (tested.line()) }
                        small {
                            (overview.kind) " by " (overview.user) ", "
                            span title=(minute(run.created_at)) { (tested.age(now)) " ago" }
                            " · " (join([&overview.played, &overview.speed], " · "))
                            @if tested.forfeits > 0 { " · " span.bad { (tested.forfeits_text()) } }
                        }
                    }
                    (svg::gauge(&overview))
                    div.figures { span { (overview.elo) } small.bad[overview.has_failed] { (overview.outlook) } }
                }
            }
        }
    }
}
