//! Saved files: the lines that are read one by one are those of the whole text.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;
use rokade_input::{Input, Rules};

const RULES: Rules = Rules { max_bytes: Some(1 << 20), extensions: &["epd"] };

fuzz_target!(|bytes: &[u8]| {
    let open = || Input::new(Cursor::new(bytes.to_vec()), RULES);
    let Ok(whole) = open().and_then(Input::into_text) else { return };
    let (mut lines, mut joined) = (open().unwrap().into_lines(usize::MAX), String::new());
    loop {
        match lines.next_line() {
            Ok(Some(line)) => joined.push_str(&line),
            Ok(None) => break,
            Err(error) => return assert!(whole.contains('\0'), "{error}"),
        }
        joined.extend(lines.had_line_end().then_some('\n'));
    }
    assert_eq!(joined.trim_end_matches(['\x1a', char::REPLACEMENT_CHARACTER]), whole);
});
