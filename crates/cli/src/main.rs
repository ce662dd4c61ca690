//! The `rokade` command.

mod allocator;
mod args;
mod commands;
mod conditions;
mod dashboard;
mod draft;
mod export;
mod external;
mod failure;
mod files;
mod flags;
mod follow;
mod link;
mod logging;
mod machine;
mod players;
mod report;
mod run_filter;
mod run_name;
mod spec_file;
mod terminal;
mod tuned;
mod web;
mod webhook;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;

use crate::args::{Cli, Command};
use crate::failure::Failure;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let is_daemon = matches!(cli.command, Command::Serve(_) | Command::Worker(_));
    logging::start(if is_daemon { Level::INFO } else { Level::WARN }, cli.common.log_format);

    let mut builder = tokio::runtime::Builder::new_multi_thread();
    if matches!(cli.command, Command::Serve(_)) {
        allocator::prefer_speed();
    } else {
        // Games have threads of their own. These only carry messages.
        builder.worker_threads(if is_daemon { 1 } else { 2 });
    }
    let outcome = builder.enable_all().build().map_err(Failure::new).and_then(|runtime| {
        let outcome = runtime.block_on(commands::run(cli));
        runtime.shutdown_background();
        outcome
    });
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
