//! FEN, EPD and the lines of a book: a position that is read can be written, packed and played from.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_chess::{Position, epd};

fuzz_target!(|text: &str| {
    let record = epd::Record::parse(text).map(|record| record.position);
    match epd::parse_opening(text) {
        Ok(game) => check(game.position()),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
    for read in [Position::from_fen(text), record] {
        match read {
            Ok(position) => {
                check(&position);
                position
                    .legal_moves()
                    .iter()
                    .for_each(|&mv| check(&position.try_play(mv).unwrap()));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
});

fn check(position: &Position) {
    let fen = position.to_string();
    assert_eq!(Position::from_fen(&fen).as_ref(), Ok(position), "{fen}");
    assert_eq!(epd::Record::parse(&format!("{fen}; id \"x\";")).unwrap().position, *position);
    assert_eq!(Position::unpack(&position.pack()).as_ref(), Ok(position), "{fen}");
}
