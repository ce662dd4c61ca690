//! Where games end, as `check_pair` sees it. Games are played under the same referee.

use rokade_arena::Ending::{self, DrawAdjudication, Resignation, TimeForfeit};
use rokade_arena::{Adjudication, Fault, Limit};
use rokade_chess::GameResult::{self, BlackWins, Draw, WhiteWins};
use rokade_chess::Move;

use crate::fixtures::{START, check, game, mate_score, record};

const NODES: [Limit; 2] = [Limit::Nodes(100); 2];

/// The fault in `line` from the standard start, under the rules `2,600` and `draw`.
fn fault(draw: &str, line: &str, result: GameResult, ending: Ending) -> Option<Fault> {
    let rules =
        Adjudication { resign: "2,600".parse().ok(), draw: draw.parse().ok(), syzygy_pieces: None };
    let opening = game(START, "");
    check(&opening, NODES, rules, &record(&opening, line, result, ending)).err().map(|e| e.fault)
}

#[test]
fn a_player_resigns_after_its_own_move_once_both_have_seen_enough() {
    let resigns = |line: &str, result| fault("", line, result, Resignation);
    assert_eq!(resigns("e4:600 e5:-600 d4:700 d5:-900", WhiteWins), None);
    assert_eq!(resigns("e4:-600 e5:600 d4:-600 d5:600 c4:-600", BlackWins), None);
    let (mates, mated) = (mate_score(5), mate_score(-4));
    assert_eq!(resigns(&format!("e4:{mates} e5:{mated} d4:600 d5:{mated}"), WhiteWins), None);

    for too_early in [
        "e4:600 e5:-600 d4:600",
        "e4:-600 e5:600 d4:-600 d5:600",
        "e4:600 e5:-599 d4:600 d5:-600",
        "e4:600 e5:-600 d4 d5:-600 c4:600 c5:-600",
    ] {
        assert_eq!(resigns(too_early, WhiteWins), Some(Fault::NotOver(Resignation)), "{too_early}");
    }
    let too_late = "e4:600 e5:-600 d4:600 d5:-600 c4:600 c5:-600";
    assert_eq!(resigns(too_late, WhiteWins), Some(Fault::PlayedOn(Resignation)));
    let wrong_way = resigns("e4:600 e5:-600 d4:600 d5:-600", BlackWins);
    assert_eq!(wrong_way, Some(Fault::WrongResult(WhiteWins, Resignation)));
}

#[test]
fn a_draw_needs_its_move_number_and_level_scores_since_the_last_pawn_move() {
    let draws = |rule, line| fault(rule, line, Draw, DrawAdjudication);
    let not_over = Some(Fault::NotOver(DrawAdjudication));
    assert_eq!(draws("0,2,20", "Nf3:20 Nf6:-20 Nc3:0 Nc6:5"), None);
    assert_eq!(draws("0,2,20", "Nf3:21 Nf6:-20 Nc3:0 Nc6:5"), not_over);
    assert_eq!(draws("0,2,20", "Nf3:0 Nf6 Nc3:0 Nc6:0 Nd4:0"), not_over);
    assert_eq!(draws("0,2,20", "Nf3:0 e6:0 Nc3:0 Nc6:0"), not_over);
    assert_eq!(draws("0,2,20", "Nf3:0 e6:0 Nc3:0 Nc6:0 Nd4:0"), None);
    assert_eq!(draws("3,2,20", "Nf3:0 Nf6:0 Nc3:0 Nc6:0 Nd4:0"), not_over);
    assert_eq!(draws("3,2,20", "Nf3:0 Nf6:0 Nc3:0 Nc6:0 Nd4:0 Nd5:0"), None);
}

#[test]
fn the_rules_of_chess_come_before_adjudication() {
    let line = "f3:600 e5:600 g4:600 Qh4:-600";
    assert_eq!(fault("", line, BlackWins, Ending::Checkmate), None);
    let wrong = Fault::WrongResult(BlackWins, Ending::Checkmate);
    assert_eq!(fault("", line, WhiteWins, Resignation), Some(wrong));
}

#[test]
fn the_openings_own_moves_count_towards_a_repetition() {
    let opening = game(START, "Nf3 Nf6 Ng1 Ng8");
    let repeated = record(&opening, "Nf3 Nf6 Ng1 Ng8", Draw, Ending::Repetition);
    assert_eq!(check(&opening, NODES, Adjudication::NONE, &repeated), Ok(()));
    assert!(check(&game(START, ""), NODES, Adjudication::NONE, &repeated).is_err());
}

#[test]
fn only_a_player_with_a_clock_can_forfeit_and_only_on_its_turn() {
    let opening = game(START, "");
    let clock = Limit::Clock("1".parse().unwrap());
    let flags = |limits, result, ending| {
        let record = record(&opening, "e4", result, ending);
        check(&opening, limits, Adjudication::NONE, &record).err().map(|e| (e.game, e.fault))
    };
    assert_eq!(flags([clock; 2], WhiteWins, TimeForfeit), None);
    let wrong = Fault::WrongResult(WhiteWins, TimeForfeit);
    assert_eq!(flags([clock; 2], BlackWins, TimeForfeit), Some((0, wrong)));
    let no_clock = Fault::NotOver(TimeForfeit);
    assert_eq!(flags([clock, NODES[0]], WhiteWins, TimeForfeit), Some((0, no_clock)));
    assert_eq!(flags([NODES[0], clock], WhiteWins, TimeForfeit), Some((1, no_clock)));
    for ending in [Ending::Crash, Ending::IllegalMove, Ending::Checkmate] {
        assert_eq!(flags([clock; 2], WhiteWins, ending), Some((0, Fault::NotOver(ending))));
    }
}

#[test]
fn an_illegal_move_is_reported_with_its_place() {
    let opening = game(START, "");
    let mut record = record(&opening, "f3 e5 g4 Qh4", BlackWins, Ending::Checkmate);
    record.moves[2].mv = Move::from_bits(0xffff);
    let error = check(&opening, NODES, Adjudication::NONE, &record).unwrap_err();
    assert_eq!(error.to_string(), "game 1 of the pair, after 2 plies: the next move is not legal");
}
