//! The generated code is checked in, so that nobody needs `protoc` or the `proto/` folder to build.

use std::path::{Path, PathBuf};
use std::{env, fs};

use prost::Message;

#[test]
fn generated_code_matches_the_proto_files() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = package.join("../../proto");
    let mut files: Vec<PathBuf> =
        fs::read_dir(root.join("rokade/v1")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();

    let out = tempfile::tempdir().unwrap();
    let descriptors = protox::compile(&files, [&root]).unwrap();
    fs::write(out.path().join("descriptors.bin"), descriptors.encode_to_vec()).unwrap();
    tonic_prost_build::configure()
        // Ordered maps make equal parameter values encode to equal bytes, and so to equal digests.
        .btree_map(".")
        // It was released with these, which prost leaves off a message that has a list of messages.
        .message_attribute(".rokade.v1.Worker", "#[derive(Eq, Hash)]")
        .out_dir(&out)
        .compile_fds(descriptors)
        .unwrap();

    for name in ["rokade.v1.rs", "descriptors.bin"] {
        let fresh = fs::read(out.path().join(name)).unwrap();
        let checked_in = package.join("src/generated").join(name);
        if env::var_os("ROKADE_REGENERATE").is_some() {
            fs::write(&checked_in, &fresh).unwrap();
        }
        assert!(
            fs::read(&checked_in).unwrap() == fresh,
            "{name} is stale: run `ROKADE_REGENERATE=1 cargo test -p rokade-proto`"
        );
    }
}
