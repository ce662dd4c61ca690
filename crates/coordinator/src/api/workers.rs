//! `WorkerService`.

use std::sync::Arc;

use rokade_proto::v1::{self, worker_service_server::WorkerService};
use rokade_runs::{Worker, WorkerId, check_text};
use tonic::{Request, Streaming};

use super::authorize::authorize;
use super::once::authorize_change;
use super::session::{self, one_line};
use super::{Answer, Services, Stream, answer, messages};
use crate::auth::Right;
use crate::error::Error;
use crate::store;

const PAGE_WORKERS: usize = 1000;

#[tonic::async_trait]
impl WorkerService for Services {
    type WorkStream = Stream<v1::CoordinatorMessage>;

    async fn work(
        &self,
        request: Request<Streaming<v1::WorkerMessage>>,
    ) -> Answer<Self::WorkStream> {
        let (caller, inbound) = authorize(request, Right::Enter)?;
        if !caller.has(Right::Submit) {
            caller.require(Right::Work)?;
        }
        let worker = Arc::clone(&caller);
        self.stream(&caller, |services, stream| session::serve(services, worker, inbound, stream))
    }

    async fn list_workers(
        &self,
        request: Request<v1::ListWorkersRequest>,
    ) -> Answer<v1::ListWorkersResponse> {
        let (_, request) = authorize(request, Right::Read)?;
        let workers = self.shared.read(move |db, shared| {
            let wanted = |id, quarantined| request.all || quarantined || shared.is_connected(id);
            let mut workers = store::workers::list(db, request.after, PAGE_WORKERS, wanted)?;
            workers.iter_mut().for_each(|worker| worker.connected = shared.is_connected(worker.id));
            Ok(workers)
        });
        answer(v1::ListWorkersResponse { workers: messages(workers.await?) })
    }

    async fn quarantine_worker(
        &self,
        request: Request<v1::QuarantineWorkerRequest>,
    ) -> Answer<v1::Worker> {
        let (caller, call, request) = authorize_change(request, Right::Administer)?;
        check_text("the reason", &request.reason).map_err(Error::from)?;
        let id = WorkerId(request.id);
        let reason = format!("{} said: {}", caller.user(), one_line(&request.reason));
        self.once(call, move |hub| hub.quarantine(id, reason)).await?;
        self.worker(id).await
    }

    async fn admit_worker(&self, request: Request<v1::AdmitWorkerRequest>) -> Answer<v1::Worker> {
        let (_, call, request) = authorize_change(request, Right::Administer)?;
        let id = WorkerId(request.id);
        self.once(call, move |hub| hub.admit(id)).await?;
        self.worker(id).await
    }
}

impl Services {
    async fn worker(&self, id: WorkerId) -> Answer<v1::Worker> {
        let worker = self.shared.read(move |db, _| store::workers::get(db, id)).await?;
        answer(Worker { connected: self.shared.is_connected(id), ..worker })
    }
}
