//! Commands that start a run: `sprt`, `match`, `tournament`, `rerun` and `submit`.

use std::path::PathBuf;

use clap::Args;
use rokade_proto::v1::{self, run_spec::Goal};

use super::Context;
use crate::bounds::BoundsArgs;
use crate::conditions::Conditions;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::flags::Sides;
use crate::follow::{Author, PlayArgs};
use crate::players::{FieldArgs, PlayerArgs, Thinking};
use crate::run_name::RunName;
use crate::spec_file;

// When a test ends, and what follows.
#[derive(Args)]
pub(super) struct TestArgs {
    #[command(flatten)]
    bounds: BoundsArgs,
    /// End as inconclusive after N pairs
    #[arg(long, value_name = "N")]
    max_pairs: Option<u64>,
    /// Make dev the baseline if it is accepted
    #[arg(long)]
    promote: bool,
}

impl TestArgs {
    pub fn goal(&self) -> Result<v1::SprtGoal> {
        let Self { max_pairs, promote, .. } = *self;
        Ok(v1::SprtGoal { max_pairs, promote, ..self.bounds.sprt()?.into() })
    }
}

// All that a run of dev, against base or itself, takes but for its goal.
#[derive(Args)]
pub(super) struct DuelArgs {
    #[command(flatten)]
    players: PlayerArgs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    pub play: PlayArgs,
}

impl DuelArgs {
    pub fn draft(self, goal: Goal) -> Result<(Draft, PlayArgs)> {
        let mut draft = Draft::new(goal);
        if draft.spec.is_self_play() {
            let (dev, shared) = self.players.dev_alone(draft.spec.kind())?;
            draft.enter_all([dev], &shared)?;
        } else {
            let (entries, shared) = self.players.entries();
            draft.enter_all(entries, &shared)?;
        }
        draft.apply(&self.conditions)?;
        Ok((draft, self.play))
    }
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  rokade sprt --set material.rook.eg=760 --bounds 0,5 --promote\n  \
                        rokade sprt --dev git:.#patch --base git:.#main --tc 8+0.08"
)]
pub(crate) struct SprtArgs {
    #[command(flatten)]
    test: TestArgs,
    #[command(flatten)]
    duel: DuelArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade match --base textbook --dev default --pairs 500\n  \
                        rokade match --dev uci:./mine --base uci:stockfish --pairs 100")]
pub(crate) struct MatchArgs {
    /// Play N pairs
    #[arg(long, value_name = "N", required_unless_present = "margin")]
    pairs: Option<u64>,
    /// Play until the 95% error bar is at most this
    #[arg(long, value_name = "ELO")]
    margin: Option<f64>,
    #[command(flatten)]
    duel: DuelArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade tournament --player default --player textbook \
                        --player sf=uci:stockfish --for sf:nodes=100 --pairs 50")]
pub(crate) struct TournamentArgs {
    /// Play N pairs between each two players that meet
    #[arg(long, value_name = "N")]
    pairs: u64,
    /// The first player meets each of the others [default: all meet all]
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    field: FieldArgs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(
    after_help = "What is not given stays as it was, but for the seed, which is drawn anew.\n\n\
                        Example:\n  rokade rerun 12 --tc 60+0.6"
)]
pub(crate) struct RerunArgs {
    /// The run whose players and goal to take
    run: RunName,
    /// Make dev the baseline if it is accepted
    #[arg(long)]
    promote: bool,
    #[command(flatten)]
    sides: Sides<Thinking>,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rokade spec 12 > test.toml && rokade submit test.toml")]
pub(crate) struct SubmitArgs {
    /// A file as `spec` writes it
    #[arg(value_name = "SPEC.toml")]
    file: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
}

pub(super) async fn sprt(context: &Context, args: SprtArgs) -> Result {
    duel(context, Goal::Sprt(args.test.goal()?), args.duel).await
}

pub(super) async fn measure(context: &Context, args: MatchArgs) -> Result {
    let goal = v1::MatchGoal { pairs: args.pairs, margin: args.margin };
    duel(context, Goal::Match(goal), args.duel).await
}

async fn duel(context: &Context, goal: Goal, args: DuelArgs) -> Result {
    let (draft, play) = args.draft(goal)?;
    draft.start(&context.link, context.output, play).await
}

pub(super) async fn tournament(context: &Context, args: TournamentArgs) -> Result {
    let goal = v1::TournamentGoal { pairs: args.pairs, gauntlet: args.gauntlet };
    let (mut draft, (entries, shared)) =
        (Draft::new(Goal::Tournament(goal)), args.field.entries()?);
    draft.enter_all(entries, &shared)?;
    draft.apply(&args.conditions)?;
    draft.start(&context.link, context.output, args.play).await
}

pub(super) async fn rerun(context: &Context, args: RerunArgs) -> Result {
    let original = args.run.run(&context.link).await?;
    let author = Author::of(&context.link, &original).await?;
    let mut spec = v1::RunSpec {
        seed: None,
        build: None,
        skip_openings: 0,
        ..original.spec.unwrap_or_default()
    };
    let (kind, own) = (spec.kind(), vec![args.sides.dev, args.sides.base]);
    match &mut spec.goal {
        Some(Goal::Sprt(goal)) => goal.promote = args.promote,
        Some(Goal::Tune(goal)) if own.iter().all(|side| *side == Thinking::default()) => {
            // The first tune's result keeps its name.
            goal.save.clear();
            match &mut goal.verify {
                Some(test) => test.promote = args.promote,
                None if args.promote => {
                    return Err(Failure::usage("--promote needs a tune that is verified"));
                }
                None => {}
            }
        }
        _ if args.promote => {
            return Err(Failure::usage(format!("--promote needs a test, not a {kind}")));
        }
        Some(Goal::Match(_)) => {}
        _ if own.iter().any(|side| *side != Thinking::default()) => {
            return Err(Failure::usage(format!("a {kind} has no dev and base to set apart")));
        }
        _ => {}
    }
    let mut draft = Draft::of(spec, author);
    draft.own = own;
    draft.apply(&args.conditions)?;
    draft.start(&context.link, context.output, args.play).await
}

pub(super) async fn submit(context: &Context, args: SubmitArgs) -> Result {
    let draft = spec_file::read(&args.file, &context.link).await?;
    draft.start(&context.link, context.output, args.play).await
}
