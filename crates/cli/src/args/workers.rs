//! The flags of `worker` and `workers`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use jiff::Timestamp;

use super::playing::TableArgs;
use super::time;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  rokade worker --server https://hub:7433 --token TOKEN --pin SHA256\n  \
                  rokade worker --join-file lab.join --max-idle 10m --deadline 8h"
)]
pub(crate) struct WorkerArgs {
    /// Take --server, --pin and --token from this file, at each connection; it may come later
    #[arg(long, env = "ROKADE_JOIN_FILE", value_name = "FILE")]
    pub join_file: Option<PathBuf>,
    /// Cores to play on [default: all that its CPU affinity and its cgroup allow]
    #[arg(long, env = "ROKADE_CORES", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4096))]
    pub cores: Option<u32>,
    /// Memory for hash tables and engines' processes [default: three quarters of the machine's, or of its cgroup's]
    #[arg(long, env = "ROKADE_MEMORY", value_name = "MB")]
    #[arg(value_parser = clap::value_parser!(u64).range(2..))]
    pub memory: Option<u64>,
    /// The name under which its record is kept [default: the host's, and a suffix that it keeps]
    #[arg(long, env = "ROKADE_NAME")]
    pub name: Option<String>,
    /// Build and run the engines that users submit. They can do all that this account can
    #[arg(long, env = "ROKADE_ALLOW_EXTERNAL")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub allow_external: bool,
    /// Exit after this long with nothing to play, such as 10m
    #[arg(long, env = "ROKADE_MAX_IDLE", value_name = "DURATION")]
    #[arg(value_parser = time::timeout)]
    pub max_idle: Option<Duration>,
    /// Exit before then: 8h from now, 2030-01-31T07:00+01:00, or @SECONDS since 1970
    #[arg(long, env = "ROKADE_DEADLINE", value_name = "WHEN", value_parser = time::moment)]
    pub deadline: Option<Timestamp>,
    #[command(flatten)]
    pub tables: TableArgs,
}

#[derive(Args)]
pub(crate) struct WorkersArgs {
    /// Also list the workers that are gone
    #[arg(long)]
    pub all: bool,
    #[command(subcommand)]
    pub action: Option<Action>,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Turn a worker away, and play its pairs in unfinished runs again
    #[command(after_help = "Example:\n  rokade workers quarantine lab-7 --reason overheats")]
    Quarantine {
        /// Its number or its name
        worker: String,
        /// For the record
        #[arg(long, value_name = "TEXT", default_value = "no reason")]
        reason: String,
    },
    /// Let a quarantined worker back in
    #[command(after_help = "Example:\n  rokade workers admit lab-7")]
    Admit {
        /// Its number or its name
        worker: String,
    },
}
