//! A run as clients see it.

pub(crate) mod history;

use rokade_arena::Ending;
use rokade_proto::v1::{self, player::Engine, run_spec::Goal};
use rokade_scheduler::{RunId, Tally};
use rusqlite::Connection;

use crate::error::{Error, Result};
use crate::play::tune::Tune;
use crate::state::CoordinatorState;
use crate::store;
use crate::store::runs::RunRow;
use crate::store::workers::Flag;

/// In the order of a tally's forfeits.
const CAUSES: [(Ending, &str); 4] = [
    (Ending::TimeForfeit, "time"),
    (Ending::Crash, "crash"),
    (Ending::Stall, "stall"),
    (Ending::IllegalMove, "illegal_move"),
];
/// A result comes with a warning if more than one game in this many was forfeited.
const GAMES_PER_FORFEIT: u64 = 20;

/// All of a run.
pub(crate) fn full(db: &Connection, shared: &CoordinatorState, id: RunId) -> Result<v1::Run> {
    let mut run = current(db, shared, id)?;
    if let Some([dev, base]) = run.spec.as_ref().map(|spec| &spec.players[..])
        && let (Ok(dev), Ok(base)) = (dev.parameters(), base.parameters())
    {
        let dev = store::blobs::parameters(db, dev)?.values;
        let base = store::blobs::parameters(db, base)?.values;
        let differs = |(name, dev): (String, i32)| {
            let base = *base.get(&name).filter(|&&base| base != dev)?;
            Some(v1::Difference { name, dev, base })
        };
        run.differences = dev.into_iter().filter_map(differs).collect();
    }
    Ok(run)
}

/// A run without its differences, which are costly and never change.
pub(crate) fn current(db: &Connection, shared: &CoordinatorState, id: RunId) -> Result<v1::Run> {
    let (row, totals) = (store::runs::get(db, id)?, store::tallies::standing(db, id)?);
    let mut run = brief(db, shared, row, &totals)?;
    run.incidents = incidents(db, id, &totals)?;
    run.setup_failure = store::runs::setup_failure(db, id)?;
    Ok(run)
}

/// A run without its parts that may be long, so that a thousand fit a message.
pub(crate) fn listed(
    db: &Connection,
    shared: &CoordinatorState,
    mut row: RunRow,
) -> Result<v1::Run> {
    if let Some(Goal::Tune(goal)) = &mut row.spec.goal {
        goal.parameters.clear();
    }
    for player in &mut row.spec.players {
        if let Some(Engine::External(engine)) = &mut player.engine {
            *engine = v1::ExternalEngine { program: engine.program.take(), ..Default::default() };
        }
    }
    let totals = store::tallies::standing(db, row.id)?;
    brief(db, shared, row, &totals)
}

/// Where a tune's parameters stand.
pub(crate) fn tune(db: &Connection, shared: &CoordinatorState, id: RunId) -> Result<v1::Tune> {
    if let Some(report) = shared.context(id.0).and_then(|run| run.tune.as_ref().map(Tune::report)) {
        return Ok(report);
    }
    let (row, counted) = (store::runs::get(db, id)?, store::tallies::standing(db, id)?.pairs());
    let report = Tune::load(db, &row, counted)?.as_ref().map(Tune::report);
    report.ok_or_else(|| Error::invalid(format!("run {id} is not a tune")))
}

fn brief(
    db: &Connection,
    shared: &CoordinatorState,
    row: RunRow,
    totals: &Tally,
) -> Result<v1::Run> {
    let flags = store::workers::flags(db, row.id)?;
    let verification = store::runs::verification(db, &row)?;
    let pairings = match row.spec.goal {
        Some(Goal::Tournament(_)) => store::tallies::pairings(db, row.id)?,
        _ => Vec::new(),
    };
    let standing = |([first_player, second_player], totals): ([u32; 2], Tally)| v1::Standing {
        first_player,
        second_player,
        tally: Some(tally(&totals)),
    };
    Ok(v1::Run {
        id: row.id.0,
        state: row.state.into(),
        verdict: verification.map_or(row.verdict, |test| test.verdict).into(),
        reason: row.reason.into(),
        tally: Some(tally(totals)),
        standings: pairings.into_iter().map(standing).collect(),
        reproducible: row.reproducible,
        promotion: row.promotion.into(),
        warnings: warnings(db, &row, totals, &flags)?,
        created_at: row.created_at,
        ended_at: row.ended_at,
        pruned: row.pruned,
        activity: row.state.is_active().then(|| shared.activity(row.id)),
        flagged: !flags.is_empty(),
        verification: row.verification,
        saved: is_saved(db, &row)?,
        clock_scaling: Some(row.scaling).filter(|scaling| scaling.most_permille > 0),
        user: row.user,
        error: row.error,
        spec: Some(row.spec),
        ..v1::Run::default()
    })
}

/// Whether a tune's set holds its result.
fn is_saved(db: &Connection, row: &RunRow) -> Result<bool> {
    let finished = row.spec.tune().filter(|_| row.state == v1::RunState::Finished);
    let Some((goal, digest)) = finished.zip(row.saved) else { return Ok(false) };
    Ok(store::sets::find(db, &goal.save)?.is_some_and(|(held, _)| held == digest))
}

pub(crate) fn tally(tally: &Tally) -> v1::Tally {
    let [losses, draws, wins] = tally.games;
    let [forfeits, opponent_forfeits] = tally.forfeits.map(|[time, crash, stall, illegal_move]| {
        Some(v1::Forfeits { time, crash, stall, illegal_move })
    });
    let (penta, mirrored) = (tally.penta.counts().to_vec(), tally.mirrored);
    v1::Tally { penta, wins, losses, draws, forfeits, opponent_forfeits, mirrored }
}

fn warnings(db: &Connection, row: &RunRow, tally: &Tally, flags: &[Flag]) -> Result<Vec<String>> {
    let (mut warnings, pairs) = (Vec::new(), tally.pairs());
    let openings = row.spec.book.as_ref().map_or(u64::MAX, |book| book.openings);
    let used = row.spec.skip_openings + pairs.div_ceil(row.spec.pairings().len() as u64);
    if used > openings && !matches!(row.spec.goal, Some(Goal::Datagen(_))) {
        warnings.push(format!(
            "the run outlasted its book of {openings} openings; later passes add a few moves to each"
        ));
    }
    if pairs >= 10 && 2 * tally.mirrored > pairs {
        warnings.push(format!("{} of {pairs} pairs had the same game twice", tally.mirrored));
    }
    let (forfeits, games) = (tally.forfeited(), tally.games.iter().sum::<u64>());
    if forfeits > 1 && GAMES_PER_FORFEIT * forfeits > games {
        warnings.push(format!(
            "{forfeits} of {games} games were forfeited, so the result says little about play"
        ));
    }
    if let Some(base) = row.spec.players.get(1).and_then(|base| base.parameters().ok())
        && let Some(run) = store::sets::flagged_promotion(db, base)?
    {
        warnings.push(format!("base became the baseline in run {run}, which is flagged"));
    }
    if row.rewinds > 0 {
        warnings.push("the tune went back to before the pairs of a quarantined worker".to_owned());
    }
    warnings.extend(Some(row.notice.clone()).filter(|notice| !notice.is_empty()));
    let remedy = match row.verdict {
        v1::Verdict::Accepted | v1::Verdict::Rejected => "run it again before you rely on it",
        _ => "they are played again if the run goes on",
    };
    warnings.extend(flags.iter().map(|flag| {
        let (worker, pairs, reason) = (&flag.worker, flag.pairs, &flag.reason);
        format!("{pairs} pairs are from worker {worker}, quarantined because {reason}; {remedy}")
    }));
    Ok(warnings)
}

/// The latest of each side and cause.
fn incidents(db: &Connection, id: RunId, tally: &Tally) -> Result<Vec<v1::Incident>> {
    let mut incidents = Vec::new();
    for (loser, counts) in tally.forfeits.into_iter().enumerate() {
        for (_, (ending, cause)) in counts.into_iter().zip(CAUSES).filter(|&(count, _)| count > 0) {
            let found = store::pairs::last_forfeit(db, id, tally.pairs(), ending, 2 * loser as u8)?;
            let Some((pair, game, worker)) = found else { continue };
            let report = pair.to_games()?.into_iter().nth(game).map(|record| record.report);
            let assignment = pair.assignment.unwrap_or_default();
            incidents.extend(report.filter(|report| !report.is_empty()).map(|report| {
                v1::Incident {
                    pair: assignment.index,
                    game: game as u32 + 1,
                    player: [assignment.first_player, assignment.second_player][loser],
                    cause: cause.to_owned(),
                    report,
                    worker,
                }
            }));
        }
    }
    Ok(incidents)
}
