//! What a worker finds out about an engine.

use rokade_arena::EngineInfo;
use rokade_proto::v1;
use rokade_runs::{Feature, RequestedPlayer};

use super::Connection;
use crate::{Error, Result};

impl Connection {
    /// Has a worker build a player whose files are uploaded. `None` if there is no worker to do that.
    pub async fn describe(&self, player: &RequestedPlayer) -> Result<Option<EngineInfo>> {
        if !self.server().await?.features.contains(Feature::Describe) {
            return Ok(None);
        }
        let request = v1::DescribeEngineRequest { player: Some(player.into()) };
        let answer = self.call(request, |client, request| async move {
            match client.engines().describe_engine(request).await {
                Err(status) if status.code() == tonic::Code::FailedPrecondition => Ok(None),
                outcome => outcome.map(|answer| Some(answer.into_inner())),
            }
        });
        let read = |v1::DescribeEngineResponse { description, error, log }| {
            description.map(Into::into).ok_or_else(|| Error::new(error).with_log(&log))
        };
        answer.await?.map(read).transpose()
    }
}
