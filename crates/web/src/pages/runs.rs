//! The front page: the runs.

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use maud::{Markup, html};
use rokade_client::Scope;
use rokade_report::Overview;
use rokade_report::text::join;
use rokade_runs::{Run, RunFilter, RunId, State, kinds};
use serde::{Deserialize, Serialize};

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::layout::{self, Page, class};
use crate::svg;

const PAGE_RUNS: usize = 50;

/// An empty field asks for nothing, as a form sends it.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Search {
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    user: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    state: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    kind: String,
    before: Option<u64>,
}

impl Search {
    fn filter(&self) -> Result<RunFilter, ErrorPage> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let words = |list: &str, known: &[&str]| {
            let words: Vec<_> = list.split(',').filter_map(given).collect();
            match words.iter().find(|word| !known.contains(&word.as_str())) {
                Some(word) => {
                    let cause = format!("`{word}` is none of {}", known.join(", "));
                    Err(ErrorPage::new(StatusCode::BAD_REQUEST, cause))
                }
                None => Ok(words),
            }
        };
        Ok(RunFilter {
            states: words(&self.state, &State::names())?
                .iter()
                .filter_map(|it| State::named(it))
                .collect(),
            kinds: words(&self.kind, &kinds::NAMES)?,
            user: given(&self.user),
            name: given(&self.name),
            before: self.before.map(RunId),
            ..RunFilter::default()
        })
    }

    fn link(&self) -> String {
        format!("/?{}", serde_urlencoded::to_string(self).unwrap_or_default())
    }
}

pub(crate) async fn page(
    Visitor(connection): Visitor,
    search: Result<Query<Search>, QueryRejection>,
) -> Result<Page, ErrorPage> {
    let Query(search) = search.map_err(|error| ErrorPage::new(StatusCode::BAD_REQUEST, error))?;
    let snapshot = connection.snapshot(&Scope::active()).await?;
    let (mut runs, has_more) = connection.runs(&search.filter()?, PAGE_RUNS).await?;
    let older = runs.last().filter(|_| has_more);
    let older = older.map(|run| Search { before: Some(run.id.0), ..search.clone() });
    // However old, a run that is being played belongs on the first page.
    let is_front = search == Search::default();
    let active = if is_front { &snapshot.runs[..snapshot.runs.len().min(PAGE_RUNS)] } else { &[] };
    runs.retain(|run| active.iter().all(|other| other.id != run.id));
    let more_active = Search { state: "running,queued".to_owned(), ..Search::default() };
    let body = html! {
        header { h1 { "Runs" } (layout::fleet(&snapshot.fleet)) }
        (form(&search))
        section {
            @if !active.is_empty() {
                h2 { "Running and queued" }
                (list(active))
                @if snapshot.runs.len() > active.len() { p { a href=(more_active.link()) { "All of them" } } }
            }
        }
        section {
            @if !runs.is_empty() {
                h2 { @if is_front { "Recent" } @else { "Found" } }
                (list(&runs))
            } @else if active.is_empty() {
                p.calm { @if is_front { "No runs yet." } @else { "No run fits." } }
            }
            @if let Some(older) = older { p { a.button href=(older.link()) rel="next" { "Older" } } }
        }
    };
    Ok(layout::page("Runs", true, body))
}

fn form(search: &Search) -> Markup {
    let choice = |name: &str, words: &[&str], chosen: &str| {
        html! {
            select name=(name) aria-label=(name) {
                option value="" { "Any " (name) }
                @for &word in words { option selected[word == chosen] { (word) } }
            }
        }
    };
    html! {
        form action="/" role="search" {
            input type="search" name="name" value=(search.name) placeholder="Name or player" aria-label="name" maxlength="200";
            input type="search" name="user" value=(search.user) placeholder="User" aria-label="user" size="8";
            (choice("state", &State::names(), &search.state))
            (choice("kind", &kinds::NAMES, &search.kind))
            button { "Filter" }
        }
    }
}

fn list(runs: &[Run]) -> Markup {
    html! {
        ol.runs {
            @for run in runs {
                @let overview = Overview::of(run);
                li {
                    span.state.(class(overview.tone)) { (overview.state) }
                    div.what {
                        a href={ "/runs/" (run.id) } { span.calm { (run.id) } " " (overview.title) }
                        small { (join([overview.kind, &overview.user, &overview.played, &overview.speed], " · ")) }
                    }
                    (svg::gauge(&overview))
                    div.figures { span { (overview.elo) } small { (overview.outlook) } }
                }
            }
        }
    }
}
