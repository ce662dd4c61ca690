//! UCI in both directions. The input's first byte chooses among move notation, commands to the
//! embedded engine, and an external engine's output.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;
use rokade_chess::Position;

fuzz_target!(|bytes: &[u8]| match bytes {
    [b'm', rest @ ..] => moves(&String::from_utf8_lossy(rest)),
    [b'c', rest @ ..] => commands(&String::from_utf8_lossy(rest)),
    [b'o', rest @ ..] => rokade_arena::fuzz_engine_output(rest),
    _ => {}
});

/// A FEN, a line feed, and moves.
fn moves(text: &str) {
    let (fen, moves) = text.split_once('\n').unwrap_or(("", text));
    let mut position = Position::from_fen(fen).unwrap_or_else(|_| Position::start());
    for word in moves.split(' ') {
        if let Ok(mv) = position.parse_uci(word) {
            assert!(position.legal_moves().contains(&mv), "{word} in {position}");
            position = position.try_play(mv).unwrap();
        }
    }
    for &mv in position.legal_moves().iter() {
        for chess960 in [false, true] {
            let text = position.uci(mv, chess960).to_string();
            assert_eq!(position.parse_uci(&text), Ok(mv), "{position}");
        }
    }
}

/// The engine answers in UCI only, and still plays afterwards.
fn commands(text: &str) {
    // These ask for seconds of work or gigabytes of memory, as they may.
    let lowercase = text.to_ascii_lowercase();
    if ["bench", "hash", "threads", "quit"].iter().any(|word| lowercase.contains(word)) {
        return;
    }
    // The last limit counts. It is given twice, as a limit before it may take `nodes` for its number.
    let limit = |line: &str| if line.contains("go") { " nodes 1 nodes 1\nstop\n" } else { "\n" };
    let mut script: String = text.split('\n').flat_map(|line| [line, limit(line)]).collect();
    script.push_str("position fen 7k/8/8/8/8/8/6r1/7K w - -\ngo depth 1 searchmoves h1g2\n");

    let mut output = Vec::new();
    rokade_engine::uci::run(Cursor::new(script), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    for line in output.split_terminator('\n') {
        let starts = ["id ", "option name ", "uciok", "readyok", "info ", "bestmove "];
        assert!(starts.iter().any(|start| line.starts_with(start)), "{line:?}");
        assert!(!line.contains(char::is_control), "{line:?}");
    }
    assert!(output.lines().last().unwrap().starts_with("bestmove h1g2"), "{output}");
}
