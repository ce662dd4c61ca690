//! The flags of the commands that need no coordinator.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use clap_complete::Shell;
use rokade_arena::GenerateOptions;

#[derive(Subcommand)]
pub(crate) enum BookCommand {
    /// Read a book, and count its openings
    #[command(after_help = "Example:\n  rokade book check openings.pgn.zip")]
    Check {
        /// EPD or PGN, plain or packed
        file: PathBuf,
        /// Keep only the first N plies of each opening
        #[arg(long, value_name = "N")]
        plies: Option<u32>,
    },
    /// Make a book of distinct, playable openings
    #[command(after_help = "Example:\n  rokade book generate --count 5000 --out openings.epd")]
    Generate {
        /// The file to write: .pgn, .epd or .book
        #[arg(long, short, value_name = "FILE")]
        out: PathBuf,
        /// How many openings
        #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().count)]
        count: usize,
        /// The length of each
        #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().plies)]
        plies: u32,
        /// Decides the openings
        #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().seed)]
        seed: u64,
        /// Cores to use, which do not change the result [default: all]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4096))]
        cores: Option<u32>,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
}

#[derive(Args)]
#[command(
    after_help = "Lists the count after each move. The last line is the total.\n\nExample:\n  rokade perft 6"
)]
pub(crate) struct PerftArgs {
    /// Plies to count
    #[arg(value_parser = clap::value_parser!(u8).range(0..=20))]
    pub depth: u8,
    /// The position [default: the start]
    #[arg(long)]
    pub fen: Option<String>,
    /// Write castling as the king taking its rook
    #[arg(long)]
    pub chess960: bool,
}

#[derive(Args)]
pub(crate) struct BenchArgs {
    /// Search threads
    #[arg(long, value_name = "N", default_value = "1")]
    pub threads: usize,
}

#[derive(Args)]
#[command(after_help = "Examples:
  rokade completions bash > ~/.local/share/bash-completion/completions/rokade
  rokade completions fish > ~/.config/fish/completions/rokade.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell to complete in
    pub shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Examples:
  rokade man | man -l -
  rokade man --out ~/.local/share/man/man1")]
pub(crate) struct ManArgs {
    /// Write a page for each command into this folder [default: rokade(1), to standard output]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}
