//! Commands that start a run: `sprt`, `match`, `tournament`, `datagen`, `rerun` and `submit`.

use rokade_client::draft::{Author, Draft, presets_of};
use rokade_client::spec_file;
use rokade_runs::Goal;
use rokade_runs::kinds::{MatchGoal, Seating, TournamentGoal};

use crate::args::playing::PlayArgs;
use crate::args::project::WithPreset;
use crate::args::start::{
    DatagenArgs, DuelArgs, MatchArgs, RerunArgs, SprtArgs, SubmitArgs, TournamentArgs,
};
use crate::context::Context;
use crate::export::Export;
use crate::failure::{Failure, Result};
use crate::{play, presets, terminal};

pub(super) async fn sprt(context: &Context, args: WithPreset<SprtArgs>) -> Result {
    let args = presets::apply(args, Seating::DevAgainstBase, |args| &mut args.duel)?;
    let (draft, play) = draft_duel(context, Goal::Sprt(args.goal()?), args.duel)?;
    play::start(context, draft, play, None).await
}

pub(super) async fn measure(context: &Context, args: WithPreset<MatchArgs>) -> Result {
    let args = presets::apply(args, Seating::DevAgainstBase, |args| &mut args.duel)?;
    let goal = MatchGoal { pairs: args.pairs, margin: args.margin };
    let (draft, play) = draft_duel(context, Goal::Match(goal), args.duel)?;
    play::start(context, draft, play, None).await
}

pub(super) async fn datagen(context: &Context, args: WithPreset<DatagenArgs>) -> Result {
    let args = presets::apply(args, Seating::SelfPlay, |args| &mut args.duel)?;
    let export = args.out.map(|path| Export::to_file(path, args.format)).transpose()?;
    let goal = args.settings.goal(args.games, args.duel.conditions.has_book())?;
    let (draft, play) = draft_duel(context, Goal::Datagen(goal), args.duel)?;
    play::start(context, draft, play, export).await
}

pub(super) async fn tournament(context: &Context, args: TournamentArgs) -> Result {
    let goal = TournamentGoal { pairs: args.pairs, gauntlet: args.gauntlet };
    let (entries, shared) = args.field.entries()?;
    let mut draft = Draft::new(Goal::Tournament(goal), context.host());
    draft.add_players(entries, &shared)?;
    draft.apply(&args.conditions)?;
    play::start(context, draft, args.play, None).await
}

pub(super) async fn rerun(context: &Context, args: RerunArgs) -> Result {
    let original = args.run.run(&context.connection).await?;
    let author = Author::of(&original, &context.connection).await?;
    let mut draft = Draft::rerun(&original, args.promote, author, context.host())?;
    if !original.spec.later_stages.is_empty() {
        terminal::note("Only this stage is played again, and not those after it.");
    }
    if let Some(name) = &args.preset {
        draft.take_preset(&presets_of(Some(&original.spec)), name)?;
    }
    args.test.apply(&mut draft.request.goal)?;
    draft.set_own_limits([args.sides.dev, args.sides.base])?;
    draft.apply(&args.conditions)?;
    play::start(context, draft, args.play, None).await
}

pub(super) async fn submit(context: &Context, args: SubmitArgs) -> Result {
    let draft = spec_file::read(&args.file, &context.connection, context.host()).await?;
    play::start(context, draft, args.play, None).await
}

/// A run of dev, against base or against itself.
pub(super) fn draft_duel(
    context: &Context,
    goal: Goal,
    args: DuelArgs,
) -> Result<(Draft, PlayArgs)> {
    let mut draft = Draft::new(goal, context.host());
    let play = fill_duel(&mut draft, args)?;
    Ok((draft, play))
}

/// Gives a draft that has only its goal the players and the conditions of such a run.
pub(super) fn fill_duel(draft: &mut Draft, args: DuelArgs) -> Result<PlayArgs> {
    let goal = &draft.request.goal;
    let (kind, is_self_play) = (goal.name(), goal.seating() == Seating::SelfPlay);
    if is_self_play && args.players.sets_base() {
        return Err(Failure::usage(format!(
            "in a {kind} dev plays itself, so base has no settings"
        )));
    }
    if is_self_play && args.players.names_both() {
        terminal::warn(&[format!("in a {kind} dev plays itself, so --base has no part")]);
    }
    let ([dev, base], shared) = args.players.entries();
    (draft.request.project, draft.request.about.presets) = (args.project, args.presets);
    draft.add_players(if is_self_play { vec![dev] } else { vec![dev, base] }, &shared)?;
    draft.apply(&args.conditions)?;
    Ok(args.play)
}
