use super::{Reader, Writer};
use crate::{GameResult, Position};

/// Each game's moves in UCI notation.
fn lines(text: &str) -> Vec<String> {
    let line = |game: crate::Game| {
        let moves = game.moves().iter().map(|&mv| game.start().uci(mv, false).to_string());
        moves.collect::<Vec<_>>().join(" ")
    };
    Reader::new(text).map(|record| line(record.unwrap().game)).collect()
}

fn error(text: &str) -> String {
    Reader::new(text).find_map(Result::err).unwrap().to_string()
}

#[test]
fn only_the_main_line_is_read() {
    let text = "% escaped 1. a4\n{intro (} 1.e4$1 ; rest of line 1. d4\n\
                1. ... e5!? (1...c5 {)} (1... e6 2. d4 1-0) 2. Nf3) 2 Nf3 ! +- Nc6 3.Bc4 3…Bc5 4.0-0*";
    assert_eq!(lines(text), ["e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1"]);
}

#[test]
fn games_are_told_apart_without_tags_or_results() {
    for text in [
        "1. e4 e5\n1. d4\n\n1.c4",
        "e4 e5 1-0 d4 1/2-1/2 c4 0-1 {the end}",
        "[Result \"*\"]\r1. e4 e5\r[Result \"*\"] 1. d4\r\r[A \"b\"][C \"d\"]\r1. c4\r",
    ] {
        assert_eq!(lines(text), ["e2e4 e7e5", "d2d4", "c2c4"], "{text}");
    }
}

#[test]
fn a_fen_tag_sets_the_start_even_without_moves() {
    let fen = "[FEN \"7k/4P3/8/8/8/8/8/K7 b - - 0 1\"]\n";
    assert_eq!(lines(&format!("{fen}{fen}Kh7 1. e8Q")), ["", "h8h7 e7e8q"]);
}

#[test]
fn errors_name_the_line_the_game_and_the_move() {
    for (text, message) in [
        ("1. d4 *\r\n\r\n1. e4 e5\r\n2. Ka1 Nc6", "line 4, game 2, move 2: Ka1 is not legal here"),
        ("1. e4\n{never\nclosed", "line 2, game 1: a comment starts here with { and never ends"),
        (
            "1. e4 (1. d4\n*\n[A \"b\"]",
            "line 1, game 1: a variation starts here with ( and never ends",
        ),
        ("1. e4 )", "line 1, game 1: ) closes nothing"),
        ("\n[Event x]", "line 2, game 1: a tag is written [Name \"value\"], on one line"),
    ] {
        assert_eq!(error(text), message);
    }
    assert!(error("[FEN \"8/8/8/8/8/8/8/8 w - -\"]").contains("in the FEN tag, impossible"));
}

#[test]
fn sloppy_tags_are_read() {
    let record = Reader::new(r#"[White "a "b" c" ] [Site "C:\"]"#).next().unwrap().unwrap();
    assert_eq!((record.tag("white"), record.tag("Site")), (Some("a \"b\" c"), Some("C:\\")));
}

#[test]
fn any_text_in_a_tag_or_comment_stays_text() {
    let mut out = String::new();
    let mut writer = Writer::new(&mut out);
    writer.tag("Event", "x\"]\n[Result \"0-1\\");
    writer.tag("Site", &"é\"".repeat(200));
    let mut text = writer.movetext(&Position::start());
    text.comment(&"} 1. e4\n".repeat(30));
    text.finish(Some(GameResult::Draw));

    let records: Vec<_> = Reader::new(&out).map(Result::unwrap).collect();
    assert_eq!(records.len(), 1);
    assert_eq!(records[0].tag("Event"), Some("x\"] [Result \"0-1\\"));
    assert_eq!((records[0].tag("Result"), records[0].result), (None, Some(GameResult::Draw)));
    assert!(records[0].game.moves().is_empty());
    assert!(out.lines().skip(2).all(|line| line.len() < 80), "{out}");
}

#[test]
fn every_prefix_and_suffix_of_a_text_is_read_to_an_end() {
    let text = "\u{feff}[É \"é\\\"\"]\r\n1.e4 {é} 1…e5 (1...é $2) ½-½ %\n%é\n[";
    for (at, _) in text.char_indices() {
        assert!(Reader::new(&text[..at]).count() + Reader::new(&text[at..]).count() < 8);
    }
}
