//! The flags of `batch` and `race`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rokade_client::settings::Conditions;
use rokade_runs::kinds::{DEFAULT_AT_ONCE, MAX_AT_ONCE};

use super::players::BaseArgs;
use super::playing::PlayArgs;
use super::start::TestArgs;

// All that a run of changes to base takes but for its goal.
#[derive(Args)]
pub(crate) struct OnBaseArgs {
    #[command(flatten)]
    pub base: BaseArgs,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").args(["change", "changes"]).required(true))]
#[command(mut_arg("promote", |it| it.help("Make the accepted changes the baseline if they are confirmed")))]
#[command(mut_arg("max_pairs", |it| it.help("End each test as inconclusive after N pairs")))]
#[command(
    after_help = "Example:\n  rokade batch --change tempo.mg=30 --change material.rook.eg=760\n  \
                        rokade batch --base uci:./mine --changes ideas.txt --tc 8+0.08"
)]
pub(crate) struct BatchArgs {
    /// NAME=VALUE[,NAME=VALUE...] on top of base, or a parameter set or file, of which what differs
    /// from base counts
    #[arg(long, value_name = "CHANGE", num_args = 1..)]
    pub change: Vec<String>,
    /// A file with a change on each line, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub changes: Option<PathBuf>,
    /// The most changes in one pair; the rest queue
    #[arg(long, value_name = "N", default_value_t = DEFAULT_AT_ONCE)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_AT_ONCE)))]
    pub at_once: u32,
    /// The most pairs in flight, and so the most cores [default: a tenth of a long test, from 16 to 4096]
    #[arg(long, value_name = "N")]
    pub lag: Option<u64>,
    /// Do not test the accepted changes together
    #[arg(long, conflicts_with = "promote")]
    pub no_verify: bool,
    #[command(flatten)]
    pub test: TestArgs,
    #[command(flatten)]
    pub on: OnBaseArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").args(["variant", "sweep"]).required(true))]
#[command(mut_arg("promote", |it| it.help("Make the winner the baseline if it is accepted")))]
#[command(mut_arg("max_pairs", |it| it.help("End the winner's test as inconclusive after N pairs")))]
#[command(after_help = "Example:\n  rokade race --sweep material.rook.eg=700,730,760,790\n  \
                        rokade race --variant tempo.mg=30 --variant tempo.mg=30,tempo.eg=10")]
pub(crate) struct RaceArgs {
    /// NAME=VALUE[,NAME=VALUE...] on top of base, or a parameter set or file; give two or more
    #[arg(long, value_name = "CHANGE", num_args = 1..)]
    pub variant: Vec<String>,
    /// A variant for each of these values of one parameter or option
    #[arg(long, value_name = "NAME=A,B,C")]
    pub sweep: Option<String>,
    /// The pairs of each round [default: a tenth of a long test for each variant, over all rounds]
    #[arg(long, value_name = "N")]
    pub round_pairs: Option<u64>,
    #[command(flatten)]
    pub test: TestArgs,
    #[command(flatten)]
    pub on: OnBaseArgs,
}
