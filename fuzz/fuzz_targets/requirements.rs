//! Lists of requirements: what is read from one, and written again, reads as the same.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_runs::Requirements;

fn round_trip<T: ToString + PartialEq + std::fmt::Debug>(
    text: &str,
    parse: fn(&str) -> rokade_runs::Result<Vec<T>>,
) {
    let Ok(mut read) = parse(text) else { return };
    let written: Vec<_> = read.iter().map(T::to_string).collect();
    let mut again = parse(&written.join(",")).unwrap();
    // Two spellings of one item become one.
    read.retain(|item| !again.contains(item));
    again.retain(|item| !written.contains(&item.to_string()));
    assert_eq!((read, again), (Vec::new(), Vec::new()));
}

fuzz_target!(|text: &str| {
    round_trip(text, Requirements::parse_systems);
    round_trip(text, Requirements::parse_compilers);
    round_trip(text, Requirements::parse_cpu_flags);
});
