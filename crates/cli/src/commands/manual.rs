//! `completions` and `man`.

use clap::CommandFactory;

use crate::args::Cli;
use crate::args::tools::{CompletionsArgs, ManArgs};
use crate::failure::{Failure, Result};
use crate::terminal;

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
