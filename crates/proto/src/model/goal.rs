//! The kinds of run.

use rokade_runs::Goal;
use rokade_runs::kinds::{
    DatagenGoal, MatchGoal, Save, SprtGoal, TournamentGoal, TuneGoal, TunedParameter, UnknownGoal,
};
use rokade_stats::spsa;

use super::{Result, given};
use crate::v1::{self, run_spec};

pub(super) fn parse(message: Option<run_spec::Goal>) -> Result<Goal> {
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
            Goal::Datagen(DatagenGoal { games })
        }
        None => Goal::Unknown(UnknownGoal),
    })
}

pub(super) fn write(goal: &Goal) -> Option<run_spec::Goal> {
    Some(match *goal {
        Goal::Sprt(goal) => run_spec::Goal::Sprt(write_test(goal)),
        Goal::Match(MatchGoal { pairs, margin }) => {
            run_spec::Goal::Match(v1::MatchGoal { pairs, margin })
        }
        Goal::Tournament(TournamentGoal { pairs, gauntlet }) => {
            run_spec::Goal::Tournament(v1::TournamentGoal { pairs, gauntlet })
        }
        Goal::Tune(ref goal) => run_spec::Goal::Tune(write_tune(goal)),
        Goal::Datagen(DatagenGoal { games }) => run_spec::Goal::Datagen(v1::DatagenGoal { games }),
        Goal::Unknown(_) => return None,
    })
}

fn parse_test(message: v1::SprtGoal) -> Result<SprtGoal> {
    let v1::SprtGoal { max_pairs, promote, .. } = message;
    Ok(SprtGoal { sprt: (&message).try_into()?, max_pairs, promote })
}

fn write_test(SprtGoal { sprt, max_pairs, promote }: SprtGoal) -> v1::SprtGoal {
    v1::SprtGoal { max_pairs, promote, ..sprt.into() }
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
