//! `replay`.

use rokade_arena::{GameRecord, Player, PlayerEngine, Table};
use rokade_client::draft::Author;

use rokade_engine::Control;
use rokade_proto::platform;
use rokade_runs::{Assignment, Engine, PlayedPair};
use serde_json::json;

use crate::args::runs::ReplayArgs;
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::installer;
use crate::play::{require_build, require_tables};

pub(super) async fn run(context: &Context, args: ReplayArgs) -> Result {
    let (connection, index) = (&context.connection, args.pair);
    let run = args.run.known_run(connection).await?;
    let (id, counted, spec) = (run.id, run.tally.pairs(), &run.spec);
    if index >= counted {
        return Err(Failure::new(format!(
            "run {id} has {counted} pairs, which are numbered from 0"
        )));
    }
    let stored = connection.pairs(id, index..index + 1, true).next().await?;
    let PlayedPair { assignment, games: before } = stored.ok_or_else(|| {
        Failure::new(format!("the games of pair {index} of run {id} were pruned"))
    })?;
    let players: Vec<_> = spec.players.iter().map(|player| player.outline()).collect();
    if !assignment.seats(&players)?.into_iter().all(Player::may_be_deterministic) {
        return Err(Failure::new(format!(
            "run {id} is timed or has several threads, so its games cannot be played again"
        )));
    }
    spec.required_build().map(require_build).transpose()?;
    require_tables(spec.adjudication)?;
    let is_open = spec.goal.is_open_pool() || run.sharing.is_some_and(|it| !it.is_in_batch);
    let has_others = is_open && assignment.changes.iter().any(|side| !side.is_empty());
    if has_others && spec.players[0].external().is_some() && !args.allow_external {
        return Err(Failure::usage(
            "that pair has the changes of other shared tests, which may be other users'; give \
             --allow-external to run them here",
        ));
    }
    let (mut local, mut installed) = (None, Vec::new());
    let mut seated = Vec::new();
    for player in assignment.patched(&spec.players)? {
        seated.push(match &player.engine {
            Engine::Embedded(digest) => {
                player.with_engine(PlayerEngine::Embedded(connection.stored_params(*digest).await?))
            }
            Engine::External(engine) => {
                if !args.allow_external {
                    Author::of(&run, connection).await?.require_trust()?;
                }
                if let Some(needed) = engine.platform().filter(|needed| *needed != platform()) {
                    let label = &player.label;
                    return Err(Failure::new(format!("{label} is a program for {needed}")));
                }
                if args.allow_external && local.is_none() {
                    crate::sandbox::warn_unless_on(&context.folder);
                }
                let local = local.get_or_insert_with(|| installer::start(context));
                local.compilers.clone_from(&spec.requirements.compilers);
                local.connect(connection.connect().await.map_err(Failure::new)?);
                installed.push_mut(local.install(engine).await?).player(&player)
            }
        });
    }
    let (players, assignment) = (seated, Assignment { players: [0, 1], ..assignment });
    let (book, tuned) = (connection.book(spec.book.sha256).await?, spec.goal.tuned_names());
    let again = assignment.with_setup(&players, &tuned, &book, spec.adjudication, |setup| {
        let mut table = Table::new();
        table.set_soft_nodes(spec.goal.datagen().and_then(|goal| goal.soft_nodes));
        table.play_games(setup, before.len() == 1, &Control::default())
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
    let json = || json!({"run": id.0, "pair": index, "same": same});
    let shown = context.output.emit(json, || games().enumerate().map(describe).collect());
    shown.or_else(Failure::unless_output_closed)?;
    let who = if installed.is_empty() { "this build plays" } else { "its engines play here" };
    if same {
        Ok(())
    } else {
        Err(Failure::new(format!("pair {index} of run {id} is not what {who}")))
    }
}

fn first_difference(before: &GameRecord, again: &GameRecord) -> Option<usize> {
    let alike = before
        .moves
        .iter()
        .zip(&again.moves)
        .take_while(|(a, b)| (a.mv, a.score, a.depth) == (b.mv, b.score, b.depth));
    (!before.same_play(again)).then(|| alike.count() + 1)
}
