//! A run's notes, and what people did to it.

use rokade_runs::{Event, FieldChange, Run};
use serde_json::{Value, json};

use crate::text::{minute, rows_under, table, timestamp};

/// Such as `changed the priority from 0 to 10`.
pub fn deed(Event { action, change, .. }: &Event) -> String {
    let Some(FieldChange { field, old, new }) = change else { return format!("{action} it") };
    let (what, is_text) = match field.as_str() {
        "max_pairs" => ("limit of pairs", false),
        field => (field, field != "priority"),
    };
    let [from, to] =
        [old, new].map(|value| if is_text { format!("\"{value}\"") } else { value.clone() });
    match (old.is_empty(), new.is_empty()) {
        _ if action == "extended" => format!("extended it to {to} pairs"),
        (_, true) => format!("removed the {what}"),
        _ if field == "notes" => "edited the notes".to_owned(),
        (true, _) => format!("set the {what} to {to}"),
        _ => format!("changed the {what} from {from} to {to}"),
    }
}

/// Its notes, the link to its code, its priority unless that is the usual one, and its history.
pub(crate) fn text(run: &Run) -> String {
    let notes = run.spec.about.notes.lines().map(|line| line.replace('\t', "    "));
    let priority = (run.spec.priority != 0).then(|| run.spec.priority.to_string());
    let event = |event: &Event| format!("{}  {} {}", minute(event.at), event.user, deed(event));
    let rows = [
        rows_under("Notes", notes),
        rows_under("Code", crate::diff::code_url(&run.spec)),
        rows_under("Priority", priority),
        rows_under("History", run.history.iter().map(event)),
    ];
    table(rows.concat())
}

pub(crate) fn json(run: &Run) -> Value {
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    let event = |Event { at, user, action, change }: &Event| {
        json!({
            "at": timestamp(*at),
            "user": user,
            "action": action,
            "field": change.as_ref().map(|it| &it.field),
            "from": change.as_ref().and_then(|it| given(&it.old)),
            "to": change.as_ref().and_then(|it| given(&it.new)),
        })
    };
    run.history.iter().map(event).collect()
}
