//! A tune's values: a function of its spec and of the results that are counted.

use parking_lot::Mutex;
use rokade_engine::params;
use rokade_proto::v1::{self, run_spec::Goal};
use rokade_scheduler::StoredPair;

use rokade_stats::spsa::{self, Parameter, Plan, Tuner};
use rusqlite::Connection;

use crate::error::{Error, Result};
use crate::store::runs::RunRow;
use crate::{store, submit, submit::players};

/// Results that are read at a time, which bounds memory.
const PAGE_PAIRS: u64 = 1 << 16;

pub(crate) struct Tune {
    names: Vec<String>,
    tuner: Mutex<Tuner>,
}

impl Tune {
    /// A run's tune after its first `pairs`, if it is one.
    pub fn load(db: &Connection, row: &RunRow, pairs: u64) -> Result<Option<Self>> {
        let Some(goal) = row.spec.tune() else { return Ok(None) };
        let tuner = Mutex::new(Tuner::new(plan(goal, row.spec.seed())).map_err(Error::invalid)?);
        let tune = Self { names: goal.parameters.iter().map(|p| p.name.clone()).collect(), tuner };
        for from in (0..pairs).step_by(PAGE_PAIRS as usize) {
            let page = store::pairs::outcomes(db, row.id, from, pairs.min(from + PAGE_PAIRS))?;
            page.iter().for_each(|pair| tune.push(pair));
        }
        Ok(Some(tune))
    }

    /// Applies the next counted pair.
    pub fn push(&self, pair: &StoredPair) {
        let games = pair.outcome.games.iter();
        self.tuner.lock().push(games.map(|game| game.half_points.cast_signed() - 1).sum());
    }

    /// Gives an assignment its values; `None` if they depend on a pair that is not counted yet.
    pub fn fill(&self, assignment: &mut v1::Assignment) -> Option<()> {
        let [first, second] = self.tuner.lock().values(assignment.index)?;
        (assignment.first_values, assignment.second_values) = (first, second);
        Some(())
    }

    pub fn report(&self) -> v1::Tune {
        let report = self.tuner.lock().report();
        let values = self.names.iter().zip(report.values).map(|(name, outcome)| v1::TunedValue {
            name: name.clone(),
            start: outcome.start,
            value: outcome.value,
            noise: outcome.noise,
            hit_range: outcome.hit_range,
            path: outcome.path,
        });
        v1::Tune { values: values.collect(), path_pairs: report.path_pairs }
    }
}

fn plan(goal: &v1::TuneGoal, seed: u64) -> Plan {
    let parameter = |p: &v1::TunedParameter| Parameter {
        name: p.name.clone(),
        start: p.start(),
        min: p.min,
        max: p.max,
        c_end: p.c_end,
        r_end: p.r_end,
        fractional: p.fractional,
    };
    let (parameters, segments) =
        (goal.parameters.iter().map(parameter).collect(), goal.segments.clone());
    Plan { parameters, segments, lag: goal.lag, average: goal.average, seed }
}

/// Checks a submitted tune, fills in what it leaves open, and starts its players at its start.
pub(crate) fn prepare(db: &Connection, spec: &mut v1::RunSpec) -> Result<()> {
    let (Some(Goal::Tune(goal)), Some(dev)) = (&mut spec.goal, spec.players.first()) else {
        return Ok(());
    };
    let dev = players::resolve(db, dev)?;
    for parameter in &mut goal.parameters {
        match dev.params() {
            Some(values) => {
                check_declaration(parameter)?;
                parameter.start = parameter.start.or(values.get(&parameter.name).map(f64::from));
            }
            None if parameter.start.is_none() => {
                return Err(Error::invalid(format!(
                    "the option {:.200?} needs a start",
                    parameter.name
                )));
            }
            None => players::check_option(&parameter.name, "")?,
        }
    }
    if dev.params().is_none() && !goal.save.is_empty() {
        return Err(Error::invalid("--save is for parameters of the embedded engine"));
    }
    if let Some(test) = &goal.verify {
        submit::goal(&v1::RunSpec { goal: Some(Goal::Sprt(*test)), ..Default::default() }, false)?;
    }
    if goal.lag == 0 {
        goal.lag = spsa::default_lag(goal.segments.first().copied().unwrap_or(0));
    }
    validate(goal)?;
    for player in &mut spec.players {
        let before = player.clone();
        player.set_tuned(goal, goal.parameters.iter().map(v1::TunedParameter::start));
        // Its label must not pass the start off as the player that the user named.
        let changed = match dev.params() {
            Some(params) => players::resolve(db, player)?.params() != Some(params),
            None => *player != before,
        };
        if changed {
            player.label = format!("{:.170}, at the tune's start", player.label);
        }
    }
    Ok(())
}

pub(crate) fn validate(goal: &v1::TuneGoal) -> Result<()> {
    plan(goal, 0).validate().map_err(Error::invalid)
}

fn check_declaration(parameter: &v1::TunedParameter) -> Result<()> {
    let name = &parameter.name;
    let Some(info) = params::all().iter().find(|info| info.name == name) else {
        return Err(Error::invalid(format!("the embedded engine has no parameter {name:.200?}")));
    };
    if parameter.min < info.min.into() || parameter.max > info.max.into() {
        let (min, max) = (info.min, info.max);
        return Err(Error::invalid(format!(
            "the range of {name} goes beyond the engine's own, {min} to {max}"
        )));
    }
    if parameter.fractional {
        return Err(Error::invalid(format!("{name} takes whole numbers only")));
    }
    Ok(())
}
