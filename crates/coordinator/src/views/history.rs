//! What a run's counted pairs show beyond their totals. It is folded when somebody looks, and from
//! then on only extended, so a run that nobody watches costs nothing.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rokade_arena::Ending;
use rokade_runs::{Contribution, RunId, Tally, TuneReport, WorkerId};
use rokade_scheduler::StoredPair;
use rokade_stats::Penta;

use super::shared::SharedPairs;
use crate::error::Result;
use crate::store::{self, Db};
use crate::turns::Turns;

const MAX_CHECKPOINTS: usize = 256;
const WORKERS_LISTED: usize = 100;
/// Past this many, the history that was read longest ago is dropped.
const MAX_HISTORIES: usize = 64;
/// A first fold is slow, and those who wait for it must leave connections for other reads.
const READERS: usize = 2;

pub(crate) struct RunHistories {
    /// The one that was read last is last.
    kept: Mutex<Vec<(RunId, Arc<Mutex<RunHistory>>)>>,
    /// The read of a run in detail takes one.
    pub turns: Turns,
}

impl Default for RunHistories {
    fn default() -> Self {
        Self { kept: Mutex::default(), turns: Turns::new(READERS) }
    }
}

#[derive(Default)]
pub(super) struct RunHistory {
    pub total: Tally,
    /// After every 2^`thinnings` pairs.
    checkpoints: Vec<Penta>,
    thinnings: u32,
    endings: HashMap<Ending, u64>,
    workers: HashMap<WorkerId, Tally>,
    /// Kept until the next pair, since a tune that is not active is folded from its start.
    pub tune: Option<TuneReport>,
}

impl RunHistories {
    /// For a run whose counted pairs are deleted.
    pub fn forget(&self, id: RunId) {
        self.kept.lock().retain(|&(run, _)| run != id);
    }

    pub(super) fn of(&self, id: RunId) -> Arc<Mutex<RunHistory>> {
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
    pub fn extend(&mut self, db: &Db, id: RunId, end: u64) -> Result<()> {
        let from = self.total.pairs();
        let add = |pair: StoredPair, endings: [Option<Ending>; 2]| {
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
        };
        match SharedPairs::of(db, &store::runs::get(db, id)?)? {
            Some(pairs) => pairs.each_outcome(db, from..end, add),
            None => store::pairs::each_outcome(db, id, from, end, add),
        }
    }

    pub fn path(&self) -> Vec<Penta> {
        let earlier = self.checkpoints.iter().filter(|&&penta| penta != self.total.penta);
        earlier.chain([&self.total.penta]).copied().collect()
    }

    pub fn endings(&self) -> Vec<(String, u64)> {
        let mut endings: Vec<_> = self.endings.iter().collect();
        endings.sort_by_key(|&(ending, games)| (Reverse(games), ending.code()));
        endings.into_iter().map(|(ending, &games)| (ending.name().to_owned(), games)).collect()
    }

    pub fn contributors(&self) -> u32 {
        self.workers.len() as u32
    }

    pub fn contributions(&self, db: &Db) -> Result<Vec<Contribution>> {
        let mut workers: Vec<_> = self.workers.iter().collect();
        workers.sort_by_cached_key(|&(worker, tally)| (Reverse(tally.pairs()), worker));
        let contribution = |(&worker, &tally)| {
            Ok(Contribution { worker, name: store::workers::name(db, worker)?, tally })
        };
        workers.into_iter().take(WORKERS_LISTED).map(contribution).collect()
    }
}
