//! The corners of the rules.

use rokade_chess::{
    Color::{Black, White},
    Game, IllegalMove, Move,
    Outcome::{self, *},
    Position,
};

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

/// The game must go on until its last move, and then stand at `end` with `outcome`.
fn assert_game(start: &str, moves: &str, end: &str, outcome: Option<Outcome>) {
    let mut game = Game::new(position(start));
    for san in moves.split_whitespace() {
        assert_eq!(game.outcome(), None, "before {san}");
        game.try_play(game.position().parse_san(san).unwrap()).unwrap();
    }
    assert_eq!(game.position().to_string(), end);
    assert_eq!(game.outcome(), outcome);
}

#[test]
fn illegal_en_passant_does_not_make_a_new_position() {
    assert_game(
        "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1",
        "h5 Rh6 Rh7 Re6 Rg7 Rh6 Rh7 Re6 Rg7",
        "6k1/1p2p1r1/rP1pR3/2pP1pPp/p1P2P1P/R5K1/8/8 w - - 8 6",
        Some(Repetition),
    );
}

#[test]
fn start_position_counts_as_the_first_occurrence() {
    assert_game(
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 8 5",
        Some(Repetition),
    );
}

#[test]
fn lost_castling_right_makes_a_new_position() {
    assert_game(
        "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1",
        "Rh2 Ra7 Rh1 Ra8 Rh2 Ra7 Rh1 Ra8",
        "r3k3/8/8/8/8/8/8/4K2R w - - 8 5",
        None,
    );
}

#[test]
fn mate_on_the_hundredth_ply_wins() {
    assert_game(
        "7k/8/6K1/8/8/8/8/R7 w - - 99 80",
        "Ra8#",
        "R6k/8/6K1/8/8/8/8/8 b - - 100 80",
        Some(Checkmate { winner: White }),
    );
}

#[test]
fn any_other_hundredth_ply_draws() {
    assert_game(
        "7k/8/6K1/8/8/8/8/R7 w - - 99 80",
        "Ra7",
        "7k/R7/6K1/8/8/8/8/8 b - - 100 80",
        Some(FiftyMoves),
    );
}

#[test]
fn bishops_on_one_colour_cannot_mate() {
    assert_game(
        "8/6k1/8/8/4B3/3B4/8/1K6 w - - 0 1",
        "",
        "8/6k1/8/8/4B3/3B4/8/1K6 w - - 0 1",
        Some(InsufficientMaterial),
    );
}

#[test]
fn knight_against_knight_can_still_mate() {
    assert_game("8/6k1/5n2/8/8/3N4/8/1K6 w - - 0 1", "", "8/6k1/5n2/8/8/3N4/8/1K6 w - - 0 1", None);
}

#[test]
fn no_move_without_check_is_stalemate() {
    assert_game(
        "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1",
        "Qf7",
        "7k/5Q2/6K1/8/8/8/8/8 b - - 1 1",
        Some(Stalemate),
    );
}

#[test]
fn check_may_be_blocked() {
    assert_game(
        "4k3/7p/8/8/1b6/8/8/3QK3 w - - 0 1",
        "Qd2 Bxd2+ Kxd2",
        "4k3/7p/8/8/8/8/3K4/8 b - - 0 2",
        None,
    );
}

#[test]
fn queen_move_keeps_the_right_to_castle() {
    assert_game(
        "r3k3/8/8/8/8/8/8/3QK2R w Kq - 0 1",
        "Qc2 Kd7 O-O",
        "r7/3k4/8/8/8/8/2Q5/5RK1 b - - 3 2",
        None,
    );
}

#[test]
fn under_promotion_can_mate() {
    assert_game(
        "6nr/5Ppk/6pp/8/8/8/8/K7 w - - 0 1",
        "f8=N#",
        "5Nnr/6pk/6pp/8/8/8/8/K7 b - - 0 1",
        Some(Checkmate { winner: White }),
    );
}

#[test]
fn four_field_fen_keeps_its_en_passant_square() {
    assert_game(
        "rnbqkbnr/ppp2ppp/8/3Pp3/8/8/PPPP1PPP/RNBQKBNR w KQkq e6",
        "dxe6",
        "rnbqkbnr/ppp2ppp/4P3/8/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        None,
    );
}

#[test]
fn king_may_stay_put_when_castling_in_chess960() {
    assert_game("6kr/8/8/8/8/8/8/4K3 b h - 0 1", "O-O", "5rk1/8/8/8/8/8/8/4K3 w - - 1 2", None);
}

#[test]
fn bare_king_cannot_win_on_time() {
    let position = position("8/8/3rk3/8/8/2K5/8/8 b - -");
    assert!(!position.can_mate(White) && position.can_mate(Black));
}

#[test]
fn lone_minor_piece_can_win_on_time_only_if_the_opponent_could_help() {
    for (fen, can_mate) in [
        ("8/8/8/4k3/4p3/4N3/4K3/8 b - -", true),
        ("r7/8/8/4k3/8/4N3/4K3/8 b - -", true),
        ("q7/8/8/4k3/8/4N3/4K3/8 b - -", false),
        ("n7/8/8/4k3/8/4B3/4K3/8 b - -", true),
        ("b7/8/8/4k3/8/4B3/4K3/8 b - -", true),
        ("1b6/8/8/4k3/8/4B3/4K3/8 b - -", false),
        ("r7/8/8/4k3/8/4B3/4K3/8 b - -", false),
    ] {
        assert_eq!(position(fen).can_mate(White), can_mate, "{fen}");
    }
}

#[test]
fn castling_may_not_uncover_a_check_along_the_back_rank() {
    assert!(position("4k3/8/8/8/8/8/8/rR2K3 w B -").parse_san("O-O-O").is_err());
    assert!(position("4k3/8/8/8/8/8/8/nR2K3 w B -").parse_san("O-O-O").is_ok());
}

#[test]
fn illegal_move_leaves_the_game_as_it_was() {
    let mut game = Game::default();
    assert_eq!(game.try_play(Move::NONE), Err(IllegalMove(Move::NONE)));
    assert_eq!(game, Game::default());
}

#[test]
fn counters_stop_at_their_limit() {
    let before = position("r3k3/8/8/8/8/8/8/4K3 b - - 65535 65535");
    let after = before.play(before.parse_san("Ra7").unwrap());
    assert_eq!((after.halfmove_clock(), after.fullmove_number()), (65_535, 65_535));
}
