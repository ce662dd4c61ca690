//! Builds and runs the programs that are measured.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, ffi::OsStr};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// One build of Rokade.
pub struct Programs {
    /// It holds `rokade` and `rokade-engine`.
    binaries: PathBuf,
    /// Cargo's target folder, which holds this program.
    target: PathBuf,
}

impl Programs {
    /// Builds the release binaries.
    pub fn build() -> Result<Self> {
        let target = target_folder()?;
        ensure!(
            cargo_build(&target).args(["-p", "rokade"]).status()?.success(),
            "the build failed"
        );
        Self::ready(&target.join("release"))
    }

    /// Takes binaries that are built already.
    pub fn ready(folder: &Path) -> Result<Self> {
        for name in ["rokade", "rokade-engine"] {
            ensure!(folder.join(name).is_file(), "{} has no {name}", folder.display());
        }
        Ok(Self { binaries: folder.canonicalize()?, target: target_folder()? })
    }

    /// Builds the programs for this very CPU.
    pub fn build_native(&self) -> Result<()> {
        let mut cargo = cargo_build(&self.target.join("native"));
        cargo.args(["-p", "rokade-benchmarks-native", "--features", "pext"]);
        cargo.env("RUSTFLAGS", "-C target-cpu=native");
        ensure!(cargo.status()?.success(), "the native build failed");
        Ok(())
    }

    pub fn engine(&self) -> PathBuf {
        self.binaries.join("rokade-engine")
    }

    pub fn native(&self, name: &str) -> Command {
        Command::new(self.target.join("native/release").join(name))
    }

    /// A folder on the disk that the build is on, since the temporary one may be in memory.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::tempdir_in(&self.target)?)
    }

    /// `rokade` with `words` as its arguments, on a data folder.
    pub fn rokade(&self, data: &Path, words: &str) -> Command {
        let mut command = Command::new(self.binaries.join("rokade"));
        command
            .env_clear()
            .env("ROKADE_LOG", "warn")
            .arg("--data")
            .arg(data)
            .args(words.split_whitespace());
        command
    }

    /// Starts `rokade serve`, and returns once it listens, with what it printed.
    pub fn serve(&self, data: &Path, flags: &str) -> Result<(Running, Value)> {
        let mut serve = self.rokade(data, &format!("serve --json {flags}"));
        let mut serve = Running(serve.stdout(Stdio::piped()).spawn()?);
        let stdout = BufReader::new(serve.0.stdout.take().context("no stdout")?);
        let about = serde_json::Deserializer::from_reader(stdout).into_iter().next();
        Ok((serve, about.context("serve did not start")??))
    }
}

fn target_folder() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("no target folder")?.to_owned())
}

fn cargo_build(target: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["build", "--release", "--target-dir"]);
    cargo.arg(target);
    cargo
}

/// A child that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A peer on PATH, or where Debian keeps its games.
pub fn peer(name: &str) -> Result<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    let found = folders.map(|folder| folder.join(name)).find(|file| file.is_file());
    found.map(Command::new).with_context(|| format!("{name} is not on PATH"))
}

pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output()?;
    let (program, stderr) =
        (OsStr::display(command.get_program()), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{program} failed: {stderr}");
    Ok(String::from_utf8(output.stdout)?)
}

pub fn json(command: &mut Command) -> Result<Value> {
    Ok(serde_json::from_str(&stdout(command.arg("--json"))?)?)
}

pub fn number(document: &Value, field: &str) -> Result<f64> {
    document[field].as_f64().with_context(|| format!("no number `{field}` in {document}"))
}
