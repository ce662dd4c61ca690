//! How this machine takes part in a run.

use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;

#[derive(Args)]
#[command(next_help_heading = "Playing")]
pub(crate) struct PlayArgs {
    /// Cores of this machine to play on [default: all; with --server, none]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=4096))]
    pub cores: Option<u32>,
    /// Leave the run to a `serve` and its workers, and return at once
    #[arg(long, conflicts_with_all = ["cores", "gate"])]
    pub detach: bool,
    /// Exit with 3 if the test is rejected, and with 4 if it is inconclusive
    #[arg(long)]
    pub gate: bool,
    /// Let this machine run programs that another user, or a spec file from elsewhere, brought
    #[arg(long)]
    pub allow_external: bool,
    #[command(flatten)]
    pub tables: TableArgs,
}

// How this machine plays, for `worker` and for the commands that bring their own cores.
#[derive(Args)]
pub(crate) struct TableArgs {
    /// Keep what is said to and by UCI engines on this machine, in a file for each pair
    #[arg(long, env = "ROKADE_TRANSCRIPTS", value_name = "DIR")]
    pub transcripts: Option<PathBuf>,
    /// Pin each pair of games to CPUs of its own
    #[arg(long, env = "ROKADE_AFFINITY", value_parser = BoolishValueParser::new())]
    pub affinity: bool,
    #[command(flatten)]
    _sandbox: super::sandbox::SandboxArgs,
}
