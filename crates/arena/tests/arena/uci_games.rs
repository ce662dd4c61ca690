//! What UCI players are sent, and what is made of their answers.

use rokade_arena::{Adjudication, Ending, Limit, PairSetup, Player, Table, check_pair};
use rokade_chess::Game;
use rokade_engine::{Control, ParamSet};

use crate::fixtures::{START, game};
use crate::mock::{Log, NODES, clock, mock, play, setup, try_play, with};

#[test]
fn a_uci_player_meets_the_embedded_engine_with_either_colour() {
    let (ours, theirs) = (Player::new(ParamSet::default(), Limit::Nodes(1000)), mock(&[], NODES));
    let opening = game(START, "e4 e5");
    let (setup, mut table) = (setup([&ours, &theirs], &opening), Table::new());
    let pair = table.play_pair(&setup, &Control::default()).unwrap();
    check_pair(&setup, &pair).unwrap();
    assert_eq!(pair.games.each_ref().map(|game| game.ending), [Ending::Checkmate; 2]);
    assert_eq!(pair.half_points(), [2, 2]);
    assert!(pair.same_play(&table.play_pair(&setup, &Control::default()).unwrap()));
}

#[test]
fn an_engine_is_set_up_and_asked_in_the_usual_words() {
    let log = Log::new();
    let options =
        [("random SEED", "+7"), ("Style", "very wild"), ("Clear Hash", ""), ("hash", "2")];
    let (white, black) = (with(&mock(&[&log.arg()], NODES), &options), mock(&[], NODES));
    let opening = game(START, "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6");
    try_play(&mut Table::new(), &setup([&white, &black], &opening)).unwrap();
    let expected = [
        "uci",
        "setoption name Threads value 1",
        "setoption name Hash value 2",
        "setoption name Random Seed value 7",
        "setoption name Style value Very Wild",
        "setoption name Clear Hash",
        "isready",
        "ucinewgame",
        "isready",
        "position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 g8f6",
        "go nodes 100",
    ];
    assert_eq!(log.after("")[1..=expected.len()], expected);
}

#[test]
fn go_gives_the_limit_or_both_clocks() {
    let movetime = Limit::MoveTime(std::time::Duration::from_millis(250));
    for (white, black, expected) in [
        (Limit::Depth(3), clock("60"), "depth 3"),
        (movetime, NODES, "movetime 250"),
        (clock("60+1"), clock("30+0.5"), "wtime 61000 btime 30500 winc 1000 binc 500"),
        (clock("40/60"), clock("20/30"), "wtime 60000 btime 30000 movestogo 40"),
        (clock("60+1"), NODES, "wtime 61000 winc 1000"),
    ] {
        let log = Log::new();
        let white = mock(&[&log.arg(), "options=none"], white);
        play(&mut Table::new(), [&white, &mock(&["fault=exit"], black)]);
        assert_eq!(log.after("go "), [expected]);
        assert_eq!(log.after("setoption"), [""; 0]);
    }
}

#[test]
fn chess960_is_switched_on_and_castles_by_taking_the_rook() {
    let log = Log::new();
    let (white, black) = (mock(&[&log.arg()], NODES), mock(&[], NODES));
    let opening = game("1r2k1r1/pppppppp/8/8/8/8/PPPPPPP1/R3K1RR w GQkq - 0 1", "O-O-O O-O");
    let game = try_play(&mut Table::new(), &setup([&white, &black], &opening)).unwrap();
    assert!(!game.ending.is_forfeit(), "{}", game.report);
    assert_eq!(log.after("setoption name UCI_Chess960 "), ["value true"]);
    let position = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPP1/R3K1RR w GAgb - 0 1 moves e1a1 e8g8";
    assert_eq!(log.after("position fen ")[0], position);
}

#[test]
fn odd_lines_a_flood_on_stderr_and_a_second_bestmove_change_nothing() {
    let (plain, mut table) = (mock(&[], NODES), Table::new());
    let expected = play(&mut table, [&plain, &plain]);
    assert!(!expected.ending.is_forfeit(), "{}", expected.report);
    for fault in ["fault=noisy", "fault=twice", "fault=echo"] {
        let game = play(&mut table, [&mock(&[fault], NODES), &plain]);
        assert!(game.same_play(&expected), "{fault}: {}", game.report);
    }
}

#[test]
fn no_adjudication_rests_on_a_bound_a_second_line_or_no_score() {
    let opening = Game::default();
    for (info, resigns) in [
        ("info=info depth 9 score cp -900", true),
        ("info=info depth 9 score cp -900 lowerbound", false),
        ("info=info depth 9 multipv 2 score cp -900", false),
        ("info=info depth 9", false),
    ] {
        let player = mock(&[info], NODES);
        let adjudication = Adjudication::default();
        let setup = PairSetup { adjudication, ..setup([&player, &player], &opening) };
        let game = try_play(&mut Table::new(), &setup).unwrap();
        assert_eq!(game.ending == Ending::Resignation, resigns, "{info}");
        assert!(game.moves.iter().all(|played| played.score.is_some() == resigns), "{info}");
    }
}

#[test]
fn a_transcript_has_both_engines_in_order_with_times_and_directions() {
    let (log, mut table) = (Log::new(), Table::new());
    let players = [&mock(&[], NODES), &mock(&["fault=exit"], NODES)];
    table.keep_transcripts(Some(log.path().to_owned()));
    play(&mut table, players);
    let lines = log.after("");
    let mut traffic = lines.iter().map(|line| line.split_once(' ').unwrap());
    assert!(traffic.clone().all(|(time, _)| time.parse::<f64>().unwrap() > 1e9));
    for expected in [
        "White > uci",
        "White < readyok",
        "Black > uci",
        "White > go nodes 100",
        "White < bestmove",
        "Black > position startpos moves",
        "Black ! mock: \u{fffd}[31mout of luck",
        "Black # the engine ended",
    ] {
        assert!(traffic.any(|(_, line)| line.starts_with(expected)), "{expected} in {lines:#?}");
    }
    table.keep_transcripts(None);
    play(&mut table, players);
    assert_eq!(log.after(""), lines);
}
