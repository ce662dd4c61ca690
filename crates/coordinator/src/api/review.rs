//! `ReviewService`.

use rokade_proto::v1::{self, review_service_server::ReviewService};
use rokade_runs::RunId;
use tonic::Request;

use super::once::authorize_change;
use super::{Answer, Services};
use crate::auth::Right;

#[tonic::async_trait]
impl ReviewService for Services {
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
