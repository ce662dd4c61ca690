//! What can be set for one player.

use clap::Args;

use super::{Given, Limits, OrOff, parse};

/// The keys of `--for`, and of a player's table in a spec file.
#[derive(Args, Default)]
pub struct PlayerSettings {
    /// Each a parameter's value or a UCI option's, as `NAME=VALUE`.
    #[arg(long)]
    pub set: Vec<String>,
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub program: ProgramSettings,
}

// How an external engine is built and started.
#[derive(Args, Clone, Default, PartialEq)]
pub struct ProgramSettings {
    /// A UCI option. A value that names a file sends that file; text:VALUE is passed as it is
    #[arg(long, value_name = "NAME=VALUE")]
    pub(crate) option: Vec<String>,
    /// An argument for the program
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) arg: Vec<String>,
    /// A variable for its environment
    #[arg(long, value_name = "NAME=VALUE")]
    pub(crate) env: Vec<String>,
    /// A file or a folder to put in the folder in which it runs; DIR/. for a folder's contents
    #[arg(long, value_name = "FILE")]
    pub(crate) file: Vec<String>,
    /// git: the subfolder with the Makefile or Cargo.toml [default: the top]
    #[arg(long, value_name = "DIR")]
    pub(crate) build_folder: Option<String>,
    /// git: a shell command that builds the file $EXE [default: make -j EXE=..., or cargo]
    #[arg(long, value_name = "COMMAND")]
    pub(crate) build_command: Option<String>,
    /// git: what the build makes, if not $EXE: a Cargo binary's name, or a path
    #[arg(long, value_name = "NAME")]
    pub(crate) build_output: Option<String>,
    /// git: a network, given to the build as EVALFILE; it is named as a book is
    #[arg(long, value_name = "FILE")]
    pub(crate) network: Option<String>,
    /// git: the nodes that `bench` must report, or `off` [default: the commit's "Bench: N"]
    #[arg(long, value_name = "N")]
    pub(crate) bench: Option<OrOff<u64>>,
}

impl ProgramSettings {
    /// A flag among these that only an external engine takes.
    pub(crate) fn start_flag(&self) -> Option<&'static str> {
        let lists = [
            ("option", &self.option),
            ("arg", &self.arg),
            ("env", &self.env),
            ("file", &self.file),
        ];
        lists.into_iter().find(|(_, list)| !list.is_empty()).map(|(flag, _)| flag)
    }

    /// A flag among these that only a `git:` player takes.
    pub(crate) fn build_flag(&self) -> Option<&'static str> {
        let given = [
            ("build-folder", self.build_folder.is_some()),
            ("build-command", self.build_command.is_some()),
            ("build-output", self.build_output.is_some()),
            ("network", self.network.is_some()),
            ("bench", self.bench.is_some()),
        ];
        given.into_iter().find(|(_, given)| *given).map(|(flag, _)| flag)
    }

    /// One player's own settings, on top of those for all.
    pub(crate) fn over(self, shared: &Self) -> Self {
        let shared = shared.clone();
        Self {
            option: [shared.option, self.option].concat(),
            arg: [shared.arg, self.arg].concat(),
            env: [shared.env, self.env].concat(),
            file: [shared.file, self.file].concat(),
            build_folder: self.build_folder.or(shared.build_folder),
            build_command: self.build_command.or(shared.build_command),
            build_output: self.build_output.or(shared.build_output),
            network: self.network.or(shared.network),
            bench: self.bench.or(shared.bench),
        }
    }
}

impl Given {
    /// Whether any of these players has a use for it. Only a program's settings suit some and not
    /// others.
    pub fn suits(&self, players: &[&str]) -> bool {
        let key = self.key.trim_start_matches("dev-").trim_start_matches("base-").to_owned();
        let program: ProgramSettings = parse(&[Self { key, ..self.clone() }]).unwrap_or_default();
        let any = |scheme| players.iter().any(|player| player.starts_with(scheme));
        match (program.build_flag(), program.start_flag()) {
            (Some(_), _) => any("git:"),
            (_, Some(_)) => any("git:") || any("uci:"),
            _ => true,
        }
    }
}
