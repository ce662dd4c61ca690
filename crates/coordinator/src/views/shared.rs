//! Shared games as clients see them: a test has its own pairs, as if it had played them alone.

use std::ops::Range;

use rokade_arena::Ending;
use rokade_runs::pool::{Record, Schedule, seen_from};
use rokade_runs::{
    BatchReport, ChangeRow, EncodedPair, GameFilter, RunId, Tally, Verdict, WorkerId,
};
use rokade_scheduler::StoredPair;

use crate::error::Result;
use crate::store::members::MemberRow;
use crate::store::{self, Db, RunRow};

/// Where the pairs of a shared test are.
pub(crate) struct SharedPairs {
    pub pool: RunId,
    seed: u64,
    number: u32,
    record: Record,
    pruned_to: u64,
}

impl SharedPairs {
    /// `None` if the run has pairs of its own, as a shared test has too until it is vetted.
    pub fn of(db: &Db, row: &RunRow) -> Result<Option<Self>> {
        let member = store::members::of_run(db, row)?.filter(|member| member.record.is_vetted);
        Ok(member.map(|MemberRow { pool, number, record, pruned_to, .. }| Self {
            pool,
            seed: row.spec.seed,
            number: number as u32,
            record,
            pruned_to,
        }))
    }

    fn side(&self, index: u64) -> usize {
        self.record.side(self.seed, self.number, index)
    }

    /// Visits the pairs with these `numbers`, each with how its games ended.
    pub fn each_outcome(
        &self,
        db: &Db,
        numbers: Range<u64>,
        mut visit: impl FnMut(StoredPair, [Option<Ending>; 2]),
    ) -> Result<()> {
        self.record.counted.locate(numbers).try_for_each(|(_, range)| {
            store::pairs::each_outcome(db, self.pool, range.start, range.end, |pair, endings| {
                let outcome = seen_from(self.side(pair.index.0), &pair.outcome);
                visit(StoredPair { outcome, ..pair }, endings);
            })
        })
    }

    /// Those of the pairs with these `numbers` that still have their games. With a `schedule`,
    /// each has the other changes that played in it.
    pub fn played(
        &self,
        db: &Db,
        numbers: Range<u64>,
        schedule: Option<&Schedule>,
    ) -> Result<Vec<EncodedPair>> {
        let mut pairs = Vec::new();
        for (first, range) in self.record.counted.locate(numbers) {
            let from = range.start.max(self.pruned_to).min(range.end);
            for mut pair in store::games::played(db, self.pool, from, range.end)? {
                let index = pair.assignment.index;
                pair.assignment.index = first + (index - range.start);
                if let Some(schedule) = schedule {
                    pair.assignment.changes = schedule.beside(self.number, index);
                }
                if self.side(index) == 1 {
                    pair.games.reverse();
                }
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }

    /// The numbers and the workers of the first pairs that pass a filter, as the test sees them.
    pub fn matching(
        &self,
        db: &Db,
        numbers: Range<u64>,
        filter: &GameFilter,
        limit: usize,
    ) -> Result<Vec<(u64, WorkerId)>> {
        // The store does not know on which side the test was.
        let mirrored = filter.half_points.iter().flat_map(|&points| [points, 2 - points]);
        let either = GameFilter { half_points: mirrored.collect(), ..filter.clone() };
        let mut found = Vec::new();
        for (first, range) in self.record.counted.locate(numbers) {
            let mut from = range.start.max(self.pruned_to);
            while found.len() < limit {
                let some = store::pairs::matching(db, self.pool, from..range.end, &either, limit)?;
                let Some((last, _)) = some.last() else { break };
                from = last.index.0 + 1;
                for (pair, mut endings) in some {
                    let side = self.side(pair.index.0);
                    endings.rotate_left(side);
                    let mut games = seen_from(side, &pair.outcome).games.into_iter().zip(endings);
                    if games
                        .any(|(game, end)| end.is_some_and(|it| filter.takes(game.half_points, it)))
                    {
                        found.push((first + (pair.index.0 - range.start), pair.worker));
                    }
                }
            }
        }
        found.truncate(limit);
        Ok(found)
    }

    /// As [`store::games::last_forfeit`], among the test's own pairs and from its side.
    pub fn last_forfeit(
        &self,
        db: &Db,
        ending: Ending,
        points: u8,
    ) -> Result<Option<(EncodedPair, usize, String)>> {
        let first = self.record.counted.ranges().first().map_or(0, |range| range.start);
        let forfeited = store::pairs::forfeited(db, self.pool, first, self.record.counted.end())?;
        let own = forfeited
            .into_iter()
            .rev()
            .filter(|(pair, _)| self.record.counted.contains(pair.index.0));
        for (pair, mut endings) in own {
            let (index, side) = (pair.index.0, self.side(pair.index.0));
            endings.rotate_left(side);
            let games = seen_from(side, &pair.outcome).games;
            let is_it =
                |&game: &usize| (endings[game], games[game].half_points) == (Some(ending), points);
            if let Some(game) = [1, 0].into_iter().find(is_it) {
                let number = self.record.counted.number_of(index);
                let worker = store::workers::name(db, pair.worker)?;
                return Ok(self
                    .played(db, number..number + 1, None)?
                    .pop()
                    .map(|it| (it, game, worker)));
            }
        }
        Ok(None)
    }
}

/// How the changes of a batch stand.
pub(super) fn batch(db: &Db, id: RunId) -> Result<BatchReport> {
    let mut report = BatchReport::default();
    for MemberRow { run, state, verdict, record, change, .. } in store::members::of_pool(db, id)? {
        let tally = match run.filter(|_| record.is_vetted) {
            Some(run) => store::tallies::standing(db, run)?,
            None => Tally::default(),
        };
        report.changes += 1;
        report.ended += u32::from(state.has_ended());
        report.accepted += u32::from(verdict == Some(Verdict::Accepted));
        report.member_pairs += tally.pairs();
        report.rows.push(ChangeRow { run, label: change.label, state, verdict, tally });
    }
    Ok(report)
}
