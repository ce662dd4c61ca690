//! The definitions of the commands and their flags, which do nothing themselves. Those that a spec
//! file shares are in `rokade_client::settings`.

pub(crate) mod admin;
pub(crate) mod changes;
pub(crate) mod data;
pub(crate) mod files;
pub(crate) mod params;
mod pasted;
mod players;
pub(crate) mod playing;
pub(crate) mod project;
pub(crate) mod runs;
pub(crate) mod sandbox;
pub(crate) mod serve;
mod sides;
pub(crate) mod start;
pub(crate) mod stats;
mod time;
pub(crate) mod tools;
pub(crate) mod tune;
pub(crate) mod workers;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use rokade_arena::Digest;
use rokade_client::Access;
use rokade_coordinator::DataFolder;
use rokade_proto::Target;

use self::project::WithPreset;
use crate::failure::{Failure, Result};

/// Is this change stronger? Rokade plays the games and tells you, on one laptop or a cluster.
#[derive(Parser)]
#[command(name = "rokade", version, propagate_version = true, max_term_width = 100)]
#[command(after_help = "Example:\n  rokade sprt --set material.knight.eg=200 --nodes 1000")]
pub(crate) struct Cli {
    #[command(flatten)]
    pub common: Common,
    #[command(subcommand)]
    pub command: Command,
    #[arg(skip)]
    pub sandbox: sandbox::SandboxArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// The coordinator [default: the one on the data folder, started if need be]
    #[arg(long, global = true, env = "ROKADE_SERVER", value_name = "URL")]
    pub server: Option<Target>,
    /// The token for --server [default: the data folder's, for a server on this machine]
    #[arg(long, global = true, env = "ROKADE_TOKEN", hide_env_values = true)]
    pub token: Option<String>,
    /// Trust only the server certificate with this digest
    #[arg(long, global = true, env = "ROKADE_PIN", value_name = "SHA256")]
    pub pin: Option<Digest>,
    /// Trust this certificate authority instead of the system's
    #[arg(long, global = true, env = "ROKADE_CA", value_name = "PEM", conflicts_with = "pin")]
    pub ca: Option<PathBuf>,
    /// Allow unencrypted connections beyond this machine
    #[arg(long, global = true, env = "ROKADE_PLAINTEXT")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub plaintext: bool,
    /// Where runs, games and tokens are kept [default: the platform's data folder]
    #[arg(long, global = true, env = "ROKADE_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// A folder of Syzygy tables, with which this machine adjudicates
    #[arg(long, global = true, env = "ROKADE_SYZYGY", value_name = "DIR")]
    pub syzygy: Option<PathBuf>,
    /// Write one JSON document to stdout
    #[arg(long, global = true, env = "ROKADE_JSON")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub json: bool,
    /// How logs, notes and errors are written to stderr
    #[arg(long, global = true, env = "ROKADE_LOG_FORMAT", value_name = "FORMAT")]
    #[arg(default_value = "text")]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

impl Common {
    pub fn access(&self) -> Access {
        let Self { server, token, pin, ca, plaintext, .. } = self.clone();
        Access { server, token, pin, ca, plaintext }
    }

    pub fn folder(&self) -> Result<DataFolder> {
        let usual = || choose_native_strategy().ok().map(|dirs| dirs.data_dir().join("rokade"));
        let path = self.data.clone().or_else(usual);
        path.map(DataFolder::new)
            .ok_or_else(|| Failure::usage("no home folder is set; give --data"))
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a rokade.toml that says how to build and test this repository's engine
    Init(project::InitArgs),
    /// Test branches against their base, stage by stage, as rokade.toml says
    Test(project::BranchArgs),
    /// Test whether dev is stronger than base
    Sprt(WithPreset<start::SprtArgs>),
    /// Test many changes in the same games, and then the accepted ones together
    Batch(changes::BatchArgs),
    /// Find the best variant of one idea, and test it against base
    Race(changes::RaceArgs),
    /// Measure how much stronger dev is than base
    Match(WithPreset<start::MatchArgs>),
    /// Rate several players against each other
    Tournament(start::TournamentArgs),
    /// Tune parameters or UCI options by SPSA, and test the result
    Tune(WithPreset<tune::TuneArgs>),
    /// Test a tune's values so far against its start
    Verify(tune::VerifyArgs),
    /// Play self-play games, as data for `fit` or another trainer
    Datagen(WithPreset<start::DatagenArgs>),
    /// Fit the evaluation's weights to positions from games
    Fit(data::FitArgs),
    /// List runs, newest first
    Runs(runs::ListArgs),
    /// Show a run's result so far
    Show(runs::ShowArgs),
    /// Follow runs on a live dashboard
    Watch(runs::WatchArgs),
    /// Follow runs until they end
    #[command(after_help = "Example:\n  rokade wait 12 --gate")]
    Wait(runs::WaitArgs),
    /// Change a run's priority, name, notes or limit of pairs
    Edit(runs::EditArgs),
    /// Let workers play a run that awaits approval
    #[command(
        after_help = "`rokade show 12` lists all that they would run.\n\nExample:\n  rokade approve 12"
    )]
    Approve(runs::RunArg),
    /// Pause a run
    #[command(after_help = "Example:\n  rokade pause 12")]
    Pause(runs::RunArg),
    /// Go on with runs that are paused, stopped or failed
    #[command(after_help = "Example:\n  rokade resume 12 --cores 4")]
    Resume(runs::ResumeArgs),
    /// End a run without a verdict
    #[command(after_help = "Example:\n  rokade stop 12")]
    Stop(runs::RunArg),
    /// Give more pairs to a run that reached its limit
    Extend(runs::ExtendArgs),
    /// Write a run's games as PGN
    Pgn(runs::PgnArgs),
    /// Write a run's games or positions for `fit` or a trainer, or a tune's values
    Export(data::ExportArgs),
    /// Play a stored pair again, and say whether it is the same
    Replay(runs::ReplayArgs),
    /// Start a new run with the same players, under other conditions
    Rerun(start::RerunArgs),
    /// Write a run as a TOML file that `submit` reads
    #[command(after_help = "Example:\n  rokade spec 12 > test.toml")]
    Spec(runs::RunArg),
    /// Start a run from a TOML file
    Submit(start::SubmitArgs),
    /// Delete a run and its games
    #[command(after_help = "Example:\n  rokade delete 12")]
    Delete(runs::RunArg),
    /// Delete the games of old runs, and keep their results
    Prune(runs::PruneArgs),
    /// List workers, or quarantine and admit them
    #[command(after_help = "Example:\n  rokade workers --all")]
    Workers(workers::WorkersArgs),
    /// Parameters, named sets of them, and the baseline
    #[command(subcommand)]
    #[command(after_help = "Example:\n  rokade params list 'material.*'")]
    Params(params::ParamsCommand),
    /// Books and networks that the coordinator stores under a name
    #[command(subcommand)]
    #[command(after_help = "Example:\n  rokade files list")]
    Files(files::FilesCommand),
    /// Run a coordinator that workers and clients connect to
    Serve(serve::ServeArgs),
    /// Play games for a coordinator
    Worker(workers::WorkerArgs),
    /// Create, list and revoke tokens
    #[command(subcommand)]
    #[command(after_help = "Example:\n  rokade token create ada")]
    Token(admin::TokenCommand),
    /// Write a consistent copy of the database
    Backup(admin::BackupArgs),
    /// Compute Elo and the LLR from counts or games, or plan a test
    Stats(stats::StatsArgs),
    /// Check and generate opening books
    #[command(subcommand)]
    #[command(after_help = "Example:\n  rokade book check openings.epd")]
    Book(tools::BookCommand),
    /// Count the move paths from a position
    Perft(tools::PerftArgs),
    /// Measure the embedded engine's speed
    #[command(after_help = "Example:\n  rokade bench --threads 2")]
    Bench(tools::BenchArgs),
    /// Write a script that completes commands in a shell
    Completions(tools::CompletionsArgs),
    /// Write the manual pages
    Man(tools::ManArgs),
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn no_two_flags_of_a_command_clash() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_setting_of_serve_and_worker_has_a_variable_of_its_name() {
        let mut cli = Cli::command();
        cli.build();
        let daemons = ["serve", "worker"].map(|name| cli.find_subcommand(name).unwrap());
        for arg in daemons.iter().flat_map(|command| command.get_arguments()) {
            let flag = arg.get_long().unwrap();
            let variable = format!("ROKADE_{}", flag.to_uppercase().replace('-', "_"));
            let is_setting = !["help", "version"].contains(&flag);
            assert_eq!(arg.get_env(), is_setting.then_some(variable.as_ref()), "--{flag}");
        }
    }

    #[test]
    fn every_help_has_an_example_and_every_example_parses() {
        let mut commands = vec![(Cli::command(), "rokade".to_owned())];
        while let Some((command, path)) = commands.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> =
                help.lines().filter(|line| line.starts_with("  rokade ")).collect();
            assert!(examples.iter().any(|line| line.contains(&path)), "`{path}` has no example");
            for line in examples.iter().flat_map(|line| line.split("&&")) {
                let line = line.replace("SHA256", &"0".repeat(64));
                let words = shlex::split(&line).unwrap().into_iter();
                let parsed =
                    Cli::try_parse_from(words.take_while(|word| word != ">" && word != "|"));
                assert_eq!(parsed.err().map(|error| error.to_string()), None, "{line}");
            }
            let inner = command.get_subcommands();
            commands.extend(inner.map(|it| (it.clone(), format!("{path} {}", it.get_name()))));
        }
    }
}
