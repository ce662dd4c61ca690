//! The flags of `token` and `backup`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

#[derive(Subcommand)]
pub(crate) enum TokenCommand {
    /// Make a token and print it, which happens only once
    #[command(after_help = "Example:\n  rokade token create lab --role worker")]
    Create(CreateArgs),
    /// List the tokens, without their secrets
    #[command(after_help = "Example:\n  rokade token list")]
    List,
    /// End a token, and the connections that use it
    #[command(after_help = "Example:\n  rokade token revoke lab")]
    Revoke {
        /// The token's name
        name: String,
    },
}

#[derive(Args)]
pub(crate) struct CreateArgs {
    /// A name by which to list and revoke it
    pub name: String,
    /// What it allows
    #[arg(long, default_value = "user")]
    pub role: Role,
    /// Let a user's token approve other users' runs too
    #[arg(long)]
    pub approver: bool,
    /// Whose runs and workers it acts for [default: its name]
    #[arg(long)]
    pub user: Option<String>,
    /// Write a worker's token to this file, for `worker --join-file`, and do not print it
    #[arg(long, value_name = "FILE")]
    pub join_file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Role {
    /// Everything
    Admin,
    /// Read, and submit and change one's own runs and sets
    User,
    /// Play games
    Worker,
    /// Read
    Viewer,
}

#[derive(Args)]
#[command(
    after_help = "To restore, put the file into an empty data folder as rokade.db.\n\nExample:\n  rokade backup rokade-backup.db"
)]
pub(crate) struct BackupArgs {
    /// The file to write
    pub file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}
