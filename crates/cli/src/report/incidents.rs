//! What went wrong in a run: forfeits, and what engines and builds said about it.

use rokade_proto::v1;
use serde_json::{Value, json};

use super::block::rows_under;
use super::standings::Standings;
use crate::terminal::{plain, quoted};

/// The JSON has all of an output that was kept.
const ENGINE_LINES: usize = 12;
const BUILD_LINES: usize = 40;

/// A row for each player that has forfeited.
pub(super) fn forfeit_rows(run: &v1::Run) -> Vec<[String; 2]> {
    let tally = run.tally.clone().unwrap_or_default();
    let sides = [("dev", tally.forfeits), ("base", tally.opponent_forfeits)];
    let sides = || sides.map(|(name, forfeits)| (name, forfeits.unwrap_or_default())).to_vec();
    let describe = |(name, forfeits): (&str, v1::Forfeits)| {
        let v1::Forfeits { time, crash, stall, illegal_move } = forfeits;
        let causes = [
            (time, "on time"),
            (crash, "by crashing"),
            (stall, "by not answering"),
            (illegal_move, "by an illegal move"),
        ];
        let causes = causes.into_iter().filter(|&(count, _)| count > 0);
        let causes: Vec<_> = causes.map(|(count, cause)| format!("{count} {cause}")).collect();
        (!causes.is_empty()).then(|| format!("{name}: {}", causes.join(", ")))
    };
    let players = Standings::of(run).map_or_else(sides, |standings| standings.forfeits());
    rows_under("Forfeits", players.into_iter().filter_map(describe))
}

pub(super) fn forfeits_json(forfeits: v1::Forfeits) -> Value {
    let v1::Forfeits { time, crash, stall, illegal_move } = forfeits;
    json!({"time": time, "crash": crash, "stall": stall, "illegal_move": illegal_move})
}

/// Paragraphs to follow the result: a set-up failure, and each player's latest incident by cause.
pub(super) fn text(run: &v1::Run) -> String {
    let mut text = String::new();
    let mut add = |heading: String, log: &str, lines: usize| {
        text += &format!("\n{}\n", plain(&heading));
        quoted(log, lines).iter().for_each(|line| text += &format!("{line}\n"));
    };
    if let Some(failure) = &run.setup_failure {
        add(
            format!("{} could not play it: {}", failure.worker, failure.error),
            &failure.log,
            BUILD_LINES,
        );
    }
    for incident in &run.incidents {
        let (what, log) = incident.report.split_once('\n').unwrap_or((&incident.report, ""));
        let (name, game) = (name(run, incident), incident.game);
        add(
            format!(
                "{name} forfeited game {}.{game} on {}: {what}",
                incident.pair, incident.worker
            ),
            log,
            ENGINE_LINES,
        );
    }
    text
}

pub(super) fn json(run: &v1::Run) -> Value {
    let one = |incident: &v1::Incident| {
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

fn name<'a>(run: &'a v1::Run, incident: &v1::Incident) -> &'a str {
    let player = run.spec.as_ref().and_then(|spec| spec.players.get(incident.player as usize));
    player.map_or("a player", |player| &player.name)
}
