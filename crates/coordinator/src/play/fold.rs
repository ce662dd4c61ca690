//! What a run's counted pairs do beside adding to its totals. Only this file matches on [`Fold`].

use parking_lot::{Mutex, RwLock};
use rokade_runs::kinds::{Fold, Race, Tuner};
use rokade_runs::pool::Schedule;
use rokade_runs::{Assignment, Lineup, RunId, Tally, TuneReport};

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
    /// It is kept in memory, and made again from the stored standings.
    Race(Mutex<Race>),
    /// The hub counts a pool's pairs, and puts its schedule here once that is on disk.
    Pool(RwLock<Schedule>),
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
            Fold::Race(mut race) => {
                let standings = store::tallies::pairings(db, row.id)?;
                standings.iter().for_each(|standing| race.add(standing.players, &standing.tally));
                Self::Race(Mutex::new(race))
            }
            Fold::Pool => Self::Pool(store::members::schedule(db, row.id, row.spec.seed)?.into()),
        })
    }

    /// Takes in the pairs up to `end` that the stored totals do not have yet.
    pub fn count(&self, db: &Db, id: RunId, lineup: &Lineup, end: u64) -> Result<()> {
        let fresh =
            || store::pairs::outcomes(db, id, store::tallies::standing(db, id)?.pairs(), end);
        match self {
            Self::Totals | Self::Pool(_) => {}
            Self::Race(race) => {
                let mut race = race.lock();
                for pair in fresh()? {
                    let Some(players) = race.players(pair.index.0) else { break };
                    let mut tally = Tally::default();
                    tally.add(&pair.outcome);
                    race.add(players, &tally);
                    store::tallies::add_to_pairing(db, id, players, &pair.outcome)?;
                }
            }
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

    /// Gives an assignment its players, if earlier pairs decide those. They are stored with its
    /// games. `None` if they depend on a pair that is not counted yet.
    pub fn seat(&self, assignment: &mut Assignment) -> Option<()> {
        if let Self::Race(race) = self {
            assignment.players = race.lock().players(assignment.index)?;
        }
        Some(())
    }

    /// The same, and with its values or changes, which are not stored.
    pub fn fill(&self, assignment: &mut Assignment) -> Option<()> {
        match self {
            Self::Totals | Self::Standings | Self::Race(_) => {}
            Self::Tune(tuner) => assignment.values = tuner.lock().values(assignment.index)?,
            Self::Pool(schedule) => assignment.changes = schedule.read().changes(assignment.index),
        }
        self.seat(assignment)
    }

    /// The first pair that must wait for the end of a round, if the run has such rounds.
    pub fn horizon(&self) -> Option<u64> {
        if let Self::Race(race) = self { Some(race.lock().horizon()) } else { None }
    }

    /// Gives a pool its new schedule.
    pub fn reschedule(&self, new: Schedule) {
        if let Self::Pool(schedule) = self {
            *schedule.write() = new;
        }
    }

    /// Where the values stand, if the run has any.
    pub fn report(&self) -> Option<TuneReport> {
        match self {
            Self::Totals | Self::Standings | Self::Race(_) | Self::Pool(_) => None,
            Self::Tune(tuner) => Some(tuner.lock().report()),
        }
    }
}
