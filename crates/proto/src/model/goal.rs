//! The kinds of run.

use rokade_runs::Goal;
use rokade_runs::kinds::{
    BatchGoal, DEFAULT_AT_ONCE, DatagenGoal, MatchGoal, PoolGoal, RaceGoal, Save, Share, SprtGoal,
    TournamentGoal, TuneGoal, TunedParameter, UnknownGoal,
};
use rokade_stats::spsa;

use super::{Result, given, invalid, write_all};
use crate::v1::{self, run_spec};

/// Takes the goal out of a spec. The later kinds stand beside the released oneof.
pub(super) fn parse(spec: &mut v1::RunSpec) -> Result<Goal> {
    let mut goal = parse_kind(spec)?;
    match (&mut goal, spec.opening_rule.take(), spec.soft_nodes) {
        (Goal::Datagen(goal), rule, soft_nodes) => {
            (goal.openings, goal.soft_nodes) =
                (rule.map(TryInto::try_into).transpose()?, soft_nodes);
        }
        (_, None, None) => {}
        _ => return Err(invalid("only a datagen has an opening rule or soft nodes")),
    }
    Ok(goal)
}

fn parse_kind(spec: &mut v1::RunSpec) -> Result<Goal> {
    match (spec.goal.take(), spec.batch.take(), spec.race.take(), spec.pool.take()) {
        (goal, None, None, None) => parse_oneof(goal),
        (None, Some(batch), None, None) => parse_batch(batch).map(Goal::Batch),
        (None, None, Some(v1::RaceGoal { variants, round_pairs, test }), None) => {
            Ok(Goal::Race(RaceGoal { variants, round_pairs, test: parse_own_test(test)? }))
        }
        (None, None, None, Some(v1::PoolGoal { at_once, lag })) => {
            Ok(Goal::Pool(PoolGoal { at_once, lag }))
        }
        _ => Err(invalid("a run has more than one goal")),
    }
}

fn parse_oneof(message: Option<run_spec::Goal>) -> Result<Goal> {
    Ok(match message {
        Some(run_spec::Goal::Sprt(goal)) => Goal::Sprt(parse_test(goal)?),
        Some(run_spec::Goal::Match(v1::MatchGoal { pairs, margin })) => {
            Goal::Match(MatchGoal { pairs, margin })
        }
        Some(run_spec::Goal::Tournament(v1::TournamentGoal { pairs, gauntlet })) => {
            Goal::Tournament(TournamentGoal { pairs, gauntlet })
        }
        Some(run_spec::Goal::Tune(goal)) => Goal::Tune(parse_tune(goal)?),
        Some(run_spec::Goal::Datagen(v1::DatagenGoal { games })) => {
            Goal::Datagen(DatagenGoal::new(games))
        }
        None => Goal::Unknown(UnknownGoal),
    })
}

/// A spec that has nothing but its goal.
pub(super) fn write(goal: &Goal) -> v1::RunSpec {
    let blank = v1::RunSpec::default();
    let goal = match *goal {
        Goal::Sprt(goal) => run_spec::Goal::Sprt(write_test(goal)),
        Goal::Match(MatchGoal { pairs, margin }) => {
            run_spec::Goal::Match(v1::MatchGoal { pairs, margin })
        }
        Goal::Tournament(TournamentGoal { pairs, gauntlet }) => {
            run_spec::Goal::Tournament(v1::TournamentGoal { pairs, gauntlet })
        }
        Goal::Tune(ref goal) => run_spec::Goal::Tune(write_tune(goal)),
        Goal::Datagen(DatagenGoal { games, ref openings, soft_nodes }) => {
            let goal = Some(run_spec::Goal::Datagen(v1::DatagenGoal { games }));
            let opening_rule = openings.as_ref().map(Into::into);
            return v1::RunSpec { goal, opening_rule, soft_nodes, ..blank };
        }
        Goal::Batch(ref goal) => return v1::RunSpec { batch: Some(write_batch(goal)), ..blank },
        Goal::Race(RaceGoal { variants, round_pairs, test }) => {
            let race = v1::RaceGoal { variants, round_pairs, test: Some(write_test(test)) };
            return v1::RunSpec { race: Some(race), ..blank };
        }
        Goal::Pool(PoolGoal { at_once, lag }) => {
            return v1::RunSpec { pool: Some(v1::PoolGoal { at_once, lag }), ..blank };
        }
        Goal::Unknown(_) => return blank,
    };
    v1::RunSpec { goal: Some(goal), ..blank }
}

fn parse_test(message: v1::SprtGoal) -> Result<SprtGoal> {
    let v1::SprtGoal { max_pairs, promote, .. } = message;
    let share = message.share.map(|v1::Share { no_verify, lag }| Share { verify: !no_verify, lag });
    Ok(SprtGoal { sprt: (&message).try_into()?, max_pairs, promote, share })
}

fn parse_own_test(message: Option<v1::SprtGoal>) -> Result<SprtGoal> {
    parse_test(message.ok_or_else(|| invalid("a batch or a race needs SPRT bounds"))?)
}

fn write_test(SprtGoal { sprt, max_pairs, promote, share }: SprtGoal) -> v1::SprtGoal {
    let share = share.map(|Share { verify, lag }| v1::Share { no_verify: !verify, lag });
    v1::SprtGoal { max_pairs, promote, share, ..sprt.into() }
}

fn parse_batch(message: v1::BatchGoal) -> Result<BatchGoal> {
    let v1::BatchGoal { changes, test, at_once, lag, no_verify } = message;
    Ok(BatchGoal {
        changes: super::parse_all(changes)?,
        test: parse_own_test(test)?,
        at_once: if at_once == 0 { DEFAULT_AT_ONCE } else { at_once },
        lag,
        verify: !no_verify,
    })
}

fn write_batch(goal: &BatchGoal) -> v1::BatchGoal {
    let BatchGoal { ref changes, test, at_once, lag, verify } = *goal;
    let (changes, test) = (write_all(changes), Some(write_test(test)));
    v1::BatchGoal { changes, test, at_once, lag, no_verify: !verify }
}

fn parse_tune(message: v1::TuneGoal) -> Result<TuneGoal> {
    let v1::TuneGoal { parameters, segments, lag, average, save, verify, replace } = message;
    let parameter = |v1::TunedParameter { name, start, min, max, c_end, r_end, fractional }| {
        TunedParameter { name, start, min, max, c_end, r_end, fractional }
    };
    Ok(TuneGoal {
        parameters: parameters.into_iter().map(parameter).collect(),
        lag: if lag == 0 { spsa::default_lag(segments.first().copied().unwrap_or(0)) } else { lag },
        segments,
        average,
        save: given(save).map(|name| Save { name, replace }),
        verify: verify.map(parse_test).transpose()?,
    })
}

fn write_tune(goal: &TuneGoal) -> v1::TuneGoal {
    let TuneGoal { parameters, segments, lag, average, save, verify } = goal.clone();
    let parameter = |TunedParameter { name, start, min, max, c_end, r_end, fractional }| {
        v1::TunedParameter { name, start, min, max, c_end, r_end, fractional }
    };
    let (save, replace) = save.map(|save| (save.name, save.replace)).unwrap_or_default();
    let (parameters, verify) =
        (parameters.into_iter().map(parameter).collect(), verify.map(write_test));
    v1::TuneGoal { parameters, segments, lag, average, save, verify, replace }
}
