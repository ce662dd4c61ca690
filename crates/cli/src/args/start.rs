//! The flags of the commands that start a run.

use std::path::PathBuf;

use clap::Args;
use rokade_client::RunName;
use rokade_client::settings::{Amendments, BoundsArgs, Conditions, DatagenSettings, Limits};
use rokade_runs::Preset;
use rokade_runs::kinds::{Share, SprtGoal};

use super::data::Format;
use super::players::{FieldArgs, PlayerArgs};
use super::playing::PlayArgs;
use super::sides::Sides;
use crate::failure::Result;

// When a test ends, and what follows.
#[derive(Args)]
pub(crate) struct TestArgs {
    #[command(flatten)]
    pub bounds: BoundsArgs,
    /// End as inconclusive after N pairs
    #[arg(long, value_name = "N")]
    pub max_pairs: Option<u64>,
    /// Make dev the baseline if it is accepted
    #[arg(long)]
    pub promote: bool,
}

// All that a run of dev, against base or itself, takes but for its goal.
#[derive(Args)]
pub(crate) struct DuelArgs {
    /// The name of the project whose file gave settings.
    #[arg(skip)]
    pub project: String,
    /// Those of that project's presets that the run can be repeated with.
    #[arg(skip)]
    pub presets: Vec<Preset>,
    #[command(flatten)]
    pub players: PlayerArgs,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade sprt --set material.rook.eg=760 --bounds 0,5 --promote\n  \
                        rokade sprt --dev git:.#patch --base git:.#main --tc 8+0.08\n  \
                        rokade sprt --set tempo.mg=30 --share"
)]
pub(crate) struct SprtArgs {
    #[command(flatten)]
    test: TestArgs,
    /// Play the same games as other shared tests with this base and these conditions, and confirm
    /// an acceptance by an ordinary test
    #[arg(long)]
    share: bool,
    /// Play games of its own, whatever a preset says
    #[arg(long)]
    no_share: bool,
    /// Do not confirm an acceptance in shared games
    #[arg(long, requires = "share", conflicts_with = "promote")]
    no_verify: bool,
    /// The most shared pairs in flight; only tests with the same lag share games [default: no limit]
    #[arg(long, value_name = "N", requires = "share")]
    lag: Option<u64>,
    #[command(flatten)]
    pub duel: DuelArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade match --base textbook --dev default --pairs 500\n  \
                        rokade match --dev uci:./mine --base uci:stockfish --pairs 100")]
pub(crate) struct MatchArgs {
    /// Play N pairs
    #[arg(long, value_name = "N", required_unless_present = "margin")]
    pub pairs: Option<u64>,
    /// Play until the 95% error bar is at most this
    #[arg(long, value_name = "ELO")]
    pub margin: Option<f64>,
    #[command(flatten)]
    pub duel: DuelArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade tournament --player default --player textbook \
                        --player sf=uci:stockfish --for sf:nodes=100 --pairs 50")]
pub(crate) struct TournamentArgs {
    /// Play N pairs between each two players that meet
    #[arg(long, value_name = "N")]
    pub pairs: u64,
    /// The first player meets each of the others [default: all meet all]
    #[arg(long)]
    pub gauntlet: bool,
    #[command(flatten)]
    pub field: FieldArgs,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(
    after_help = "What is not given stays as it was, but for the seed, which is drawn anew.\n\n\
                        Example:\n  rokade rerun 12 --tc 60+0.6 --bounds 0,2\n  rokade rerun 12 --preset long"
)]
pub(crate) struct RerunArgs {
    /// The run whose players and goal to take
    pub run: RunName,
    /// Take the limit, the bounds and the adjudication from this preset, as the run's project had it
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// Make dev the baseline if it is accepted
    #[arg(long)]
    pub promote: bool,
    #[command(flatten)]
    pub test: Amendments,
    #[command(flatten)]
    pub sides: Sides<Limits>,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade spec 12 > test.toml && rokade submit test.toml")]
pub(crate) struct SubmitArgs {
    /// A file as `spec` writes it
    #[arg(value_name = "SPEC.toml")]
    pub file: PathBuf,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade datagen --games 20000 --nodes 2000 --out games.data\n  \
                        rokade datagen --games 100000 --random-plies 8 --soft-nodes 5000 --resign off --draw off\n  \
                        rokade datagen --games 100000 --preset datagen --genfens"
)]
pub(crate) struct DatagenArgs {
    /// Play N games of dev against itself, each from an opening of its own
    #[arg(long, value_name = "N")]
    pub games: u64,
    /// Then write their data to this file; `export` can do so later
    #[arg(long, value_name = "FILE", conflicts_with = "detach")]
    pub out: Option<PathBuf>,
    /// The file's form [default: text if it ends in .txt or .epd, and otherwise compact]
    #[arg(long, requires = "out")]
    pub format: Option<Format>,
    #[command(flatten)]
    pub settings: DatagenSettings,
    #[command(flatten)]
    pub duel: DuelArgs,
}

impl TestArgs {
    pub fn goal(&self) -> Result<SprtGoal> {
        let Self { max_pairs, promote, .. } = *self;
        Ok(SprtGoal { sprt: self.bounds.sprt()?, max_pairs, promote, share: None })
    }
}

impl SprtArgs {
    pub fn goal(&self) -> Result<SprtGoal> {
        let share = (self.share && !self.no_share)
            .then_some(Share { verify: !self.no_verify, lag: self.lag });
        Ok(SprtGoal { share, ..self.test.goal()? })
    }
}
