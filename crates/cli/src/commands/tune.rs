//! `tune` and `verify`.

use rokade_arena::EngineInfo;
use rokade_client::draft::{Author, Draft, tuned};
use rokade_client::programs::probe;
use rokade_runs::kinds::{Save, Seating, TuneGoal};
use rokade_runs::{Engine, ExternalEngine, Goal, RequestedPlayer};
use rokade_stats::spsa::{self, Declaration, Parameter};

use super::start::draft_duel;
use crate::args::playing::PlayArgs;
use crate::args::project::WithPreset;
use crate::args::tune::{TuneArgs, VerifyArgs};
use crate::context::Context;
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::{installer, play, presets, terminal};

pub(super) async fn run(context: &Context, args: WithPreset<TuneArgs>) -> Result {
    let args = presets::apply(args, Seating::SelfPlay, |args| &mut args.duel)?;
    let (pairs, lag) = (args.pairs, args.lag.unwrap_or(spsa::default_lag(args.pairs)));
    let mut goal = TuneGoal {
        parameters: Vec::new(),
        segments: vec![pairs],
        lag,
        average: args.average || !(args.classic || args.spsa_file.is_some()),
        save: args
            .save
            .filter(|name| !name.is_empty())
            .map(|name| Save { name, replace: args.force }),
        verify: args.verification.goal(&args.duel.play)?,
    };
    let listed = args.spsa_file.as_deref().map(tuned::read).transpose()?;
    let export = args.out.map(|path| Export::to_file(path, None)).transpose()?;
    let (mut draft, play) = draft_duel(context, Goal::Tune(goal.clone()), args.duel)?;

    let parameters = match listed {
        Some((listed, warnings)) => {
            terminal::warn(&warnings);
            warn_of_starts(context, &draft.request.players[0], &listed).await.map(|()| listed)?
        }
        None if args.classic => {
            spsa::classic(&declare(context, &draft, &args.params, &play).await?)
        }
        None => {
            let declared = declare(context, &draft, &args.params, &play).await?;
            let (parameters, warnings) = tuned::with_defaults(&declared, pairs, lag);
            terminal::warn(&warnings);
            parameters
        }
    };
    goal.parameters = parameters.into_iter().map(Into::into).collect();
    draft.request.goal = Goal::Tune(goal);
    play::start(context, draft, play, export).await
}

async fn declare(
    context: &Context,
    draft: &Draft,
    patterns: &[String],
    play: &PlayArgs,
) -> Result<Vec<Declaration>> {
    let dev = &draft.request.players[0];
    if let Engine::Embedded(parameters) = &dev.engine {
        return Ok(tuned::parameters(patterns, &context.params(parameters).await?)?);
    }
    let info = match dev.external().filter(|engine| engine.source().is_some()) {
        Some(engine) => Some(after_build(context, draft, engine, play).await?),
        None => probe(draft, dev, &context.connection).await?,
    };
    match dev.external().zip(info) {
        Some((engine, info)) => Ok(tuned::options(patterns, &info, engine)?),
        None => Err(Failure::usage(format!(
            "--params needs a program that runs here, to read its options; give {} an --spsa-file",
            dev.label
        ))),
    }
}

/// What dev says of itself once it is built: by a worker, unless this machine is to play or none can.
async fn after_build(
    context: &Context,
    draft: &Draft,
    engine: &ExternalEngine,
    play: &PlayArgs,
) -> Result<EngineInfo> {
    let (connection, dev) = (&context.connection, &draft.request.players[0]);
    terminal::note(&format!("Building {}, to read its options", dev.label));
    if play::cores(context, play) == 0 {
        draft.upload(connection).await?;
        if let Some(info) = connection.describe(dev).await? {
            return Ok(info);
        }
    }
    let local = installer::for_draft(context, draft).await?;
    let installed = local.install(engine).await?;
    Ok(local.try_out(installed.player(dev), dev.default_hash).await?.info)
}

pub(super) async fn verify(context: &Context, args: VerifyArgs) -> Result {
    let connection = &context.connection;
    let run = args.run.known_run(connection).await?;
    let (id, spec, report) = (run.id, &run.spec, connection.tune(run.id).await?);
    let goal = spec.goal.tune().ok_or_else(|| Failure::new(format!("run {id} is not a tune")))?;
    let players = [goal.result(id, spec, &report), spec.players[1].to_requested()];
    let request = goal.verification(id, spec, players, args.test.goal()?);
    let mut draft = Draft::of(request, Author::of(&run, connection).await?, context.host());
    draft.apply(&args.conditions)?;
    play::start(context, draft, args.play, None).await
}

/// A file's starts replace dev's values, so the result is no longer held against dev as it was named.
async fn warn_of_starts(context: &Context, dev: &RequestedPlayer, listed: &[Parameter]) -> Result {
    let Engine::Embedded(parameters) = &dev.engine else { return Ok(()) };
    let values = context.values(parameters).await?;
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
