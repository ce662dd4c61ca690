//! `batch` and `race`.

use rokade_client::changes::Changes;
use rokade_client::draft::Draft;
use rokade_runs::Goal;
use rokade_runs::kinds::{BatchGoal, RaceGoal};

use crate::args::changes::{BatchArgs, OnBaseArgs, RaceArgs};
use crate::context::Context;
use crate::failure::Result;
use crate::play;

pub(super) async fn batch(context: &Context, args: BatchArgs) -> Result {
    let (test, at_once, lag, verify) = (args.test.goal()?, args.at_once, args.lag, !args.no_verify);
    let changes = match &args.changes {
        Some(path) => Changes::read(path)?,
        None => Changes::given(&args.change),
    };
    let goal = BatchGoal { changes: Vec::new(), test, at_once, lag, verify };
    start(context, Goal::Batch(goal), changes, args.on).await
}

pub(super) async fn race(context: &Context, args: RaceArgs) -> Result {
    let goal = RaceGoal { variants: 0, round_pairs: args.round_pairs, test: args.test.goal()? };
    let variants = match &args.sweep {
        Some(sweep) => Changes::sweep(sweep)?,
        None => Changes::given(&args.variant),
    };
    start(context, Goal::Race(goal), variants, args.on).await
}

async fn start(context: &Context, goal: Goal, changes: Changes, args: OnBaseArgs) -> Result {
    let (base, program) = args.base.entry();
    let mut draft = Draft::new(goal, context.host());
    draft.add_players(vec![base], &program)?;
    draft.apply(&args.conditions)?;
    draft.set_changes(changes, &context.connection).await?;
    play::start(context, draft, args.play, None).await
}
