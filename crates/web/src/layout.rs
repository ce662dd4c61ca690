//! What pages have in common. `maud` escapes all that is spliced in.

use axum::Extension;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use rokade_report::text::{Row, counted, minute, plain, timestamp};
use rokade_report::{Tone, health, speed_text};
use rokade_runs::Fleet;

use crate::forms;
use crate::frame::Frame;

#[derive(Clone)]
pub(crate) struct Page {
    title: String,
    is_live: bool,
    body: Markup,
}

impl Page {
    pub(crate) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self { title: title.into(), is_live: false, body }
    }

    /// A page that is live fetches itself again and again.
    pub(crate) fn live(self, is_live: bool) -> Self {
        Self { is_live, ..self }
    }

    pub(crate) fn render(self, frame: &Frame) -> Html<String> {
        let markup = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · Rokade" }
                    link rel="icon" href=(frame.link("icon.svg"));
                    link rel="stylesheet" href=(frame.link("style.css"));
                    script src=(frame.link("live.js")) type="module" {}
                }
                body { (navigation(frame)) main data-live[self.is_live] { (self.body) } }
            }
        };
        Html(markup.into_string())
    }
}

/// Its frame renders it.
impl IntoResponse for Page {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

fn navigation(frame: &Frame) -> Markup {
    let next = serde_urlencoded::to_string([("next", &frame.here)]).unwrap_or_default();
    html! {
        nav {
            a.brand href=(frame.link("")) { "Rokade" }
            a href=(frame.link("")) { "Runs" }
            a href=(frame.link("workers")) { "Workers" }
            a href=(frame.link("baseline")) { "Baseline" }
            @if forms::may_submit(frame) { a href=(frame.link("new")) { "New test" } }
            span #offline .bad role="status" hidden { "Reconnecting…" }
            div.account {
                @if let Some(person) = &frame.person {
                    span.calm title=(person.token.role.name()) { (person.token.user) }
                    (frame.button("sign-out", "link", "Sign out"))
                } @else if frame.may_sign_in && !frame.here.starts_with("sign-in") {
                    a href=(frame.link(format_args!("sign-in?{next}"))) { "Sign in" }
                }
            }
        }
    }
}

pub(crate) fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Busy => "busy",
        Tone::Wary => "wary",
        Tone::Calm => "calm",
    }
}

pub(crate) fn fleet(fleet: &Fleet) -> Markup {
    let (health, tone) = health(fleet);
    html! {
        p.fleet {
            span { (counted(fleet.workers.into(), "worker")) }
            span { (fleet.busy_cores) " of " (counted(fleet.cores, "core")) " busy" }
            span { (speed_text(fleet.games_per_second)) }
            span.(class(tone)) { (health) }
        }
    }
}

/// Seconds since 1970, to the minute.
pub(crate) fn time(seconds: i64) -> Markup {
    html! { time datetime=(timestamp(seconds)) { (minute(seconds)) } }
}

/// A table that scrolls sideways where it does not fit.
pub(crate) fn table(headings: &[impl AsRef<str>], rows: Markup) -> Markup {
    html! {
        div.scroll {
            table {
                thead { tr { @for heading in headings { th { (heading.as_ref()) } } } }
                tbody { (rows) }
            }
        }
    }
}

/// Rows of which only the first of each group has a heading.
pub(crate) fn facts(rows: &[Row]) -> Markup {
    html! {
        dl {
            @for [heading, text] in rows {
                @if !heading.is_empty() { dt { (plain(heading)) } }
                dd { (plain(text)) }
            }
        }
    }
}

/// A list to choose from. Each choice is a value and its words.
pub(crate) fn select<'a>(
    name: &str,
    chosen: &str,
    choices: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Markup {
    html! {
        select name=(name) aria-label=(name) {
            @for (value, words) in choices { option value=(value) selected[value == chosen] { (words) } }
        }
    }
}

/// The same for a filter, in which none need be chosen.
pub(crate) fn choice(name: &str, chosen: &str, words: &[&str]) -> Markup {
    let any = format!("Any {name}");
    // An address may name several, with commas between them.
    let other = Some(chosen).filter(|it| !it.is_empty() && !words.contains(it));
    select(
        name,
        chosen,
        [("", &*any)].into_iter().chain(words.iter().copied().chain(other).map(|it| (it, it))),
    )
}
