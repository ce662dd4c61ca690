//! Engines that cannot play at all.

use std::time::Duration;

use rokade_arena::{Limit, OptionKind, PairSetup, PlayError, Player, SetupError, Table, probe};
use rokade_chess::Game;
use rokade_engine::Control;

use crate::mock::{NODES, clock, mock, setup, try_play, uci, with, wrapped};

/// The error that both the probe and a table give.
fn refusal(player: &Player) -> SetupError {
    let error = probe(player, &Control::default()).unwrap_err();
    match try_play(&mut Table::new(), &setup([&mock(&[], NODES), player], &Game::default())) {
        Err(PlayError::Setup(same)) => assert_eq!(same.to_string(), error.to_string()),
        other => panic!("{other:?}"),
    }
    error
}

#[test]
fn the_probe_gives_the_name_and_the_options() {
    let info = probe(&mock(&[], NODES), &Control::default()).unwrap();
    assert_eq!((&*info.name, info.options.len()), ("Mock", 9));
    let seed = &info.option("random seed").unwrap().kind;
    assert_eq!(*seed, OptionKind::Spin { default: 0, min: 0, max: 1_000_000 });
}

#[test]
fn a_program_that_does_not_start_is_a_set_up_error() {
    let error = refusal(&uci("/no/such/engine", &[], NODES)).to_string();
    assert!(error.starts_with("/no/such/engine does not start: No such file"), "{error}");

    let error = refusal(&wrapped("echo no network >&2; exit 7", NODES));
    assert!(error.to_string().starts_with("sh ended (exit status: 7) before it said uciok"));
    assert_eq!(error.log(), "no network");
}

#[test]
#[ignore = "needs 30 seconds"]
fn a_program_that_never_says_uciok_is_a_set_up_error() {
    let error = probe(&wrapped("cat", NODES), &Control::default()).unwrap_err();
    assert!(error.to_string().starts_with("sh did not say uciok within 30 s"), "{error}");
}

#[test]
fn a_bad_option_is_a_set_up_error_that_says_what_would_do() {
    for (name, value, expected) in [
        ("RandomSeed", "1", r#"has no option "RandomSeed"; the nearest is "Random Seed""#),
        ("Greed\nquit", "1", r#"has no option "Greed\nquit"; the nearest is "Greed""#),
        ("greed", "101", r#"Greed set to "101"; it takes a whole number from 0 to 100"#),
        ("Greed", "1.5", "a whole number from 0 to 100"),
        ("Style", "Wild", "one of Solid, Very Wild"),
        ("Ponder", "yes", "true or false"),
        ("Ponder", "TRUE", "leave Ponder out"),
        ("EvalFile", "a\nquit", "one line of text, with no control characters"),
        ("EvalFile", "a\rquit", "one line of text, with no control characters"),
    ] {
        let error = refusal(&with(&mock(&[], NODES), &[(name, value)])).to_string();
        assert!(error.starts_with("Mock ") && error.ends_with(expected), "{error}");
    }
    let error = refusal(&Player { threads: 5, ..mock(&[], NODES) }).to_string();
    assert!(
        error.ends_with(r#"Threads set to "5"; it takes a whole number from 1 to 4"#),
        "{error}"
    );
}

#[test]
fn chess960_needs_an_engine_that_has_it() {
    let (player, opening) = (mock(&["options=none"], NODES), Game::default());
    let setup = PairSetup { chess960: true, ..setup([&player; 2], &opening) };
    let error = try_play(&mut Table::new(), &setup).unwrap_err();
    assert!(matches!(&error, PlayError::Setup(e) if e.to_string().contains("UCI_Chess960")));
}

#[test]
fn an_engine_that_ignores_its_limit_is_refused_with_the_reason() {
    for (fault, limit, reason) in [
        ("fault=shallow", NODES, "`go nodes`: asked for 200000, it answered at depth 1 after 20"),
        ("fault=endless", NODES, "`go nodes`: asked for 100, it searched on past"),
        ("fault=endless", Limit::Depth(9), "`go depth`: asked for 4, it searched on to"),
    ] {
        let error = probe(&mock(&[fault], limit), &Control::default()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("Mock ignores {reason}")), "{error}");
        probe(&mock(&[fault], clock("1")), &Control::default()).unwrap();
    }
}

#[test]
fn an_engine_that_reports_no_nodes_or_fails_in_its_search_passes_the_probe() {
    for arg in
        ["info=info depth 1", "info=", "fault=exit", "fault=quit", "fault=illegal", "fault=hang"]
    {
        assert_eq!(probe(&mock(&[arg], NODES), &Control::default()).unwrap().name, "Mock", "{arg}");
    }
}

#[test]
fn an_engine_that_overruns_every_move_time_is_refused() {
    let limit = Limit::MoveTime(Duration::from_millis(5));
    let tried = |args: &[&str]| probe(&mock(args, limit), &Control::default());
    let error = tried(&["fault=late", "delay=150"]).unwrap_err().to_string();
    assert!(error.starts_with("Mock ignores `go movetime`: asked for 5 ms"), "{error}");
    tried(&[]).unwrap();
    tried(&["fault=exit"]).unwrap();
}
