//! How people name a run.

use std::str::FromStr;

use rokade_proto::v1;

use crate::failure::{Failure, Result};
use crate::link::Link;

#[derive(Clone, Copy)]
pub(crate) enum RunName {
    Number(u64),
    /// The newest run, whoever submitted it.
    Latest,
}

impl FromStr for RunName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("latest") {
            return Ok(Self::Latest);
        }
        text.parse().map(Self::Number).map_err(|_| "expected a run's number, or `latest`")
    }
}

impl RunName {
    pub async fn id(self, link: &Link) -> Result<u64> {
        match self {
            Self::Number(id) => Ok(id),
            Self::Latest => {
                let newest =
                    link.runs(&v1::ListRunsRequest { limit: 1, ..Default::default() }).await?;
                newest
                    .first()
                    .map(|run| run.id)
                    .ok_or_else(|| Failure::new("there are no runs yet"))
            }
        }
    }

    pub async fn run(self, link: &Link) -> Result<v1::Run> {
        link.run(self.id(link).await?).await
    }
}
