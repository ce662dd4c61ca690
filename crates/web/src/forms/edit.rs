//! Editing a run.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use maud::html;
use rokade_client::Connection;
use rokade_runs::{Edit, Run, RunId, State};

use super::{form, input, outcome, run_id, text_area};
use crate::auth::{Posted, Visitor};
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::Page;
use crate::pages;

/// Each comes with what it was, so that one which is left alone does not undo another person's edit.
const FIELDS: [(&str, &str); 4] = [
    ("name", "old-name"),
    ("notes", "old-notes"),
    ("priority", "old-priority"),
    ("max-pairs", "old-max-pairs"),
];

pub(crate) async fn get(
    Visitor(connection, frame): Visitor,
    Path(run): Path<String>,
) -> Result<Page, ErrorPage> {
    let token = &frame.signed_in()?.token;
    let (run, playing) = runs(&connection, run_id(&run)?).await?;
    if !token.may_change(&run.user) {
        return Err(ErrorPage::new(
            StatusCode::FORBIDDEN,
            format!("run {} belongs to {}", run.id, run.user),
        ));
    }
    let limit = playing.spec.goal.rounds().map(|it| it.to_string()).unwrap_or_default();
    let values = [
        run.spec.name.clone(),
        run.spec.about.notes.clone(),
        playing.spec.priority.to_string(),
        limit,
    ];
    let fields =
        FIELDS.into_iter().zip(values).flat_map(|((new, old), it)| [(new, it.clone()), (old, it)]);
    Ok(page(&frame, &run, &playing, &Fields::of(fields), ""))
}

pub(crate) async fn post(
    Path(run): Path<String>,
    Posted(connection, frame, fields): Posted,
) -> Result<Response, ErrorPage> {
    let id = run_id(&run)?;
    let done = async { Ok(connection.edit(id, edit(&fields)?).await?.id) };
    let again = async |refusal: &str| {
        let (run, playing) = runs(&connection, id).await?;
        Ok(page(&frame, &run, &playing, &fields, refusal))
    };
    outcome(&frame, done.await, again).await
}

/// A run, and the one that plays on for it.
async fn runs(connection: &Connection, id: RunId) -> Result<(Run, Run), ErrorPage> {
    let run = connection.run(id).await?;
    let last = connection.chain(&run).await?.pop().filter(|last| last.state != State::Finished);
    Ok((run.clone(), last.unwrap_or(run)))
}

fn edit(fields: &Fields) -> Result<Edit, ErrorPage> {
    let [name, notes, priority, limit] =
        FIELDS.map(|(new, old)| Some(fields.get(new)).filter(|&it| it != fields.get(old)));
    let limit = limit.map(|_| fields.number("max-pairs")).transpose()?;
    let kept = || {
        ErrorPage::new(StatusCode::BAD_REQUEST, "a limit of pairs can be changed, but not removed")
    };
    Ok(Edit {
        name: name.map(|name| name.trim().to_owned()),
        notes: notes.map(|notes| notes.trim_end().to_owned()),
        priority: priority
            .map(|_| fields.number("priority").map(Option::unwrap_or_default))
            .transpose()?,
        max_pairs: limit.map(|limit| limit.ok_or_else(kept)).transpose()?,
    })
}

fn page(frame: &Frame, run: &Run, playing: &Run, fields: &Fields, refusal: &str) -> Page {
    let has_limit =
        playing.state != State::Finished && playing.spec.goal.clone().set_limit(1).is_ok();
    let inputs = html! {
        (input(fields, "name", "Name", ""))
        (text_area(fields, "notes", "Notes", ""))
        (input(fields, "priority", "Priority", "-100 to 100"))
        @if has_limit { (input(fields, "max-pairs", "Most pairs", "no limit")) }
        @for (_, old) in FIELDS.iter().filter(|(new, _)| has_limit || *new != "max-pairs") {
            input type="hidden" name=(old) value=(fields.get(old));
        }
        p.wide.aside {
            @if playing.id != run.id { "The priority and the limit are those of run " (playing.id) ", which plays on for it. " }
            "Bounds cannot be edited, as the test would lose its error rates. "
            a href=(frame.run_link(run.id, "/rerun")) { "Rerun it" } " with others."
        }
    };
    let body = html! {
        (pages::run_heading(frame, run, "Edit"))
        (form(frame, &format!("runs/{}/edit", run.id), refusal, inputs, "Save"))
    };
    Page::new(format!("Edit run {}", run.id), body)
}
