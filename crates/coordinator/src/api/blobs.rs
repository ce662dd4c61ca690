//! `BlobService`.

use std::sync::Arc;

use rokade_arena::{Book, Digest, MAX_BOOK_BYTES};
use rokade_proto::MAX_FILE_BYTES;
use rokade_proto::v1::{self, blob_service_server::BlobService};
use tokio::runtime::Handle;
use tonic::{Request, Response, Status, Streaming};

use super::authorize::authorize;
use super::{Answer, CHUNK_TIMEOUT, Services, Stream};
use crate::auth::Right;
use crate::error::{Error, Result};
use crate::store;

const PARTS_IN_A_STEP: usize = 8;

#[tonic::async_trait]
impl BlobService for Services {
    type GetBlobStream = Stream<v1::Chunk>;

    async fn has_blob(&self, request: Request<v1::BlobRequest>) -> Answer<v1::HasBlobResponse> {
        let digest = authorize(request, Right::Enter)?.1.blob().map_err(Error::from)?;
        // A damaged one is absent, so that it is sent again and mended.
        let present = self.shared.read(move |db, _| store::blobs::is_whole(db, digest)).await?;
        Ok(Response::new(v1::HasBlobResponse { present }))
    }

    async fn get_blob(&self, request: Request<v1::BlobRequest>) -> Answer<Stream<v1::Chunk>> {
        let (caller, request) = authorize(request, Right::Enter)?;
        let digest = request.blob().map_err(Error::from)?;
        let is_private = move |db: &_, _: &_| {
            Ok(store::blobs::exists(db, digest)? && !store::blobs::is_public(db, digest)?)
        };
        if !caller.has(Right::Work)
            && !caller.has(Right::Submit)
            && self.shared.read(is_private).await?
        {
            return Err(Status::permission_denied("the files of engines need a user's token"));
        }
        self.stream(&caller, |services, stream| async move {
            for part in 0.. {
                let read = services.shared.read(move |db, _| store::blobs::part(db, digest, part));
                let Some(data) = read.await? else { break };
                stream.send(v1::Chunk { data }).await?;
            }
            Ok(())
        })
    }

    async fn put_book(
        &self,
        request: Request<Streaming<v1::Chunk>>,
    ) -> Answer<v1::PutBookResponse> {
        let check =
            |bytes| Ok(Book::from_bytes(bytes).map_err(Error::invalid)?.as_bytes().to_vec());
        let sha256 = self.take_upload(request, "a book", MAX_BOOK_BYTES, check).await?.to_vec();
        Ok(Response::new(v1::PutBookResponse { sha256 }))
    }

    async fn put_file(
        &self,
        request: Request<Streaming<v1::Chunk>>,
    ) -> Answer<v1::PutFileResponse> {
        let digest = self.take_upload(request, "a file", MAX_FILE_BYTES, Ok).await?.to_vec();
        Ok(Response::new(v1::PutFileResponse { digest }))
    }
}

impl Services {
    /// Stores what `check` makes of an upload.
    async fn take_upload(
        &self,
        request: Request<Streaming<v1::Chunk>>,
        what: &str,
        limit: usize,
        check: fn(Vec<u8>) -> Result<Vec<u8>>,
    ) -> Result<Digest, Status> {
        let (caller, chunks) = authorize(request, Right::Submit)?;
        let upload = async {
            let turn = self.transfers.take().await;
            let bytes = receive(chunks, what, limit).await?;
            let checked = turn.blocking(move || check(bytes).map(|it| (Digest::of(&it), it)));
            let (_turn, (digest, bytes)) = checked.await?;
            self.store(digest, Arc::new(bytes)).await.map(|()| digest)
        };
        let stored = caller.dismissed.run_until_cancelled(upload).await;
        stored.unwrap_or_else(|| Err(self.shared.tokens.dismissal().into()))
    }

    /// In steps, so that results go on flowing between them.
    async fn store(&self, digest: Digest, bytes: Arc<Vec<u8>>) -> Result<(), Status> {
        if self.shared.read(move |db, _| store::blobs::is_whole(db, digest)).await? {
            return Ok(());
        }
        let (parts, mut unfinished) =
            (store::blobs::parts(&bytes), Unfinished(Some((self.clone(), digest))));
        for first in (0..parts).step_by(PARTS_IN_A_STEP).rev() {
            let (bytes, step) = (Arc::clone(&bytes), first..parts.min(first + PARTS_IN_A_STEP));
            let write = self.hub.call(move |hub| {
                store::blobs::write_parts(&hub.db, digest, &bytes, step)?;
                store::garbage::expect_use(&hub.db, digest)
            });
            write.await?;
        }
        unfinished.0.take();
        Ok(())
    }
}

/// Clears away a blob that is half written when its upload fails or its caller goes away.
struct Unfinished(Option<(Services, Digest)>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Some(((services, digest), runtime)) = self.0.take().zip(Handle::try_current().ok()) {
            runtime.spawn(async move { services.discard(vec![digest]).await });
        }
    }
}

async fn receive(
    mut chunks: Streaming<v1::Chunk>,
    what: &str,
    limit: usize,
) -> Result<Vec<u8>, Status> {
    let mut bytes = Vec::new();
    let stalled = |_| Status::deadline_exceeded("the upload stalled");
    while let Some(chunk) =
        tokio::time::timeout(CHUNK_TIMEOUT, chunks.message()).await.map_err(stalled)??
    {
        if bytes.len() + chunk.data.len() > limit {
            let limit = limit >> 20;
            return Err(Status::invalid_argument(format!("{what} takes at most {limit} MiB")));
        }
        bytes.extend(chunk.data);
    }
    Ok(bytes)
}
