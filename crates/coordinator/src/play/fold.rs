//! What a run's counted pairs do beside adding to its totals. Only this file matches on [`Fold`].

use parking_lot::Mutex;
use rokade_runs::kinds::{Fold, Tuner};
use rokade_runs::{Assignment, Lineup, RunId, TuneReport};

use crate::error::Result;
use crate::store::{self, Db, RunRow};

/// Results that are read at a time, which bounds memory.
const PAGE_PAIRS: u64 = 1 << 16;

pub(crate) enum RunFold {
    Totals,
    /// They are kept in the store.
    Standings,
    /// It is kept in memory, and made again from the stored results.
    Tune(Mutex<Box<Tuner>>),
}

impl RunFold {
    /// A run's fold after its first `pairs`.
    pub fn load(db: &Db, row: &RunRow, pairs: u64) -> Result<Self> {
        Ok(match row.spec.goal.fold(row.spec.seed)? {
            Fold::Totals => Self::Totals,
            Fold::Standings => Self::Standings,
            Fold::Tune(mut tuner) => {
                for from in (0..pairs).step_by(PAGE_PAIRS as usize) {
                    let page =
                        store::pairs::outcomes(db, row.id, from, pairs.min(from + PAGE_PAIRS))?;
                    page.iter().for_each(|pair| tuner.push(&pair.outcome));
                }
                Self::Tune(Mutex::new(tuner))
            }
        })
    }

    /// Takes in the pairs up to `end` that the stored totals do not have yet.
    pub fn count(&self, db: &Db, id: RunId, lineup: &Lineup, end: u64) -> Result<()> {
        let fresh =
            || store::pairs::outcomes(db, id, store::tallies::standing(db, id)?.pairs(), end);
        match self {
            Self::Totals => {}
            Self::Standings => {
                for pair in fresh()? {
                    let players = lineup.players(pair.index.0);
                    store::tallies::add_to_pairing(db, id, players, &pair.outcome)?;
                }
            }
            Self::Tune(tuner) => fresh()?.iter().for_each(|pair| tuner.lock().push(&pair.outcome)),
        }
        Ok(())
    }

    /// Gives an assignment its values, if the run has any. `None` if they depend on a pair that is
    /// not counted yet.
    pub fn fill(&self, assignment: &mut Assignment) -> Option<()> {
        if let Self::Tune(tuner) = self {
            assignment.values = tuner.lock().values(assignment.index)?;
        }
        Some(())
    }

    /// Where the values stand, if the run has any.
    pub fn report(&self) -> Option<TuneReport> {
        match self {
            Self::Totals | Self::Standings => None,
            Self::Tune(tuner) => Some(tuner.lock().report()),
        }
    }
}
