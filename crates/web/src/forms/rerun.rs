//! A run again, with another preset or other conditions.

use axum::extract::Path;
use axum::response::Response;
use maud::html;
use rokade_client::draft::{Author, Draft, NoHost, presets_of};
use rokade_report::Tested;
use rokade_runs::Run;

use super::{conditions, form, outcome, require_submitter, run_id};
use crate::auth::{Posted, Visitor};
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::Page;
use crate::pages;

pub(crate) async fn get(
    Visitor(connection, frame): Visitor,
    Path(run): Path<String>,
) -> Result<Page, ErrorPage> {
    require_submitter(&frame)?;
    let run = connection.run(run_id(&run)?).await?;
    let fields =
        Fields::of([("name", run.spec.name.clone()), ("notes", run.spec.about.notes.clone())]);
    page(&frame, &run, &fields, "")
}

pub(crate) async fn post(
    Path(run): Path<String>,
    Posted(connection, frame, fields): Posted,
) -> Result<Response, ErrorPage> {
    require_submitter(&frame)?;
    let run = connection.run(run_id(&run)?).await?;
    let done = async {
        let mut draft = Draft::rerun(&run, false, Author::User, Box::new(NoHost))?;
        if let Some(name) = fields.given("preset") {
            draft.take_preset(&presets_of(Some(&run.spec)), name)?;
        }
        conditions::submit(&connection, draft, &fields).await
    };
    outcome(&frame, done.await, async |refusal| page(&frame, &run, &fields, refusal)).await
}

fn page(frame: &Frame, run: &Run, fields: &Fields, refusal: &str) -> Result<Page, ErrorPage> {
    let presets: Vec<_> =
        presets_of(Some(&run.spec)).into_iter().map(|it| (it.name.clone(), it)).collect();
    let Tested { limit, bounds, .. } = Tested::of(run);
    let unchanged = format!("as it was: {limit} {bounds}");
    let inputs = html! {
        p.wide {
            "The same players and book, with a new seed."
            @if !run.spec.later_stages.is_empty() { " The stages after this one are not played." }
        }
        (conditions::inputs(fields, &presets, &unchanged, !bounds.is_empty())?)
    };
    let body = html! {
        (pages::run_heading(frame, run, "Rerun"))
        (form(frame, &format!("runs/{}/rerun", run.id), refusal, inputs, "Submit"))
    };
    Ok(Page::new(format!("Rerun run {}", run.id), body))
}
