//! What went wrong in a run: forfeits, and what engines and builds said about it.

use rokade_runs::{Incident, Run, Tally};
use serde_json::{Value, json};

use crate::forfeits::Forfeits;
use crate::kinds;
use crate::text::{Row, plain, quoted, rows_under};

/// The JSON has all of an output that was kept.
const ENGINE_LINES: usize = 12;
const BUILD_LINES: usize = 40;

const FILE_ADVICE: &str = "If it lacks a file, such as a network, send that with --file: Rokade runs \
                           a copy of the program in a folder of its own.";

/// A row for each player that has forfeited.
pub(crate) fn forfeit_rows(run: &Run) -> Vec<Row> {
    let sides = || run.spec.players.iter().map(|it| &*it.name).zip(run.tally.forfeits).collect();
    let describe = |(name, forfeits): (&str, Forfeits)| {
        let causes = ["on time", "by crashing", "by not answering", "by an illegal move"];
        let causes = forfeits.into_iter().zip(causes).filter(|&(count, _)| count > 0);
        let causes: Vec<_> = causes.map(|(count, cause)| format!("{count} {cause}")).collect();
        (!causes.is_empty()).then(|| format!("{name}: {}", causes.join(", ")))
    };
    let players = kinds::of(run).standings(run).map_or_else(sides, |it| it.forfeits());
    rows_under("Forfeits", players.into_iter().filter_map(describe))
}

/// Paragraphs to follow the result: a set-up failure, and each player's latest incident by cause.
pub(crate) fn text(run: &Run) -> String {
    let mut text = String::new();
    let mut add = |heading: String, log: &str, lines: usize| {
        text += &format!("\n{}\n", plain(&heading));
        quoted(log, lines).iter().for_each(|line| text += &format!("{line}\n"));
    };
    if let Some(failure) = &run.setup_failure {
        let heading = format!("{} could not play it: {}", failure.worker, failure.error);
        add(heading, &failure.log, BUILD_LINES);
    }
    for incident @ Incident { pair, game, worker, report, .. } in &run.incidents {
        let (name, (what, log)) =
            (name(run, incident), report.split_once('\n').unwrap_or((report, "")));
        add(format!("{name} forfeited game {pair}.{game} on {worker}: {what}"), log, ENGINE_LINES);
    }
    for incident in run.incidents.iter().filter(|it| always_crashes(run, it)) {
        let name = plain(name(run, incident));
        text += &format!("\nEvery game of {name} ended in a crash. {FILE_ADVICE}\n");
    }
    text
}

/// Whether this is the crash of an external engine that has finished no game. If its opponent
/// crashes too, each forfeits only some.
fn always_crashes(run: &Run, Incident { player, cause, .. }: &Incident) -> bool {
    let only_crashes = |tally: &Tally| {
        let crashes = tally.forfeits.map(|[_time, crashes, ..]| crashes);
        crashes.iter().sum::<u64>() == tally.games.iter().sum::<u64>()
    };
    let mut pairings = run.standings.iter().filter(|it| it.players.contains(player));
    cause == "crash"
        && run.spec.players.get(*player as usize).is_some_and(|it| it.external().is_some())
        && match run.standings.is_empty() {
            true => only_crashes(&run.tally),
            false => pairings.all(|it| only_crashes(&it.tally)),
        }
}

pub(crate) fn json(run: &Run) -> Value {
    let one = |incident: &Incident| {
        json!({
            "pair": incident.pair,
            "game": incident.game,
            "player": name(run, incident),
            "cause": incident.cause,
            "report": incident.report,
            "worker": incident.worker,
        })
    };
    run.incidents.iter().map(one).collect()
}

fn name<'a>(run: &'a Run, incident: &Incident) -> &'a str {
    run.spec.players.get(incident.player as usize).map_or("a player", |player| &player.name)
}
