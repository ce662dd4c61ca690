//! The subcommands of `params`.

use clap::Subcommand;
use rokade_client::RunName;

#[derive(Subcommand)]
pub(crate) enum ParamsCommand {
    /// List the parameters, with their defaults and ranges
    #[command(after_help = "Example:\n  rokade params list 'search.lmr.*'")]
    List {
        /// Only these; * is a wildcard, as in 'material.*'
        #[arg(default_value = "*")]
        pattern: String,
    },
    /// List the named sets
    #[command(after_help = "Example:\n  rokade params sets")]
    Sets,
    /// Write a set's values as TOML
    #[command(after_help = "Example:\n  rokade params show baseline > baseline.toml")]
    Show {
        /// A set's name or a TOML file; baseline@N is the Nth baseline
        #[arg(default_value = "baseline")]
        player: String,
        /// Only these parameters; * is a wildcard
        pattern: Option<String>,
    },
    /// List the parameters in which two sets differ
    #[command(after_help = "Example:\n  rokade params diff default baseline")]
    Diff {
        /// A set's name or a TOML file
        from: String,
        /// Another
        #[arg(default_value = "baseline")]
        to: String,
    },
    /// Save values under a name
    #[command(after_help = "Example:\n  rokade params save big-rooks --set material.rook.eg=760")]
    Save {
        /// The new set's name
        name: String,
        /// The values to start from: a set's name or a TOML file
        #[arg(default_value = "baseline")]
        player: String,
        /// Start from the dev of this run instead, or from a tune's result
        #[arg(long, value_name = "RUN", conflicts_with = "player")]
        run: Option<RunName>,
        /// Change a parameter; * in the name is a wildcard
        #[arg(long, value_name = "NAME=VALUE")]
        set: Vec<String>,
        /// Replace a set of that name
        #[arg(long)]
        force: bool,
    },
    /// Make a set the baseline, without a test
    #[command(after_help = "Example:\n  rokade params promote baseline@2")]
    Promote {
        /// A set's name or a TOML file; baseline@N goes back to the Nth baseline
        player: String,
    },
    /// List every baseline so far
    #[command(after_help = "Example:\n  rokade params history")]
    History,
}
