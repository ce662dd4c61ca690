//! The three ways to build: a command of the user's, a Makefile as OpenBench uses it, and Cargo.

use std::path::{Path, PathBuf};
use std::process::Command;

use rokade_runs::Source;

use super::archive::under;
use super::step::Steps;
use super::{cargo, toolchain};
use crate::failure::{Context, JobFailure};

/// The names that make looks for.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

pub(super) struct Recipe<'a> {
    pub source: &'a Source,
    /// Where the source is unpacked.
    pub top: &'a Path,
    /// The value of EXE.
    pub name: String,
    pub network: Option<&'a Path>,
    pub cores: usize,
}

impl Recipe<'_> {
    /// Builds, and gives the path of the program.
    pub fn follow(&self, steps: &Steps<'_>) -> Result<PathBuf, JobFailure> {
        let Source { folder: subfolder, command, output, .. } = self.source;
        let folder = under(self.top, Path::new(subfolder)).context("the folder to build in")?;
        if !folder.is_dir() {
            return Err(JobFailure::new(format!("the commit has no folder {subfolder:?}")));
        }
        let tool = |program: &str| self.tool(program, &folder);
        let (label, command) = if !command.is_empty() {
            let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
            let mut shell = tool(shell);
            shell.args([flag, command]).env("EXE", &self.name);
            ("the build command", shell)
        } else if MAKEFILES.iter().any(|name| folder.join(name).is_file()) {
            let mut make = tool("make");
            make.args(["-j", &format!("EXE={}", self.name)]);
            make.args(self.network.map(|path| format!("EVALFILE={}", path.display())));
            ("make", make)
        } else if folder.join("Cargo.toml").is_file() {
            return cargo::build(|| tool("cargo"), output, steps);
        } else {
            let place = if subfolder.is_empty() { "its top folder" } else { subfolder };
            return Err(JobFailure::new(format!(
                "the commit has no Makefile or Cargo.toml in {place}; name the folder that has one, or give a build command"
            )));
        };
        let name = if output.is_empty() { &self.name } else { output };
        let path = under(&folder, Path::new(name)).context("the program to build")?;
        let log = steps.run(label, command)?.log;
        let found = [path, folder.join(format!("{name}.exe"))].into_iter().find(|it| it.is_file());
        let advice = if output.is_empty() { ", the file that EXE names" } else { "" };
        found.ok_or_else(|| JobFailure {
            error: format!("{label} did not make {name}{advice}"),
            log,
        })
    }

    fn tool(&self, program: &str, folder: &Path) -> Command {
        let mut command = toolchain::command(program);
        command.current_dir(folder).envs(self.network.map(|path| ("EVALFILE", path)));
        command.env("CARGO_BUILD_JOBS", self.cores.to_string());
        // A Makefile that asks git for its version must not find a repository around the cache.
        command.envs(self.top.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        command
    }
}
