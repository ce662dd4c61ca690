//! Submitting, reading and controlling runs.

use std::ops::Range;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use rokade_proto::{DISCARD_UPLOADS, v1};
use rokade_runs::{Feature, Request, Run, RunFilter, RunId, Server, TuneReport};
use tonic::Streaming;

use super::once::Change;
use super::{Connection, parse, parse_all};
use crate::{Error, ErrorKind, Result};

/// The most runs that one call gives.
const PAGE_RUNS: usize = 1000;
/// The runs that are asked for at once.
const CONCURRENT_CALLS: usize = 16;

/// A run as it stands, and again whenever it changes.
pub struct Updates<'a>(&'a Connection, Streaming<v1::Run>);

impl Updates<'_> {
    /// `None` once the run has ended.
    pub async fn next(&mut self) -> Result<Option<Run>> {
        self.0.next_of(&mut self.1).await?.map(parse).transpose()
    }
}

/// What was pruned, or would be.
pub struct Pruned {
    pub runs: Vec<RunId>,
    pub games: u64,
}

impl Connection {
    /// Refuses a request of which this coordinator would ignore a part.
    pub(crate) async fn check_features(&self, request: &Request) -> Result {
        check_features(request, &self.server().await?)
    }

    /// An `attached` run is paused when the command that watches it goes away.
    pub async fn submit(&self, request: &Request, attached: bool) -> Result<Run> {
        let request_id = format!("{:016x}", getrandom::u64().map_err(Error::new)?);
        self.submit_once(request, attached, request_id).await
    }

    /// The same, but a `request_id` that its user has sent before gives that run again.
    pub async fn submit_once(
        &self,
        request: &Request,
        attached: bool,
        request_id: String,
    ) -> Result<Run> {
        self.check_features(request).await?;
        let request = v1::SubmitRunRequest { spec: Some(request.into()), attached, request_id };
        let request = Change::new(request)?.with(DISCARD_UPLOADS, "1")?;
        parse(call!(self, runs.submit_run(request)).await?)
    }

    pub async fn run(&self, RunId(id): RunId) -> Result<Run> {
        parse(call!(self, runs.get_run(v1::RunRequest { id })).await?)
    }

    /// Each of these runs, in their order, unless it was deleted.
    pub async fn each_run(&self, ids: Vec<Option<RunId>>) -> Result<Vec<Option<Run>>> {
        let fetch = |id: Option<RunId>| async move {
            let Some(id) = id else { return Ok(None) };
            match self.run(id).await {
                Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
                outcome => outcome.map(Some),
            }
        };
        stream::iter(ids).map(fetch).buffered(CONCURRENT_CALLS).try_collect().await
    }

    /// A run among the runs that led to it and those that follow it, in their order.
    pub async fn chain(&self, run: &Run) -> Result<Vec<Run>> {
        let mut chain = vec![run.clone()];
        // Ids grow along a chain, so neither loop can go round.
        while let Some(id) = chain[0].parent.filter(|&id| id < chain[0].id) {
            chain.insert(0, self.run(id).await?);
        }
        while let Some(id) = chain.last().and_then(|last| last.successor.filter(|&id| id > last.id))
        {
            chain.push(self.run(id).await?);
        }
        Ok(chain)
    }

    pub async fn tune(&self, RunId(id): RunId) -> Result<TuneReport> {
        Ok(call!(self, runs.get_tune(v1::RunRequest { id })).await?.into())
    }

    /// At most `limit` runs, newest first, and whether there are more.
    pub async fn runs(&self, filter: &RunFilter, limit: usize) -> Result<(Vec<Run>, bool)> {
        if filter.needs_review() {
            self.require_review("filter by verdict, engine or branch").await?;
        }
        let (mut request, mut runs) = (v1::ListRunsRequest::from(filter), Vec::new());
        // One more than is listed shows whether there is a next page.
        while runs.len() <= limit {
            request.limit = (limit - runs.len()).saturating_add(1).min(PAGE_RUNS) as u32;
            let page = call!(self, runs.list_runs(request.clone())).await?.runs;
            let is_last = page.len() < request.limit as usize;
            request.before = page.last().map(|run| run.id);
            runs.extend(page);
            if is_last {
                break;
            }
        }
        let has_more = runs.len() > limit;
        runs.truncate(limit);
        Ok((parse_all(runs)?, has_more))
    }

    /// To `attach` is to tie the run to these updates, and to lift a pause for an interruption.
    pub async fn watch(&self, RunId(id): RunId, attach: bool) -> Result<Updates<'_>> {
        call!(self, runs.watch_run(v1::WatchRunRequest { id, attach }))
            .await
            .map(|stream| Updates(self, stream))
    }

    pub async fn pause(&self, RunId(id): RunId) -> Result<Run> {
        parse(call!(self, runs.pause_run(Change::new(v1::PauseRunRequest { id })?)).await?)
    }

    pub async fn stop(&self, RunId(id): RunId) -> Result<Run> {
        parse(call!(self, runs.stop_run(Change::new(v1::StopRunRequest { id })?)).await?)
    }

    pub async fn resume(&self, RunId(id): RunId, attached: bool) -> Result<Run> {
        parse(
            call!(self, runs.resume_run(Change::new(v1::ResumeRunRequest { id, attached })?))
                .await?,
        )
    }

    /// Allows a run so many `rounds` in all.
    pub async fn extend(&self, RunId(id): RunId, rounds: u64, attached: bool) -> Result<Run> {
        let request = v1::ExtendRunRequest { id, total_pairs: rounds, attached };
        parse(call!(self, runs.extend_run(Change::new(request)?)).await?)
    }

    pub async fn delete(&self, RunId(id): RunId) -> Result {
        call!(self, runs.delete_run(Change::new(v1::DeleteRunRequest { id })?)).await.map(drop)
    }

    /// Deletes the games of these `runs`, or of all if none is named, that ended long enough ago.
    pub async fn prune(&self, runs: &[RunId], age: Duration, dry_run: bool) -> Result<Pruned> {
        let ids = runs.iter().map(|id| id.0).collect();
        let older_than_seconds = age.as_secs();
        self.prune_games(v1::PruneGamesRequest {
            older_than_seconds,
            ids,
            dry_run,
            from: 0,
            to: None,
        })
        .await
    }

    /// Deletes the counted games in a `range` of these datagens, which need not have ended.
    pub async fn prune_part(
        &self,
        runs: &[RunId],
        range: Range<u64>,
        dry_run: bool,
    ) -> Result<Pruned> {
        // An older coordinator would not see the range, and delete all the games.
        if !self.server().await?.features.contains(Feature::TrainingData) {
            return Err(Error::new("this coordinator cannot prune a part of a run; upgrade it"));
        }
        let (ids, from, to) = (runs.iter().map(|id| id.0).collect(), range.start, Some(range.end));
        self.prune_games(v1::PruneGamesRequest { older_than_seconds: 0, ids, dry_run, from, to })
            .await
    }

    async fn prune_games(&self, request: v1::PruneGamesRequest) -> Result<Pruned> {
        let pruned = call!(self, runs.prune_games(Change::new(request)?)).await?;
        Ok(Pruned { runs: pruned.ids.into_iter().map(RunId).collect(), games: pruned.games })
    }
}

fn check_features(request: &Request, server: &Server) -> Result {
    let missing = request.features().without(server.features);
    if missing.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!(
        "this run uses {missing}, which the coordinator's Rokade {} lacks; upgrade the coordinator",
        server.build.version
    )))
}

#[cfg(test)]
mod tests {
    use rokade_runs::kinds::{DatagenGoal, MatchGoal};
    use rokade_runs::{Build, Goal};

    use super::*;

    fn server(features: &[&str]) -> Server {
        let build = Some((&Build::current()).into());
        let features = features.iter().map(|&name| name.to_owned()).collect();
        parse(v1::Server { build, features, ..Default::default() }).unwrap()
    }

    #[test]
    fn a_setting_that_the_coordinator_would_drop_is_refused() {
        let mut games = Request::new(Goal::Datagen(DatagenGoal::new(10)));
        games.adjudication.syzygy_pieces = Some(5);
        let refusal = check_features(&games, &server(&["datagen"])).unwrap_err().message;
        assert!(refusal.starts_with("this run uses the feature syzygy, which"), "{refusal}");

        let plain = Request::new(Goal::Match(MatchGoal { pairs: Some(1), margin: None }));
        assert!(check_features(&plain, &server(&["datagen"])).is_ok());
        assert!(check_features(&games, &server(&["datagen", "syzygy"])).is_ok());
        assert!(check_features(&games, &server(&[])).is_ok());
    }
}
