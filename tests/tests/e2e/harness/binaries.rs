//! Finds the binaries. Cargo builds none for the tests of another package.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

pub fn binary(name: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> =
        LazyLock::new(|| match env::var_os("ROKADE_TEST_BINARIES") {
            Some(folder) => workspace().join(folder),
            None => build(),
        });
    FOLDER.join(format!("{name}{EXE_SUFFIX}"))
}

pub(super) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    // With the workspace and a test selected, features are those of `cargo test --workspace`, so
    // every library is fresh.
    cargo.args("build --workspace --bin rokade --bin rokade-engine --test e2e".split(' '));
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo.arg("--target-dir").arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    // Cargo set these for this test. Some build scripts run again if they see them change.
    let ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(ours)) {
        cargo.env_remove(name);
    }
    cargo.arg("--message-format=json-render-diagnostics").current_dir(workspace());
    let built = cargo.output().expect("cargo starts");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    let folder = messages.flatten().find_map(|message| {
        let executable = Path::new(message["executable"].as_str()?);
        (message["target"]["name"] == "rokade").then(|| executable.parent().unwrap().to_owned())
    });
    folder.expect("cargo names the binary")
}
