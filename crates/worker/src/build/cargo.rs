//! Builds the one binary of a Cargo project that is the engine.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::step::Steps;
use crate::fault::{Context, Fault};

struct Binary<'a> {
    name: &'a str,
    package: &'a str,
    features: Vec<&'a str>,
    /// A plain `cargo build` in this folder would build it.
    by_default: bool,
    /// Its package has no `publish = false`, as benchmarks and tools have.
    is_published: bool,
}

impl Binary<'_> {
    fn sounds_like_an_engine(&self) -> bool {
        ["engine", "uci"].iter().any(|end| self.name.to_lowercase().ends_with(end))
    }
}

/// `wanted` names the binary, or is empty.
pub(super) fn build(
    cargo: impl Fn() -> Command,
    wanted: &str,
    steps: &Steps<'_>,
) -> Result<PathBuf, Fault> {
    let mut command = cargo();
    command.args(["metadata", "--no-deps", "--format-version=1"]);
    let (_, metadata) = steps.query("cargo metadata", command)?;
    let metadata = serde_json::from_str(&metadata).context("cannot read cargo's metadata")?;
    let binary = choose(binaries(&metadata), wanted)?;

    let mut command = cargo();
    // The worker's own Cargo settings might send the output to a folder that stays.
    command.args(["build", "--release", "--target-dir=target"]);
    command.args(["--package", binary.package, "--bin", binary.name]);
    command.args(binary.features.iter().map(|feature| format!("--features={feature}")));
    command.arg("--message-format=json-render-diagnostics");
    let (log, messages) = steps.query("cargo build", command)?;
    let executable = messages.lines().rev().find_map(|line| {
        let message: Value = serde_json::from_str(line).ok()?;
        let path = message["executable"].as_str()?;
        (message["target"]["name"] == binary.name).then(|| PathBuf::from(path))
    });
    executable.ok_or_else(|| Fault { error: format!("cargo did not make {}", binary.name), log })
}

fn binaries(metadata: &Value) -> Vec<Binary<'_>> {
    fn list(value: &Value) -> impl Iterator<Item = &Value> {
        value.as_array().into_iter().flatten()
    }
    let mut binaries = Vec::new();
    for package in list(&metadata["packages"]) {
        let is_binary = |target: &&Value| list(&target["kind"]).any(|kind| kind == "bin");
        binaries.extend(list(&package["targets"]).filter(is_binary).map(|target| Binary {
            name: target["name"].as_str().unwrap_or_default(),
            package: package["id"].as_str().unwrap_or_default(),
            features: list(&target["required-features"]).filter_map(Value::as_str).collect(),
            by_default: list(&metadata["workspace_default_members"]).any(|id| *id == package["id"]),
            is_published: !package["publish"].as_array().is_some_and(Vec::is_empty),
        }));
    }
    binaries
}

fn choose<'a>(mut binaries: Vec<Binary<'a>>, wanted: &str) -> Result<Binary<'a>, Fault> {
    let names = binaries.iter().map(|binary| binary.name).collect::<Vec<_>>().join(", ");
    if binaries.is_empty() {
        return Err(Fault::new("the Cargo project has no binary"));
    }
    binaries.retain(|binary| wanted.is_empty() || binary.name == wanted);
    let preferences: [fn(&Binary<'_>) -> bool; 3] = [
        |binary| binary.by_default,
        |binary| binary.sounds_like_an_engine(),
        |binary| binary.sounds_like_an_engine() && binary.is_published,
    ];
    for preferred in preferences {
        if binaries.iter().any(preferred) {
            binaries.retain(preferred);
        }
    }
    match binaries.pop() {
        Some(binary) if binaries.is_empty() => Ok(binary),
        Some(_) => Err(Fault::new(format!(
            "the Cargo project has several binaries; name one as the build's output: {names}"
        ))),
        None => Err(Fault::new(format!("the Cargo project has no binary {wanted}, only {names}"))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The binaries are those of a default member and of another.
    fn chosen(default: &[&str], other: &[&str], wanted: &str) -> String {
        let package = |id, names: &[&str]| {
            let mut targets = vec![json!({"name": "a-library-engine", "kind": ["lib"]})];
            targets.extend(names.iter().map(|name| json!({"name": name, "kind": ["bin"]})));
            json!({"id": id, "targets": targets})
        };
        let packages = [package("a", default), package("b", other)];
        let metadata = json!({"packages": packages, "workspace_default_members": ["a"]});
        choose(binaries(&metadata), wanted)
            .map_or_else(|fault| fault.error, |it| format!("{} of {}", it.name, it.package))
    }

    #[test]
    fn the_engine_is_the_binary_that_is_named_or_the_only_likely_one() {
        assert_eq!(chosen(&["pawn"], &["tuner-engine"], ""), "pawn of a");
        assert_eq!(chosen(&[], &["pawn"], ""), "pawn of b");
        assert_eq!(chosen(&["rokade", "rokade-engine", "load"], &[], ""), "rokade-engine of a");
        assert_eq!(chosen(&["tuner", "pawn_uci"], &[], ""), "pawn_uci of a");
        assert_eq!(chosen(&["pawn-engine"], &["tuner"], "tuner"), "tuner of b");
    }

    #[test]
    fn rokade_itself_needs_no_choice() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--format-version=1"]);
        let output = cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).output();
        let metadata = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        assert_eq!(choose(binaries(&metadata), "").unwrap().name, "rokade-engine");
    }

    #[test]
    fn a_doubt_is_an_error_that_names_the_binaries() {
        assert!(chosen(&["pawn", "tuner"], &[], "").ends_with("output: pawn, tuner"));
        assert!(chosen(&["engine", "uci"], &[], "").ends_with("output: engine, uci"));
        assert!(chosen(&["pawn"], &[], "rook").ends_with("no binary rook, only pawn"));
        assert!(chosen(&[], &[], "").ends_with("has no binary"));
    }
}
