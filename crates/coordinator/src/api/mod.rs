//! The gRPC handlers. Each authorizes, converts and delegates.

mod admin;
mod blobs;
mod monitor;
mod parameters;
pub(crate) mod routes;
mod runs;
mod session;
mod workers;

use std::sync::Arc;

use rokade_proto::v1;
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use crate::auth::Caller;
use crate::hub::Hub;
use crate::state::CoordinatorState;

type Answer<T> = Result<Response<T>, Status>;
type Stream<T> = ReceiverStream<Result<T, Status>>;

/// Implements every service.
#[derive(Clone)]
pub(crate) struct Services {
    pub shared: Arc<CoordinatorState>,
    pub hub: Hub,
    pub build: v1::Build,
    /// The answer to `GetServer`, but for the caller.
    pub about: Arc<v1::Server>,
    /// Uploads are held in memory and backups on disk, so only a few go on at once.
    pub transfers: Arc<Semaphore>,
}

/// Where a streaming call's messages go. It waits for a slow reader, which holds up nobody else.
pub(crate) struct StreamSender<T>(mpsc::Sender<Result<T, Status>>);

impl<T> StreamSender<T> {
    pub async fn send(&self, message: T) -> Result<(), Status> {
        self.0.send(Ok(message)).await.map_err(|_| Status::cancelled("the caller has gone"))
    }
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
                () = dismissed.cancelled() => Err(shared.tokens.dismissal()),
                () = sender.closed() => Ok(()),
            };
            if let Err(status) = outcome {
                let _ = sender.send(Err(status)).await;
            }
        });
        Ok(Response::new(ReceiverStream::new(receiver)))
    }
}
