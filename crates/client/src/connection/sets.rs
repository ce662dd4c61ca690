//! Parameter sets, and the baseline.

use rokade_arena::Digest;
use rokade_engine::ParamSet;
use rokade_proto::v1;
use rokade_runs::{Baseline, ParameterSet, Parameters, Values};

use super::once::Change;
use super::{Connection, parse, parse_all};
use crate::Result;

impl Connection {
    /// The built-in sets, then the saved ones.
    pub async fn sets(&self) -> Result<Vec<ParameterSet>> {
        parse_all(call!(self, parameters.list_sets(v1::ListSetsRequest {})).await?.sets)
    }

    /// A value for every parameter of the coordinator's engine, and a warning for each retired name.
    pub async fn resolve(&self, parameters: &Parameters) -> Result<(Values, Vec<String>)> {
        let request = v1::EmbeddedEngine::from(parameters);
        let resolved = call!(self, parameters.resolve_set(request)).await?;
        Ok((resolved.values.unwrap_or_default().values, resolved.warnings))
    }

    /// The same, for this build's engine.
    pub async fn resolve_params(&self, parameters: &Parameters) -> Result<(ParamSet, Vec<String>)> {
        let (values, warnings) = self.resolve(parameters).await?;
        Ok((v1::ParameterValues { values }.to_set()?.0, warnings))
    }

    /// A player's parameters exactly as its run stored them.
    pub(crate) async fn stored_values(&self, digest: Digest) -> Result<Values> {
        Ok(v1::ParameterValues::from_blob(&self.blob(digest).await?)?.values)
    }

    /// The same, for this build's engine.
    pub async fn stored_params(&self, digest: Digest) -> Result<ParamSet> {
        Ok(v1::ParameterValues { values: self.stored_values(digest).await? }.to_set()?.0)
    }

    pub async fn save_set(
        &self,
        name: &str,
        values: &Parameters,
        replace: bool,
    ) -> Result<ParameterSet> {
        let request =
            v1::SaveSetRequest { name: name.to_owned(), values: Some(values.into()), replace };
        parse(call!(self, parameters.save_set(Change::new(request)?)).await?)
    }

    /// Makes values the baseline without a test.
    pub async fn promote(&self, values: &Parameters, label: String) -> Result<Baseline> {
        let request = v1::PromoteSetRequest { values: Some(values.into()), label };
        parse(call!(self, parameters.promote_set(Change::new(request)?)).await?)
    }

    /// Every baseline so far, oldest first.
    pub async fn baselines(&self) -> Result<Vec<Baseline>> {
        let history = call!(self, parameters.list_baselines(v1::ListBaselinesRequest {})).await?;
        parse_all(history.baselines)
    }
}
