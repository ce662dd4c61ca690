//! An export's manifest: what opens once opens again, and says the same.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rokade_training::Manifest;

fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let open = || Manifest::open(file.path()).ok().map(|it| (it.heading, it.next, it.files));
    assert_eq!(open(), open());
});
