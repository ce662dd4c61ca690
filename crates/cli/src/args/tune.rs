//! The flags of `tune` and `verify`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rokade_client::RunName;
use rokade_client::settings::{self, Conditions};
use rokade_runs::kinds::SprtGoal;
use rokade_stats::spsa;

use super::playing::PlayArgs;
use super::start::{DuelArgs, TestArgs};
use crate::failure::{Failure, Result};

#[derive(Args)]
#[command(group = ArgGroup::new("what").args(["params", "spsa_file"]).required(true))]
#[command(
    after_help = "Example:\n  rokade tune --params 'material.*' --pairs 10000 --nodes 500 --verify\n  \
                        rokade tune --dev uci:./mine --spsa-file search.txt --pairs 20000 --tc 8+0.08"
)]
pub(crate) struct TuneArgs {
    /// Tune these parameters, or spin options of an external engine; * is a wildcard
    #[arg(long, value_name = "PATTERN", num_args = 1..)]
    pub params: Vec<String>,
    /// Tune what this file lists, with its constants, in Fishtest's or OpenBench's form
    #[arg(long, value_name = "FILE")]
    pub spsa_file: Option<PathBuf>,
    /// Play N pairs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=spsa::MAX_PAIRS))]
    pub pairs: u64,
    /// The most pairs in flight, and so the most cores [default: the square root of N, or 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=spsa::MAX_LAG))]
    pub lag: Option<u64>,
    /// Use the customary constants: c_end a twentieth of the range, r_end 0.002, and no averaging
    #[arg(long, conflicts_with = "spsa_file")]
    pub classic: bool,
    /// End at the mean of the second half, as --params does without --classic
    #[arg(long)]
    pub average: bool,
    /// Save the result as a set of this name
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
    /// Replace a set of that name
    #[arg(long, requires = "save")]
    pub force: bool,
    /// Write the result to this file as `name, value` lines
    #[arg(long, value_name = "FILE", conflicts_with = "detach")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub verification: Verification,
    #[command(flatten)]
    pub duel: DuelArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Verification")]
pub(crate) struct Verification {
    /// Then test the result against the start, on fresh openings; --promote does so too
    #[arg(long)]
    pub verify: bool,
    #[command(flatten)]
    pub test: TestArgs,
}

#[derive(Args)]
#[command(
    after_help = "What is not given is as in the tune.\n\nExample:\n  rokade verify 12 --tc 40+0.4"
)]
pub(crate) struct VerifyArgs {
    /// The tune's number. It need not have finished
    pub run: RunName,
    #[command(flatten)]
    pub test: TestArgs,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub play: PlayArgs,
}

impl Verification {
    pub fn goal(&self, play: &PlayArgs) -> Result<Option<SprtGoal>> {
        let goal = self.test.goal()?;
        if self.verify || goal.promote {
            Ok(Some(goal))
        } else if play.gate || goal != settings::parse::<TestArgs>(&[])?.goal()? {
            Err(Failure::usage("--gate and the flags of a test need --verify"))
        } else {
            Ok(None)
        }
    }
}
