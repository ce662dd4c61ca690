//! What pages have in common. `maud` escapes all that is spliced in.

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};
use rokade_report::text::{counted, minute, timestamp};
use rokade_report::{Tone, health, speed_text};
use rokade_runs::Fleet;

pub(crate) type Page = Html<String>;

/// A page that is `live` fetches itself again and again.
pub(crate) fn page(title: &str, live: bool, body: Markup) -> Page {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Rokade" }
                link rel="icon" href="/icon.svg";
                link rel="stylesheet" href="/style.css";
                script src="/live.js" type="module" {}
            }
            body {
                nav {
                    a.brand href="/" { "Rokade" }
                    a href="/" { "Runs" }
                    a href="/workers" { "Workers" }
                    a href="/baseline" { "Baseline" }
                    span #offline .bad role="status" hidden { "Reconnecting…" }
                }
                main data-live[live] { (body) }
            }
        }
    };
    Html(markup.into_string())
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
