//! The gRPC handlers. Each authorizes, parses its message, delegates, and writes the answer.

mod admin;
mod authorize;
mod blobs;
mod engines;
mod files;
mod folding;
mod monitor;
mod once;
mod parameters;
mod review;
pub(crate) mod routes;
mod run_streams;
mod runs;
mod session;
mod status;
mod upkeep;
mod workers;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rokade_runs::Server;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::adapters::Map;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use crate::auth::Caller;
use crate::error::Error;
use crate::hub::Hub;
use crate::state::CoordinatorState;
use crate::turns::Turns;

/// An upload or a backup that stalls for this long gives up its turn.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(120);

type Answer<T> = Result<Response<T>, Status>;
type Stream<T> = Map<ReceiverStream<Queued<T>>, fn(Queued<T>) -> Result<T, Status>>;
/// A channel takes memory for 32 items at a time, and every worker has one, so the items are boxed.
type Queued<T> = Box<Result<T, Status>>;

/// Implements every service.
#[derive(Clone)]
pub(crate) struct Services {
    pub shared: Arc<CoordinatorState>,
    pub hub: Hub,
    /// The answer to `GetServer`, but for the caller.
    pub about: Arc<Server>,
    /// The pages get their port only after the coordinator has its own.
    pub pages_url: Arc<OnceLock<String>>,
    /// Uploads are held in memory and backups on disk, so only a few go on at once.
    pub transfers: Turns,
}

/// Where a streaming call's messages go. It waits for a slow reader, which holds up nobody else.
pub(crate) struct StreamSender<T>(mpsc::Sender<Queued<T>>);

impl<T> StreamSender<T> {
    pub async fn send(&self, message: T) -> Result<(), Status> {
        self.0
            .send(Box::new(Ok(message)))
            .await
            .map_err(|_| Status::cancelled("the caller has gone"))
    }
}

/// Parses a message, or refuses the call.
fn parse<M: TryInto<T, Error: Into<Error>>, T>(message: M) -> Result<T, Error> {
    message.try_into().map_err(Into::into)
}

fn answer<M>(value: impl Into<M>) -> Answer<M> {
    Ok(Response::new(value.into()))
}

fn messages<M>(values: Vec<impl Into<M>>) -> Vec<M> {
    values.into_iter().map(Into::into).collect()
}

impl Services {
    /// Answers with a stream that `produce` fills. That is dropped when the caller goes away, their
    /// token is revoked, or the coordinator shuts down.
    fn stream<T, F>(
        &self,
        caller: &Caller,
        produce: impl FnOnce(Self, StreamSender<T>) -> F,
    ) -> Answer<Stream<T>>
    where
        T: Send + 'static,
        F: Future<Output = Result<(), Status>> + Send + 'static,
    {
        // Room for a receipt and the job that follows it, which then go out in one write.
        let (sender, receiver) = mpsc::channel(3);
        let producing = Box::pin(produce(self.clone(), StreamSender(sender.clone())));
        let (dismissed, shared) = (caller.dismissed.clone(), Arc::clone(&self.shared));
        tokio::spawn(async move {
            let outcome = tokio::select! {
                outcome = producing => outcome,
                () = dismissed.cancelled() => Err(shared.tokens.dismissal().into()),
                () = sender.closed() => Ok(()),
            };
            if let Err(status) = outcome {
                let _ = sender.send(Box::new(Err(status))).await;
            }
        });
        let unbox: fn(Queued<T>) -> _ = |queued| *queued;
        Ok(Response::new(ReceiverStream::new(receiver).map(unbox)))
    }
}
