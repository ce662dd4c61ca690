//! The table that says when a run ends.

use rokade_runs::Goal;
use rokade_runs::kinds::{
    DatagenGoal, MatchGoal, SprtGoal, TournamentGoal, TuneGoal, TunedParameter,
};
use rokade_stats::{Sprt, spsa};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct SprtTable {
    bounds: [f64; 2],
    model: String,
    alpha: f64,
    beta: f64,
    #[serde(alias = "max-pairs", skip_serializing_if = "Option::is_none")]
    max_pairs: Option<u64>,
    /// Never written, since a file is for playing a run again elsewhere.
    #[serde(skip_serializing)]
    promote: bool,
}

impl Default for SprtTable {
    fn default() -> Self {
        let model = "normalized".to_owned();
        Self { bounds: [0.0, 5.0], model, alpha: 0.05, beta: 0.05, max_pairs: None, promote: false }
    }
}

impl SprtTable {
    fn of(SprtGoal { sprt, max_pairs, promote }: SprtGoal) -> Self {
        let (bounds, model) = ([sprt.elo0(), sprt.elo1()], sprt.model().to_string());
        Self { bounds, model, alpha: sprt.alpha(), beta: sprt.beta(), max_pairs, promote }
    }

    fn goal(self) -> Result<SprtGoal> {
        let Self { bounds: [elo0, elo1], model, alpha, beta, max_pairs, promote } = self;
        let model = model.parse().map_err(Error::new)?;
        let sprt = Sprt::new(model, elo0, elo1, alpha, beta).map_err(Error::new)?;
        Ok(SprtGoal { sprt, max_pairs, promote })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MatchTable {
    pairs: Option<u64>,
    margin: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TournamentTable {
    pairs: u64,
    #[serde(default)]
    gauntlet: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TuneTable {
    pairs: Segments,
    lag: Option<u64>,
    #[serde(default)]
    average: bool,
    verify: Option<SprtTable>,
    parameters: Vec<ParameterTable>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "pairs is a number, or a list with one for each segment")]
enum Segments {
    One(u64),
    Several(Vec<u64>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ParameterTable {
    name: String,
    start: Option<f64>,
    min: f64,
    max: f64,
    c_end: f64,
    r_end: f64,
    #[serde(default, rename = "float")]
    fractional: bool,
}

impl TuneTable {
    fn of(goal: &TuneGoal) -> Self {
        let parameter = |parameter: &TunedParameter| {
            let TunedParameter { name, start, min, max, c_end, r_end, fractional } =
                parameter.clone();
            ParameterTable { name, start, min, max, c_end, r_end, fractional }
        };
        Self {
            pairs: match goal.segments[..] {
                [only] => Segments::One(only),
                _ => Segments::Several(goal.segments.clone()),
            },
            lag: Some(goal.lag),
            average: goal.average,
            verify: goal.verify.map(SprtTable::of),
            parameters: goal.parameters.iter().map(parameter).collect(),
        }
    }

    fn goal(self) -> Result<TuneGoal> {
        let parameter = |ParameterTable { name, start, min, max, c_end, r_end, fractional }| {
            TunedParameter { name, start, min, max, c_end, r_end, fractional }
        };
        let segments = match self.pairs {
            Segments::One(pairs) => vec![pairs],
            Segments::Several(segments) => segments,
        };
        let usual_lag = spsa::default_lag(segments.first().copied().unwrap_or(0));
        Ok(TuneGoal {
            parameters: self.parameters.into_iter().map(parameter).collect(),
            segments,
            lag: self.lag.filter(|&lag| lag > 0).unwrap_or(usual_lag),
            average: self.average,
            save: None,
            verify: self.verify.map(SprtTable::goal).transpose()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DatagenTable {
    games: u64,
}

pub(super) fn read(
    sprt: Option<SprtTable>,
    measure: Option<MatchTable>,
    tournament: Option<TournamentTable>,
    tune: Option<TuneTable>,
    datagen: Option<DatagenTable>,
) -> Result<Goal> {
    let goals = [
        sprt.map(SprtTable::goal).transpose()?.map(Goal::Sprt),
        measure.map(|MatchTable { pairs, margin }| Goal::Match(MatchGoal { pairs, margin })),
        tournament.map(|TournamentTable { pairs, gauntlet }| {
            Goal::Tournament(TournamentGoal { pairs, gauntlet })
        }),
        tune.map(TuneTable::goal).transpose()?.map(Goal::Tune),
        datagen.map(|DatagenTable { games }| Goal::Datagen(DatagenGoal { games })),
    ];
    let mut goals = goals.into_iter().flatten();
    goals.next().filter(|_| goals.next().is_none()).ok_or_else(|| {
        Error::new("it needs one of the tables [sprt], [match], [tournament], [tune] and [datagen]")
    })
}

/// The table that is named by the run's kind.
pub(super) fn write(goal: &Goal) -> Result<Value> {
    Ok(match *goal {
        Goal::Sprt(goal) => json!(SprtTable::of(goal)),
        Goal::Match(MatchGoal { pairs, margin }) => json!(MatchTable { pairs, margin }),
        Goal::Tournament(TournamentGoal { pairs, gauntlet }) => {
            json!(TournamentTable { pairs, gauntlet })
        }
        Goal::Tune(ref goal) => json!(TuneTable::of(goal)),
        Goal::Datagen(DatagenGoal { games }) => json!(DatagenTable { games }),
        Goal::Unknown(_) => {
            return Err(Error::new("that run is of a kind that this version does not know"));
        }
    })
}
