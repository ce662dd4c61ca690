//! The flags that confine engines and builds.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches, value_parser};

#[derive(Args, Default)]
#[command(next_help_heading = "Sandbox")]
pub(crate) struct SandboxArgs {
    /// Confine engines and builds: no network, no files but the system's and their own, and limits
    #[arg(long, env = "ROKADE_SANDBOX", value_parser = BoolishValueParser::new())]
    pub sandbox: bool,
    /// Let them read this file or folder too; several have `:` between them
    #[arg(long, env = "ROKADE_SANDBOX_READ", value_name = "PATH", value_delimiter = ':')]
    pub sandbox_read: Vec<PathBuf>,
    /// Let engines use the graphics cards
    #[arg(long, env = "ROKADE_SANDBOX_GPU", value_parser = BoolishValueParser::new())]
    pub sandbox_gpu: bool,
    /// The memory of a build, and of an engine beside its hash [default: a share of the machine's]
    #[arg(long, env = "ROKADE_SANDBOX_MEMORY", value_name = "MB")]
    #[arg(value_parser = value_parser!(u64).range(16..=1 << 30))]
    pub sandbox_memory: Option<u64>,
    /// What a build or an engine may write [default: 16384 for a build, 1024 for an engine]
    #[arg(long, env = "ROKADE_SANDBOX_DISK", value_name = "MB")]
    #[arg(value_parser = value_parser!(u64).range(1..=1 << 30))]
    pub sandbox_disk: Option<u64>,
}

impl SandboxArgs {
    /// Those of whichever command has them. They are read in this one place, so that they hold
    /// before any command starts a program.
    pub fn of(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let has_them = |own: &&ArgMatches| own.try_contains_id("sandbox").is_ok_and(|has| has);
        let Some(own) = matches.subcommand().map(|it| it.1).filter(has_them) else {
            return Ok(Self::default());
        };
        let args = Self::from_arg_matches(own)?;
        // A variable may be meant for other commands.
        let is_typed = |id: &&str| own.value_source(id) == Some(ValueSource::CommandLine);
        match ["sandbox_read", "sandbox_gpu", "sandbox_memory", "sandbox_disk"]
            .into_iter()
            .find(is_typed)
        {
            Some(id) if !args.sandbox => {
                let cause = format!("--{} needs --sandbox", id.replace('_', "-"));
                Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, cause))
            }
            _ => Ok(args),
        }
    }
}
