//! Adjudication by tables. A process has one set for good, so the tests that must do without ask
//! for more pieces than the shared set has.

use std::fs;
use std::path::{Path, PathBuf};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng as _};
use rokade_arena::{
    Adjudication, Ending, Fault, Limit, PairSetup, PlayError, Player, Syzygy, Table,
};
use rokade_chess::{Game, GameResult, Position};
use rokade_engine::{Control, ParamSet};

use crate::fixtures::{check, game, record};

const LIMIT: Limit = Limit::Nodes(2000);
const WORST_FIRST: [GameResult; 3] =
    [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];

fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/syzygy")
}

fn by_tables(pieces: u8) -> Adjudication {
    Adjudication { syzygy_pieces: Some(pieces), ..Adjudication::NONE }
}

fn play(opening: &Game, pieces: u8) -> Result<(GameResult, Ending, usize), PlayError> {
    let (player, adjudication) = (Player::new(ParamSet::default(), LIMIT), by_tables(pieces));
    let setup = PairSetup { players: [&player; 2], opening, chess960: false, adjudication };
    let game = Table::new().play_game(&setup, &Control::default())?;
    check(opening, [LIMIT; 2], adjudication, &game).unwrap();
    Ok((game.result, game.ending, game.moves.len()))
}

fn fault(fen: &str, line: &str, pieces: u8, result: GameResult) -> Option<Fault> {
    let opening = game(fen, "");
    let record = record(&opening, line, result, Ending::Tablebase);
    check(&opening, [LIMIT; 2], by_tables(pieces), &record).err().map(|error| error.fault)
}

#[test]
fn playing_without_the_tables_is_an_error() {
    let error = play(&Game::default(), 5).unwrap_err();
    assert!(matches!(error, PlayError::Syzygy(_)) && error.to_string().contains("5 pieces"));
}

#[test]
fn without_the_tables_the_check_knows_only_where_the_game_ends() {
    let fen = "r3k3/p7/8/8/8/8/7P/R3K3 w - - 3 40";
    for result in [GameResult::Draw, GameResult::WhiteWins] {
        assert_eq!(fault(fen, "Rxa7", 5, result), None);
        assert_eq!(fault(fen, "Rxa7 Rxa7", 5, result), Some(Fault::PlayedOn(Ending::Tablebase)));
        assert_eq!(fault(fen, "h3", 5, result), Some(Fault::NotOver(Ending::Tablebase)));
    }
}

#[test]
fn tables_wait_for_a_fresh_counter_and_for_castling_rights_to_go() {
    let not_over = Some(Fault::NotOver(Ending::Tablebase));
    let fen = "r3k3/8/8/8/8/8/7P/R3K3 w Q - 0 40";
    assert_eq!(fault(fen, "h3", 5, GameResult::Draw), not_over);
    assert_eq!(fault(fen, "Kd2 Kd7", 5, GameResult::Draw), not_over);
    assert_eq!(fault(fen, "Kd2 Kd7 h3", 5, GameResult::Draw), None);
}

#[test]
fn a_folder_without_sound_tables_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let error = |path: &Path| Syzygy::open(path).unwrap_err().to_string();
    assert!(error(&folder.path().join("absent")).starts_with("cannot read the Syzygy folder"));
    assert!(error(folder.path()).starts_with("KQvK.rtbw is not in"));
    for piece in "QRBNP".chars() {
        fs::write(folder.path().join(format!("K{piece}vK.rtbw")), [7; 80]).unwrap();
    }
    assert!(error(folder.path()).contains("KQvK.rtbw: it is not that Syzygy table"));
}

#[test]
#[ignore = "needs ../shared/syzygy"]
fn a_table_that_is_cut_short_or_misnamed_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let both = std::env::join_paths([folder.path(), &shared()]).unwrap();
    for name in ["KPvK.rtbw", "KRvKN.rtbw", "KPvKP.rtbw"] {
        let whole = fs::read(shared().join(name)).unwrap();
        let other = fs::read(shared().join("KQvKR.rtbw")).unwrap();
        for content in [&[], &whole[..16], &whole[..80], &whole[..whole.len() - 64], &other] {
            fs::write(folder.path().join(name), content).unwrap();
            let error = Syzygy::open(Path::new(&both)).unwrap_err().to_string();
            assert!(error.contains(name), "{error}");
        }
        fs::remove_file(folder.path().join(name)).unwrap();
    }
}

#[test]
#[ignore = "needs ../shared/syzygy"]
fn tables_end_a_game_at_the_first_position_that_they_know() {
    assert_eq!((Syzygy::open(&shared()), Syzygy::pieces()), (Ok(4), 4));
    for (fen, result, plies) in [
        ("4k3/8/4K3/4P3/8/8/8/8 b - - 0 1", GameResult::WhiteWins, 0),
        ("8/8/8/8/4p3/4k3/8/4K3 w - - 0 1", GameResult::BlackWins, 0),
        ("k7/8/K7/P7/8/8/8/8 w - - 0 1", GameResult::Draw, 0),
        ("8/8/8/8/6Pp/8/8/k4K2 b - - 0 1", GameResult::WhiteWins, 0),
        ("8/8/8/8/6Pp/8/8/k4K2 b - g3 0 1", GameResult::Draw, 0),
        ("4k2r/8/8/8/8/8/3q4/Q3K3 w - - 9 9", GameResult::WhiteWins, 1),
    ] {
        assert_eq!(play(&game(fen, ""), 4).unwrap(), (result, Ending::Tablebase, plies), "{fen}");
    }
}

#[test]
#[ignore = "needs ../shared/syzygy"]
fn with_the_tables_the_check_verifies_the_result() {
    Syzygy::open(&shared()).unwrap();
    let fen = "4k2r/8/8/8/8/8/3q4/Q3K3 w - - 9 9";
    assert_eq!(fault(fen, "Kxd2", 4, GameResult::WhiteWins), None);
    let wrong = Fault::WrongResult(GameResult::WhiteWins, Ending::Tablebase);
    assert_eq!(fault(fen, "Kxd2", 4, GameResult::Draw), Some(wrong));
}

#[test]
#[ignore = "needs ../shared/syzygy"]
fn each_result_is_the_best_of_those_one_move_later() {
    Syzygy::open(&shared()).unwrap();
    let result = |position: &Position| {
        let fen = position.to_string();
        let opening = game(fen.rsplitn(3, ' ').last().unwrap(), "");
        let is_right = |&result: &GameResult| {
            let record = record(&opening, "", result, Ending::Tablebase);
            check(&opening, [LIMIT; 2], by_tables(4), &record).is_ok()
        };
        let by_rules = opening.outcome().map(|outcome| outcome.result());
        by_rules.or_else(|| WORST_FIRST.into_iter().find(is_right)).unwrap()
    };
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let mut roll = |sides: usize| dice.next_u32() as usize % sides;
    let mut checked = 0;
    while checked < 3000 {
        let mut board = [b'1'; 64];
        for piece in [b"QRBNPqrbnp"[roll(10)], b"QRBNPqrbnp"[roll(10)], b'K', b'k'] {
            board[roll(64)] = piece;
        }
        let ranks: Vec<_> = board.chunks(8).map(String::from_utf8_lossy).collect();
        let close_up = |fen: String, run| fen.replace(&"1".repeat(run), &format!("{run}"));
        let board = (2..=8).rev().fold(ranks.join("/"), close_up);
        let Ok(position) = Position::from_fen(&format!("{board} w - -")) else { continue };
        let later =
            position.legal_moves().iter().map(|&mv| result(&position.play(mv))).collect::<Vec<_>>();
        if let Some(best) = WORST_FIRST.into_iter().rfind(|result| later.contains(result)) {
            assert_eq!(result(&position), best, "{position}");
            checked += 1;
        }
    }
}
