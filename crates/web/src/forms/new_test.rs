//! A new test, of what the coordinator has already.

use axum::http::StatusCode;
use axum::response::Response;
use maud::html;
use rokade_client::Connection;
use rokade_client::draft::{Draft, Known, presets_of};

use super::offer::Offer;
use super::{conditions, form, outcome, require_submitter, run_id, text_area};
use crate::auth::{Posted, Visitor};
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::layout::{self, Page};

pub(crate) async fn get(Visitor(connection, frame): Visitor) -> Result<Page, ErrorPage> {
    require_submitter(&frame)?;
    page(&connection, &frame, None, "").await
}

pub(crate) async fn post(Posted(connection, frame, fields): Posted) -> Result<Response, ErrorPage> {
    require_submitter(&frame)?;
    let done = async {
        conditions::submit(&connection, draft(&connection, &fields).await?, &fields).await
    };
    outcome(&frame, done.await, async |refusal| {
        page(&connection, &frame, Some(&fields), refusal).await
    })
    .await
}

async fn draft(connection: &Connection, fields: &Fields) -> Result<Draft, ErrorPage> {
    let (dev, base) = (
        player(connection, fields.get("dev")).await?,
        player(connection, fields.get("base")).await?,
    );
    let mut draft =
        Draft::test_of([(&dev, fields.get("dev-set")), (&base, fields.get("base-set"))])?;
    if let Some((run, name)) = fields.get("preset").split_once(':') {
        let run = if run.is_empty() { None } else { Some(connection.run(run_id(run)?).await?) };
        draft.take_preset(&presets_of(run.as_ref().map(|run| &run.spec)), name)?;
    }
    if let Some(run) = fields.given("book") {
        draft.request.book = connection.run(run_id(run)?).await?.spec.to_request().book;
    }
    Ok(draft)
}

async fn player(connection: &Connection, choice: &str) -> Result<Known, ErrorPage> {
    let unknown =
        || ErrorPage::new(StatusCode::BAD_REQUEST, "choose dev and base from their lists");
    Ok(match choice.split_once(':').ok_or_else(unknown)? {
        ("set", name) => Known::Set(name.to_owned()),
        (run, place) => Known::Earlier(
            connection.run(run_id(run).map_err(|_| unknown())?).await?.into(),
            place.parse().map_err(|_| unknown())?,
        ),
    })
}

/// `sent` is the form as it was refused.
async fn page(
    connection: &Connection,
    frame: &Frame,
    sent: Option<&Fields>,
    refusal: &str,
) -> Result<Page, ErrorPage> {
    let Offer { players, books, presets } = Offer::read(connection).await?;
    // The newest engine against the one that it played, with their book, or else against itself.
    let run = players[0].0.split(':').next().filter(|&run| run != "set");
    let is_of_run = |value: &str| run.is_some() && value.split(':').next() == run;
    let base = players.get(1).filter(|(value, _)| is_of_run(value)).unwrap_or(&players[0]);
    let book = books.iter().find(|(value, _)| is_of_run(value)).map(|(value, _)| value.clone());
    let first = [("book", book.unwrap_or_default()), ("base", base.0.clone())];
    let fields = &sent.cloned().unwrap_or_else(|| Fields::of(first));
    let select = |name: &str, choices: &[(String, String)]| {
        layout::select(
            name,
            fields.get(name),
            choices.iter().map(|(value, words)| (&**value, &**words)),
        )
    };
    let inputs = html! {
        label.wide { "Dev" (select("dev", &players)) }
        (text_area(fields, "dev-set", "Its changed parameters or options", "NAME=VALUE, one on a line"))
        label.wide { "Base" (select("base", &players)) }
        details.wide open[fields.given("base-set").is_some()] {
            summary { "Change base too" }
            (text_area(fields, "base-set", "Its changed parameters or options", ""))
        }
        label.wide { "Book" (select("book", &books)) }
        (conditions::inputs(fields, &presets, "none: the defaults of rokade sprt", true)?)
    };
    let body = html! {
        header {
            h1 { "New test" }
            p.fleet { span { "Of parameter sets, and of the engines of recent runs. A new commit comes by " code { "rokade test" } "." } }
        }
        (form(frame, "new", refusal, inputs, "Submit"))
    };
    Ok(Page::new("New test", body))
}
