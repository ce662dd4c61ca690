//! The `rokade` command. `args` defines the flags, `commands` acts on them, `play` sees a run to its
//! end, and `terminal` alone writes to the screen.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod allocator;
mod args;
mod commands;
mod context;
mod dashboard;
mod export;
mod failure;
mod installer;
mod logging;
mod machine;
mod play;
mod presets;
#[cfg(test)]
mod reference;
mod replacement;
mod sandbox;
mod signals;
mod terminal;
mod worker_name;

use std::process::ExitCode;
use std::time::Duration;

use tracing::Level;

use crate::args::{Cli, Command};
use crate::failure::Failure;

fn main() -> ExitCode {
    rokade_sandbox::take_over();
    // Deployment tools pass on as empty a variable that was not set.
    for (name, value) in std::env::vars_os() {
        if value.is_empty() && name.as_encoded_bytes().starts_with(b"ROKADE_") {
            // SAFETY: there is no other thread yet.
            unsafe { std::env::remove_var(name) };
        }
    }
    let cli = Cli::read();
    let is_daemon = matches!(cli.command, Command::Serve(_) | Command::Worker(_));
    logging::start(if is_daemon { Level::INFO } else { Level::WARN }, cli.common.log_format);

    let mut builder = tokio::runtime::Builder::new_multi_thread();
    if matches!(cli.command, Command::Serve(_)) {
        allocator::prefer_speed();
    } else {
        // Games have threads of their own. These only carry messages.
        builder.worker_threads(if is_daemon { 1 } else { 2 });
    }
    #[cfg(unix)]
    signals::clean_up_on_signals();
    let outcome = builder.enable_all().build().map_err(Failure::new).and_then(|runtime| {
        let outcome = runtime.block_on(commands::run(cli));
        // Windows ends other threads wherever they are, and under Wine that can hang the exit.
        runtime.shutdown_timeout(Duration::from_millis(if cfg!(windows) { 200 } else { 0 }));
        outcome
    });
    outcome.map_or_else(terminal::fail, |()| ExitCode::SUCCESS)
}
