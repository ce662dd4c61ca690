//! Pruning, deleting and clearing away. They go in steps, so that results flow between them.

use std::sync::Arc;
use std::time::Duration;

use rokade_arena::Digest;
use rokade_proto::v1::{PruneGamesRequest, PruneGamesResponse};
use rokade_runs::RunId;

use super::Services;
use super::once::Call;
use crate::auth::{Caller, Right};
use crate::error::{Error, Result};
use crate::hub::{self, Prunable};
use crate::store::{calls, garbage};

/// How long an upload waits for the submission that uses it.
const UPLOAD_PATIENCE: Duration = Duration::from_secs(3600);
const TIDY_INTERVAL: Duration = Duration::from_secs(300);

impl Services {
    pub(super) async fn prune(
        &self,
        caller: Arc<Caller>,
        call: Call,
        request: PruneGamesRequest,
    ) -> Result<PruneGamesResponse> {
        if let Some(answer) = self.shared.read(move |db, _| calls::answer(db, call.digest)).await? {
            return Ok(answer);
        }
        let PruneGamesRequest { ids, older_than_seconds: age, dry_run, from, to } = request;
        let clears_uploads = ids.is_empty() && caller.has(Right::Administer);
        let (owner, ids) = (Arc::clone(&caller), ids.into_iter().map(RunId).collect::<Vec<_>>());
        let runs = self.shared.read(move |db, _| match to {
            Some(to) => hub::prunable_parts(db, &owner, &ids, &(from..to)),
            None => hub::prunable(db, &owner, &ids, age),
        });
        let runs = runs.await?;
        if dry_run {
            let ids = runs.iter().map(|run| run.id.0).collect();
            return Ok(PruneGamesResponse { ids, games: runs.iter().map(|run| run.games).sum() });
        }
        // What is done so far is stored too, for a repetition that takes over halfway.
        let so_far = Digest::of(call.digest.as_bytes());
        for run in runs {
            self.prune_run(&caller, so_far, run).await?;
        }
        let finish = self.hub.upkeep(move |hub, _| {
            if clears_uploads {
                garbage::give_up_after(&hub.db, age)?;
            }
            call.once(hub, |hub| Ok(calls::answer(&hub.db, so_far)?.unwrap_or_default()))
        });
        let answer = finish.await?;
        self.tidy().await;
        Ok(answer)
    }

    async fn prune_run(&self, caller: &Arc<Caller>, so_far: Digest, run: Prunable) -> Result<()> {
        let (id, mut from) = (run.id, run.pairs.start);
        let end = run.pairs.end;
        // The summary of its data outlasts the games. Damage or a full disk must not stop a prune.
        if run.is_datagen {
            let _ = self.save_history(id).await;
        }
        while from < end {
            let caller = Arc::clone(caller);
            let step = self.hub.upkeep(move |hub, pairs| {
                let to = end.min(from + pairs);
                let games = hub.prune(&caller, id, from, to)?;
                if games > 0 {
                    let mut done: PruneGamesResponse =
                        calls::answer(&hub.db, so_far)?.unwrap_or_default();
                    done.games += games;
                    if !done.ids.contains(&id.0) {
                        done.ids.push(id.0);
                    }
                    calls::record(&hub.db, so_far, &done)?;
                    hub.db.release_space(pairs)?;
                }
                Ok(to)
            });
            from = step.await?;
        }
        Ok(())
    }

    pub(super) async fn delete(&self, caller: Arc<Caller>, call: Call, id: RunId) -> Result<()> {
        self.hub.upkeep(move |hub, _| call.once(hub, |hub| hub.delete(&caller, id))).await?;
        self.tidy().await;
        Ok(())
    }

    /// Deletes these blobs, if they are uploads that no run uses.
    pub(super) async fn discard(&self, digests: Vec<Digest>) {
        let give_up = self.hub.upkeep(move |hub, _| {
            let writes = hub.db.writes();
            digests.iter().try_for_each(|&digest| garbage::give_up(&hub.db, digest))?;
            Ok(hub.db.writes() > writes)
        });
        if give_up.await == Ok(true) {
            self.tidy().await;
        }
    }

    /// Finishes what an earlier coordinator left undone, and clears away uploads that waited in vain.
    pub(crate) async fn keep_tidy(self) {
        loop {
            if self.shared.read(|db, _| garbage::exists(db)).await == Ok(true) {
                let seconds = UPLOAD_PATIENCE.as_secs();
                let _ =
                    self.hub.upkeep(move |hub, _| garbage::give_up_after(&hub.db, seconds)).await;
                self.tidy().await;
            }
            self.shared.books.release(TIDY_INTERVAL);
            tokio::time::sleep(TIDY_INTERVAL).await;
        }
    }

    /// Removes all that nothing needs, and gives its room back. What fails is left for the next
    /// time, since the call that led here has had its effect.
    async fn tidy(&self) {
        let step = |hub: &mut hub::HubState, size| {
            let collected = garbage::collect(&hub.db, size)?;
            Ok(hub.db.release_space(size)? || collected)
        };
        loop {
            match self.hub.upkeep(step).await {
                Ok(true) => {}
                Ok(false) => break,
                // The coordinator is stopping.
                Err(Error::Unavailable(_)) => return,
                Err(error) => break tracing::warn!("cannot clear away what was deleted: {error}"),
            }
        }
        let _ = self.hub.shrink_files().await;
    }
}
