//! What a run's counted pairs show beyond their totals. It is folded when somebody looks, and from
//! then on only extended, so a run that nobody watches costs nothing.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rokade_arena::Ending;
use rokade_proto::v1;
use rokade_scheduler::{RunId, Tally, WorkerId};
use rokade_stats::Penta;
use rusqlite::Connection;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::error::Result;
use crate::state::CoordinatorState;
use crate::{store, views};

const MAX_CHECKPOINTS: usize = 256;
const WORKERS_LISTED: usize = 100;
/// Past this many, the history that was read longest ago is dropped.
const MAX_HISTORIES: usize = 64;
/// A first fold is slow, and those who wait for it must leave connections for other reads.
const READERS: usize = 2;

pub(crate) struct RunHistories {
    /// The one that was read last is last.
    kept: Mutex<Vec<(RunId, Arc<Mutex<RunHistory>>)>>,
    turns: Semaphore,
}

impl Default for RunHistories {
    fn default() -> Self {
        Self { kept: Mutex::default(), turns: Semaphore::new(READERS) }
    }
}

#[derive(Default)]
struct RunHistory {
    total: Tally,
    /// After every 2^`thinnings` pairs.
    checkpoints: Vec<Penta>,
    thinnings: u32,
    endings: HashMap<Ending, u64>,
    workers: HashMap<WorkerId, Tally>,
    /// Kept until the next pair, since a tune that is not active is folded from its start.
    tune: Option<v1::Tune>,
}

impl RunHistories {
    /// To be held around a read that calls `detail`.
    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.turns.acquire().await.ok()
    }

    /// `db` must have read nothing yet: its snapshot then begins under the history's lock, and is no
    /// older than the history.
    pub fn detail(
        &self,
        db: &Connection,
        shared: &CoordinatorState,
        id: RunId,
    ) -> Result<v1::RunDetail> {
        let history = self.of(id);
        let mut history = history.lock();
        let (run, standing) = (views::full(db, shared, id)?, store::tallies::standing(db, id)?);
        history.extend(db, id, standing.pairs())?;
        if history.total != standing {
            // A quarantined worker's pairs were replaced.
            *history = RunHistory::default();
            history.extend(db, id, standing.pairs())?;
        }
        if history.tune.is_none() && run.spec.as_ref().is_some_and(|spec| spec.tune().is_some()) {
            history.tune = Some(views::tune(db, shared, id)?);
        }
        Ok(v1::RunDetail {
            tune: history.tune.clone(),
            run: Some(run),
            path: history.path(),
            endings: history.endings(),
            contributions: history.contributions(db)?,
            contributors: history.workers.len() as u32,
        })
    }

    /// For a run whose counted pairs are deleted.
    pub fn forget(&self, id: RunId) {
        self.kept.lock().retain(|&(run, _)| run != id);
    }

    fn of(&self, id: RunId) -> Arc<Mutex<RunHistory>> {
        let mut kept = self.kept.lock();
        let place = kept.iter().position(|&(run, _)| run == id);
        let history = place.map(|place| kept.remove(place).1).unwrap_or_default();
        if kept.len() >= MAX_HISTORIES {
            kept.remove(0);
        }
        kept.push((id, Arc::clone(&history)));
        history
    }
}

impl RunHistory {
    fn extend(&mut self, db: &Connection, id: RunId, end: u64) -> Result<()> {
        store::pairs::each_outcome(db, id, self.total.pairs(), end, |pair, endings| {
            self.tune = None;
            self.total.add(&pair.outcome);
            self.workers.entry(pair.worker).or_default().add(&pair.outcome);
            for ending in endings.into_iter().flatten() {
                *self.endings.entry(ending).or_default() += 1;
            }
            if self.total.pairs().trailing_zeros() >= self.thinnings {
                self.checkpoints.push(self.total.penta);
            }
            if self.checkpoints.len() > MAX_CHECKPOINTS {
                self.thinnings += 1;
                self.checkpoints.retain(|penta| penta.pairs().trailing_zeros() >= self.thinnings);
            }
        })
    }

    fn path(&self) -> Vec<v1::Checkpoint> {
        let earlier = self.checkpoints.iter().filter(|&&penta| penta != self.total.penta);
        let path = earlier.chain([&self.total.penta]);
        path.map(|penta| v1::Checkpoint { penta: penta.counts().to_vec() }).collect()
    }

    fn endings(&self) -> Vec<v1::EndingCount> {
        let mut endings: Vec<_> = self.endings.iter().collect();
        endings.sort_by_key(|&(ending, games)| (Reverse(games), ending.code()));
        let count = |(ending, &games): (&Ending, &u64)| v1::EndingCount {
            ending: ending.name().to_owned(),
            games,
        };
        endings.into_iter().map(count).collect()
    }

    fn contributions(&self, db: &Connection) -> Result<Vec<v1::Contribution>> {
        let mut workers: Vec<_> = self.workers.iter().collect();
        workers.sort_by_cached_key(|&(worker, tally)| (Reverse(tally.pairs()), worker));
        let contribution = |(&worker, tally): (&WorkerId, &Tally)| {
            let name = store::workers::name(db, worker)?;
            Ok(v1::Contribution { worker: worker.0, name, tally: Some(views::tally(tally)) })
        };
        workers.into_iter().take(WORKERS_LISTED).map(contribution).collect()
    }
}
