//! `ParameterService`.

use rokade_proto::v1::{self, parameter_service_server::ParameterService};
use tonic::{Request, Response, Status};

use super::{Answer, Services};
use crate::auth::{Right, authorize};
use crate::error::{Error, Result};
use crate::text::check_text;
use crate::{store, submit::sets};

#[tonic::async_trait]
impl ParameterService for Services {
    async fn list_sets(
        &self,
        request: Request<v1::ListSetsRequest>,
    ) -> Answer<v1::ListSetsResponse> {
        authorize(request, Right::Read)?;
        let sets = self.shared.read(|db, _| {
            let built_in = sets::BUILT_IN.into_iter().map(|name| {
                let digest = sets::digest(&sets::named(db, name)?.0).to_vec();
                Ok(v1::ParameterSet { name: name.to_owned(), digest, ..Default::default() })
            });
            built_in.chain(store::sets::list(db)?.into_iter().map(Ok)).collect::<Result<_>>()
        });
        Ok(Response::new(v1::ListSetsResponse { sets: sets.await? }))
    }

    async fn resolve_set(
        &self,
        request: Request<v1::EmbeddedEngine>,
    ) -> Answer<v1::ResolveSetResponse> {
        let (_, engine) = authorize(request, Right::Read)?;
        let (params, warnings) = self.shared.read(move |db, _| sets::resolve(db, &engine)).await?;
        Ok(Response::new(v1::ResolveSetResponse { values: Some((&params).into()), warnings }))
    }

    async fn save_set(&self, request: Request<v1::SaveSetRequest>) -> Answer<v1::ParameterSet> {
        let (caller, v1::SaveSetRequest { name, values, replace }) =
            authorize(request, Right::Submit)?;
        sets::check_name(&name)?;
        let save = self.hub.call(move |hub| {
            let params = sets::resolve(&hub.db, &values.unwrap_or_default())?.0;
            let mut user = caller.user().to_owned();
            if let Some((digest, owner)) = store::sets::find(&hub.db, &name)? {
                caller.require_owner(&owner, &format!("the set `{name}`"))?;
                if digest != sets::digest(&params) && !replace {
                    let cause = format!("the set `{name}` has other values; --force replaces them");
                    return Err(Status::already_exists(cause).into());
                }
                user = owner;
            }
            store::sets::save(&hub.db, &name, sets::write(&hub.db, &params)?, &user)
        });
        save.await.map(Response::new)
    }

    async fn promote_set(&self, request: Request<v1::PromoteSetRequest>) -> Answer<v1::Baseline> {
        let (caller, v1::PromoteSetRequest { values, label }) =
            authorize(request, Right::Administer)?;
        check_text("the label", &label)?;
        let promote = self.hub.call(move |hub| {
            let params = sets::resolve(&hub.db, &values.unwrap_or_default())?.0;
            if sets::baseline(&hub.db).is_ok_and(|baseline| baseline == params) {
                return Err(Error::conflict("those values are the baseline already"));
            }
            store::sets::promote(
                &hub.db,
                sets::write(&hub.db, &params)?,
                &label,
                None,
                caller.user(),
            )
        });
        promote.await.map(Response::new)
    }

    async fn list_baselines(
        &self,
        request: Request<v1::ListBaselinesRequest>,
    ) -> Answer<v1::ListBaselinesResponse> {
        authorize(request, Right::Read)?;
        let baselines = self.shared.read(|db, _| store::sets::baselines(db)).await?;
        Ok(Response::new(v1::ListBaselinesResponse { baselines }))
    }
}
