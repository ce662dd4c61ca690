//! PGN: a game that is read is the same once written and read again, whatever text its tags and
//! comments hold.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_chess::pgn::{Outline, Reader, Record, Writer};

fuzz_target!(|text: &str| {
    if let Ok(outline) = Outline::read(text) {
        assert!(outline.book_plies <= outline.moves.len());
    }
    for read in Reader::new(text) {
        match read {
            Ok(record) => check(&record, record.tag("Event").unwrap_or_default()),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
});

fn check(record: &Record<'_>, words: &str) {
    let mut pgn = String::new();
    let mut tags = Writer::new(&mut pgn);
    tags.roster([words; 6], record.result);
    tags.setup(record.game.start(), false);
    let mut movetext = tags.movetext(record.game.start());
    for &mv in record.game.moves() {
        movetext.try_push(mv).unwrap();
        movetext.comment(words);
    }
    movetext.finish(record.result);

    let copies: Vec<_> = Reader::new(&pgn).collect::<Result<_, _>>().expect(&pgn);
    let [copy] = &copies[..] else { panic!("{} games in {pgn}", copies.len()) };
    assert_eq!((&copy.game, copy.result), (&record.game, record.result), "{pgn}");
    // Longer values may be cut, once they are escaped.
    if words.len() < 128 {
        assert_eq!(copy.tag("White"), Some(&*words.replace(char::is_control, " ")), "{pgn}");
    }
    let outline = Outline::read(&pgn).expect(&pgn);
    assert_eq!((outline.moves.len(), outline.result), (copy.game.moves().len(), copy.result));
    assert_eq!(outline.tag("White"), copy.tag("White"));
}
