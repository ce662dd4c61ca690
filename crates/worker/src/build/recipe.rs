//! The three ways to build: a command of the user's, a Makefile as OpenBench uses it, and Cargo.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rokade_input::source::under;
use rokade_runs::Source;

use super::step::Steps;
use super::{cargo, dependencies, native, toolchain};
use crate::failure::{Context, JobFailure};

/// MinGW has its own name for it.
const MAKES: [&str; 2] = ["make", "mingw32-make"];
/// Each with its compilers of C and of C++.
const FAMILIES: [[&str; 2]; 2] = [["gcc", "g++"], ["clang", "clang++"]];
/// The names that make looks for.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// As much of one as is searched for the compiler that it names.
const MAKEFILE_BYTES: u64 = 1 << 20;

pub(super) struct Recipe<'a> {
    pub source: &'a Source,
    /// Where the source is unpacked.
    pub top: &'a Path,
    /// The value of EXE.
    pub name: String,
    pub network: Option<&'a Path>,
    pub cores: usize,
    /// Where a build in a sandbox finds its crates.
    pub cargo_home: &'a Path,
}

impl Recipe<'_> {
    /// Builds, and gives the path of the program.
    pub fn follow(&self, steps: &Steps<'_>) -> Result<PathBuf, JobFailure> {
        let subfolder = &self.source.folder;
        let folder = under(self.top, Path::new(subfolder)).context("the folder to build in")?;
        if !folder.is_dir() {
            return Err(JobFailure::new(format!("the commit has no folder {subfolder:?}")));
        }
        if !rokade_sandbox::is_on() {
            return self.build_in(&folder, steps);
        }
        // A project that has its dependencies with it needs no download.
        let download = dependencies::download(self.top, &folder, self.cargo_home, steps);
        self.build_in(&folder, steps).map_err(|mut failure| {
            if let Err(JobFailure { error, log, .. }) = download {
                failure.log += &format!("\nBefore that, {error}:\n{log}");
            }
            let lock = if folder.join("Cargo.toml").is_file() {
                ", so Cargo.lock must be committed and current"
            } else {
                ""
            };
            failure.error +=
                &format!(" (the sandbox has no network{lock}; --sandbox-read grants more files)");
            failure
        })
    }

    fn build_in(&self, folder: &Path, steps: &Steps<'_>) -> Result<PathBuf, JobFailure> {
        let Source { folder: subfolder, command, output, .. } = self.source;
        let native = native::variables(self.top, folder, &self.top.with_file_name("compilers"));
        let (native, makefile) =
            (native.context("cannot write in the build's folder")?, makefile(folder));
        let tool = |program: &str| self.tool(program, folder, &native);
        let (label, command) = if !command.is_empty() {
            let mut shell = shell(command, tool);
            shell.env("EXE", &self.name);
            ("the build command", shell)
        } else if let Some(text) = &makefile {
            let mut make = tool(MAKES.into_iter().find(|it| is_installed(it)).unwrap_or(MAKES[0]));
            make.args(["-j", &format!("EXE={}", self.name)]);
            make.args(compilers(text, |name| self.compiler(name), is_installed));
            make.args(self.network_for_make(folder)?.map(|path| format!("EVALFILE={path}")));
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
        let path = under(folder, Path::new(name)).context("the program to build")?;
        let log = steps.run(label, command)?.log;
        let found = [path, folder.join(format!("{name}.exe"))].into_iter().find(|it| it.is_file());
        let advice = if output.is_empty() { ", the file that EXE names" } else { "" };
        found.ok_or_else(|| {
            JobFailure::with_log(format!("{label} did not make {name}{advice}"), log)
        })
    }

    /// The value of `CC` or of `CXX`: the one that the run asks for, or else the worker's own.
    fn compiler(&self, variable: &str) -> Option<String> {
        let is_chosen = |family: &&[&str; 2]| {
            self.source.compiler.as_deref().is_some_and(|it| family.contains(&it))
        };
        let chosen =
            FAMILIES.iter().find(is_chosen).map(|family| family[usize::from(variable == "CXX")]);
        chosen.map(str::to_owned).or_else(|| env::var(variable).ok())
    }

    /// Makefiles put it in commands and in C strings as it is, so it has no blank and no backslash.
    fn network_for_make(&self, folder: &Path) -> Result<Option<String>, JobFailure> {
        let Some((path, file)) = self.network.zip(self.source.network.as_ref()) else {
            return Ok(None);
        };
        let Some(name) = local_name(path, file) else {
            return Ok(Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")));
        };
        // The folder may be a link of the commit's, which leads anywhere.
        let folder = inside(self.top, folder)
            .ok_or_else(|| JobFailure::new("the folder to build in leads out of the commit"))?;
        let _ = fs::remove_file(folder.join(&name));
        fs::copy(path, folder.join(&name)).context("cannot copy the network")?;
        Ok(Some(name))
    }

    fn tool(&self, program: &str, folder: &Path, native: &[(&str, OsString)]) -> Command {
        let mut command = toolchain::command(program);
        command.envs(native.iter().cloned());
        command
            .envs(["CC", "CXX"].into_iter().filter_map(|name| Some((name, self.compiler(name)?))));
        if rokade_sandbox::is_on() {
            command.env("CARGO_NET_OFFLINE", "true");
            command.envs(self.cargo_home.exists().then_some(("CARGO_HOME", self.cargo_home)));
        }
        command.current_dir(folder).envs(self.network.map(|path| ("EVALFILE", path)));
        command.env("CARGO_BUILD_JOBS", self.cores.to_string());
        // A Makefile that asks git for its version must not find a repository around the cache.
        command.envs(self.top.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        command
    }
}

/// The name by which a build and its engine find a network whose path has a blank.
pub(super) fn local_name(path: &Path, network: &rokade_runs::File) -> Option<String> {
    let has_blank = path.to_string_lossy().contains(char::is_whitespace);
    has_blank.then(|| network.base_name().replace(char::is_whitespace, "_"))
}

/// Where a path leads, if that is in the folder `top`.
pub(super) fn inside(top: &Path, path: &Path) -> Option<PathBuf> {
    path.canonicalize()
        .ok()
        .filter(|real| top.canonicalize().is_ok_and(|top| real.starts_with(top)))
}

fn is_installed(program: &str) -> bool {
    which::which(program).is_ok()
}

/// A run has one command for all its workers, so Windows too takes `sh` if it has one.
fn shell(line: &str, tool: impl Fn(&str) -> Command) -> Command {
    #[cfg(windows)]
    if !is_installed("sh") {
        let mut shell = tool("cmd");
        // It has its own rules for quotes, and with /S takes off just the outer two.
        std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/D /S /C \"{line}\""));
        return shell;
    }
    let mut shell = tool("sh");
    shell.args(["-c", line]);
    shell
}

/// The start of the folder's Makefile, if it has one.
fn makefile(folder: &Path) -> Option<String> {
    let path = MAKEFILES.iter().map(|name| folder.join(name)).find(|path| path.is_file())?;
    let mut bytes = Vec::new();
    // If it cannot be read, make says so.
    let _ = fs::File::open(path).and_then(|file| file.take(MAKEFILE_BYTES).read_to_end(&mut bytes));
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The worker's compilers as arguments, since a Makefile's own values win over the environment. A
/// worker that names none stands in with its usual one for a compiler that it lacks.
fn compilers(
    makefile: &str,
    variable: impl Fn(&str) -> Option<String>,
    is_installed: impl Fn(&str) -> bool,
) -> Vec<String> {
    let is_missing = |value: &str| !(value.contains(['$', '/', ' ', '\t']) || is_installed(value));
    let stand_in = |name, usual: &str| {
        let mut named = values(makefile, name).peekable();
        (named.peek().is_some() && named.all(is_missing)).then(|| usual.to_owned())
    };
    let [cc, cxx] = ["CC", "CXX"].map(|name| variable(name).filter(|it| !it.trim().is_empty()));
    // Many C++ engines have `CC = g++`, and a C compiler in its place would not link them.
    let is_cpp = values(makefile, "CC").any(|value| value.contains("++") || value.contains("CXX"));
    let cc = match is_cpp {
        true => cxx.clone().or(cc.filter(|it| it.contains("++"))).or_else(|| stand_in("CC", "c++")),
        false => cc.or_else(|| stand_in("CC", "cc")),
    };
    let given = [("CC", cc), ("CXX", cxx.or_else(|| stand_in("CXX", "c++")))].into_iter();
    given.filter_map(|(name, value)| Some(format!("{name}={}", value?))).collect()
}

/// All that a Makefile may set a variable to.
fn values<'a>(makefile: &'a str, variable: &'a str) -> impl Iterator<Item = &'a str> {
    makefile.lines().filter_map(move |line| {
        let (name, value) = line.split('#').next()?.split_once('=')?;
        let name = name.trim_end_matches([':', '?']).split_whitespace().last()?;
        (name == variable).then(|| value.trim())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_workers_compiler_for_the_makefiles_language_wins() {
        let cases: [(_, _, _, &[_]); 11] = [
            ("CC = gcc # not g++", "clang", "clang++", &["CC=clang", "CXX=clang++"]),
            ("CC = gcc", "ccache clang", "", &["CC=ccache clang"]),
            ("CC = gcc", "", "", &[]),
            ("EXE = a\nCC := g++\n", "clang", "clang++", &["CC=clang++", "CXX=clang++"]),
            ("CC=g++", "clang", "", &[]),
            ("CC=g++", "clang++", "", &["CC=clang++"]),
            // Only GCC is installed.
            ("CC = clang", "", "", &["CC=cc"]),
            ("CC = clang++-17", "", "", &["CC=c++"]),
            ("CXX ?= clang++", "", "", &["CXX=c++"]),
            ("ifdef LLVM\n\tCXX=clang++\nelse\n\tCXX=g++\nendif", "", "", &[]),
            ("CC = $(PREFIX)clang", "", "", &[]),
        ];
        for (makefile, cc, cxx, expected) in cases {
            let variable = |name: &str| Some(if name == "CC" { cc } else { cxx }.to_owned());
            let given = compilers(makefile, variable, |name| name.starts_with('g'));
            assert_eq!(given, expected, "{makefile}");
        }
    }
}
