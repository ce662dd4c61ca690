//! `ParameterService`.

use rokade_proto::v1::{self, parameter_service_server::ParameterService};
use rokade_runs::kinds::Save;
use tonic::Request;

use super::authorize::authorize;
use super::once::authorize_change;
use super::{Answer, Services, answer, messages, parse};
use crate::auth::Right;
use crate::store;
use crate::submit::sets;

#[tonic::async_trait]
impl ParameterService for Services {
    async fn list_sets(
        &self,
        request: Request<v1::ListSetsRequest>,
    ) -> Answer<v1::ListSetsResponse> {
        authorize(request, Right::Read)?;
        let sets = self.shared.read(|db, _| sets::list(db)).await?;
        answer(v1::ListSetsResponse { sets: messages(sets) })
    }

    async fn resolve_set(
        &self,
        request: Request<v1::EmbeddedEngine>,
    ) -> Answer<v1::ResolveSetResponse> {
        let values = parse(authorize(request, Right::Read)?.1)?;
        let (params, warnings) = self.shared.read(move |db, _| sets::resolve(db, &values)).await?;
        answer(v1::ResolveSetResponse { values: Some((&params).into()), warnings })
    }

    async fn save_set(&self, request: Request<v1::SaveSetRequest>) -> Answer<v1::ParameterSet> {
        let (caller, call, v1::SaveSetRequest { name, values, replace }) =
            authorize_change(request, Right::Submit)?;
        let (save, values) = (Save { name, replace }, parse(values.unwrap_or_default())?);
        let save = self.once(call, move |hub| {
            hub.save_set(&caller, &save, &values).map(v1::ParameterSet::from)
        });
        answer(save.await?)
    }

    async fn promote_set(&self, request: Request<v1::PromoteSetRequest>) -> Answer<v1::Baseline> {
        let (caller, call, v1::PromoteSetRequest { values, label }) =
            authorize_change(request, Right::Administer)?;
        let values = parse(values.unwrap_or_default())?;
        let promote = self.once(call, move |hub| {
            hub.promote_set(caller.user(), &values, &label).map(v1::Baseline::from)
        });
        answer(promote.await?)
    }

    async fn list_baselines(
        &self,
        request: Request<v1::ListBaselinesRequest>,
    ) -> Answer<v1::ListBaselinesResponse> {
        authorize(request, Right::Read)?;
        let baselines = self.shared.read(|db, _| store::sets::baselines(db)).await?;
        answer(v1::ListBaselinesResponse { baselines: messages(baselines) })
    }
}
