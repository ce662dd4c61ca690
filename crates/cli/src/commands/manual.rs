//! `completions` and `man`.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::args::Cli;
use crate::failure::{Failure, Result};
use crate::terminal;

#[derive(Args)]
#[command(after_help = "Examples:
  rokade completions bash > ~/.local/share/bash-completion/completions/rokade
  rokade completions fish > ~/.config/fish/completions/rokade.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell to complete in
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Examples:
  rokade man | man -l -
  rokade man --out ~/.local/share/man/man1")]
pub(crate) struct ManArgs {
    /// Write a page for each command into this folder [default: rokade(1), to standard output]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionsArgs) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rokade", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}

pub(super) fn man(args: &ManArgs) -> Result {
    let Some(folder) = &args.out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page).map_err(Failure::new)?;
        return terminal::print(&String::from_utf8_lossy(&page));
    };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map_err(|error| Failure::new(format!("cannot write into {}: {error}", folder.display())))
}
