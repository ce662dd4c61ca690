//! What a run's counted pairs show beyond their totals. It is folded when somebody looks, and from
//! then on only extended. The fold of a long run is stored too, so that a first look is quick.

use std::cmp::Reverse;
use std::sync::Arc;

use parking_lot::Mutex;
use rokade_arena::{Ending, GameRecord};
use rokade_runs::{Contribution, DataSummary, RunId, Tally, TuneReport};
use rokade_scheduler::StoredPair;
use rokade_stats::Penta;

use super::shared::SharedPairs;
use crate::error::{Error, Result};
use crate::play::BookCache;
use crate::store::histories::Folded;
use crate::store::{self, Db};
use crate::turns::Turns;

const MAX_CHECKPOINTS: usize = 256;
const WORKERS_LISTED: usize = 100;
/// Past this many, the history that was read longest ago is dropped.
const MAX_HISTORIES: usize = 64;
/// A first fold is slow, and those who wait for it must leave connections for other reads.
const READERS: usize = 2;
/// The games of a datagen that are summed up at a time, in about a tenth of a second.
const DATA_STEP: u64 = 16_384;
/// Those that are read at a time.
const DATA_PAGE: u64 = 256;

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
    folded: Folded,
    /// Kept until the next pair, since a tune that is not active is folded from its start.
    pub tune: Option<TuneReport>,
}

pub(crate) struct Unsaved {
    id: RunId,
    folded: Folded,
    source: Arc<Mutex<RunHistory>>,
}

impl RunHistories {
    /// For a run whose counted pairs are deleted.
    pub fn forget(&self, id: RunId) {
        self.kept.lock().retain(|&(run, _)| run != id);
    }

    /// Folds a run's counted pairs, or gives `None` after one step towards that. `db` must have read
    /// nothing yet.
    pub fn prepare_saving(&self, db: &Db, books: &BookCache, id: RunId) -> Result<Option<Unsaved>> {
        let source = self.of(id);
        let mut history = source.lock();
        history.catch_up(db, id, &store::tallies::standing(db, id)?)?;
        history.sum_up_data(db, books, id)?;
        let unsaved =
            || Unsaved { id, folded: history.folded.clone(), source: Arc::clone(&source) };
        Ok((history.folded.pairs() == history.folded.total.pairs()).then(unsaved))
    }

    /// Stores a fold, unless its pairs were deleted while it was on its way.
    pub fn save(&self, db: &Db, Unsaved { id, folded, source }: Unsaved) -> Result<()> {
        let is_current = self.kept.lock().iter().any(|(_, kept)| Arc::ptr_eq(kept, &source));
        if is_current { store::histories::put(db, id, folded) } else { Ok(()) }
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
    /// Folds the pairs that it lacks of a run with these totals.
    pub fn catch_up(&mut self, db: &Db, id: RunId, tally: &Tally) -> Result<()> {
        if self.folded.total.pairs() == 0 {
            self.folded = store::histories::get(db, id)?.unwrap_or_default();
        }
        self.extend(db, id, tally.pairs())?;
        if self.folded.total != *tally {
            // A quarantined worker's pairs were replaced.
            *self = Self::default();
            self.extend(db, id, tally.pairs())?;
        }
        Ok(())
    }

    fn extend(&mut self, db: &Db, id: RunId, end: u64) -> Result<()> {
        let (from, Self { folded, tune }) = (self.folded.total.pairs(), self);
        let add = |pair: StoredPair, endings: [Option<Ending>; 2]| {
            *tune = None;
            folded.total.add(&pair.outcome);
            folded.workers.entry(pair.worker).or_default().add(&pair.outcome);
            for ending in endings.into_iter().flatten() {
                *folded.endings.entry(ending).or_default() += 1;
            }
            if folded.total.pairs().trailing_zeros() >= folded.thinnings {
                folded.checkpoints.push(folded.total.penta);
            }
            if folded.checkpoints.len() > MAX_CHECKPOINTS {
                folded.thinnings += 1;
                folded
                    .checkpoints
                    .retain(|penta| penta.pairs().trailing_zeros() >= folded.thinnings);
            }
        };
        match SharedPairs::of(db, &store::runs::get(db, id)?)? {
            Some(pairs) => pairs.each_outcome(db, from..end, add),
            None => store::pairs::each_outcome(db, id, from, end, add),
        }
    }

    /// Takes the summary of a datagen's games one step towards the pairs that are folded.
    pub fn sum_up_data(&mut self, db: &Db, books: &BookCache, id: RunId) -> Result<()> {
        let spec = store::runs::get(db, id)?.spec;
        if spec.goal.datagen().is_none() {
            return Ok(());
        }
        let data = self.folded.data.get_or_insert_default();
        let end = self.folded.total.pairs().min(data.next + DATA_STEP);
        while data.next < end {
            let (book, to) =
                (books.get_and_hold(db, spec.book.sha256)?, end.min(data.next + DATA_PAGE));
            for pair in store::games::played(db, id, data.next, to)? {
                let opening = pair.assignment.to_opening(&book)?;
                for game in &pair.games {
                    data.add(
                        opening.position(),
                        &GameRecord::decode(game).map_err(Error::invalid)?,
                    );
                }
                data.next = pair.assignment.index + 1;
            }
            data.next = to;
        }
        Ok(())
    }

    pub fn data(&self) -> Option<DataSummary> {
        self.folded.data.as_ref().map(|data| data.summary.clone())
    }

    pub fn path(&self) -> Vec<Penta> {
        let earlier =
            self.folded.checkpoints.iter().filter(|&&penta| penta != self.folded.total.penta);
        earlier.chain([&self.folded.total.penta]).copied().collect()
    }

    pub fn endings(&self) -> Vec<(String, u64)> {
        let mut endings: Vec<_> = self.folded.endings.iter().collect();
        endings.sort_by_key(|&(ending, games)| (Reverse(games), ending.code()));
        endings.into_iter().map(|(ending, &games)| (ending.name().to_owned(), games)).collect()
    }

    pub fn contributors(&self) -> u32 {
        self.folded.workers.len() as u32
    }

    pub fn contributions(&self, db: &Db) -> Result<Vec<Contribution>> {
        let mut workers: Vec<_> = self.folded.workers.iter().collect();
        workers.sort_by_cached_key(|&(worker, tally)| (Reverse(tally.pairs()), worker));
        let contribution = |(&worker, &tally)| {
            Ok(Contribution { worker, name: store::workers::name(db, worker)?, tally })
        };
        workers.into_iter().take(WORKERS_LISTED).map(contribution).collect()
    }
}
