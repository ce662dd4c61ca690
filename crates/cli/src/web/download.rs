//! A run's games, written as they are read.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use rokade_arena::Book;
use rokade_proto::v1;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Status, Streaming};

use super::door::Visitor;
use super::{DOWNLOADS, Refusal, Site, pages};
use crate::report::Pgn;

/// A visitor who reads nothing for this long loses their turn.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) async fn games(
    State(site): State<Arc<Site>>,
    Visitor(client): Visitor,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let id = pages::run_id(&client, &name).await?;
    let run = client.runs().get_run(v1::RunRequest { id }).await?.into_inner();
    if run.pruned {
        return Err(Refusal::new(StatusCode::GONE, format!("the games of run {id} were pruned")));
    }
    let turn = Arc::clone(&site.downloads).try_acquire_owned().map_err(|_| {
        Status::resource_exhausted(format!("{DOWNLOADS} downloads are under way; try again soon"))
    })?;
    let book = run.spec.as_ref().and_then(|spec| spec.book.clone()).unwrap_or_default();
    let sha256 = book.blob().map_err(broken)?;
    let bytes = client.blob(sha256, drop).await?;
    let book = tokio::task::spawn_blocking(move || Book::from_copy(bytes, sha256)).await;
    let pgn = Pgn::new(&run, book.map_err(broken)?.map_err(broken)?);
    let request = v1::ListPairsRequest { id, ..Default::default() };
    let pairs = client.runs().list_pairs(request).await?.into_inner();

    let (sender, parts) = mpsc::channel(2);
    let writing = tokio::spawn(async move {
        let _turn = turn;
        write(&pgn, pairs, &sender).await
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
    pgn: &Pgn,
    mut pairs: Streaming<v1::ListPairsResponse>,
    parts: &mpsc::Sender<String>,
) -> io::Result<()> {
    while let Some(page) = pairs.message().await.map_err(io::Error::other)? {
        let mut text = String::new();
        for pair in &page.pairs {
            text.extend(pgn.games(pair).map_err(|failure| io::Error::other(failure.message))?);
            // Workers' results share this runtime.
            tokio::task::yield_now().await;
        }
        parts.send_timeout(text, PATIENCE).await.map_err(io::Error::other)?;
    }
    Ok(())
}

fn broken(cause: impl ToString) -> Refusal {
    Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
}
