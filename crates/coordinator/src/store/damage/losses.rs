//! Rows that have gone. No checksum shows that, but the rows that are left no longer agree.

use std::collections::BTreeSet;

use super::numbers;
use crate::error::{Error, Result};
use crate::store::{Db, members, runs};

/// Each run's totals, with the number of its counted pairs.
const COUNTED: &str = "WITH counted AS (SELECT run, ll + ld + dd + dw + ww AS total FROM standings
                                        WHERE first_player = 0 AND second_player = 0)";

/// Each gives the runs that lack something.
const LOSSES: [&str; 5] = [
    // Its totals.
    "SELECT id FROM runs EXCEPT SELECT run FROM counted",
    // A counted pair. Those of a shared test are its pool's.
    "SELECT run FROM counted WHERE run NOT IN (SELECT run FROM members WHERE run NOTNULL)
     AND total != (SELECT count(*) FROM pairs WHERE run = counted.run AND idx < total)",
    // The totals of two players that have met.
    "SELECT run FROM (
         SELECT run, first_player, second_player FROM runs JOIN counted ON counted.run = runs.id
         JOIN pairs USING (run) WHERE kind IN ('tournament', 'race') AND idx < total
         EXCEPT SELECT run, first_player, second_player FROM standings)",
    // Any other pair, or a worker's contribution. A pool that has gone back for a quarantine keeps
    // the pairs on which tests have ended, but not that worker's contribution.
    "SELECT run FROM (
         SELECT run, worker, count(*) AS surplus FROM pairs GROUP BY run, worker
         UNION ALL SELECT run, worker, -(ll + ld + dd + dw + ww) FROM contributions)
     GROUP BY run, worker HAVING total(surplus) < 0 OR total(surplus) > 0
     AND run NOT IN (SELECT id FROM runs WHERE kind IN ('pool', 'batch') AND rewinds > 0)",
    // A member, or the pool of one.
    "SELECT pool FROM members GROUP BY pool HAVING max(number) != count(*) - 1
     UNION SELECT run FROM members WHERE run NOTNULL AND pool NOT IN (SELECT id FROM runs)",
];

/// The runs that have lost a row. Deleted ones may be among them.
pub(super) fn runs(db: &Db) -> Result<BTreeSet<u64>> {
    let mut found = BTreeSet::new();
    for loss in LOSSES {
        found.extend(numbers(db, &format!("{COUNTED} {loss}"))?);
    }
    // Only its spec tells that a test should have a place in a pool.
    let alone = "SELECT id FROM runs WHERE kind = 'sprt' EXCEPT SELECT run FROM members";
    for id in numbers(db, alone)? {
        match runs::get(db, rokade_runs::RunId(id)).and_then(|row| members::of_run(db, &row)) {
            Err(Error::Damaged(_)) => _ = found.insert(id),
            member => _ = member?,
        }
    }
    Ok(found)
}
