//! The table that says when a run ends.

use rokade_proto::v1::{self, run_spec::Goal};
use rokade_stats::Sprt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};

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
    fn of(goal: &v1::SprtGoal) -> Result<Self> {
        let v1::SprtGoal { elo0, elo1, alpha, beta, max_pairs, promote, .. } = *goal;
        let model = Sprt::try_from(goal)?.model().to_string();
        Ok(Self { bounds: [elo0, elo1], model, alpha, beta, max_pairs, promote })
    }

    fn goal(self) -> Result<v1::SprtGoal> {
        let Self { bounds: [elo0, elo1], model, alpha, beta, max_pairs, promote } = self;
        let model = model.parse().map_err(Failure::new)?;
        let sprt = Sprt::new(model, elo0, elo1, alpha, beta).map_err(Failure::new)?;
        Ok(v1::SprtGoal { max_pairs, promote, ..sprt.into() })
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
    fn of(goal: &v1::TuneGoal) -> Result<Self> {
        let parameter = |parameter: &v1::TunedParameter| {
            let v1::TunedParameter { name, start, min, max, c_end, r_end, fractional } =
                parameter.clone();
            ParameterTable { name, start, min, max, c_end, r_end, fractional }
        };
        Ok(Self {
            pairs: match goal.segments[..] {
                [only] => Segments::One(only),
                _ => Segments::Several(goal.segments.clone()),
            },
            lag: Some(goal.lag),
            average: goal.average,
            verify: goal.verify.as_ref().map(SprtTable::of).transpose()?,
            parameters: goal.parameters.iter().map(parameter).collect(),
        })
    }

    fn goal(self) -> Result<v1::TuneGoal> {
        let parameter = |ParameterTable { name, start, min, max, c_end, r_end, fractional }| {
            v1::TunedParameter { name, start, min, max, c_end, r_end, fractional }
        };
        Ok(v1::TuneGoal {
            parameters: self.parameters.into_iter().map(parameter).collect(),
            segments: match self.pairs {
                Segments::One(pairs) => vec![pairs],
                Segments::Several(segments) => segments,
            },
            lag: self.lag.unwrap_or(0),
            average: self.average,
            save: String::new(),
            replace: false,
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
        measure.map(|MatchTable { pairs, margin }| Goal::Match(v1::MatchGoal { pairs, margin })),
        tournament.map(|TournamentTable { pairs, gauntlet }| {
            Goal::Tournament(v1::TournamentGoal { pairs, gauntlet })
        }),
        tune.map(TuneTable::goal).transpose()?.map(Goal::Tune),
        datagen.map(|DatagenTable { games }| Goal::Datagen(v1::DatagenGoal { games })),
    ];
    let mut goals = goals.into_iter().flatten();
    goals.next().filter(|_| goals.next().is_none()).ok_or_else(|| {
        Failure::new(
            "it needs one of the tables [sprt], [match], [tournament], [tune] and [datagen]",
        )
    })
}

/// The table that is named by the run's kind.
pub(super) fn write(spec: &v1::RunSpec) -> Result<Value> {
    Ok(match &spec.goal {
        Some(Goal::Sprt(goal)) => json!(SprtTable::of(goal)?),
        &Some(Goal::Match(v1::MatchGoal { pairs, margin })) => json!(MatchTable { pairs, margin }),
        &Some(Goal::Tournament(v1::TournamentGoal { pairs, gauntlet })) => {
            json!(TournamentTable { pairs, gauntlet })
        }
        Some(Goal::Tune(goal)) => json!(TuneTable::of(goal)?),
        &Some(Goal::Datagen(v1::DatagenGoal { games })) => json!(DatagenTable { games }),
        None => return Err(Failure::new("that run is of a kind that this version does not know")),
    })
}
