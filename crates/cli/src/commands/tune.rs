//! `tune` and `verify`.

use rokade_client::draft::{Author, Draft, tuned};
use rokade_client::programs::probe;
use rokade_runs::kinds::{Save, TuneGoal};
use rokade_runs::{Engine, Goal, RequestedPlayer};
use rokade_stats::spsa::{self, Declaration, Parameter};

use super::start::draft_duel;
use crate::args::tune::{TuneArgs, VerifyArgs};
use crate::context::{Context, this_machine};
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::{play, terminal};

pub(super) async fn run(context: &Context, args: TuneArgs) -> Result {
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
    let (mut draft, play) = draft_duel(Goal::Tune(goal.clone()), args.duel)?;

    let parameters = match listed {
        Some((listed, warnings)) => {
            terminal::warn(&warnings);
            warn_of_starts(context, &draft.request.players[0], &listed).await.map(|()| listed)?
        }
        None if args.classic => spsa::classic(&declare(context, &draft, &args.params).await?),
        None => {
            let declared = declare(context, &draft, &args.params).await?;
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
) -> Result<Vec<Declaration>> {
    let dev = &draft.request.players[0];
    if let Engine::Embedded(parameters) = &dev.engine {
        return Ok(tuned::parameters(patterns, &context.params(parameters).await?)?);
    }
    match dev.external().zip(probe(draft, dev, &context.connection).await?) {
        Some((engine, info)) => Ok(tuned::options(patterns, &info, engine)?),
        None => Err(Failure::usage(format!(
            "--params needs a program that runs here, to read its options; give {} an --spsa-file",
            dev.label
        ))),
    }
}

pub(super) async fn verify(context: &Context, args: VerifyArgs) -> Result {
    let connection = &context.connection;
    let run = args.run.known_run(connection).await?;
    let (id, spec, report) = (run.id, &run.spec, connection.tune(run.id).await?);
    let goal = spec.goal.tune().ok_or_else(|| Failure::new(format!("run {id} is not a tune")))?;
    let players = [goal.result(id, spec, &report), spec.players[1].to_requested()];
    let request = goal.verification(id, spec, players, args.test.goal()?);
    let mut draft = Draft::of(request, Author::of(&run, connection).await?, this_machine());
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
