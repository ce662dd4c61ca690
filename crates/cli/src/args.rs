//! The commands, and the flags that they all take.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use rokade_arena::Digest;
use rokade_coordinator::DataFolder;
use rokade_proto::Target;

use crate::commands::{
    backup, book, control, datagen, engine, fit, params, play, replay, runs, serve, stats, token,
    tune, worker, workers,
};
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
    #[arg(value_parser = clap::builder::FalseyValueParser::new())]
    pub plaintext: bool,
    /// Where runs, games and tokens are kept [default: the platform's data folder]
    #[arg(long, global = true, env = "ROKADE_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// A folder of Syzygy tables, with which this machine adjudicates
    #[arg(long, global = true, env = "ROKADE_SYZYGY", value_name = "DIR")]
    pub syzygy: Option<PathBuf>,
    /// Write one JSON document to stdout
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    pub fn folder(&self) -> Result<DataFolder> {
        let usual = || choose_native_strategy().ok().map(|dirs| dirs.data_dir().join("rokade"));
        let path = self.data.clone().or_else(usual);
        path.map(DataFolder::new)
            .ok_or_else(|| Failure::usage("no home folder is set; give --data"))
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Test whether dev is stronger than base
    Sprt(play::SprtArgs),
    /// Measure how much stronger dev is than base
    Match(play::MatchArgs),
    /// Rate several players against each other
    Tournament(play::TournamentArgs),
    /// Tune parameters or UCI options by SPSA, and test the result
    Tune(tune::TuneArgs),
    /// Test a tune's values so far against its start
    Verify(tune::VerifyArgs),
    /// Play self-play games, as data for `fit` or another trainer
    Datagen(datagen::DatagenArgs),
    /// Fit the evaluation's weights to positions from games
    Fit(fit::FitArgs),
    /// List runs, newest first
    Runs(runs::ListArgs),
    /// Show a run's result so far
    Show(runs::RunArg),
    /// Follow a run until it ends
    Wait(runs::WaitArgs),
    /// Pause a run
    Pause(runs::RunArg),
    /// Go on with a paused, stopped or failed run
    Resume(control::ResumeArgs),
    /// End a run without a verdict
    Stop(runs::RunArg),
    /// Give more pairs to a run that reached its limit
    Extend(control::ExtendArgs),
    /// Write a run's games as PGN
    Pgn(runs::RunArg),
    /// Write the quiet positions of a run's games, or a tune's values
    Export(datagen::ExportArgs),
    /// Play a stored pair again, and say whether it is the same
    Replay(replay::ReplayArgs),
    /// Start a new run with the same players, under other conditions
    Rerun(play::RerunArgs),
    /// Write a run as a TOML file that `submit` reads
    Spec(runs::RunArg),
    /// Start a run from a TOML file
    Submit(play::SubmitArgs),
    /// Delete a run and its games
    Delete(runs::RunArg),
    /// Delete the games of old runs, and keep their results
    Prune(control::PruneArgs),
    /// List workers, or quarantine and admit them
    Workers(workers::WorkersArgs),
    /// Parameters, named sets of them, and the baseline
    #[command(subcommand)]
    Params(params::ParamsCommand),
    /// Run a coordinator that workers and clients connect to
    Serve(serve::ServeArgs),
    /// Play games for a coordinator
    Worker(worker::WorkerArgs),
    /// Create, list and revoke tokens
    #[command(subcommand)]
    Token(token::TokenCommand),
    /// Write a consistent copy of the database
    Backup(backup::BackupArgs),
    /// Compute Elo and the LLR from pentanomial counts
    Stats(stats::StatsArgs),
    /// Check and generate opening books
    #[command(subcommand)]
    Book(book::BookCommand),
    /// Count the move paths from a position
    Perft(engine::PerftArgs),
    /// Measure the embedded engine's speed
    Bench(engine::BenchArgs),
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_flags_of_a_command_clash() {
        super::Cli::command().debug_assert();
    }
}
