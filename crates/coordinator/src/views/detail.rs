//! A run with its history, or with its tuned values.

use rokade_runs::{RunDetail, RunId, TuneReport};

use super::run::{full, listed};
use crate::error::Result;
use crate::play::RunFold;
use crate::state::CoordinatorState;
use crate::store::{self, Db, RunRow};

/// `db` must have read nothing yet: its snapshot then begins under the history's lock, and is no
/// older than the history.
pub(super) fn detail(db: &Db, shared: &CoordinatorState, id: RunId) -> Result<RunDetail> {
    let history = shared.histories.of(id);
    let mut history = history.lock();
    let run = full(db, shared, id)?;
    history.catch_up(db, id, &run.tally)?;
    // Damaged games must not hide a run's results. Whoever exports them is told.
    let is_summed_up = history.sum_up_data(db, &shared.books, id).is_ok();
    if history.tune.is_none() {
        history.tune = tune(db, shared, id)?;
    }
    Ok(RunDetail {
        run,
        path: history.path(),
        endings: history.endings(),
        contributions: history.contributions(db)?,
        contributors: history.contributors(),
        tune: history.tune.clone(),
        data: history.data().filter(|_| is_summed_up),
    })
}

/// A run that has just ended, as the outbox keeps it.
pub(crate) fn ended(db: &Db, shared: &CoordinatorState, row: &RunRow) -> Result<RunDetail> {
    // A run whose parameters this build cannot read has ended all the same.
    let run = full(db, shared, row.id).or_else(|_| listed(db, shared, row.clone()))?;
    Ok(RunDetail::new(run, tune(db, shared, row.id).unwrap_or_default()))
}

/// Where a run's tuned values stand, if it has any.
pub(crate) fn tune(db: &Db, shared: &CoordinatorState, id: RunId) -> Result<Option<TuneReport>> {
    if let Some(run) = shared.context(id) {
        return Ok(run.fold.report());
    }
    let (row, counted) = (store::runs::get(db, id)?, store::tallies::standing(db, id)?.pairs());
    row.check_intact()?;
    Ok(RunFold::load(db, &row, counted)?.report())
}
