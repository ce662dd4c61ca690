//! A run's stored games.

use std::ops::Range;
use std::time::Duration;
use std::vec;

use backon::{BackoffBuilder, ConstantBackoff, ConstantBuilder};
use rokade_proto::{is_transient, v1};
use rokade_runs::{PlayedPair, Run, RunId};
use tonic::Streaming;

use super::watchdog::Patience;
use super::{Connection, parse};
use crate::{Error, Result};

/// For a stream that breaks. Opening it again has retries of its own.
pub(super) const RESUMES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(20)).with_max_times(10);

/// Counted pairs in order, without those that were pruned. If the stream breaks, they go on where
/// that stopped.
pub struct Pairs<'a> {
    connection: &'a Connection,
    /// For the pairs that are yet to be given.
    request: v1::ListPairsRequest,
    stream: Option<Streaming<v1::ListPairsResponse>>,
    page: vec::IntoIter<PlayedPair>,
    pauses: ConstantBackoff,
}

impl Connection {
    /// The pairs of a tune come with their `values` if that is asked for.
    pub fn pairs(&self, RunId(id): RunId, range: Range<u64>, values: bool) -> Pairs<'_> {
        let request = v1::ListPairsRequest {
            id,
            from: range.start,
            to: Some(range.end),
            values,
            changes: true,
        };
        let (page, pauses) = (Vec::new().into_iter(), RESUMES.build());
        Pairs { connection: self, request, stream: None, page, pauses }
    }

    /// Whether `prune` has left none of a run's games. Games are pruned from the
    /// first on, and a run that goes on afterwards has games again, so the last pair tells.
    pub async fn is_wholly_pruned(&self, run: &Run) -> Result<bool> {
        let end = run.tally.pairs();
        let mut last = self.pairs(run.id, end.saturating_sub(1)..end, false);
        Ok(run.pruned && last.next().await?.is_none())
    }

    /// Refuses a run that is wholly pruned.
    pub async fn require_games(&self, run: &Run) -> Result {
        if self.is_wholly_pruned(run).await? {
            return Err(Error::new(format!("the games of run {} were pruned", run.id)));
        }
        Ok(())
    }
}

impl Pairs<'_> {
    pub async fn next(&mut self) -> Result<Option<PlayedPair>> {
        loop {
            if let Some(pair) = self.page.next() {
                self.request.from = pair.assignment.index.saturating_add(1);
                return Ok(Some(pair));
            }
            let stream = match &mut self.stream {
                Some(stream) => stream,
                none => none.insert(call!(self.connection, runs.list_pairs(self.request)).await?),
            };
            match self.connection.watched(Patience::Transfer, stream.message()).await? {
                Ok(Some(page)) => self.page = parse::<Vec<_>>(page)?.into_iter(),
                Ok(None) => return Ok(None),
                Err(broken) => {
                    let pause = self.pauses.next().filter(|_| is_transient(&broken));
                    tokio::time::sleep(pause.ok_or(broken)?).await;
                    self.stream = None;
                }
            }
        }
    }
}
