//! The forms that change something. Each is sent with its person's own token, so the coordinator
//! alone decides what they may do. A page only leaves out what would be refused.

mod conditions;
pub(crate) mod edit;
pub(crate) mod new_test;
mod offer;
pub(crate) mod rerun;
pub(crate) mod steer;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use rokade_runs::{Role, RunId};

use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::Page;

/// A change names its run by number, since `latest` may be another run by the time it is sent.
fn run_id(text: &str) -> Result<RunId, ErrorPage> {
    text.parse()
        .map(RunId)
        .map_err(|_| ErrorPage::new(StatusCode::NOT_FOUND, "expected a run's number"))
}

pub(crate) fn may_submit(frame: &Frame) -> bool {
    frame
        .person
        .as_ref()
        .is_some_and(|person| [Role::User, Role::Admin].contains(&person.token.role))
}

fn require_submitter(frame: &Frame) -> Result<(), ErrorPage> {
    frame.signed_in()?;
    may_submit(frame)
        .then_some(())
        .ok_or_else(|| ErrorPage::new(StatusCode::FORBIDDEN, "that needs a user's token"))
}

/// Goes on to the run, or shows the form again with the cause, so that nothing typed is lost.
async fn outcome(
    frame: &Frame,
    done: Result<RunId, ErrorPage>,
    form: impl AsyncFnOnce(&str) -> Result<Page, ErrorPage>,
) -> Result<Response, ErrorPage> {
    match done {
        Ok(id) => Ok(frame.redirect(&format!("runs/{id}")).into_response()),
        Err(error) if error.status == StatusCode::UNAUTHORIZED => Err(error),
        Err(error) => Ok((error.status, form(&error.cause).await?).into_response()),
    }
}

/// A form that posts to `path`, with the cause of its last refusal unless that is empty.
fn form(frame: &Frame, path: &str, refusal: &str, inputs: Markup, button: &str) -> Markup {
    html! {
        form.card.fields method="post" action=(frame.link(path)) {
            (frame.form_key())
            @if !refusal.is_empty() { p.wide.bad role="alert" { (refusal) } }
            (inputs)
            p.wide { button.primary { (button) } }
        }
    }
}

fn input(fields: &Fields, name: &str, label: &str, hint: &str) -> Markup {
    html! {
        label.wide[name == "name"] {
            (label)
            input name=(name) value=(fields.get(name)) placeholder=(hint) maxlength="200" autocomplete="off" autocapitalize="off";
        }
    }
}

fn text_area(fields: &Fields, name: &str, label: &str, hint: &str) -> Markup {
    // A browser drops the first line end of a text area.
    html! { label.wide { (label) textarea name=(name) rows="3" placeholder=(hint) { "\n" (fields.get(name)) } } }
}
