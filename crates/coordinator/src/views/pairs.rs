//! A run's counted pairs with their games, a page at a time.

use rokade_runs::pool::Schedule;
use rokade_runs::{EncodedPair, RunId};

use super::shared::SharedPairs;
use crate::error::{Error, Result};
use crate::play::RunFold;
use crate::store::{self, Db};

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
