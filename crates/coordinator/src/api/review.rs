//! `ReviewService`.

use rokade_proto::v1::{self, review_service_server::ReviewService};
use rokade_runs::RunId;
use tonic::Request;

use super::authorize::authorize;
use super::monitor::Asked;
use super::once::authorize_change;
use super::{Answer, Services, Stream, answer, parse, runs};
use crate::auth::Right;
use crate::error::{Error, Result};
use crate::{store, views};

/// The most pairs in one answer.
const FOUND_PAIRS: u32 = 256;

#[tonic::async_trait]
impl ReviewService for Services {
    type WatchListStream = Stream<v1::Snapshot>;

    async fn get_list(&self, request: Request<v1::ListRequest>) -> Answer<v1::Snapshot> {
        answer(self.snapshot(list(authorize(request, Right::Read)?.1)?).await?)
    }

    async fn watch_list(&self, request: Request<v1::ListRequest>) -> Answer<Stream<v1::Snapshot>> {
        let (caller, request) = authorize(request, Right::Read)?;
        self.stream_snapshots(&caller, list(request)?)
    }

    async fn find_pairs(
        &self,
        request: Request<v1::FindPairsRequest>,
    ) -> Answer<v1::FindPairsResponse> {
        let (_, request) = authorize(request, Right::Read)?;
        let (id, range) = (RunId(request.id), request.from..request.to.unwrap_or(u64::MAX));
        let limit = if request.limit == 0 { FOUND_PAIRS } else { request.limit.min(FOUND_PAIRS) };
        let filter = parse(request)?;
        let found = self
            .shared
            .read(move |db, shared| views::find(db, shared, id, range, &filter, limit as usize));
        answer(found.await?)
    }

    async fn get_diff(&self, request: Request<v1::RunRequest>) -> Answer<v1::Diff> {
        let (caller, request) = authorize(request, Right::Read)?;
        let id = RunId(request.id);
        let spec = self.shared.read(move |db, _| store::runs::get(db, id)).await?.spec;
        let sources = spec.compared_sources();
        let lack = || {
            Error::not_found(format!(
                "run {id} has no diff, as it does not set one commit against another"
            ))
        };
        let archives = sources.ok_or_else(lack)?.map(|source| source.archive.digest);
        if spec.about.public_diff != Some(true) && !caller.has(Right::Submit) {
            return Err(
                Error::Forbidden(format!("the diff of run {id} needs a user's token")).into()
            );
        }
        if let Some(diff) = self.shared.diffs.known(archives) {
            return answer(diff?);
        }
        let turn = self.shared.diffs.turns.take().await;
        let made = self.shared.read(move |db, shared| {
            let _turn = turn;
            shared.diffs.make(db, archives)
        });
        answer(made.await?)
    }

    async fn edit_run(&self, request: Request<v1::EditRunRequest>) -> Answer<v1::Run> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        let id = RunId(request.id);
        self.change(call, move |hub| hub.edit(&caller, id, request.into())).await
    }

    async fn approve_run(&self, request: Request<v1::ApproveRunRequest>) -> Answer<v1::Run> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        let _book = self.book_of(RunId(request.id)).await?;
        self.change(call, move |hub| hub.approve(&caller, RunId(request.id))).await
    }
}

fn list(v1::ListRequest { filter, recent }: v1::ListRequest) -> Result<Asked> {
    Ok(Asked { run: None, filter: runs::filter(filter.unwrap_or_default())?, recent })
}
