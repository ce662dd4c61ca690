//! The flags of `init` and `test`, and `--preset` for the other commands.

use clap::builder::Resettable;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use rokade_client::settings::{Given, ProgramSettings, typed};

use super::start::SprtArgs;

/// The flags of `T`, and which of them were typed, to be laid over a project file's settings.
pub(crate) struct Typed<T> {
    pub args: T,
    pub given: Vec<Given>,
}

#[derive(Args)]
pub(crate) struct WithPreset<T: Args> {
    /// Take what is not given from this preset of rokade.toml, and from its [games] and [engine]
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    #[command(flatten)]
    pub flags: Typed<T>,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade init\n  rokade init --build-command 'make -C src EXE=$EXE'"
)]
pub(crate) struct InitArgs {
    /// The branch that others are tested against [default: the repository's default branch]
    #[arg(long, value_name = "BRANCH")]
    pub base: Option<String>,
    /// Write the file without trying the build
    #[arg(long)]
    pub no_build: bool,
    #[command(flatten)]
    #[command(next_help_heading = "The engine")]
    pub program: Typed<ProgramSettings>,
    #[command(flatten)]
    _sandbox: super::sandbox::SandboxArgs,
}

#[derive(Args)]
pub(crate) struct BranchArgs {
    /// Branches, tags or commits. Several share their games [default: what is checked out]
    #[arg(value_name = "REF", conflicts_with = "dev")]
    pub branches: Vec<String>,
    /// The stages to run, with commas between them [default: those of rokade.toml]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub preset: Vec<String>,
    #[command(flatten)]
    pub flags: Typed<Reworded>,
}

/// The flags of `sprt`, with the help and the rules that they have in `test`.
pub(crate) struct Reworded;

impl FromArgMatches for Reworded {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        SprtArgs::from_arg_matches(matches).map(|_| Self)
    }

    fn update_from_arg_matches(&mut self, _: &ArgMatches) -> Result<(), clap::Error> {
        Ok(())
    }
}

impl Args for Reworded {
    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }

    fn augment_args(command: Command) -> Command {
        let example = "A flag wins over the preset, and that over [games].\n\nExample:\n  rokade test\n  \
                       rokade test lmr-depth rfp-margin razoring\n  \
                       rokade test --preset non-regression --detach";
        let base = "A branch, a tag, a commit or a player to beat [default: that of rokade.toml]";
        let share =
            "Share games with other tests on the same base commit, in all but the last stage";
        SprtArgs::augment_args(command)
            .after_help(example)
            .mut_arg("base", |flag| flag.help(base).value_name("REF"))
            .mut_arg("dev", |flag| flag.help("The same as one REF").value_name("REF"))
            .mut_arg("share", |flag| flag.help(share))
            .mut_arg("lag", |flag| flag.requires(Resettable::Reset))
            .mut_arg("no_verify", |flag| flag.requires(Resettable::Reset))
    }
}

impl<T: Args> FromArgMatches for Typed<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { args: T::from_arg_matches(matches)?, given: typed::<T>(matches) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl<T: Args> Args for Typed<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
