//! Looking into runs, and steering them.

use rokade_proto::v1;
use rokade_runs::{Edit, Feature, Run, RunId};

use super::once::Change;
use super::{Connection, parse};
use crate::{Error, Result};

impl Connection {
    pub async fn edit(&self, RunId(id): RunId, edit: Edit) -> Result<Run> {
        self.require_review("edit a run").await?;
        let request = v1::EditRunRequest { id, ..edit.into() };
        parse(call!(self, review.edit_run(Change::new(request)?)).await?)
    }

    pub async fn approve(&self, RunId(id): RunId) -> Result<Run> {
        self.require_review("approve a run").await?;
        parse(call!(self, review.approve_run(Change::new(v1::ApproveRunRequest { id })?)).await?)
    }

    pub async fn has_review(&self) -> Result<bool> {
        Ok(self.server().await?.features.contains(Feature::Review))
    }

    pub(super) async fn require_review(&self, purpose: &str) -> Result {
        match self.has_review().await? {
            true => Ok(()),
            false => Err(Error::new(format!("this coordinator cannot {purpose}; upgrade it"))),
        }
    }
}
