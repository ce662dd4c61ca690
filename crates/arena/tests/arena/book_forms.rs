//! A book gives the openings that its author meant, or is refused with the line.

use rokade_arena::Book;

use crate::fixtures::{START, book, read_book};

const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -";

#[test]
fn moves_after_a_position_are_played() {
    let expected = book("1. c4 e5 2. Nf3 * 1. d4 *");
    let epd = START.trim_end_matches(" 0 1");
    for line in [
        format!("{START} moves c2c4 e7e5 g1f3"),
        format!("{epd} moves c2c4 e7e5 g1f3"),
        format!("{epd} id \"a; moves a3\"; moves c4 e5 Nf3; bm Nc6;"),
        format!("{START} | MOVES: \"c2c4 e7e5 g1f3\""),
        format!("position fen {START} moves c2c4 e7e5 g1f3"),
        format!("fen {START} moves c2c4 e7e5 g1f3 # English"),
        "position startpos moves c2c4 e7e5 g1f3".to_owned(),
        "startpos moves c2c4 e7e5 g1f3".to_owned(),
        "```\nstartpos moves c2c4 e7e5 g1f3\n```".to_owned(),
        format!("{START} c4 e5 Nf3"),
        format!("{START}\tc2c4 e7e5 g1f3;"),
        format!("{epd} 1.c4 {{book}} e5 2. Nf3 *"),
        format!("{START} 1. c4 e5 2. Nf3").replace(' ', "\u{a0}").replace('-', "–\u{200b}"),
    ] {
        let text = format!("{line}\n{START} d4");
        assert_eq!(book(&text).as_bytes(), expected.as_bytes(), "{line}");
    }
}

#[test]
fn what_describes_a_position_is_not_played() {
    for tail in [
        "bm e5; pv e5 Nf3; sm c5; am a5;",
        "c0 \"1... e5 moves e7e5\"; c5 \"x\"; c6 12;",
        "0 1 ;D1 20 ;D2 600",
        "0 1 | 31 | 0.5",
        "0 1 [0.5]",
        "0 1 1-0",
        "; 1. e4 King's pawn, 20 moves deep",
        "0 1 1. e4",
        "# e5 Nf3",
        "moves",
        "0 1 B00 King's pawn: 1. e4",
        "acd 20 bm e5",
        "; bestmove e7e5",
        "c0 best is e5; id \"c5\";",
        "; https://lichess.org/analysis/rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR_b_KQkq_-",
        "0 1 lichess.org/analysis/rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -",
    ] {
        let line = format!("{AFTER_E4} {tail}");
        assert_eq!(book(&line).as_bytes(), book(AFTER_E4).as_bytes(), "{tail}");
    }
}

#[test]
fn legal_moves_among_other_words_are_not_dropped() {
    let tails = [
        "Sicilian: 1... c5 2. Nf3",
        "Sicilian: 1.e4 c5 2.Nf3",
        "B20 c5 Nf3",
        "\tB20\tSicilian\t1... c5 2. Nf3",
        "e7e5,g1f3",
        "[e7e5,g1f3]",
        "- e7e5 g1f3",
        ": e7e5 g1f3",
        "-> e7e5 g1f3",
        "move e7e5",
        "line=e7e5",
        "id \"x\" e7e5 g1f3",
        "c0 \"x\" e7e5 g1f3",
        "bm e5; line e7e5 g1f3",
    ];
    let lines = tails.map(|tail| format!("{AFTER_E4} 0 1 {tail}"));
    for line in lines.into_iter().chain(["startpos e2e4,e7e5,g1f3".into()]) {
        let error = read_book(&line).unwrap_err().to_string();
        assert!(error.contains("line 1: the moves after the position may"), "{line}: {error}");
    }
}

#[test]
fn moves_from_a_position_may_be_numbered_from_anywhere() {
    let expected = book(format!("{AFTER_E4} e5 Nf3 Nc6 Bb5"));
    for moves in ["7... e5 8. Nf3 Nc6 9. Bb5", "e5 1. Nf3 Nc6 2. Bb5", "e5 Nf3 Nc6 12. Bb5"] {
        let text = format!("[FEN \"{AFTER_E4}\"] {moves} *");
        assert_eq!(book(text).as_bytes(), expected.as_bytes(), "{moves}");
    }
}

#[test]
fn lines_of_moves_are_neither_joined_nor_split() {
    let expected = book("1. e4 e5 2. Nf3 Nc6 * 1. d4 d5 * 1. e4 c5 *");
    for text in [
        "e4 e5 Nf3 Nc6\nd4 d5\ne4 c5",
        "# main lines\ne2e4 e7e5 g1f3 b8c6\n\n// closed\nd2d4 d7d5\n\ne2e4 c7c5\n",
        "e4 e5 Nf3 Nc6\nd4 d5\ne4 c5\n\ne4 c5",
        "```pgn\n1. e4 e5 2. Nf3 Nc6\n1. d4 d5\n1. e4 c5\n```",
        "  ```pgn\n  1. e4 e5 2. Nf3 Nc6\n  1. d4 d5\n  1. e4 c5\n  ```",
        "1 e4 e5 2 Nf3 Nc6\n1 d4 d5\n1 e4 c5",
        "1. e4 e5\n2. Nf3 Nc6\n1. d4\nd5\n1. e4 c5",
        "1. e4 e5 2.\nNf3 Nc6 1. d4 d5 1. e4 c5",
        "e4 e5\nNf3 Nc6 *\nd4\nd5 *\ne4 c5",
        "1. e4 e5 2. Nf3 Nc6 1–0 1-0\n1. d4 d5 * *\n1. e4 c5 ½–½",
        "[Event “a”]\n1. e2e4 e7e5 2. g1f3 b8c6\n[Event “a”]\n1. d4 d5\n[Event “a”] 1.\u{a0}e4 c5",
    ] {
        assert_eq!(book(text).as_bytes(), expected.as_bytes(), "{text}");
    }
}

#[test]
fn games_of_tags_alone_stay_apart() {
    let expected = book(format!("{AFTER_E4}\n{START} d4"));
    for text in [
        format!("[White \"a\"]\n[FEN \"{AFTER_E4}\"]\n\n[White \"b\"]\n\n1. d4"),
        format!("[fen \"{AFTER_E4}\"]\n[fen \"{START}\"]\n1. d4"),
    ] {
        assert_eq!(book(&text).as_bytes(), expected.as_bytes(), "{text}");
    }
}

#[test]
fn a_line_that_is_wrong_or_unclear_is_refused_with_its_number() {
    let second = |line: &str| format!("{START}\n{line}");
    for (text, cause) in [
        (second("startpos moves e2e4 e2e4"), "e2e4 is not legal"),
        (second("startpos moves e2e4 0000"), "`0000` is not a move"),
        (second(&format!("{START} e5 Nf3")), "e5 is not legal"),
        (second(&format!("{START} Sf3 Sf6")), "`Sf3` is not a move"),
        (second(&format!("{START} 1. e4 * 1. d4")), "a second game"),
        (second(&format!("{START} {AFTER_E4}")), "a second opening"),
        (second(&format!("{AFTER_E4} id \"a\";{START}")), "a second opening"),
        (second("startpos moves e2e4; startpos moves d2d4"), "a second opening"),
        (second(&format!("{AFTER_E4}; e5 Nf3")), "put `moves` before them"),
        (second(&format!("{START} \"e4 e5\"")), "put `moves` before them"),
        (second("1. e4 e5"), "a FEN has 4 to 6 fields"),
        ("e4 e5\nd4 d5".into(), "may start a game or go on"),
        ("1. e4 e5\nd4 d5\n1. c4".into(), "may start a game or go on"),
        ("1. e4 e5 2. Nf3 Nc6\n2. Bc4 Bc5".into(), "the number 2 is out of order"),
        ("e4 e5\nNf3 Nc6\n\nd4 d5\nc4 e6\n".into(), "may start a game or go on"),
        ("e4 e5\nNf3 Nc6\n# closed\nd4 d5\ne4 e6\n".into(), "may start a game or go on"),
        ("1. d4 d5\n3. c4 e6 *".into(), "the number 3 is out of order"),
        ("d4 d5\n3. c4 e6 *".into(), "the number 3 is out of order"),
        (format!("[FEN \"{AFTER_E4}\"] 7... e5\n9. Nf3"), "the number 9 is out of order"),
        ("1. e4 e5 *\n2. Nf3 Nc6 *".into(), "the number 2 is out of order"),
        (format!("[FEN \"{AFTER_E4}\"] 1... e5 2. Nf3\n1. d4"), "without a position of its own"),
        ("1. c4 *\n1. e4 {book e5 *\n1. d4 {book} d5 *".into(), "never ends"),
        ("e4 e5\ne4 Ka1".into(), "e4 is not legal"),
    ] {
        let error = read_book(&text).unwrap_err().to_string();
        assert!(error.contains(", line 2") && error.contains(cause), "{text}: {error}");
    }
    for text in
        ["e4 e5\nNf3 Nc6 *\nd4 d5\nc4 e6\nd4 Nf6 *", "1. e4 e5\nNf3 Nc6\n1. d4 d5\nc4 e6\nd4"]
    {
        let error = read_book(text).unwrap_err().to_string();
        assert!(error.contains(", line "), "{text}: {error}");
    }
    let error = read_book("e4 e5\ne4 c5\nd4 Ka1").unwrap_err().to_string();
    assert!(error.ends_with("line 3: Ka1 is not legal here"), "{error}");
}

#[test]
fn a_cap_on_plies_cuts_the_moves_after_a_position() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "startpos moves f2f3 e7e5 g2g4 d8h4").unwrap();
    assert_eq!(Book::read_capped(&file, Some(2)).unwrap().0.as_bytes(), book("f3 e5").as_bytes());
}
