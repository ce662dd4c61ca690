//! Engines that fail during a game.

use std::thread;
use std::time::Duration;

use rokade_arena::{
    DecodeError, Ending, Fault, GameRecord, Limit, PairRecord, PgnHeader, Player, Table,
    check_game, write_pgn,
};
use rokade_chess::{Game, GameResult};
use rokade_engine::ParamSet;

use crate::fixtures::game;
use crate::mock::{Log, NODES, clock, mock, play, setup, try_play, wrapped};

fn summary(game: &GameRecord) -> (GameResult, Ending, usize) {
    (game.result, game.ending, game.moves.len())
}

fn as_white(player: &Player) -> GameRecord {
    play(&mut Table::new(), [player, &mock(&[], NODES)])
}

#[test]
fn an_engine_that_exits_forfeits_with_its_last_words_and_is_restarted() {
    let (sound, mut table) = (mock(&[], NODES), Table::new());
    for (at, plies) in [("at=1", 1), ("at=1", 1), ("at=3", 5), ("at=3", 5)] {
        let game = play(&mut table, [&sound, &mock(&["fault=exit", at], clock("600"))]);
        assert_eq!(summary(&game), (GameResult::WhiteWins, Ending::Crash, plies));
        assert!(
            game.report.starts_with("the engine ended (exit status: 3) in "),
            "{}",
            game.report
        );
        assert!(game.report.ends_with("mock: \u{fffd}[31mout of luck"), "{}", game.report);
    }
}

#[test]
fn an_exit_is_noticed_between_moves_and_when_a_child_holds_the_pipes() {
    let game = as_white(&mock(&["fault=quit"], clock("600")));
    assert_eq!(summary(&game), (GameResult::BlackWins, Ending::Crash, 2));
    let game = as_white(&wrapped("sleep 600 & exec $0 fault=exit", clock("600")));
    assert_eq!(summary(&game), (GameResult::BlackWins, Ending::Crash, 0));
}

#[test]
fn a_report_keeps_the_end_of_a_megabyte_of_error_output() {
    let script = "$0 fault=exit; head -c 1000000 /dev/zero >&2; printf '\\nlast words' >&2";
    let report = as_white(&wrapped(script, NODES)).report;
    assert!(report.len() <= 2048 && report.ends_with("readyok\nlast words"), "{report}");
}

#[test]
fn a_silent_or_endless_search_without_a_clock_is_a_stall() {
    thread::scope(|scope| {
        for (fault, limit) in [
            ("fault=hang", NODES),
            ("fault=endless", NODES),
            ("fault=flood", Limit::MoveTime(Duration::from_millis(10))),
        ] {
            scope.spawn(move || {
                let game = as_white(&mock(&[fault], limit));
                assert_eq!(summary(&game), (GameResult::BlackWins, Ending::Stall, 0));
            });
        }
    });
}

#[test]
fn a_flag_fall_ends_any_search_and_loses_only_if_the_opponent_could_mate() {
    for (fault, fen, result) in [
        ("fault=hang", "8/8/3rk3/8/8/2K5/8/8 b - -", GameResult::Draw),
        ("fault=flood", "8/8/8/4k3/4p3/4N3/4K3/8 b - -", GameResult::WhiteWins),
    ] {
        let players = [&mock(&[], NODES), &mock(&[fault], clock("0.05"))];
        let game = try_play(&mut Table::new(), &setup(players, &game(fen, ""))).unwrap();
        assert_eq!(summary(&game), (result, Ending::TimeForfeit, 0));
    }
}

#[test]
fn a_late_reply_loses_on_time_and_never_reaches_the_next_game() {
    let (log, mut table, sound) = (Log::new(), Table::new(), mock(&[], NODES));
    let hurried = mock(&["fault=late", "delay=300", &log.arg()], clock("0.01"));
    let game = play(&mut table, [&hurried, &sound]);
    assert_eq!(summary(&game), (GameResult::BlackWins, Ending::TimeForfeit, 0));

    let patient = Player { limit: clock("600"), ..hurried };
    let game = play(&mut table, [&mock(&["fault=exit", "at=2"], NODES), &patient]);
    assert_eq!(summary(&game), (GameResult::BlackWins, Ending::Crash, 2));
    assert_eq!(log.after("started").len(), 2);
}

#[test]
fn an_overrun_within_the_margin_is_no_loss_and_no_negative_clock_is_sent() {
    let log = Log::new();
    let slow = mock(&["fault=late", "delay=150", &log.arg()], clock("0.01"));
    let slow = Player { time_margin: Duration::from_secs(60), ..slow };
    let game = play(&mut Table::new(), [&slow, &mock(&["fault=exit", "at=2"], NODES)]);
    assert_eq!(summary(&game), (GameResult::WhiteWins, Ending::Crash, 3));
    assert_eq!(log.after("go "), ["wtime 10", "wtime 1"]);
}

#[test]
fn the_last_move_of_a_period_cannot_use_the_next_period() {
    let slow = mock(&["fault=late", "delay=1500", "at=2"], clock("2/1"));
    assert_eq!(summary(&as_white(&slow)), (GameResult::BlackWins, Ending::TimeForfeit, 2));
}

#[test]
fn the_clock_starts_after_readyok() {
    let slow = mock(&["newgame=2000"], clock("1+0.01"));
    let game = play(&mut Table::new(), [&slow, &mock(&["fault=exit"], NODES)]);
    assert_eq!(summary(&game), (GameResult::WhiteWins, Ending::Crash, 1));
}

#[test]
fn an_illegal_move_forfeits_and_is_named_only_in_a_safe_comment() {
    for (text, shown) in
        [("move=a1a1", "a1a1"), ("move=", "(none)"), ("move=}\x1b[1;e2e4", "???1?e2e4")]
    {
        let game = as_white(&mock(&["fault=illegal", text], NODES));
        assert_eq!(summary(&game), (GameResult::BlackWins, Ending::IllegalMove, 0));
        let header = PgnHeader { event: "", site: "", date: "", round: "", white: "", black: "" };
        let mut pgn = String::new();
        write_pgn(&mut pgn, &header, &Game::default(), false, [NODES; 2], &game);
        let movetext = format!("]\n\n{{White makes an illegal move: {shown}}} 0-1\n\n");
        assert!(pgn.ends_with(&movetext), "{pgn}");
    }
}

fn forfeit(ending: Ending, report: &str) -> GameRecord {
    GameRecord { moves: Vec::new(), result: GameResult::BlackWins, ending, report: report.into() }
}

#[test]
fn the_check_accepts_only_forfeits_that_the_side_to_move_can_have() {
    let embedded = Player::new(ParamSet::default(), NODES);
    let (untimed, timed, opening) = (mock(&[], NODES), mock(&[], clock("1")), Game::default());
    for (white, possible) in [
        (&embedded, &[][..]),
        (&untimed, &[Ending::IllegalMove, Ending::Crash, Ending::Stall]),
        (&timed, &[Ending::TimeForfeit, Ending::IllegalMove, Ending::Crash]),
    ] {
        let check = |game| check_game(&setup([white, &untimed], &opening), &game);
        let accepted = Ending::ALL.iter().copied().filter(|&e| check(forfeit(e, "")).is_ok());
        assert_eq!(accepted.collect::<Vec<_>>(), possible);
    }
    let won = GameRecord { result: GameResult::WhiteWins, ..forfeit(Ending::Crash, "") };
    let fault = check_game(&setup([&untimed; 2], &opening), &won).unwrap_err().fault;
    assert_eq!(fault, Fault::WrongResult(GameResult::BlackWins, Ending::Crash));
}

#[test]
fn a_report_is_no_part_of_the_play() {
    let pair = |report| PairRecord { games: [(); 2].map(|()| forfeit(Ending::Crash, report)) };
    assert!(pair("one").same_play(&pair("another")));
    assert_eq!(pair("one").play_digest(), pair("another").play_digest());
}

#[test]
fn a_stored_report_is_short_and_printable_and_goes_with_a_forfeit() {
    let long = forfeit(Ending::Stall, &format!("\x07\n{}", "é".repeat(2000)));
    let stored = GameRecord::decode(&long.encode()).unwrap().report;
    assert_eq!(stored, format!("\u{fffd}\n{}", "é".repeat(1022)));

    let decode = |ending, length: &[u8], report: &[u8]| {
        GameRecord::decode(&[&forfeit(ending, "").encode(), length, report].concat()).err()
    };
    assert_eq!(decode(Ending::Crash, &[0x80, 16], &[b'x'; 2048]), None);
    for error in [
        decode(Ending::Crash, &[0x81, 16], &[b'x'; 2049]),
        decode(Ending::Checkmate, &[1], b"x"),
        decode(Ending::Crash, &[1], b"\x1b"),
        decode(Ending::Crash, &[1], b"\xff"),
        decode(Ending::Crash, &[2], b"x"),
    ] {
        assert_eq!(error, Some(DecodeError::Damaged));
    }
}
