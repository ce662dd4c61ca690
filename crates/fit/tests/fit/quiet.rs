//! Which positions of a game are kept.

use rokade_arena::Ending;
use rokade_chess::Position;
use rokade_fit::{Format, LabelledGame, Totals, Writer};

use crate::fixtures::{Played, won_by_white};

fn one_move(fen: &str, san: &str, score: Option<i16>) -> Played {
    won_by_white(fen, vec![(Position::from_fen(fen).unwrap().parse_san(san).unwrap(), score)])
}

fn scores((opening, record): &Played) -> Vec<i16> {
    LabelledGame::quiet(opening, record).samples.iter().flat_map(|sample| sample.score).collect()
}

#[test]
fn score_is_from_whites_side() {
    assert_eq!(scores(&one_move("4k3/8/8/8/8/8/8/R3K3 w - -", "Kd2", Some(500))), [500]);
    assert_eq!(scores(&one_move("4k3/8/8/8/8/8/8/R3K3 b - -", "Kd7", Some(-480))), [480]);
}

#[test]
fn only_quiet_positions_are_kept() {
    for (case, fen, san, score, kept) in [
        ("no score", "4k3/8/8/8/8/8/8/R3K3 w - -", "Kd2", None, false),
        ("mate score", "4k3/8/8/8/8/8/8/R3K3 w - -", "Kd2", Some(31_990), false),
        ("mated score", "4k3/8/8/8/8/8/8/R3K3 b - -", "Kd7", Some(-31_990), false),
        ("check", "R3k3/8/8/8/8/8/8/4K3 b - -", "Kd7", Some(0), false),
        ("even capture played", "4k3/8/4p3/3p4/4P3/8/8/4K3 w - -", "exd5", Some(0), false),
        ("even capture declined", "4k3/8/4p3/3p4/4P3/8/8/4K3 w - -", "Kd2", Some(0), true),
        ("en passant played", "4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "exd6", Some(0), false),
        ("promotion played", "r3k3/2P5/8/8/8/8/8/4K3 w - -", "c8=Q", Some(0), false),
        ("safe promotion pending", "8/2P5/7k/8/8/8/8/4K3 w - -", "Kd2", Some(0), false),
        ("loose pawn", "4k3/8/8/3p4/8/8/8/3RK3 w - -", "Kf2", Some(0), false),
        ("guarded pawn", "4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "Kf2", Some(0), true),
        ("pinned guard", "4k3/8/4p3/3p4/8/8/8/3RRK2 w - -", "Kf2", Some(0), false),
        ("outnumbered guard", "3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Kf2", Some(0), false),
        ("castling", "4k3/8/8/8/8/8/8/R3K3 w Q -", "O-O-O", Some(0), true),
    ] {
        assert_eq!(scores(&one_move(fen, san, score)).len(), usize::from(kept), "{case}");
    }
}

#[test]
fn forfeited_games_and_foreign_moves_give_no_positions() {
    let (opening, mut record) = one_move("4k3/8/8/8/8/8/8/R3K3 w - -", "Kd2", Some(500));
    let mut writer = Writer::new(Vec::new(), Format::Text).unwrap();
    writer.write_game(&Default::default(), &record).unwrap();
    writer.write_game(&opening, &record).unwrap();
    for ending in [Ending::TimeForfeit, Ending::IllegalMove, Ending::Crash, Ending::Stall] {
        record.ending = ending;
        writer.write_game(&opening, &record).unwrap();
    }
    assert_eq!(writer.totals(), Totals { games: 1, positions: 1 });
    assert_eq!(writer.finish().unwrap(), b"4k3/8/8/8/8/8/8/R3K3 w - - 0 1 | 500 | 1.0\n");
}
