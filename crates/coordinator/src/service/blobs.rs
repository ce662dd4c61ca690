//! `BlobService`.

use std::time::Duration;

use rokade_arena::{Book, MAX_BOOK_BYTES};
use rokade_proto::v1::{self, blob_service_server::BlobService};
use tonic::{Request, Response, Status, Streaming};

use super::{Answer, Services, Stream};
use crate::access::{Right, authorize};
use crate::error::Error;
use crate::store;

/// An upload that stalls for this long gives up its turn.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(120);

#[tonic::async_trait]
impl BlobService for Services {
    type GetBlobStream = Stream<v1::Chunk>;

    async fn has_blob(&self, request: Request<v1::BlobRequest>) -> Answer<v1::HasBlobResponse> {
        let digest = authorize(request, Right::Enter)?.1.blob().map_err(Error::from)?;
        let present = self.shared.read(move |db, _| store::blobs::exists(db, digest)).await?;
        Ok(Response::new(v1::HasBlobResponse { present }))
    }

    async fn get_blob(&self, request: Request<v1::BlobRequest>) -> Answer<Stream<v1::Chunk>> {
        let (caller, request) = authorize(request, Right::Enter)?;
        let digest = request.blob().map_err(Error::from)?;
        self.stream(&caller, |services, outlet| async move {
            for part in 0.. {
                let read = services.shared.read(move |db, _| store::blobs::part(db, digest, part));
                let Some(data) = read.await? else { break };
                outlet.send(v1::Chunk { data }).await?;
            }
            Ok(())
        })
    }

    async fn put_book(
        &self,
        request: Request<Streaming<v1::Chunk>>,
    ) -> Answer<v1::PutBookResponse> {
        let (caller, chunks) = authorize(request, Right::Submit)?;
        let stored = caller.dismissed.run_until_cancelled(self.store_book(chunks)).await;
        stored.unwrap_or_else(|| Err(self.shared.access.farewell()))
    }
}

impl Services {
    async fn store_book(&self, mut chunks: Streaming<v1::Chunk>) -> Answer<v1::PutBookResponse> {
        let _turn = self.transfers.acquire().await;
        let mut bytes = Vec::new();
        let stalled = |_| Status::deadline_exceeded("the upload stalled");
        while let Some(chunk) =
            tokio::time::timeout(CHUNK_TIMEOUT, chunks.message()).await.map_err(stalled)??
        {
            if bytes.len() + chunk.data.len() > MAX_BOOK_BYTES {
                let limit = MAX_BOOK_BYTES >> 20;
                return Err(Status::invalid_argument(format!("a book takes at most {limit} MiB")));
            }
            bytes.extend(chunk.data);
        }
        let parse = tokio::task::spawn_blocking(|| Book::from_bytes(bytes).map_err(Error::invalid));
        let book = parse.await.map_err(|error| Status::internal(error.to_string()))??;
        let digest =
            self.hub.call(move |core| store::blobs::write(&core.db, book.as_bytes())).await?;
        Ok(Response::new(v1::PutBookResponse { checksum: <[u8; 32]>::from(digest).to_vec() }))
    }
}
