//! A run as clients see it.

use rokade_proto::v1;
use rokade_scheduler::RunId;
use rusqlite::Connection;

use crate::error::Result;
use crate::shared::Shared;
use crate::store;
use crate::store::runs::RunRow;

/// A run with its differences.
pub(crate) fn full(db: &Connection, shared: &Shared, id: RunId) -> Result<v1::Run> {
    let mut run = brief(db, shared, store::runs::get(db, id)?)?;
    if let Some([dev, base]) = run.spec.as_ref().map(|spec| &spec.players[..]) {
        let dev = store::blobs::parameters(db, dev.parameters()?)?.values;
        let base = store::blobs::parameters(db, base.parameters()?)?.values;
        let differs = |(name, dev): (String, i32)| {
            let base = *base.get(&name).filter(|&&base| base != dev)?;
            Some(v1::Difference { name, dev, base })
        };
        run.differences = dev.into_iter().filter_map(differs).collect();
    }
    Ok(run)
}

/// A run without its differences, which are the costly part.
pub(crate) fn brief(db: &Connection, shared: &Shared, row: RunRow) -> Result<v1::Run> {
    let tally = store::tallies::standing(db, row.id)?;
    let flags = store::workers::flags(db, row.id)?;
    let mut warnings = Vec::new();
    let openings = row.spec.book.as_ref().map_or(u64::MAX, |book| book.openings);
    if tally.pairs() > openings {
        warnings.push(format!(
            "the run outlasted its book of {openings} openings; later passes add a few moves to each"
        ));
    }
    if tally.pairs() >= 10 && 2 * tally.mirrored > tally.pairs() {
        warnings.push(format!(
            "{} of {} pairs had the same game twice",
            tally.mirrored,
            tally.pairs()
        ));
    }
    if let Some(base) = row.spec.players.get(1)
        && let Some(run) = store::sets::flagged_promotion(db, base.parameters()?)?
    {
        warnings.push(format!("base became the baseline in run {run}, which is flagged"));
    }
    let remedy = match row.verdict {
        v1::Verdict::Accepted | v1::Verdict::Rejected => "run it again before you rely on it",
        _ => "they are played again if the run goes on",
    };
    warnings.extend(flags.iter().map(|flag| {
        let (worker, pairs, reason) = (&flag.worker, flag.pairs, &flag.reason);
        format!("{pairs} pairs are from worker {worker}, quarantined because {reason}; {remedy}")
    }));
    Ok(v1::Run {
        id: row.id.0,
        user: row.user,
        state: row.state.into(),
        verdict: row.verdict.into(),
        reason: row.reason.into(),
        error: row.error,
        tally: Some(v1::Tally {
            penta: tally.penta.counts().to_vec(),
            losses: tally.games[0],
            draws: tally.games[1],
            wins: tally.games[2],
            time_losses: tally.time_losses[0],
            crashes: tally.crashes[0],
            opponent_time_losses: tally.time_losses[1],
            opponent_crashes: tally.crashes[1],
            mirrored: tally.mirrored,
        }),
        reproducible: row.reproducible,
        differences: Vec::new(),
        promotion: row.promotion.into(),
        warnings,
        created_at: row.created_at,
        ended_at: row.ended_at,
        pruned: row.pruned,
        activity: row.state.is_active().then(|| shared.activity(row.id)),
        flagged: !flags.is_empty(),
        spec: Some(row.spec),
    })
}
