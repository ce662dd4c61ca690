//! The `rokade` command.

mod args;
mod commands;
mod conditions;
mod draft;
mod export;
mod external;
mod failure;
mod files;
mod flags;
mod follow;
mod link;
mod machine;
mod players;
mod report;
mod spec_file;
mod terminal;
mod tuned;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::args::{Cli, Command};
use crate::failure::Failure;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let is_daemon = matches!(cli.command, Command::Serve(_) | Command::Worker(_));
    start_logging(if is_daemon { Level::INFO } else { Level::WARN });

    let mut builder = tokio::runtime::Builder::new_multi_thread();
    if !matches!(cli.command, Command::Serve(_)) {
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

/// `ROKADE_LOG` takes a level, or a list such as `warn,rokade_worker=debug`.
fn start_logging(level: Level) {
    let asked = ["ROKADE_LOG", "RUST_LOG"].into_iter().find_map(|name| std::env::var(name).ok());
    let usual = || Targets::new().with_default(Level::WARN).with_target("rokade", level);
    let filter = asked.and_then(|text| text.parse().ok()).unwrap_or_else(usual);
    let format = tracing_subscriber::fmt::layer().with_target(false).log_internal_errors(false);
    tracing_subscriber::registry().with(format.with_writer(std::io::stderr)).with(filter).init();
}
