//! What a reader of a run's result should know.

use rokade_runs::{ClockScaling, Sharing, Tally, Verdict};

use crate::error::Result;
use crate::store::flags::Flag;
use crate::store::{self, Db, RunRow};

/// A result comes with a warning if more than one game in this many was forfeited.
const GAMES_PER_FORFEIT: u64 = 20;

pub(super) fn warnings(
    db: &Db,
    row: &RunRow,
    tally: &Tally,
    flags: &[Flag],
    sharing: Option<Sharing>,
) -> Result<Vec<String>> {
    let (mut warnings, spec, pairs) = (Vec::new(), &row.spec, tally.pairs());
    let openings = spec.book.openings;
    let used = spec.skip_openings + pairs.div_ceil(spec.pairings().len() as u64);
    if let Some(cause) = &row.unreadable {
        warnings.push(cause.clone());
    } else if used > openings && !spec.goal.varies_every_opening() {
        warnings.push(format!(
            "the run outlasted its book of {openings} openings; later passes add a few moves to each"
        ));
    }
    let (factors, bounds) = (row.scaling, ClockScaling::FACTORS);
    if spec.engine_nps.is_some()
        && (factors.least_permille == *bounds.start() || factors.most_permille == *bounds.end())
    {
        warnings.push(
            "a worker's speed is ten times off from engine_nps, or more; check that number"
                .to_owned(),
        );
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
    if let Some(&base) = spec.players[spec.players.len() - 1].parameters()
        && let Some(run) = store::sets::flagged_promotion(db, base)?
    {
        warnings.push(format!("base became the baseline in run {run}, which is flagged"));
    }
    if let Some(skipped @ 1..) = sharing.map(|sharing| sharing.skipped_pairs) {
        warnings.push(format!(
            "{skipped} shared pairs are not counted, as an engine crashed, stalled or played an \
             illegal move in them"
        ));
    }
    if spec.goal.batch().is_some()
        && let flagged @ 1.. = store::members::count_flagged(db, row.id)?
    {
        warnings.push(format!("{flagged} of its tests count pairs of a quarantined worker"));
    }
    // Shared games go back for other reasons too.
    if row.rewinds > 0 && sharing.is_none() && spec.goal.pool().is_none() {
        let kind = spec.goal.name();
        warnings.push(format!("the {kind} went back to before the pairs of a quarantined worker"));
    }
    warnings.extend(Some(row.notice.clone()).filter(|notice| !notice.is_empty()));
    let remedy = if row.verdict.is_some_and(Verdict::is_final) {
        "run it again before you rely on it"
    } else {
        "they are played again if the run goes on"
    };
    warnings.extend(flags.iter().map(|Flag { worker, pairs, reason }| {
        let pairs = pairs.map_or("some".to_owned(), |pairs| pairs.to_string());
        format!("{pairs} pairs are from worker {worker}, quarantined because {reason}; {remedy}")
    }));
    Ok(warnings)
}
