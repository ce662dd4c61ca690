//! SAN: what is read is legal, and every legal move reads back. The input is a FEN, a line feed,
//! and moves.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_chess::Position;

fuzz_target!(|text: &str| {
    let (fen, moves) = text.split_once('\n').unwrap_or(("", text));
    let mut position = Position::from_fen(fen).unwrap_or_else(|_| Position::start());
    for word in moves.split(' ') {
        match position.parse_san(word) {
            Ok(mv) => {
                assert!(position.legal_moves().contains(&mv), "{word} in {position}");
                assert_eq!(position.parse_san(&position.san(mv).to_string()), Ok(mv));
                position = position.try_play(mv).unwrap();
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
    for &mv in position.legal_moves().iter() {
        assert_eq!(position.parse_san(&position.san(mv).to_string()), Ok(mv), "{position}");
    }
});
