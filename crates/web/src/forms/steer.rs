//! Pausing, resuming, stopping and approving a run.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Redirect;
use maud::{Markup, html};
use rokade_runs::{Run, State};

use super::{may_submit, run_id};
use crate::auth::Posted;
use crate::error_page::ErrorPage;
use crate::frame::Frame;
use crate::layout;

pub(crate) async fn post(
    Path((run, action)): Path<(String, String)>,
    Posted(connection, frame, _): Posted,
) -> Result<Redirect, ErrorPage> {
    let id = run_id(&run)?;
    match action.as_str() {
        "pause" => connection.pause(id).await?,
        "resume" => connection.resume(id, false).await?,
        "stop" => connection.stop(id).await?,
        "approve" => connection.approve(id).await?,
        _ => return Err(ErrorPage::new(StatusCode::NOT_FOUND, "there is no such form")),
    };
    Ok(frame.redirect(&format!("runs/{id}")))
}

/// What the visitor can do to a run. `last` is the end of its chain, on which some of that acts.
pub(crate) fn buttons(frame: &Frame, run: &Run, last: &Run) -> Markup {
    let is_own = frame.person.as_ref().is_some_and(|person| person.token.may_change(&run.user));
    let state = if last.state == State::Finished { run.state } else { last.state };
    let button =
        |action: &str, label: &str| frame.button(&format!("runs/{}/{action}", run.id), "", label);
    html! {
        div.actions {
            @if !run.spec.goal.is_open_pool() {
                @if is_own {
                    @if state.is_active() { (button("pause", "Pause")) } @else if state != State::Finished { (button("resume", "Resume")) }
                    @if !state.has_ended() { (button("stop", "Stop")) }
                    a.button href=(frame.run_link(run.id, "/edit")) { "Edit" }
                }
                @if may_submit(frame) { a.button href=(frame.run_link(run.id, "/rerun")) { "Rerun" } }
            }
        }
    }
}

/// All that a run would execute, with the button for whoever may let it.
pub(crate) fn approval(frame: &Frame, run: &Run) -> Markup {
    let may_approve =
        frame.person.as_ref().is_some_and(|person| person.token.may_approve(&run.user));
    html! {
        section.card.approval {
            h2 { "It awaits approval" }
            @if let Some(sharing) = run.sharing {
                p { "It is approved with " a href=(frame.run_link(sharing.pool, "")) { "its batch" } "." }
            } @else if frame.person.is_some() {
                p { "Workers would run all of this, base too, in every stage." }
                (layout::facts(&rokade_report::programs(run)))
                @if may_approve {
                    div.actions {
                        (frame.button(&format!("runs/{}/approve", run.id), "primary", "Approve"))
                        @if !run.state.has_ended() { (frame.button(&format!("runs/{}/stop", run.id), "", "Refuse")) }
                    }
                } @else {
                    p.aside { "An admin can approve it, or an approver who is not its owner." }
                }
            } @else {
                p { "An admin or an approver signs in to see what it would run, and to approve it." }
            }
        }
    }
}
