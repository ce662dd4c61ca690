use std::process::Command;
use std::time::Duration;

use rokade_arena::{
    Adjudication, Ending, GameRecord, Limit, PairSetup, PgnHeader, Player, Table, write_pgn,
};
use rokade_chess::GameResult::{BlackWins, Draw, WhiteWins};
use rokade_chess::pgn::Reader;
use rokade_chess::{Game, Move};
use rokade_engine::{Control, ParamSet};

use crate::fixtures::{START, game, mate_score, record};

const HEADER: PgnHeader<'static> = PgnHeader {
    event: "say \"hi\" \\\n",
    site: "?",
    date: "2026.01.31",
    round: "1.1",
    white: "dev",
    black: "base",
};

fn pgn(opening: &Game, limits: [Limit; 2], record: &GameRecord) -> String {
    let mut out = String::new();
    write_pgn(&mut out, &HEADER, opening, opening.start().is_chess960(), limits, record);
    out
}

/// A game for each ending, Chess960 castling on both wings, and some real games.
fn varied_games() -> Vec<(Game, GameRecord)> {
    let inner_rooks = "rr2k1r1/1ppppppp/8/8/8/8/1PPPPPPP/RR2K1R1 w GBgb - 0 1";
    let double_960 = "nqrbknbr/ppppp1pp/5p2/8/6P1/8/PPPPPP1P/RKNNBBQR w KQkq - 0 2";
    let scripted = [
        (START, "f3 e5 g4 Qh4", BlackWins, Ending::Checkmate),
        ("7k/8/5K2/6Q1/8/8/8/8 w - - 0 60", "Qg6", Draw, Ending::Stalemate),
        (START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", Draw, Ending::Repetition),
        ("7k/8/8/8/8/8/8/KR6 b - - 99 90", "Kg7:-900", Draw, Ending::FiftyMoves),
        ("7k/P7/8/8/8/8/8/K7 w - - 0 70", "a8=N:0", Draw, Ending::InsufficientMaterial),
        (inner_rooks, "O-O:700 O-O-O:-700", WhiteWins, Ending::Resignation),
        (inner_rooks, "O-O-O:0 O-O:0", Draw, Ending::DrawAdjudication),
        (START, "", BlackWins, Ending::TimeForfeit),
        ("8/8/3rk3/8/8/2K5/8/8 b - -", "", Draw, Ending::TimeForfeit),
        (START, "e4", WhiteWins, Ending::IllegalMove),
        (START, "e4 e5", BlackWins, Ending::Crash),
    ];
    let mut games = Vec::new();
    for (fen, line, result, ending) in scripted {
        games.push((game(fen, ""), record(&game(fen, ""), line, result, ending)));
    }
    let [a, b] = [100, 150].map(|nodes| Player::new(ParamSet::default(), Limit::Nodes(nodes)));
    for opening in [game(START, "e4 c5 Nf3"), game(double_960, ""), game(inner_rooks, "h3")] {
        let chess960 = opening.start().is_chess960();
        let adjudication = Adjudication::NONE;
        let setup = PairSetup { players: [&a, &b], opening: &opening, chess960, adjudication };
        let pair = Table::new().play_pair(&setup, &Control::default()).unwrap();
        games.extend(pair.games.map(|record| (opening.clone(), record)));
    }
    games
}

#[test]
fn a_game_has_its_tags_its_scores_and_its_ending() {
    let opening = game(START, "f3");
    let line = format!("e5:31 g4:-205 Qh4:{}", mate_score(1));
    let mut record = record(&opening, &line, BlackWins, Ending::Checkmate);
    record.moves[1].time = Duration::from_micros(45);
    record.moves[2].time = Duration::from_millis(1234);
    let expected = r#"[Event "say \"hi\" \\ "]
[Site "?"]
[Date "2026.01.31"]
[Round "1.1"]
[White "dev"]
[Black "base"]
[Result "0-1"]
[TimeControl "10+0.1"]
[Termination "normal"]
[PlyCount "4"]

1. f3 {book} 1... e5 {+0.31/9 0.0123s} 2. g4 {-2.05/9 0.000045s} 2... Qh4#
{+M1/9 1.23s, Black mates} 0-1

"#;
    assert_eq!(pgn(&opening, [Limit::Clock("10+0.1".parse().unwrap()); 2], &record), expected);
}

#[test]
fn a_mate_is_counted_in_plies() {
    let opening = game("7k/8/5K2/8/8/8/8/R7 w - - 0 1", "");
    let line = format!("Kg6:{} Kg8:{} Ra8:{}", 32_000 - 3, 2 - 32_000, 32_000 - 1);
    let record = record(&opening, &line, WhiteWins, Ending::Checkmate);
    let text = pgn(&opening, [Limit::Nodes(1); 2], &record);
    let scores: Vec<_> = text.split('{').skip(1).map(|comment| &comment[..4]).collect();
    assert_eq!(scores, ["+M3/", "-M2/", "+M1/"]);
}

#[test]
fn time_odds_and_chess960_get_their_tags() {
    let fen = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1";
    let opening = game(fen, "");
    let limits = [Limit::MoveTime(Duration::from_millis(50)), Limit::Nodes(9)];
    let text = pgn(&opening, limits, &record(&opening, "", BlackWins, Ending::TimeForfeit));
    let read = Reader::new(&text).next().unwrap().unwrap();
    let tags = ["Variant", "SetUp", "FEN", "WhiteTimeControl", "BlackTimeControl", "Termination"];
    let values = ["Chess960", "1", fen, "0.05/move", "-", "time forfeit"];
    assert_eq!(tags.map(|name| read.tag(name).unwrap()), values);
    assert!(text.ends_with("\n\n{White loses on time} 0-1\n\n"), "{text}");
}

#[test]
fn every_kind_of_game_reads_back_from_lines_under_80_columns() {
    for (opening, record) in varied_games() {
        let text = pgn(&opening, [Limit::Nodes(100); 2], &record);
        assert!(text.lines().all(|line| line.len() < 80 || line.starts_with("[FEN")), "{text}");
        let read = Reader::new(&text).next().unwrap().unwrap();
        let mut whole = opening;
        record.moves.iter().for_each(|played| whole.try_play(played.mv).unwrap());
        assert_eq!((read.game, read.result), (whole, Some(record.result)));
    }
}

#[test]
fn an_illegal_move_is_never_written() {
    let opening = game(START, "");
    let mut record = record(&opening, "e4 e5 d4", WhiteWins, Ending::IllegalMove);
    record.moves[1].mv = Move::NONE;
    let text = pgn(&opening, [Limit::Nodes(1); 2], &record);
    assert!(text.contains("1. e4 {0.0123s} {Black makes an illegal move} 1-0"), "{text}");
}

#[test]
#[ignore = "needs pgn-extract"]
fn pgn_extract_reads_every_kind_of_game_without_complaint() {
    let games = varied_games();
    let text: String =
        games.iter().map(|(o, record)| pgn(o, [Limit::Nodes(9); 2], record)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    let run = |program| Command::new(program).arg("--quiet").arg(file.path()).output();
    let output = run("pgn-extract").or_else(|_| run("/usr/games/pgn-extract")).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches("[Event ").count(), games.len());
}
