//! What the search finds, and that it finds it every time.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use rokade_chess::{Color, Outcome};
use rokade_engine::{EngineError, MAX_HASH_MB, ParamInfo, params};

use super::*;

fn best_san(game: &Game, result: SearchResult) -> String {
    game.position().san(result.best_move).to_string()
}

#[test]
fn mates_are_found_with_their_distance() {
    for (fen, san, moves) in [
        ("6nr/5Ppk/6pp/8/8/8/8/K7 w - -", "f8=N#", 1),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8#", 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "Ra6", 2),
        ("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - -", "Nf7+", 4),
        ("7k/8/6K1/8/8/8/8/R7 b - -", "Kg8", -1),
    ] {
        for threads in [1, 3] {
            let game = game(fen, "");
            let result = search(&mut engine_with(threads, &ParamSet::default()), &game, depth(18));
            assert_eq!((&*best_san(&game, result), result.score.mate_in()), (san, Some(moves)));
        }
    }
}

#[test]
fn position_without_a_move_has_no_result() {
    for fen in ["R6k/8/6K1/8/8/8/8/8 b - -", "7k/5Q2/6K1/8/8/8/8/8 b - -"] {
        assert_eq!(engine().search(&game(fen, ""), &depth(3), &Control::default()), None);
    }
}

#[test]
fn queen_or_rook_mates_a_bare_king_on_few_nodes() {
    for piece in ['Q', 'R'] {
        for board in ["8/8/8/4k3/8/8/8/KX6", "7K/8/8/8/3k4/8/8/6X1", "X7/8/2k5/8/8/8/8/4K3"] {
            for budget in [300, 1_000, 10_000] {
                let mut game =
                    game(&format!("{} b - -", board.replace('X', &piece.to_string())), "");
                play(&mut engine(), &mut game, nodes(budget), 200);
                let mate = Outcome::Checkmate { winner: Color::White };
                assert_eq!(game.outcome(), Some(mate), "{} at {budget} nodes", game.start());
            }
        }
    }
}

#[test]
fn losing_side_takes_a_third_repetition_of_the_games_history() {
    let (fen, cycle) = ("6nk/6pp/8/8/8/8/6PP/Q6K w - -", "Qb1 Nf6 Qa1");
    let twice = game(fen, &format!("{cycle} Ng8 {cycle}"));
    let result = search(&mut engine(), &twice, depth(6));
    assert_eq!((&*best_san(&twice, result), result.score.raw()), ("Ng8", 0));

    // A second occurrence is no draw yet, and the opponent will not allow a third.
    assert!(search(&mut engine(), &game(fen, cycle), depth(6)).score.raw() < -300);
}

#[test]
fn draws_by_rule_score_zero() {
    for fen in ["8/8/8/4k3/8/8/8/KR6 w - - 96 90", "8/8/8/4k3/8/8/8/KB6 w - -"] {
        assert_eq!(search(&mut engine(), &game(fen, ""), depth(8)).score.raw(), 0, "{fen}");
    }
}

#[test]
fn new_game_plays_exactly_as_a_fresh_engine() {
    let start = game(MIDDLEGAME, "");
    let fresh = play(&mut engine(), &mut start.clone(), nodes(2_000), 40);
    let mut used = engine();
    for other in [game(MIDDLEGAME, "O-O"), Game::default(), start.clone()] {
        play(&mut used, &mut other.clone(), nodes(30_000), 7);
        used.new_game();
        assert_eq!(play(&mut used, &mut start.clone(), nodes(2_000), 40), fresh);
    }
}

#[test]
fn new_parameters_play_exactly_as_in_a_fresh_engine() {
    let (start, textbook) = (game(MIDDLEGAME, ""), ParamSet::textbook());
    let mut used = engine();
    let before = play(&mut used, &mut start.clone(), nodes(2_000), 30);
    used.set_params(&textbook);
    let after = play(&mut used, &mut start.clone(), nodes(2_000), 30);
    assert_eq!(after, play(&mut engine_with(1, &textbook), &mut start.clone(), nodes(2_000), 30));
    assert_ne!(after, before);
}

#[test]
fn default_set_beats_the_textbook() {
    let mut won = 0;
    for (opening, default_side) in
        ["e4 e5", "d4 d5", "c4 c5"].into_iter().flat_map(|o| [(o, 0), (o, 1)])
    {
        let mut engines = [engine(), engine_with(1, &ParamSet::textbook())];
        let mut game = game(&Position::start().to_string(), opening);
        while game.outcome().is_none() {
            let mover = (game.moves().len() + default_side) % 2;
            play(&mut engines[mover], &mut game, nodes(2_000), 1);
        }
        won += i32::from(
            game.outcome() == Some(Outcome::Checkmate { winner: Color::ALL[default_side] }),
        );
    }
    assert!(won >= 5, "won {won} of 6");
}

/// The test profile has overflow checks on.
#[test]
fn no_values_within_range_overflow_or_crash() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for round in 0..24 {
        let mut params = ParamSet::default();
        for &ParamInfo { name, min, max, .. } in params::all() {
            let value = match round {
                0 => min,
                1 => max,
                2..14 => [min, max][rng.next_u32() as usize % 2],
                _ => min + (rng.next_u32() % (max - min + 1) as u32) as i32,
            };
            params.set(name, value.into()).unwrap();
        }
        let mut engine = engine_with(1 + round / 22, &params);
        for fen in [
            MIDDLEGAME,
            QUEENS,
            "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
            "6nk/6pp/8/8/8/QQQQQ3/QQQQRR2/KBBNN3 b - -",
            "8/PPPPPPPP/8/2k5/5K2/8/pppppppp/8 w - -",
            "8/8/4k3/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -",
        ] {
            for result in play(&mut engine, &mut game(fen, ""), nodes(5_000), 4) {
                assert!(result.depth >= 1 && result.score.raw().abs() < 32_000, "{result:?}");
            }
        }
    }
}

#[test]
fn resources_out_of_range_are_refused() {
    let make =
        |threads, hash_mb| Engine::new(EngineConfig { threads, hash_mb }, &ParamSet::default());
    assert!(matches!(make(0, 1), Err(EngineError::Threads(0))));
    assert!(matches!(make(1, 0), Err(EngineError::HashSize(0))));
    assert!(matches!(make(1, MAX_HASH_MB + 1), Err(EngineError::HashSize(_))));
}
