//! Downloads, which go on over whichever connection the worker has at the time.

use rokade_arena::Digest;
use rokade_engine::ParamSet;
use rokade_proto::{Client, MAX_FILE_BYTES, is_transient, v1};
use tokio::sync::watch;
use tonic::{Code, Status};

use crate::Backoff;
use crate::background::Background;
use crate::cache::{Cache, Entry};
use crate::failure::{Context, JobFailure};

/// Proxies and broken streams give the same codes as a lasting fault does, so these are tried again,
/// but only so often.
const UNCLEAR: [Code; 3] = [Code::Unknown, Code::Internal, Code::DeadlineExceeded];
const UNCLEAR_RETRIES: u32 = 4;

pub(crate) struct Downloader {
    client: watch::Sender<Option<Client>>,
    background: Background,
}

impl Downloader {
    pub fn new(background: Background) -> Self {
        Self { client: watch::Sender::new(None), background }
    }

    pub fn connect(&self, client: Client) {
        self.client.send_replace(Some(client));
    }

    /// A blob, in memory.
    pub async fn blob(&self, digest: Digest) -> Result<Vec<u8>, JobFailure> {
        let progress = |_| self.background.advance();
        Ok(self.retry(|client| async move { client.blob(digest, progress).await }).await?)
    }

    /// A blob of parameter values, for this build's engine.
    pub async fn parameters(&self, digest: Digest) -> Result<ParamSet, JobFailure> {
        Ok(v1::ParameterValues::from_blob(&self.blob(digest).await?)?.to_set()?.0)
    }

    /// Streams a blob into the cache.
    pub async fn download(&self, digest: Digest, cache: &Cache) -> Result<Entry, JobFailure> {
        let attempt = |client: Client| async move {
            let request = v1::BlobRequest::from(digest);
            let mut chunks = client.blobs().get_blob(request).await?.into_inner();
            let unwritable = |error: std::io::Error| Status::failed_precondition(error.to_string());
            let mut incoming = cache.incoming().map_err(unwritable)?;
            while let Some(chunk) = chunks.message().await? {
                if incoming.len() + chunk.data.len() as u64 > MAX_FILE_BYTES as u64 {
                    let most = MAX_FILE_BYTES >> 20;
                    return Err(Status::out_of_range(format!("it is larger than {most} MiB")));
                }
                let write = move || incoming.add(&chunk.data).map(|()| incoming);
                let written = tokio::task::spawn_blocking(write).await;
                incoming = written.unwrap_or_else(|error| Err(error.into())).map_err(unwritable)?;
                self.background.advance();
            }
            Ok(incoming)
        };
        let incoming = self.retry(attempt).await?;
        if incoming.digest() != digest {
            return Err(JobFailure::new(format!("the coordinator's copy of {digest} is damaged")));
        }
        self.background.blocking(|_| incoming.keep().context("cannot cache it")).await
    }

    async fn retry<T, F>(&self, attempt: impl Fn(Client) -> F) -> Result<T, Status>
    where
        F: Future<Output = Result<T, Status>>,
    {
        let (mut backoff, mut clients) = (Backoff::default(), self.client.subscribe());
        let mut retries = 0..UNCLEAR_RETRIES;
        loop {
            let client = clients.borrow_and_update().clone();
            if let Some(client) = client {
                match attempt(client).await {
                    Err(status) if is_transient(&status) => {}
                    Err(status) if UNCLEAR.contains(&status.code()) && retries.next().is_some() => {
                    }
                    outcome => return outcome,
                }
            }
            let _ = tokio::time::timeout(backoff.next_delay(), clients.changed()).await;
        }
    }
}
