//! A run's games, written as they are read.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use rokade_client::Connection;
use rokade_report::Pgn;
use rokade_runs::{GameFilter, Run};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::auth::Visitor;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::pages;
use crate::site::{DOWNLOADS, Site};

/// A visitor who reads nothing for this long loses their turn.
const PATIENCE: Duration = Duration::from_secs(30);
/// Games are sent once there is this much of them.
const PART_BYTES: usize = 256 << 10;

pub(crate) async fn games(
    State(site): State<Arc<Site>>,
    Visitor(connection, _): Visitor,
    Path(name): Path<String>,
    query: Fields,
) -> Result<impl IntoResponse, ErrorPage> {
    let run = pages::run_name(&name)?.run(&connection).await?;
    let (id, filter) = (run.id, pages::game_filter(&query)?);
    if connection.is_wholly_pruned(&run).await? {
        return Err(ErrorPage::new(StatusCode::GONE, format!("the games of run {id} were pruned")));
    }
    let turn = Arc::clone(&site.downloads).try_acquire_owned().map_err(|_| {
        let cause = format!("{DOWNLOADS} downloads are under way; try again soon");
        ErrorPage::new(StatusCode::TOO_MANY_REQUESTS, cause)
    })?;
    // While an error can still have a page.
    connection.search(&run, &filter).await?;
    connection.find(id, 0..1, &filter, 1).await?;

    let (sender, parts) = mpsc::channel(2);
    let writing = tokio::spawn(async move {
        let _turn = turn;
        write(&connection, &run, &filter, &sender).await
    });
    // An error breaks the connection off, so that part of a file never passes for the whole.
    let end =
        tokio_stream::once(writing).then(async |writing| writing.await?.map(|()| String::new()));
    let headers = [
        (header::CONTENT_TYPE, "application/vnd.chess-pgn".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"rokade-{id}.pgn\"")),
    ];
    Ok((headers, Body::from_stream(ReceiverStream::new(parts).map(Ok).chain(end))))
}

async fn write(
    connection: &Connection,
    run: &Run,
    filter: &GameFilter,
    parts: &mpsc::Sender<String>,
) -> io::Result<()> {
    let (pgn, mut text) = (Pgn::new(run), String::new());
    let send = async |text| parts.send_timeout(text, PATIENCE).await.map_err(io::Error::other);
    let mut search = connection.search(run, filter).await.map_err(io::Error::other)?;
    while let Some(pair) = search.next().await.map_err(io::Error::other)? {
        text.extend(pgn.found(&pair, filter).map_err(io::Error::other)?);
        if text.len() >= PART_BYTES {
            send(std::mem::take(&mut text)).await?;
        }
        // Workers' results share this runtime.
        tokio::task::yield_now().await;
    }
    send(text).await
}
