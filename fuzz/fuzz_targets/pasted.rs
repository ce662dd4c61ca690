//! Pasted TOML: a file that is valid as it stands is not changed.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_input::pasted::plain_toml;

fuzz_target!(|text: &str| {
    let text = text.trim_start_matches('\u{feff}');
    let plain = plain_toml(text);
    if text.parse::<toml::Table>().is_ok() {
        assert_eq!(plain, text);
    }
});
