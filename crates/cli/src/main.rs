//! The `rokade` command.

mod allocator;
mod args;
mod bounds;
mod commands;
mod conditions;
mod dashboard;
mod draft;
mod durations;
mod export;
mod external;
mod failure;
mod files;
mod flags;
mod follow;
mod invitation;
mod link;
mod logging;
mod machine;
mod players;
#[cfg(test)]
mod reference;
mod report;
mod run_filter;
mod run_name;
mod signals;
mod spec_file;
mod terminal;
mod tuned;
mod web;
mod webhook;
mod worker_name;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;

use crate::args::{Cli, Command};
use crate::failure::Failure;

fn main() -> ExitCode {
    // Deployment tools pass on as empty a variable that was not set.
    for (name, value) in std::env::vars_os() {
        if value.is_empty() && name.as_encoded_bytes().starts_with(b"ROKADE_") {
            // SAFETY: there is no other thread yet.
            unsafe { std::env::remove_var(name) };
        }
    }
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
