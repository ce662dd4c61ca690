//! Sends and fetches books and files.

use std::sync::Arc;

use rokade_arena::{Book, Digest};
use rokade_proto::{CHUNK_BYTES, v1};
use tokio_stream::Stream;
use tonic::Response;

use super::Link;
use crate::failure::Result;

impl Link {
    pub async fn has_blob(&self, digest: Digest) -> Result<bool> {
        let request = v1::BlobRequest::from(digest);
        Ok(self.call(async |client| client.blobs().has_blob(request.clone()).await).await?.present)
    }

    pub async fn blob(&self, digest: Digest) -> Result<Vec<u8>> {
        self.call(async |client| client.blob(digest, drop).await.map(Response::new)).await
    }

    /// Sends a book, unless the coordinator has it.
    pub async fn put_book(&self, book: Book) -> Result {
        if self.has_blob(book.sha256()).await? {
            return Ok(());
        }
        let book = Arc::new(book);
        let put = self.call(async |client| {
            client.blobs().put_book(chunks(book.clone(), Book::as_bytes)).await
        });
        put.await.map(drop)
    }

    /// Returns the digest under which it is stored.
    pub async fn put_file(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let bytes = Arc::new(bytes);
        let put = self.call(async |client| {
            client.blobs().put_file(chunks(bytes.clone(), Vec::as_slice)).await
        });
        Ok(put.await?.digest)
    }
}

fn chunks<T>(whole: Arc<T>, bytes: fn(&T) -> &[u8]) -> impl Stream<Item = v1::Chunk> {
    let length = bytes(&whole).len();
    let chunk = move |at: usize| v1::Chunk {
        data: bytes(&whole)[at..length.min(at + CHUNK_BYTES)].to_vec(),
    };
    tokio_stream::iter((0..length).step_by(CHUNK_BYTES).map(chunk))
}
