//! Sends and fetches books, files and backups.

use std::cell::Cell;
use std::io::Write;
use std::sync::Arc;

use rokade_arena::{Book, Digest};
use rokade_proto::{CHUNK_BYTES, v1};
use tokio_stream::Stream;
use tonic::Status;

use super::Connection;
use crate::{Error, Result};

impl Connection {
    pub async fn has_blob(&self, digest: Digest) -> Result<bool> {
        Ok(call!(self, blobs.has_blob(v1::BlobRequest::from(digest))).await?.present)
    }

    pub async fn blob(&self, digest: Digest) -> Result<Vec<u8>> {
        self.transfer(digest, |client, digest| async move { client.blob(digest, drop).await }).await
    }

    pub async fn book(&self, sha256: Digest) -> Result<Book> {
        let bytes = self.blob(sha256).await?;
        let book = tokio::task::spawn_blocking(move || Book::from_copy(bytes, sha256)).await;
        book.map_err(Error::new)?.map_err(Error::new)
    }

    /// Sends a book, unless the coordinator has it.
    pub(crate) async fn put_book(&self, book: Arc<Book>) -> Result {
        if self.has_blob(book.sha256()).await? {
            return Ok(());
        }
        let put = self.transfer(book, |client, book| async move {
            client.for_upload().blobs().put_book(chunks(book, Book::as_bytes)).await
        });
        put.await.map(drop)
    }

    /// Returns the digest under which it is stored.
    pub(crate) async fn put_file(&self, bytes: Vec<u8>) -> Result<Digest> {
        let put = self.transfer(Arc::new(bytes), |client, bytes| async move {
            client.for_upload().blobs().put_file(chunks(bytes, Vec::as_slice)).await
        });
        Digest::try_from(&put.await?.into_inner().digest[..]).map_err(Error::new)
    }

    /// Writes a copy of the database to what `open` gives, and returns that with the copy's size.
    /// If the stream breaks, as when the folder changes hands, it opens another and starts again.
    pub async fn backup<W: Write>(
        &self,
        open: impl Fn() -> std::io::Result<W>,
    ) -> Result<(W, u64)> {
        let first = Cell::new(Some(open().map_err(Error::new)?));
        let open = || first.take().map_or_else(&open, Ok);
        // A transfer would wait long for a coordinator that is not there.
        self.server().await?;
        let download = self.transfer(&open, |client, open| async move {
            let unwritable = |error: std::io::Error| Status::aborted(error.to_string());
            let (mut copy, mut bytes) = (open().map_err(unwritable)?, 0);
            let mut chunks = client.admin().backup(v1::BackupRequest {}).await?.into_inner();
            while let Some(chunk) = chunks.message().await? {
                copy.write_all(&chunk.data).map_err(unwritable)?;
                bytes += chunk.data.len() as u64;
            }
            Ok((copy, bytes))
        });
        download.await
    }
}

fn chunks<T>(whole: Arc<T>, bytes: fn(&T) -> &[u8]) -> impl Stream<Item = v1::Chunk> {
    let length = bytes(&whole).len();
    let chunk = move |at: usize| v1::Chunk {
        data: bytes(&whole)[at..length.min(at + CHUNK_BYTES)].to_vec(),
    };
    tokio_stream::iter((0..length).step_by(CHUNK_BYTES).map(chunk))
}
