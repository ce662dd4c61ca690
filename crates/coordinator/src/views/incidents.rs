//! The games that a run's engines forfeited.

use rokade_arena::{Ending, GameRecord};
use rokade_runs::{EncodedPair, Incident, RunId, Tally};

use super::shared::SharedPairs;
use crate::error::{Error, Result};
use crate::store::{self, Db};

/// In the order of a tally's forfeits.
const CAUSES: [(Ending, &str); 4] = [
    (Ending::TimeForfeit, "time"),
    (Ending::Crash, "crash"),
    (Ending::Stall, "stall"),
    (Ending::IllegalMove, "illegal_move"),
];

/// The latest of each side and cause.
pub(super) fn incidents(
    db: &Db,
    id: RunId,
    shared: Option<&SharedPairs>,
    tally: &Tally,
) -> Result<Vec<Incident>> {
    let mut incidents = Vec::new();
    for (loser, counts) in tally.forfeits.into_iter().enumerate() {
        for (_, (ending, cause)) in counts.into_iter().zip(CAUSES).filter(|&(count, _)| count > 0) {
            let found = match shared {
                Some(pairs) => pairs.last_forfeit(db, ending, 2 * loser as u8)?,
                None => store::games::last_forfeit(db, id, tally.pairs(), ending, 2 * loser as u8)?,
            };
            let Some((EncodedPair { assignment, games }, game, worker)) = found else { continue };
            let record = games.get(game).map(|game| GameRecord::decode(game));
            let report = record.transpose().map_err(Error::invalid)?.map(|record| record.report);
            incidents.extend(report.filter(|report| !report.is_empty()).map(|report| Incident {
                pair: assignment.index,
                game: game as u32 + 1,
                player: assignment.players[loser],
                cause: cause.to_owned(),
                report,
                worker,
            }));
        }
    }
    Ok(incidents)
}
