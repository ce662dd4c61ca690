//! `EngineService`.

use rokade_proto::v1::{self, engine_service_server::EngineService};
use rokade_runs::{Player, SetupFailure};
use tonic::Request;

use super::authorize::authorize;
use super::{Answer, Services, answer, parse};
use crate::auth::Right;
use crate::error::Error;

#[tonic::async_trait]
impl EngineService for Services {
    async fn describe_engine(
        &self,
        request: Request<v1::DescribeEngineRequest>,
    ) -> Answer<v1::DescribeEngineResponse> {
        let (caller, request) = authorize(request, Right::Submit)?;
        let player: Player = parse(request.player.unwrap_or_default())?;
        player.check_described().map_err(Error::from)?;
        let finding = self.hub.call(|hub| hub.inquire(player)).await?;
        let finding = caller.dismissed.run_until_cancelled(finding).await;
        let finding = finding.ok_or_else(|| self.shared.tokens.dismissal())?;
        answer(match finding.map_err(|_| Error::unavailable("the worker has gone"))? {
            Ok(info) => {
                v1::DescribeEngineResponse { description: Some(info.into()), ..Default::default() }
            }
            Err(SetupFailure { worker, error, log }) => {
                let error = format!("on the worker {worker}: {error}");
                v1::DescribeEngineResponse { description: None, error, log }
            }
        })
    }
}
