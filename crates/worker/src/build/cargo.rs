//! Builds the one binary of a Cargo project that is the engine.

use std::path::PathBuf;
use std::process::Command;

use cargo_metadata::{Message, Metadata, MetadataCommand};

use super::step::Steps;
use crate::failure::{Context, JobFailure};

struct Binary<'a> {
    name: &'a str,
    package: &'a str,
    features: &'a [String],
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
) -> Result<PathBuf, JobFailure> {
    let mut command = cargo();
    command.args(["metadata", "--no-deps", "--format-version=1"]);
    let (_, metadata) = steps.query("cargo metadata", command)?;
    let metadata = MetadataCommand::parse(metadata).context("cannot read cargo's metadata")?;
    let binary = choose(binaries(&metadata), wanted)?;

    let mut command = cargo();
    // The worker's own Cargo settings might send the output to a folder that stays.
    command.args(["build", "--release", "--target-dir=target"]);
    command.args(["--package", binary.package, "--bin", binary.name]);
    command.args(binary.features.iter().map(|feature| format!("--features={feature}")));
    command.arg("--message-format=json-render-diagnostics");
    let (log, messages) = steps.query("cargo build", command)?;
    let made = Message::parse_stream(messages.as_bytes()).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(it)) if it.target.name == binary.name => it.executable,
        _ => None,
    });
    let executable = made.last().map(PathBuf::from);
    executable
        .ok_or_else(|| JobFailure::with_log(format!("cargo did not make {}", binary.name), log))
}

fn binaries(metadata: &Metadata) -> Vec<Binary<'_>> {
    // Cargo lists them from version 1.71 on.
    let defaults = &metadata.workspace_default_members;
    let mut binaries = Vec::new();
    for package in &metadata.packages {
        binaries.extend(package.targets.iter().filter(|it| it.is_bin()).map(|target| Binary {
            name: &target.name,
            package: &package.id.repr,
            features: &target.required_features,
            by_default: defaults.is_available() && defaults.contains(&package.id),
            is_published: !package.publish.as_ref().is_some_and(Vec::is_empty),
        }));
    }
    binaries
}

fn choose<'a>(mut binaries: Vec<Binary<'a>>, wanted: &str) -> Result<Binary<'a>, JobFailure> {
    let names = binaries.iter().map(|binary| binary.name).collect::<Vec<_>>().join(", ");
    if binaries.is_empty() {
        return Err(JobFailure::new("the Cargo project has no binary"));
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
        Some(_) => Err(JobFailure::new(format!(
            "the Cargo project has several binaries; name one as the build's output: {names}"
        ))),
        None => {
            Err(JobFailure::new(format!("the Cargo project has no binary {wanted}, only {names}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The binaries are those of a default member and of another.
    fn chosen(default: &[&'static str], other: &[&'static str], wanted: &str) -> String {
        let target = |name, kind| json!({"name": name, "kind": [kind], "src_path": ""});
        let package = |id, names: &[&'static str]| {
            let mut targets = vec![target("a-library-engine", "lib")];
            targets.extend(names.iter().map(|name| target(name, "bin")));
            json!({"id": id, "name": id, "version": "1.0.0", "targets": targets,
                   "dependencies": [], "features": {}, "manifest_path": ""})
        };
        let mut metadata = json!({"packages": [package("a", default), package("b", other)],
            "workspace_members": [], "workspace_root": "", "target_directory": "", "version": 1});
        // An old cargo does not list them.
        if !default.is_empty() {
            metadata["workspace_default_members"] = json!(["a"]);
        }
        let metadata = serde_json::from_value(metadata).unwrap();
        choose(binaries(&metadata), wanted)
            .map_or_else(|failure| failure.error, |it| format!("{} of {}", it.name, it.package))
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
