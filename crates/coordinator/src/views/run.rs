//! A run as it stands, in full or as lists have it.

use rokade_runs::{Activity, Difference, Engine, ExternalEngine, Run, RunId, Sharing, Spec, State};

use super::incidents::incidents;
use super::shared::{SharedPairs, batch};
use super::warnings::warnings;
use crate::error::{Error, Result};
use crate::state::CoordinatorState;
use crate::store::{self, Db, RunRow};

/// All of a run.
pub(crate) fn full(db: &Db, shared: &CoordinatorState, id: RunId) -> Result<Run> {
    let row = store::runs::get(db, id)?;
    let differences =
        if row.unreadable.is_none() { differences(db, &row.spec)? } else { Vec::new() };
    Ok(Run { differences, ..with_failures(db, shared, row)? })
}

/// A run without its differences, which are costly and never change.
pub(crate) fn current(db: &Db, shared: &CoordinatorState, id: RunId) -> Result<Run> {
    with_failures(db, shared, store::runs::get(db, id)?)
}

/// A run without its parts that may be long, so that a thousand fit a message.
pub(crate) fn listed(db: &Db, shared: &CoordinatorState, mut row: RunRow) -> Result<Run> {
    abridge(&mut row.spec);
    let (id, user, created_at) = (row.id, row.user.clone(), row.created_at);
    let without_rows = |mut run: Run| {
        run.batch.iter_mut().for_each(|batch| batch.rows.clear());
        run
    };
    brief(db, shared, row).map(without_rows).or_else(|error| match error {
        // One damaged run must not hide the others.
        Error::Damaged(cause) | Error::NotFound(cause) => {
            let RunRow { user, spec, state, .. } = RunRow::stand_in(id, user, created_at);
            Ok(Run {
                state,
                error: Some(cause.clone()),
                warnings: vec![cause],
                created_at,
                ..Run::new(id, user, spec)
            })
        }
        error => Err(error),
    })
}

fn abridge(spec: &mut Spec) {
    spec.goal.abridge();
    spec.about = Default::default();
    spec.later_stages.truncate(1);
    spec.later_stages.iter_mut().for_each(abridge);
    for player in &mut spec.players {
        if let Engine::External(engine) = &mut player.engine {
            *engine = ExternalEngine::new(engine.program.clone());
        }
    }
}

fn with_failures(db: &Db, shared: &CoordinatorState, row: RunRow) -> Result<Run> {
    let pairs = SharedPairs::of(db, &row)?;
    let mut run = brief(db, shared, row)?;
    run.incidents = incidents(db, run.id, pairs.as_ref(), &run.tally)?;
    let player = pairs.filter(|_| run.state != State::Finished).map_or(run.id, |pairs| pairs.pool);
    if run.awaits_approval {
        run.warnings.extend(super::unseen::warnings(db, &run.spec)?);
    }
    run.history = store::events::latest(db, run.id)?;
    run.setup_failure = store::runs::setup_failure(db, player)?;
    Ok(run)
}

fn brief(db: &Db, shared: &CoordinatorState, row: RunRow) -> Result<Run> {
    row.check_intact()?;
    // A stage has a verdict of its own.
    let last = store::links::last_successor(db, &row)?.filter(|_| row.spec.later_stages.is_empty());
    last.iter().try_for_each(RunRow::check_intact)?;
    let (tally, flags) = (store::tallies::standing(db, row.id)?, store::flags::list(db, row.id)?);
    let member = store::members::of_run(db, &row)?;
    let pool = member.as_ref().map(|it| store::members::pool_facts(db, it.pool)).transpose()?;
    let sharing = member.zip(pool.as_ref()).map(|(member, pool)| Sharing {
        pool: member.pool,
        is_in_batch: pool.is_batch,
        others: member.record.others,
        skipped_pairs: member.record.skipped,
    });
    let awaits_approval = row.unapproved || pool.as_ref().is_some_and(|pool| pool.unapproved);
    let activity = || match awaits_approval {
        true => Activity { waiting_for: Some("approval".to_owned()), ..Activity::default() },
        false => shared.activity(row.id),
    };
    let scaling = pool.map_or(row.scaling, |pool| pool.scaling);
    // Who shares a pool's games depends on when they come, unless they come as a batch.
    let is_open = sharing.is_some_and(|it| !it.is_in_batch)
        || row.spec.goal.is_open_pool()
        || row.keeps_seed.is_some();
    Ok(Run {
        id: row.id,
        reproducible: row.reproducible && !is_open,
        parent: row.parent,
        successor: row.successor,
        state: row.state,
        awaits_approval,
        verdict: last.map_or(row.verdict, |last| last.verdict),
        reason: row.reason,
        tally,
        standings: store::tallies::pairings(db, row.id)?,
        sharing,
        batch: row.spec.goal.batch().map(|_| batch(db, row.id)).transpose()?,
        differences: Vec::new(),
        promotion: row.promotion,
        saved: is_saved(db, &row)?,
        warnings: warnings(db, &row, &tally, &flags, sharing)?,
        flagged: !flags.is_empty(),
        pruned: row.pruned,
        incidents: Vec::new(),
        setup_failure: None,
        clock_scaling: Some(scaling).filter(|scaling| scaling.most_permille > 0),
        activity: row.state.is_active().then(activity),
        history: Vec::new(),
        created_at: row.created_at,
        ended_at: row.ended_at,
        error: row.error,
        user: row.user,
        spec: row.spec,
    })
}

/// Whether the set that its goal names holds its result.
fn is_saved(db: &Db, row: &RunRow) -> Result<bool> {
    let save = row.spec.goal.save().filter(|_| row.state == State::Finished);
    let Some((save, digest)) = save.zip(row.saved) else { return Ok(false) };
    match store::sets::find(db, &save.name) {
        Err(Error::Damaged(_)) => Ok(false),
        found => Ok(found?.is_some_and(|(held, _)| held == digest)),
    }
}

fn differences(db: &Db, spec: &Spec) -> Result<Vec<Difference>> {
    let [dev, base] = &spec.players[..] else { return Ok(Vec::new()) };
    let Some((&dev, &base)) = dev.parameters().zip(base.parameters()) else {
        return Ok(Vec::new());
    };
    let (dev, base) = (store::parameters::values(db, dev)?, store::parameters::values(db, base)?);
    let differs = |(name, dev): (String, i32)| {
        let base = *base.get(&name).filter(|&&base| base != dev)?;
        Some(Difference { name, dev, base })
    };
    Ok(dev.into_iter().filter_map(differs).collect())
}
