//! Real engines, as Debian packages them.

use rokade_arena::{Adjudication, Limit, PairSetup, Player, Table, check_pair, probe};
use rokade_engine::{Control, ParamSet};

use crate::fixtures::{START, game};
use crate::mock::{setup, uci};

fn debian(name: &str, limit: Limit) -> Player {
    uci(format!("/usr/games/{name}"), &[], limit)
}

#[test]
#[ignore = "needs Debian's stockfish, glaurung, ethereal-chess and toga2"]
fn those_that_ignore_go_nodes_are_refused_and_all_keep_a_depth() {
    for (name, reason) in [
        ("stockfish", None),
        ("glaurung", None),
        ("ethereal-chess", Some("answered at depth 1")),
        ("toga2", Some("searched on")),
    ] {
        for nodes in [1, 1000, 1_000_000_000] {
            match (probe(&debian(name, Limit::Nodes(nodes)), &Control::default()), reason) {
                (Ok(_), None) => {}
                (Err(error), Some(reason)) if error.to_string().contains(reason) => {}
                (outcome, _) => panic!("{name} at {nodes}: {:?}", outcome.map(|info| info.name)),
            }
        }
        for depth in [1, 30] {
            probe(&debian(name, Limit::Depth(depth)), &Control::default()).unwrap();
        }
    }
}

#[test]
#[ignore = "needs Debian's stockfish, glaurung, ethereal-chess and toga2"]
fn each_plays_the_embedded_engine_without_a_forfeit() {
    let ours = Player::new(ParamSet::default(), Limit::Nodes(1000));
    let standard = game(START, "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6");
    let chess960 =
        game("rk2nbqr/pppb1ppp/3p1n2/4p3/4P3/3P1N2/PPPB1PPP/RK2NBQR w KQkq - 0 5", "O-O-O");
    let mut table = Table::new();
    for name in ["stockfish", "glaurung", "ethereal-chess", "toga2"] {
        let theirs = debian(name, Limit::Depth(4));
        for opening in [&standard, &chess960].into_iter().take(if name == "toga2" { 1 } else { 2 })
        {
            let adjudication = Adjudication::default();
            let setup = PairSetup { adjudication, ..setup([&ours, &theirs], opening) };
            let pair = table.play_pair(&setup, &Control::default()).unwrap();
            check_pair(&setup, &pair).unwrap();
            for game in pair.games {
                assert!(!game.ending.is_forfeit(), "{name}: {}", game.report);
                assert!(
                    game.moves.iter().any(|played| played.depth == 4 && played.score.is_some())
                );
            }
        }
    }
}
