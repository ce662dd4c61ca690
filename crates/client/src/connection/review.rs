//! Looking into runs, and steering them.

use std::ops::Range;
use std::vec;

use backon::Retryable;
use rokade_proto::v1;
use rokade_runs::{Diff, Edit, Feature, FoundPair, FoundPairs, GameFilter, Run, RunId};

use super::once::Change;
use super::pairs::RESUMES;
use super::{Connection, parse};
use crate::{Error, ErrorKind, Result};

/// All the pairs that a search finds, in order.
pub struct Search<'a> {
    connection: &'a Connection,
    run: RunId,
    filter: &'a GameFilter,
    /// Those that are not asked for yet.
    rest: Option<Range<u64>>,
    page: vec::IntoIter<FoundPair>,
}

impl Search<'_> {
    pub async fn next(&mut self) -> Result<Option<FoundPair>> {
        while self.page.as_slice().is_empty() {
            let Some(range) = self.rest.take() else { break };
            let find = || self.connection.find(self.run, range.clone(), self.filter, 0);
            let found = find.retry(RESUMES).when(Error::is_transient).await?;
            self.rest = found.next.filter(|&next| next > range.start).map(|next| next..range.end);
            self.page = found.pairs.into_iter();
        }
        Ok(self.page.next())
    }
}

impl Connection {
    /// Looks among the pairs that a run had counted when it was read.
    pub async fn search<'a>(&'a self, run: &Run, filter: &'a GameFilter) -> Result<Search<'a>> {
        self.require_review("look for games").await?;
        let (id, pairs) = (run.id, run.tally.pairs());
        if let Some(pair) = filter.pair.filter(|&pair| pair >= pairs) {
            let cause = format!("run {id} has no pair {pair}; it has counted {pairs}, from 0");
            return Err(Error::of(ErrorKind::NotFound, cause));
        }
        let page = Vec::new().into_iter();
        Ok(Search { connection: self, run: id, filter, rest: Some(0..pairs), page })
    }

    /// The first pairs in a `range` that a filter finds. A `limit` of 0 stands for the highest.
    pub async fn find(
        &self,
        RunId(id): RunId,
        range: Range<u64>,
        filter: &GameFilter,
        limit: u32,
    ) -> Result<FoundPairs> {
        let own = v1::FindPairsRequest::from(filter);
        let (from, to) =
            (own.from.max(range.start), Some(own.to.unwrap_or(range.end).min(range.end)));
        parse(
            call!(self, review.find_pairs(v1::FindPairsRequest { id, from, to, limit, ..own }))
                .await?,
        )
    }

    pub async fn diff(&self, RunId(id): RunId) -> Result<Diff> {
        self.require_review("show a diff").await?;
        Ok(call!(self, review.get_diff(v1::RunRequest { id })).await?.into())
    }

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
