//! Lists of changes: comments and empty rows between their lines change nothing.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_client::changes::{Changes, lines};

fuzz_target!(|text: &str| {
    let read = |text: &str| lines(text).into_iter().map(|(_, it)| it).collect::<Vec<_>>();
    let padded = format!("# a=1\n{}", text.replace('\n', "\n;\"\";\n # b=2\n"));
    assert_eq!(read(&padded), read(text));
    let _ = (Changes::given(&[text.to_owned()]), Changes::sweep(text));
});
