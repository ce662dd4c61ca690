//! Lists of changes: a comment before a list, and an empty cell after it, change nothing.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_client::changes::{Changes, lines};

fuzz_target!(|text: &str| {
    let labels = |text: &str| lines(text).into_iter().map(|(_, it)| it.label).collect::<Vec<_>>();
    let text = text.trim_end_matches(|c: char| !c.is_ascii_graphic());
    assert_eq!(labels(&format!("# a=1\n{text};")), labels(text));
    let _ = (Changes::given(&[text.to_owned()]), Changes::sweep(text));
});
