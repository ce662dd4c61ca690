//! The released methods of messages take any message, valid or not, so they cannot go through the
//! plain types. This holds the two to the same answers.

use rokade_proto::v1;
use rokade_runs::kinds::{
    DatagenGoal, MatchGoal, Seating, SprtGoal, TournamentGoal, TuneGoal, TunedParameter,
};
use rokade_runs::{Goal, Request, RequestedPlayer, RunId, TuneReport, TunedValue, examples};
use rokade_stats::{Model, Sprt};

fn test() -> SprtGoal {
    let sprt = Sprt::new(Model::Logistic, 0.0, 5.0, 0.05, 0.1).unwrap();
    SprtGoal { sprt, max_pairs: Some(9), promote: true, share: None }
}

fn tune(pairs: u64) -> TuneGoal {
    let (name, start) = ("tempo.mg".to_owned(), Some(10.0));
    let parameter = TunedParameter {
        name,
        start,
        min: 0.5,
        max: 20.0,
        c_end: 2.0,
        r_end: 0.1,
        fractional: false,
    };
    let (parameters, segments) = (vec![parameter], vec![pairs, 5]);
    TuneGoal { parameters, segments, lag: 4, average: true, save: None, verify: Some(test()) }
}

#[test]
fn a_spec_of_each_kind_survives_its_message_and_gives_the_same_answers() {
    for goal in [
        Goal::Sprt(test()),
        Goal::Match(MatchGoal { pairs: None, margin: Some(2.0) }),
        Goal::Tournament(TournamentGoal { pairs: 7, gauntlet: false }),
        Goal::Tournament(TournamentGoal { pairs: 7, gauntlet: true }),
        Goal::Tune(tune(100)),
        Goal::Datagen(DatagenGoal::new(3)),
    ] {
        let mut spec = examples::run(1, "", goal).spec;
        if spec.goal.seating() == Seating::Field {
            spec.players.extend_from_within(..);
        }
        let message = v1::RunSpec::from(&spec);
        assert_eq!(
            (message.kind(), message.pairings(), message.pair_limit()),
            (spec.goal.name(), spec.pairings(), spec.pair_limit())
        );
        assert_eq!(message.is_self_play(), spec.goal.seating() == Seating::SelfPlay);
        assert_eq!(message.try_into(), Ok(spec));
    }
}

#[test]
fn a_tunes_result_and_its_verification_are_the_same() {
    for (pairs, value) in [(100, 12.5), (9_000_000, -3.0)] {
        let (goal, id) = (tune(pairs), RunId(4));
        let spec = examples::run(id.0, "", Goal::Tune(goal.clone())).spec;
        let (name, path) = ("tempo.mg".to_owned(), Vec::new());
        let tuned = TunedValue { name, start: 10.0, value, noise: 1.0, hit_range: false, path };
        let report = TuneReport { values: vec![tuned], path_pairs: vec![0, 50] };
        let message = v1::RunSpec::from(&spec);

        let result = goal.result(id, &spec, &report);
        let theirs = message.tuned_player(id.0, &report.into()).unwrap();
        assert_eq!(RequestedPlayer::try_from(theirs.clone()).as_ref(), Ok(&result));

        let wire_test = message.tune().unwrap().verify.unwrap();
        let theirs = message.verification(id.0, [theirs, message.players[1].clone()], wire_test);
        let ours = goal.verification(id, &spec, [result, spec.players[1].to_requested()], test());
        assert_eq!(Request::try_from(theirs), Ok(ours));
    }
}
