//! `replay`.

use clap::Args;
use rokade_arena::{GameRecord, Player, PlayerEngine, Table};
use rokade_engine::Control;
use rokade_proto::v1;
use serde_json::json;

use super::Context;
use super::sets::stored_values;
use crate::external::{Stage, Uploads};
use crate::failure::{Failure, Result};
use crate::follow::{Author, require_build, require_tables};
use crate::report::Figures;
use crate::run_name::RunName;

#[derive(Args)]
#[command(after_help = "Example:\n  rokade replay 12 0")]
pub(crate) struct ReplayArgs {
    /// The run's number, or `latest`
    run: RunName,
    /// The pair's number, from 0, as in the Round tag of its games
    pair: u64,
    /// Let this machine run programs that another user brought
    #[arg(long)]
    allow_external: bool,
}

pub(super) async fn run(context: &Context, args: ReplayArgs) -> Result {
    let (id, index) = (args.run.id(&context.link).await?, args.pair);
    let run = context.link.run(id).await?;
    let (counted, spec) = (Figures::of(&run).penta.pairs(), run.spec.clone().unwrap_or_default());
    if index >= counted {
        return Err(Failure::new(format!(
            "run {id} has {counted} pairs, which are numbered from 0"
        )));
    }
    let mut stored = None;
    context
        .link
        .each_pair(id, index..index + 1, true, |pair| {
            stored = Some(pair);
            Ok(())
        })
        .await?;
    let stored =
        stored.ok_or_else(|| Failure::new(format!("the games of run {id} were pruned")))?;
    let (before, assignment) = (stored.to_games()?, stored.assignment.unwrap_or_default());

    let players = spec.players.iter().map(v1::Player::to_outline);
    let mut players = players.collect::<Result<Vec<_>, _>>()?;
    if !assignment.seats(&players)?.into_iter().all(Player::may_be_deterministic) {
        return Err(Failure::new(format!(
            "run {id} is not reproducible: it used a wall clock or several threads"
        )));
    }
    require_build(&spec.build.clone().unwrap_or_default())?;
    require_tables(&spec)?;
    let mut stages = Vec::new();
    for at in [assignment.first_player, assignment.second_player].map(|at| at as usize) {
        let player = &spec.players[at];
        players[at] = if player.external().is_some() {
            if !args.allow_external {
                Author::of(&context.link, &run).await?.require_trust()?;
            }
            let stage = stage(context, player).await?;
            let staged = stage.player.clone();
            stages.push(stage);
            staged
        } else {
            let params = stored_values(context, player).await?.to_set()?.0;
            player.to_player(PlayerEngine::Embedded(params))?
        };
    }
    let (book, rules) =
        (context.link.book(&spec).await?, spec.adjudication.unwrap_or_default().try_into()?);
    let tuned = spec.tune().into_iter().flat_map(|tune| &tune.parameters);
    let tuned: Vec<_> = tuned.map(|parameter| parameter.name.clone()).collect();
    let again = assignment.with_setup(&players, &tuned, &book, rules, |setup| {
        Table::new().play_games(setup, before.len() == 1, &Control::default())
    });
    let again = again?.map_err(Failure::new)?;

    let games = || before.iter().zip(&again);
    let same = games().all(|(before, again)| before.same_play(again));
    let describe = |(at, (before, again)): (usize, (&GameRecord, &GameRecord))| {
        let (plies, ending) = (before.moves.len(), before.ending.name().replace('_', " "));
        let verdict = match first_difference(before, again) {
            None => "the same".to_owned(),
            Some(ply) => format!("differs from ply {ply} after the opening"),
        };
        format!("Game {}: {} by {ending} after {plies} plies: {verdict}\n", at + 1, before.result)
    };
    let json = || json!({"run": id, "pair": index, "same": same});
    let shown = context.output.emit(json, || games().enumerate().map(describe).collect());
    shown.or_else(Failure::unless_output_closed)?;
    let who = if stages.is_empty() { "this build plays" } else { "its engines play here" };
    if same {
        Ok(())
    } else {
        Err(Failure::new(format!("pair {index} of run {id} is not what {who}")))
    }
}

async fn stage(context: &Context, player: &v1::Player) -> Result<Stage> {
    Stage::new(player, &Uploads::default(), &context.link).await?.ok_or_else(|| {
        Failure::new(format!(
            "{} is not a ready program for this machine; `spec` and `submit` play the run again",
            player.label
        ))
    })
}

fn first_difference(before: &GameRecord, again: &GameRecord) -> Option<usize> {
    let alike = before
        .moves
        .iter()
        .zip(&again.moves)
        .take_while(|(a, b)| (a.mv, a.score, a.depth) == (b.mv, b.score, b.depth));
    (!before.same_play(again)).then(|| alike.count() + 1)
}
