//! `RunService`.

use std::sync::Arc;
use std::time::Duration;

use rokade_arena::Book;
use rokade_proto::v1::{self, run_service_server::RunService};
use rokade_scheduler::RunId;
use tonic::{Request, Response, Status};

use super::{Answer, Services, Stream, StreamSender};
use crate::auth::{Caller, Right, authorize};
use crate::error::{Error, Result};
use crate::hub::{Hub, HubState};
use crate::play::tune::Tune;
use crate::text::check_text;
use crate::{store, submit, views};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// Pairs read for one message. Even the longest games stay under the message limit at this count.
const PAGE_PAIRS: u64 = 64;
/// Pairs whose games one task deletes, so that results go on flowing between tasks.
const PRUNE_PAIRS: u64 = 2000;

#[tonic::async_trait]
impl RunService for Services {
    type WatchRunStream = Stream<v1::Run>;
    type ListPairsStream = Stream<v1::ListPairsResponse>;

    async fn submit_run(&self, request: Request<v1::SubmitRunRequest>) -> Answer<v1::Run> {
        let (caller, request) = authorize(request, Right::Submit)?;
        if !caller.has(Right::Administer) {
            request.spec.iter().try_for_each(submit::refuse_lax_promotion)?;
        }
        let wanted = request.spec.as_ref().and_then(|spec| spec.book.clone());
        let book = self.shared.read(move |db, shared| match wanted {
            Some(book) => shared.books.book(db, book.blob()?),
            None => Ok(Book::builtin()),
        });
        let book = book.await?;
        self.change(move |hub| hub.submit(caller.user(), request, &book)).await
    }

    async fn get_run(&self, request: Request<v1::RunRequest>) -> Answer<v1::Run> {
        let (_, request) = authorize(request, Right::Read)?;
        self.run(RunId(request.id)).await.map(Response::new)
    }

    async fn list_runs(
        &self,
        request: Request<v1::ListRunsRequest>,
    ) -> Answer<v1::ListRunsResponse> {
        let (_, mut request) = authorize(request, Right::Read)?;
        check_text("the name to look for", &request.name)?;
        request.limit = if request.limit == 0 { 100 } else { request.limit.min(1000) };
        let runs = self.shared.read(move |db, shared| {
            let rows = store::runs::newest(db, &request)?;
            rows.into_iter().map(|row| views::listed(db, shared, row)).collect()
        });
        Ok(Response::new(v1::ListRunsResponse { runs: runs.await? }))
    }

    async fn watch_run(&self, request: Request<v1::WatchRunRequest>) -> Answer<Stream<v1::Run>> {
        let (caller, request) = authorize(request, Right::Read)?;
        let id = RunId(request.id);
        let mut attachment = None;
        if request.attach {
            let (caller, _book) = (Arc::clone(&caller), self.book_of(id).await?);
            let hold = self.hub.call(move |hub| hub.attach(&caller, id)).await?;
            attachment = Some(Attachment { hub: self.hub.clone(), id, hold: Some(hold) });
        }
        self.stream(&caller, |services, stream| async move {
            let _attachment = attachment;
            services.watch(id, stream).await
        })
    }

    async fn pause_run(&self, request: Request<v1::PauseRunRequest>) -> Answer<v1::Run> {
        let (caller, request) = authorize(request, Right::Submit)?;
        self.change(move |hub| hub.pause(&caller, RunId(request.id))).await
    }

    async fn resume_run(&self, request: Request<v1::ResumeRunRequest>) -> Answer<v1::Run> {
        let (caller, request) = authorize(request, Right::Submit)?;
        let _book = self.book_of(RunId(request.id)).await?;
        self.change(move |hub| hub.resume(&caller, RunId(request.id), request.attached)).await
    }

    async fn stop_run(&self, request: Request<v1::StopRunRequest>) -> Answer<v1::Run> {
        let (caller, request) = authorize(request, Right::Submit)?;
        self.change(move |hub| hub.stop(&caller, RunId(request.id))).await
    }

    async fn extend_run(&self, request: Request<v1::ExtendRunRequest>) -> Answer<v1::Run> {
        let (caller, request) = authorize(request, Right::Submit)?;
        let _book = self.book_of(RunId(request.id)).await?;
        self.change(move |hub| hub.extend(&caller, &request)).await
    }

    async fn delete_run(
        &self,
        request: Request<v1::DeleteRunRequest>,
    ) -> Answer<v1::DeleteRunResponse> {
        let (caller, request) = authorize(request, Right::Submit)?;
        let row = self.shared.read(move |db, _| store::runs::get(db, RunId(request.id))).await?;
        self.prune(&caller, row.id, row.issued).await?;
        self.hub.call(move |hub| hub.delete(&caller, row.id)).await?;
        Ok(Response::new(v1::DeleteRunResponse {}))
    }

    async fn prune_games(
        &self,
        request: Request<v1::PruneGamesRequest>,
    ) -> Answer<v1::PruneGamesResponse> {
        let (caller, request) = authorize(request, Right::Submit)?;
        let (owner, dry_run) = (Arc::clone(&caller), request.dry_run);
        let candidates = self.shared.read(move |db, _| prunable(db, &owner, &request)).await?;
        let mut response = v1::PruneGamesResponse::default();
        for (id, issued, games) in candidates {
            response.games += if dry_run { games } else { self.prune(&caller, id, issued).await? };
            response.ids.push(id.0);
        }
        Ok(Response::new(response))
    }

    async fn list_pairs(
        &self,
        request: Request<v1::ListPairsRequest>,
    ) -> Answer<Self::ListPairsStream> {
        let (caller, request) = authorize(request, Right::Read)?;
        let id = RunId(request.id);
        let read = self.shared.read(move |db, _| {
            let row = store::runs::get(db, id)?;
            let end = store::tallies::standing(db, id)?.pairs().min(request.to.unwrap_or(u64::MAX));
            Ok((end, if request.values { Tune::load(db, &row, end)? } else { None }))
        });
        let (end, tune) = read.await?;
        self.stream(&caller, |services, stream| async move {
            for from in (request.from..end).step_by(PAGE_PAIRS as usize) {
                let to = end.min(from + PAGE_PAIRS);
                let pairs =
                    services.shared.read(move |db, _| store::pairs::played(db, id, from, to));
                let mut pairs = pairs.await?;
                if let Some(tune) = &tune {
                    let assignments = pairs.iter_mut().filter_map(|pair| pair.assignment.as_mut());
                    assignments.for_each(|assignment| tune.fill(assignment).unwrap_or_default());
                }
                stream.send(v1::ListPairsResponse { pairs }).await?;
            }
            Ok(())
        })
    }

    async fn get_tune(&self, request: Request<v1::RunRequest>) -> Answer<v1::Tune> {
        let id = RunId(authorize(request, Right::Read)?.1.id);
        self.shared.read(move |db, shared| views::tune(db, shared, id)).await.map(Response::new)
    }
}

impl Services {
    async fn run(&self, id: RunId) -> Result<v1::Run, Status> {
        self.shared.read(move |db, shared| views::full(db, shared, id)).await
    }

    /// Changes a run on the hub, and answers with it.
    async fn change(
        &self,
        task: impl FnOnce(&mut HubState) -> Result<RunId> + Send + 'static,
    ) -> Answer<v1::Run> {
        self.run(self.hub.call(task).await?).await.map(Response::new)
    }

    /// While the result is held, the hub need not parse the run's book.
    async fn book_of(&self, id: RunId) -> Result<Option<Arc<Book>>, Status> {
        let read = self.shared.read(move |db, shared| {
            let sha256 = store::runs::get(db, id)?.spec.book.unwrap_or_default().blob()?;
            Ok(shared.books.book(db, sha256).ok())
        });
        read.await
    }

    async fn watch(&self, id: RunId, stream: StreamSender<v1::Run>) -> Result<(), Status> {
        let mut transitions = self.shared.transitions.subscribe();
        let mut last = self.run(id).await?;
        stream.send(last.clone()).await?;
        while !last.state().has_ended() {
            let _ = tokio::time::timeout(WATCH_INTERVAL, transitions.changed()).await;
            let read = self.shared.read(move |db, shared| views::current(db, shared, id));
            let run = v1::Run { differences: last.differences.clone(), ..read.await? };
            if run != last {
                stream.send(run.clone()).await?;
                last = run;
            }
        }
        Ok(())
    }

    async fn prune(&self, caller: &Arc<Caller>, id: RunId, issued: u64) -> Result<u64, Status> {
        let mut games = 0;
        for from in (0..issued).step_by(PRUNE_PAIRS as usize) {
            let caller = Arc::clone(caller);
            games +=
                self.hub.call(move |hub| hub.prune(&caller, id, from, from + PRUNE_PAIRS)).await?;
        }
        Ok(games)
    }
}

/// The runs that a request would prune, each with its issued pairs and its games.
fn prunable(
    db: &rusqlite::Connection,
    caller: &Caller,
    request: &v1::PruneGamesRequest,
) -> Result<Vec<(RunId, u64, u64)>> {
    for &id in &request.ids {
        let row = store::runs::get(db, RunId(id))?;
        caller.require_owner(&row.user, &format!("run {id}"))?;
        if !row.state.has_ended() {
            return Err(Error::conflict(format!("run {id} has not ended")));
        }
    }
    let mut runs = Vec::new();
    for row in store::runs::ended_ago(db, request.older_than_seconds)? {
        let named = request.ids.is_empty() || request.ids.contains(&row.id.0);
        if named && caller.require_owner(&row.user, "").is_ok() {
            runs.push((row.id, row.issued, store::pairs::count_games(db, row.id, 0, row.issued)?));
        }
    }
    runs.retain(|&(_, _, games)| games > 0);
    Ok(runs)
}

/// Ties a run to a call for as long as it lives.
struct Attachment {
    hub: Hub,
    id: RunId,
    hold: Option<Arc<()>>,
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let id = self.id;
        self.hold.take();
        self.hub.cast(move |hub| hub.pause_if_abandoned(id));
    }
}
