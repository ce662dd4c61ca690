//! `RunService`.

use std::sync::Arc;

use rokade_arena::Book;
use rokade_proto::v1::{self, run_service_server::RunService};
use rokade_proto::{DISCARD_UPLOADS, NOT_UPLOADED};
use rokade_runs::{RunFilter, RunId, check_text};
use tonic::{Request, Status};

use super::authorize::authorize;
use super::once::{Call, authorize_change};
use super::{Answer, Services, Stream, answer, messages, parse};
use crate::auth::{Caller, Right};
use crate::error::{Error, Result};
use crate::hub::HubState;
use crate::{store, submit, views};

#[tonic::async_trait]
impl RunService for Services {
    type WatchRunStream = Stream<v1::Run>;
    type ListPairsStream = Stream<v1::ListPairsResponse>;

    async fn submit_run(&self, request: Request<v1::SubmitRunRequest>) -> Answer<v1::Run> {
        let discards = request.metadata().contains_key(DISCARD_UPLOADS);
        let (caller, v1::SubmitRunRequest { spec, request_id, attached }) =
            authorize(request, Right::Submit)?;
        let request: rokade_runs::Request = parse(spec.unwrap_or_default())?;
        let uploads = submit::uploads(&request);
        let submitted = self.submit(caller, request_id, request, attached).await;
        if discards && !uploads.is_empty() && submitted.as_ref().is_err_and(is_final) {
            self.discard(uploads).await;
        }
        self.run(submitted?).await
    }

    async fn get_run(&self, request: Request<v1::RunRequest>) -> Answer<v1::Run> {
        self.run(RunId(authorize(request, Right::Read)?.1.id)).await
    }

    async fn list_runs(
        &self,
        request: Request<v1::ListRunsRequest>,
    ) -> Answer<v1::ListRunsResponse> {
        let (_, request) = authorize(request, Right::Read)?;
        let limit = if request.limit == 0 { 100 } else { request.limit.min(1000) };
        let Some(filter) = filter(request)? else { return answer(v1::ListRunsResponse::default()) };
        let runs = self.shared.read(move |db, shared| {
            let rows = store::listing::newest(db, &filter, limit)?;
            rows.into_iter().map(|row| views::listed(db, shared, row)).collect::<Result<Vec<_>>>()
        });
        answer(v1::ListRunsResponse { runs: messages(runs.await?) })
    }

    async fn watch_run(&self, request: Request<v1::WatchRunRequest>) -> Answer<Stream<v1::Run>> {
        let (caller, request) = authorize(request, Right::Read)?;
        self.stream_run(caller, RunId(request.id), request.attach).await
    }

    async fn pause_run(&self, request: Request<v1::PauseRunRequest>) -> Answer<v1::Run> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        self.halt(call, move |hub| hub.pause(&caller, RunId(request.id))).await
    }

    async fn resume_run(&self, request: Request<v1::ResumeRunRequest>) -> Answer<v1::Run> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        let _book = self.book_of(RunId(request.id)).await?;
        self.change(call, move |hub| hub.resume(&caller, RunId(request.id), request.attached)).await
    }

    async fn stop_run(&self, request: Request<v1::StopRunRequest>) -> Answer<v1::Run> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        self.halt(call, move |hub| hub.stop(&caller, RunId(request.id))).await
    }

    async fn extend_run(&self, request: Request<v1::ExtendRunRequest>) -> Answer<v1::Run> {
        let (caller, call, v1::ExtendRunRequest { id, total_pairs, attached }) =
            authorize_change(request, Right::Submit)?;
        let _book = self.book_of(RunId(id)).await?;
        self.change(call, move |hub| hub.extend(&caller, RunId(id), total_pairs, attached)).await
    }

    async fn delete_run(
        &self,
        request: Request<v1::DeleteRunRequest>,
    ) -> Answer<v1::DeleteRunResponse> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        self.delete(caller, call, RunId(request.id)).await?;
        answer(v1::DeleteRunResponse {})
    }

    async fn prune_games(
        &self,
        request: Request<v1::PruneGamesRequest>,
    ) -> Answer<v1::PruneGamesResponse> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        answer(self.prune(caller, call, request).await?)
    }

    async fn list_pairs(
        &self,
        request: Request<v1::ListPairsRequest>,
    ) -> Answer<Self::ListPairsStream> {
        let (caller, request) = authorize(request, Right::Read)?;
        self.stream_pairs(&caller, request).await
    }

    async fn get_tune(&self, request: Request<v1::RunRequest>) -> Answer<v1::Tune> {
        let id = RunId(authorize(request, Right::Read)?.1.id);
        let tune = self.shared.read(move |db, shared| views::tune(db, shared, id)).await?;
        answer(tune.ok_or_else(|| Status::invalid_argument(format!("run {id} is not a tune")))?)
    }
}

impl Services {
    async fn run(&self, id: RunId) -> Answer<v1::Run> {
        answer(self.shared.read(move |db, shared| views::full(db, shared, id)).await?)
    }

    async fn submit(
        &self,
        caller: Arc<Caller>,
        request_id: String,
        request: rokade_runs::Request,
        attached: bool,
    ) -> Result<RunId> {
        if !caller.has(Right::Administer) {
            request.refuse_lax_promotion().map_err(|cause| Error::Forbidden(cause.to_string()))?;
        }
        request.check_stages()?;
        let wanted: Vec<_> = request.stages().map(|stage| stage.book.clone()).collect();
        let books = self.shared.read(move |db, shared| {
            wanted.iter().map(|book| shared.books.requested(db, book.as_ref())).collect()
        });
        let books: Vec<_> = books.await.map_err(|error| match error {
            Error::NotFound(cause) => Error::NotFound(format!("{cause}: the book {NOT_UPLOADED}")),
            error => error,
        })?;
        self.hub
            .call(move |hub| hub.submit(caller.user(), &request_id, request, &books, attached))
            .await
    }

    /// Changes a run on the hub, and answers with it.
    pub(super) async fn change(
        &self,
        call: Call,
        task: impl FnOnce(&mut HubState) -> Result<RunId> + Send + 'static,
    ) -> Answer<v1::Run> {
        self.run(RunId(self.once(call, |hub| Ok(task(hub)?.0)).await?)).await
    }

    /// The same on a full disk too, where a run must be halted before it can be deleted.
    async fn halt(
        &self,
        call: Call,
        task: impl Fn(&mut HubState) -> Result<RunId> + Send + 'static,
    ) -> Answer<v1::Run> {
        let halt = self.hub.upkeep(move |hub, _| call.once(hub, |hub| Ok(task(hub)?.0)));
        self.run(RunId(halt.await?)).await
    }

    /// While the result is held, the hub need not parse the run's book.
    pub(super) async fn book_of(&self, id: RunId) -> Result<Option<Arc<Book>>> {
        let read = self.shared.read(move |db, shared| {
            Ok(shared.books.get(db, store::runs::get(db, id)?.spec.book.sha256).ok())
        });
        read.await
    }
}

/// Whether a client gives its submission up after this error.
fn is_final(error: &Error) -> bool {
    !matches!(error, Error::Unavailable(_) | Error::Storage(_))
        && !error.to_string().ends_with(NOT_UPLOADED)
}

/// `None` if no run can fit it.
pub(super) fn filter(request: v1::ListRunsRequest) -> Result<Option<RunFilter>> {
    for text in [&request.name, &request.engine, &request.branch] {
        check_text("the name to look for", text)?;
    }
    Ok(request.into())
}
