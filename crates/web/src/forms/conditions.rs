//! The fields that a new test and a rerun have in common, and the submission of either.

use maud::{Markup, html};
use rokade_client::Connection;
use rokade_client::draft::Draft;
use rokade_client::settings::Given;
use rokade_runs::{Preset, RunId};

use super::{input, text_area};
use crate::auth::random_key;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::layout;

/// Each is the flag of the same name: its label, and an example.
const OF_PLAY: [(&str, &str, &str); 5] = [
    ("tc", "Time control", "such as 10+0.1"),
    ("nodes", "or nodes a move", ""),
    ("threads", "Threads", ""),
    ("hash", "Hash in MB", ""),
    ("priority", "Priority", ""),
];
const OF_A_TEST: [(&str, &str, &str); 2] =
    [("bounds", "Bounds", "such as 0,5"), ("max-pairs", "Most pairs", "")];

/// `presets` has each one's value in the form, and `without` the words for choosing none.
pub(super) fn inputs(
    fields: &Fields,
    presets: &[(String, Preset)],
    without: &str,
    has_test: bool,
) -> Result<Markup, ErrorPage> {
    let words: Vec<_> = presets.iter().map(|(_, preset)| summary(preset)).collect();
    let choices = presets.iter().zip(&words).map(|((value, _), words)| (&**value, &**words));
    let own = OF_PLAY.iter().chain(OF_A_TEST.iter().filter(|_| has_test));
    Ok(html! {
        // A form that is sent twice gives one run.
        input type="hidden" name="request" value=(random_key()?);
        label.wide { "Preset" (layout::select("preset", fields.get("preset"), [("", without)].into_iter().chain(choices))) }
        p.wide.aside { "What you fill in here wins over the preset." }
        @for (name, label, hint) in own { (input(fields, name, label, hint)) }
        @if has_test {
            label { "Shared games" (layout::select("share", fields.get("share"), [("", "as above"), ("true", "yes"), ("false", "no")])) }
        }
        (input(fields, "name", "Name", ""))
        (text_area(fields, "notes", "Notes", ""))
    })
}

fn summary(preset: &Preset) -> String {
    let settings: Vec<_> =
        preset.settings.iter().map(|(key, value)| format!("{key} {value}")).collect();
    rokade_report::text::plain(&format!("{}: {:.120}", preset.name, settings.join(", ")))
}

/// Lays the fields over a draft that has its preset, and submits it.
pub(super) async fn submit(
    connection: &Connection,
    mut draft: Draft,
    fields: &Fields,
) -> Result<RunId, ErrorPage> {
    let given = |&(key, label, _): &(&str, &str, &str)| {
        Some(Given {
            key: key.to_owned(),
            value: fields.given(key)?.to_owned(),
            place: label.trim_start_matches("or ").to_owned(),
        })
    };
    let all = OF_PLAY.iter().chain(&OF_A_TEST).chain(&[("share", "Shared games", "")]);
    draft.vary(&all.filter_map(given).collect::<Vec<_>>())?;
    draft.request.name = fields.get("name").trim().to_owned();
    draft.request.about.notes = fields.get("notes").trim_end().to_owned();
    Ok(connection.submit_once(&draft.request, false, fields.get("request").to_owned()).await?.id)
}
