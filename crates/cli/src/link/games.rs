//! The way to a run's stored games.

use std::time::Duration;

use backon::{BackoffBuilder, ConstantBuilder};
use rokade_arena::Book;
use rokade_proto::{is_transient, v1};

use super::Link;
use crate::failure::{Failure, Result};

/// For a stream that breaks. Opening it again has retries of its own.
const RESUMES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(20)).with_max_times(10);

impl Link {
    pub async fn book(&self, spec: &v1::RunSpec) -> Result<Book> {
        let sha256 = spec.book.clone().unwrap_or_default().blob()?;
        Book::from_copy(self.blob(sha256).await?, sha256).map_err(Failure::new)
    }

    /// Reads pairs in order, with a tune's `values` if asked. If the stream breaks, it goes on
    /// where that stopped.
    pub async fn each_pair(
        &self,
        id: u64,
        mut range: std::ops::Range<u64>,
        values: bool,
        mut visit: impl FnMut(v1::PlayedPair) -> Result,
    ) -> Result {
        let mut pauses = RESUMES.build();
        loop {
            let request =
                v1::ListPairsRequest { id, from: range.start, to: Some(range.end), values };
            let mut pages =
                self.call(async |client| client.runs().list_pairs(request).await).await?;
            let broken = loop {
                match pages.message().await {
                    Ok(None) => return Ok(()),
                    Err(status) => break status,
                    Ok(Some(page)) => {
                        for pair in page.pairs {
                            range.start = pair
                                .assignment
                                .as_ref()
                                .map_or(range.start, |a| a.index.saturating_add(1));
                            visit(pair)?;
                        }
                    }
                }
            };
            match pauses.next() {
                Some(pause) if is_transient(&broken) => tokio::time::sleep(pause).await,
                _ => return Err(broken.into()),
            }
        }
    }
}
