//! A run's counted pairs with their games, a page at a time.

use std::ops::Range;

use rokade_runs::pool::Schedule;
use rokade_runs::{EncodedPair, FoundPair, FoundPairs, GameFilter, RunId};

use super::shared::SharedPairs;
use crate::error::{Error, Result};
use crate::play::RunFold;
use crate::state::CoordinatorState;
use crate::store::{self, Db};

/// One search goes through at most so many pairs, so that it answers at once whatever it finds.
const PAIRS_SEARCHED: u64 = 200_000;

pub(crate) struct PairList {
    /// One past its last pair.
    pub end: u64,
    source: Source,
}

enum Source {
    Own(RunId, Option<RunFold>),
    Shared(SharedPairs, Option<Schedule>),
}

impl PairList {
    /// The pairs before `to`, with a tune's `values` and the `changes` of shared games if asked.
    pub fn open(db: &Db, id: RunId, to: Option<u64>, values: bool, changes: bool) -> Result<Self> {
        let row = store::runs::get(db, id)?;
        let end = store::tallies::standing(db, id)?.pairs().min(to.unwrap_or(u64::MAX));
        let is_pool = row.spec.goal.pool().is_some();
        // Only a client that means to replay asks for values, and it would replay other players.
        if values && !changes && (is_pool || row.pool.is_some()) {
            return Err(Error::conflict(format!(
                "run {id} has shared games, which this version of Rokade cannot replay; upgrade it"
            )));
        }
        let source = match SharedPairs::of(db, &row)? {
            Some(pairs) => {
                let schedule =
                    changes.then(|| store::members::schedule(db, pairs.pool, row.spec.seed));
                Source::Shared(pairs, schedule.transpose()?)
            }
            None => {
                let is_filled = if is_pool { changes } else { values };
                Source::Own(id, is_filled.then(|| RunFold::load(db, &row, end)).transpose()?)
            }
        };
        Ok(Self { end, source })
    }

    /// Those in `from..to` that still have their games.
    pub fn page(&self, db: &Db, from: u64, to: u64) -> Result<Vec<EncodedPair>> {
        match &self.source {
            Source::Shared(pairs, schedule) => pairs.played(db, from..to, schedule.as_ref()),
            Source::Own(id, fold) => {
                let mut pairs = store::games::played(db, *id, from, to)?;
                if let Some(fold) = fold {
                    for pair in &mut pairs {
                        fold.fill(&mut pair.assignment);
                    }
                }
                Ok(pairs)
            }
        }
    }
}

/// The first pairs in a `range` of which a game passes a filter, each with its opening and worker.
pub(crate) fn find(
    db: &Db,
    shared: &CoordinatorState,
    id: RunId,
    range: Range<u64>,
    filter: &GameFilter,
    limit: usize,
) -> Result<FoundPairs<EncodedPair>> {
    let list = PairList::open(db, id, Some(range.end), false, true)?;
    if let Some(name) = &filter.worker
        && !store::workers::is_known(db, name)?
    {
        return Err(Error::not_found(format!("there is no worker named {name:.200?}")));
    }
    // Forfeits have an index.
    let reach = if filter.is_of_forfeits() { u64::MAX } else { PAIRS_SEARCHED };
    let range = range.start.min(list.end)..range.start.saturating_add(reach).min(list.end);
    let unsearched = Some(range.end).filter(|&end| end < list.end);
    // One more than is given shows where the next ones start.
    let mut numbers = match &list.source {
        Source::Shared(pairs, _) => pairs.matching(db, range, filter, limit + 1)?,
        Source::Own(..) => {
            let pairs = store::pairs::matching(db, id, range, filter, limit + 1)?;
            pairs.into_iter().map(|(pair, _)| (pair.index.0, pair.worker)).collect()
        }
    };
    let next = numbers.split_off(limit.min(numbers.len())).first().map(|&(number, _)| number);
    let mut pairs = Vec::new();
    if !numbers.is_empty() {
        let book = shared.books.get_and_hold(db, store::runs::get(db, id)?.spec.book.sha256)?;
        for (number, worker) in numbers {
            let Some(played) = list.page(db, number, number + 1)?.pop() else { continue };
            let (opening, worker) =
                (played.assignment.to_opening(&book)?, store::workers::name(db, worker)?);
            let chess960 = played.assignment.is_chess960(&book);
            pairs.push(FoundPair { played, worker, opening, chess960 });
        }
    }
    Ok(FoundPairs { pairs, next: next.or(unsearched) })
}
