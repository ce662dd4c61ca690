//! The flags of `files`.

use std::path::PathBuf;

use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum FilesCommand {
    /// Store a book or a network, so that --book, --network and rokade.toml can name it
    #[command(after_help = "Example:\n  rokade files add UHO_4060_v4.epd.zip --name uho")]
    Add {
        /// The file to send
        file: PathBuf,
        /// The name to store it under [default: the file's own]
        #[arg(long)]
        name: Option<String>,
        /// Replace a file of that name
        #[arg(long)]
        force: bool,
    },
    /// List the stored files
    #[command(after_help = "Example:\n  rokade files list")]
    List,
    /// Free a name. The runs that use its file keep that
    #[command(after_help = "Example:\n  rokade files remove uho")]
    Remove {
        /// The stored file's name
        name: String,
    },
}
