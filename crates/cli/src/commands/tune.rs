//! `tune` and `verify`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rokade_proto::v1::{self, player::Engine, run_spec::Goal};
use rokade_stats::spsa::{self, Declaration, Parameter};

use super::Context;
use super::play::{DuelArgs, TestArgs};
use super::sets::resolved;
use crate::conditions::Conditions;
use crate::draft::Draft;
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::follow::{Author, PlayArgs};
use crate::run_name::RunName;

use crate::{flags, terminal, tuned};

#[derive(Args)]
#[command(group = ArgGroup::new("what").args(["params", "spsa_file"]).required(true))]
#[command(
    after_help = "Example:\n  rokade tune --params 'material.*' --pairs 10000 --nodes 500 --verify\n  \
                        rokade tune --dev uci:./mine --spsa-file search.txt --pairs 20000 --tc 8+0.08"
)]
pub(crate) struct TuneArgs {
    /// Tune these parameters, or spin options of a uci: player; * is a wildcard
    #[arg(long, value_name = "PATTERN", num_args = 1..)]
    params: Vec<String>,
    /// Tune what this file lists, with its constants, in Fishtest's or OpenBench's form
    #[arg(long, value_name = "FILE")]
    spsa_file: Option<PathBuf>,
    /// Play N pairs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=spsa::MAX_PAIRS))]
    pairs: u64,
    /// The most pairs in flight, and so the most cores [default: the square root of N, or 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=spsa::MAX_LAG))]
    lag: Option<u64>,
    /// Use the customary constants: c_end a twentieth of the range, r_end 0.002, and no averaging
    #[arg(long, conflicts_with = "spsa_file")]
    classic: bool,
    /// End at the mean of the second half, as --params does without --classic
    #[arg(long)]
    average: bool,
    /// Save the result as a set of this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Replace a set of that name
    #[arg(long, requires = "save")]
    force: bool,
    /// Write the result to this file as `name, value` lines
    #[arg(long, value_name = "FILE", conflicts_with = "detach")]
    out: Option<PathBuf>,
    #[command(flatten)]
    verification: Verification,
    #[command(flatten)]
    duel: DuelArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Verification")]
struct Verification {
    /// Then test the result against the start, on fresh openings; --promote does so too
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    test: TestArgs,
}

impl Verification {
    fn goal(&self, play: &PlayArgs) -> Result<Option<v1::SprtGoal>> {
        let goal = self.test.goal()?;
        if self.verify || goal.promote {
            Ok(Some(goal))
        } else if play.gate || goal != flags::parse::<TestArgs>(&[])?.goal()? {
            Err(Failure::usage("--gate and the flags of a test need --verify"))
        } else {
            Ok(None)
        }
    }
}

#[derive(Args)]
#[command(
    after_help = "What is not given is as in the tune.\n\nExample:\n  rokade verify 12 --tc 40+0.4"
)]
pub(crate) struct VerifyArgs {
    /// The tune's number. It need not have finished
    run: RunName,
    #[command(flatten)]
    test: TestArgs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    play: PlayArgs,
}

pub(super) async fn run(context: &Context, args: TuneArgs) -> Result {
    let (pairs, lag) = (args.pairs, args.lag.unwrap_or(spsa::default_lag(args.pairs)));
    let mut goal = v1::TuneGoal {
        parameters: Vec::new(),
        segments: vec![pairs],
        lag,
        average: args.average || !(args.classic || args.spsa_file.is_some()),
        save: args.save.unwrap_or_default(),
        replace: args.force,
        verify: args.verification.goal(&args.duel.play)?,
    };
    let listed = args.spsa_file.as_deref().map(tuned::read).transpose()?;
    let export = args.out.map(|path| Export::to_file(path, None)).transpose()?;
    let (mut draft, play) = args.duel.draft(Goal::Tune(goal.clone()))?;

    let parameters = match listed {
        Some(listed) => {
            warn_of_starts(context, &draft.spec.players[0], &listed).await.map(|()| listed)?
        }
        None if args.classic => spsa::classic(&declare(context, &draft, &args.params).await?),
        None => tuned::with_defaults(&declare(context, &draft, &args.params).await?, pairs, lag),
    };
    goal.parameters = parameters.into_iter().map(tuned::message).collect();
    (draft.spec.goal, draft.export) = (Some(Goal::Tune(goal)), export);
    draft.start(&context.link, context.output, play).await
}

async fn declare(
    context: &Context,
    draft: &Draft,
    patterns: &[String],
) -> Result<Vec<Declaration>> {
    let dev = &draft.spec.players[0];
    if let Some(Engine::Embedded(engine)) = &dev.engine {
        return tuned::parameters(patterns, &resolved(context, engine).await?.to_set()?.0);
    }
    match dev.external().zip(draft.probe(&context.link, dev).await?) {
        Some((engine, info)) => tuned::options(patterns, &info, engine),
        None => Err(Failure::usage(format!(
            "--params needs a program that runs here, to read its options; give {} an --spsa-file",
            dev.label
        ))),
    }
}

pub(super) async fn verify(context: &Context, args: VerifyArgs) -> Result {
    let (link, id) = (&context.link, args.run.id(&context.link).await?);
    let (run, report) = (link.run(id).await?, link.tune(id).await?);
    let (author, tune) = (Author::of(link, &run).await?, run.spec.unwrap_or_default());
    let players = tune.tuned_player(id, &report).zip(tune.players.get(1).cloned());
    let players = players.ok_or_else(|| Failure::new(format!("run {id} is not a tune")))?;
    let spec = tune.verification(id, players.into(), args.test.goal()?);
    let mut draft = Draft::of(v1::RunSpec { build: None, ..spec }, author);
    draft.apply(&args.conditions)?;
    draft.start(link, context.output, args.play).await
}

/// A file's starts replace dev's values, so the result is no longer held against dev as it was named.
async fn warn_of_starts(context: &Context, dev: &v1::Player, listed: &[Parameter]) -> Result {
    let Some(Engine::Embedded(engine)) = &dev.engine else { return Ok(()) };
    let values = resolved(context, engine).await?.values;
    let differs = |p: &&Parameter| {
        values.get(&p.name).is_some_and(|&value| f64::from(value) != p.start.round())
    };
    if let Some(first) = listed.iter().find(differs) {
        let (count, name) = (listed.iter().filter(differs).count(), &first.name);
        terminal::warn(&[format!(
            "{count} of the file's starts replace values of {}, such as {name} {} -> {}",
            dev.label, values[name], first.start
        )]);
    }
    Ok(())
}
