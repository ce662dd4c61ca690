//! The table that says when a run ends.

use std::num::NonZeroU32;
use std::ops::Not;

use rokade_runs::kinds::{
    BatchGoal, DEFAULT_AT_ONCE, DatagenGoal, MatchGoal, RaceGoal, Share, SprtGoal, TournamentGoal,
    TuneGoal, TunedParameter,
};
use rokade_runs::{Goal, Spec};
use rokade_stats::{Sprt, spsa};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::changes::{self, ChangeTable};
use crate::changes::Changes;
use crate::{Connection, Error, Result};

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
    #[serde(skip_serializing_if = "Not::not")]
    share: bool,
    #[serde(alias = "no-verify", skip_serializing_if = "Not::not")]
    no_verify: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    lag: Option<u64>,
}

impl Default for SprtTable {
    fn default() -> Self {
        let model = "normalized".to_owned();
        let (max_pairs, promote, share, no_verify, lag) = Default::default();
        let (bounds, alpha, beta) = ([0.0, 5.0], 0.05, 0.05);
        Self { bounds, model, alpha, beta, max_pairs, promote, share, no_verify, lag }
    }
}

impl SprtTable {
    fn of(SprtGoal { sprt, max_pairs, promote, share }: SprtGoal) -> Self {
        let (bounds, model) = ([sprt.elo0(), sprt.elo1()], sprt.model().to_string());
        let (alpha, beta) = (sprt.alpha(), sprt.beta());
        let (no_verify, lag) = share.map_or((false, None), |share| (!share.verify, share.lag));
        Self {
            bounds,
            model,
            alpha,
            beta,
            max_pairs,
            promote,
            share: share.is_some(),
            no_verify,
            lag,
        }
    }

    fn goal(self) -> Result<SprtGoal> {
        let Self {
            bounds: [elo0, elo1],
            model,
            alpha,
            beta,
            max_pairs,
            promote,
            share,
            no_verify,
            lag,
        } = self;
        if !share && (no_verify || lag.is_some()) {
            return Err(Error::new("a test has no_verify and lag only with share = true"));
        }
        let share = share.then_some(Share { verify: !no_verify, lag });
        let model = model.parse().map_err(Error::new)?;
        let sprt = Sprt::new(model, elo0, elo1, alpha, beta).map_err(Error::new)?;
        Ok(SprtGoal { sprt, max_pairs, promote, share })
    }

    /// For the test within another kind of run.
    fn inner_goal(self) -> Result<SprtGoal> {
        if self.share {
            return Err(Error::new("only [sprt] has the key share"));
        }
        self.goal()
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
            verify: self.verify.map(SprtTable::inner_goal).transpose()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BatchTable {
    #[serde(alias = "at-once")]
    at_once: Option<NonZeroU32>,
    lag: Option<u64>,
    #[serde(default, alias = "no-verify")]
    no_verify: bool,
    changes: Vec<ChangeTable>,
    #[serde(default)]
    sprt: SprtTable,
}

impl BatchTable {
    fn of(BatchGoal { changes, test, at_once, lag, verify }: &BatchGoal) -> Self {
        let (changes, sprt) = (changes.iter().map(ChangeTable::of).collect(), SprtTable::of(*test));
        Self { at_once: NonZeroU32::new(*at_once), lag: *lag, no_verify: !verify, changes, sprt }
    }

    fn goal(self) -> Result<(Goal, Option<Changes>)> {
        let (test, at_once) =
            (self.sprt.inner_goal()?, self.at_once.map_or(DEFAULT_AT_ONCE, u32::from));
        let (changes, lag, verify) = (Vec::new(), self.lag, !self.no_verify);
        let goal = Goal::Batch(BatchGoal { changes, test, at_once, lag, verify });
        Ok((goal, Some(changes::read(self.changes)?)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RaceTable {
    #[serde(alias = "round-pairs")]
    round_pairs: Option<u64>,
    variants: Vec<ChangeTable>,
    #[serde(default)]
    sprt: SprtTable,
}

impl RaceTable {
    async fn of(goal: RaceGoal, spec: &Spec, connection: &Connection) -> Result<Self> {
        let (base, mut variants) = (spec.players.len() - 1, Vec::new());
        for variant in &spec.players[..base] {
            let change = changes::of_variant(variant, &spec.players[base], connection).await?;
            variants.push(ChangeTable::of(&change));
        }
        Ok(Self { round_pairs: goal.round_pairs, variants, sprt: SprtTable::of(goal.test) })
    }

    fn goal(self) -> Result<(Goal, Option<Changes>)> {
        let (round_pairs, test) = (self.round_pairs, self.sprt.inner_goal()?);
        let goal = Goal::Race(RaceGoal { variants: 0, round_pairs, test });
        Ok((goal, Some(changes::read(self.variants)?)))
    }
}

/// The goal, with the changes of a batch or the variants of a race.
pub(super) fn read(
    sprt: Option<SprtTable>,
    measure: Option<MatchTable>,
    tournament: Option<TournamentTable>,
    tune: Option<TuneTable>,
    datagen: Option<DatagenGoal>,
    batch: Option<BatchTable>,
    race: Option<RaceTable>,
) -> Result<(Goal, Option<Changes>)> {
    let plain = [
        sprt.map(SprtTable::goal).transpose()?.map(Goal::Sprt),
        measure.map(|MatchTable { pairs, margin }| Goal::Match(MatchGoal { pairs, margin })),
        tournament.map(|TournamentTable { pairs, gauntlet }| {
            Goal::Tournament(TournamentGoal { pairs, gauntlet })
        }),
        tune.map(TuneTable::goal).transpose()?.map(Goal::Tune),
        datagen.map(Goal::Datagen),
    ];
    let listing =
        [batch.map(BatchTable::goal).transpose()?, race.map(RaceTable::goal).transpose()?];
    let plain = plain.into_iter().flatten().map(|goal| (goal, None));
    let mut goals = plain.chain(listing.into_iter().flatten());
    goals.next().filter(|_| goals.next().is_none()).ok_or_else(|| {
        Error::new(
            "it needs one of the tables [sprt], [match], [tournament], [tune], [datagen], [batch] \
             and [race]",
        )
    })
}

/// The table that is named by the run's kind.
pub(super) async fn write(spec: &Spec, connection: &Connection) -> Result<Value> {
    Ok(match spec.goal {
        Goal::Sprt(goal) => json!(SprtTable::of(goal)),
        Goal::Match(MatchGoal { pairs, margin }) => json!(MatchTable { pairs, margin }),
        Goal::Tournament(TournamentGoal { pairs, gauntlet }) => {
            json!(TournamentTable { pairs, gauntlet })
        }
        Goal::Tune(ref goal) => json!(TuneTable::of(goal)),
        Goal::Datagen(ref goal) => super::datagen::write(goal),
        Goal::Batch(ref goal) => json!(BatchTable::of(goal)),
        Goal::Race(goal) => json!(RaceTable::of(goal, spec, connection).await?),
        Goal::Pool(_) => {
            return Err(Error::new(
                "a pool only plays the games of shared tests; name one of those",
            ));
        }
        Goal::Unknown(_) => {
            return Err(Error::new("that run is of a kind that this version does not know"));
        }
    })
}
