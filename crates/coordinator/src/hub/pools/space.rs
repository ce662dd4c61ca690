//! Pruning and deleting shared tests. A game is stored once, so it goes with the last test that has it.

use std::ops::Range;

use rokade_runs::RunId;

use crate::error::Result;
use crate::hub::HubState;
use crate::store::members::MemberRow;
use crate::store::{self, Db, RunRow};

/// The pairs of its pool whose games a member has, or may come to count.
fn reach(member: &MemberRow) -> Range<u64> {
    let first = member.record.stints.first().map_or(u64::MAX, |stint| stint.pairs().start);
    let end = if member.state.has_ended() { member.record.counted.end() } else { u64::MAX };
    first.max(member.pruned_to)..end
}

/// The games that an ended member still has among these `pairs` of its pool, and where they are.
pub(in crate::hub) fn own_games(
    db: &Db,
    member: &MemberRow,
    pairs: Range<u64>,
) -> Result<(u64, Range<u64>)> {
    let reach = reach(member);
    let (from, to) = (reach.start.max(pairs.start), reach.end.min(pairs.end));
    let mut games = 0;
    for range in member.record.counted.ranges().iter().filter(|it| it.end > from && it.start < to) {
        games += store::games::count(db, member.pool, range.start.max(from), range.end.min(to))?;
    }
    Ok((games, from..to))
}

impl HubState {
    /// Has a member give up its games among these `pairs` of its pool, and says how many that was.
    pub(in crate::hub) fn prune_member(
        &mut self,
        member: &MemberRow,
        pairs: Range<u64>,
    ) -> Result<u64> {
        let (Some(id), (games, pairs)) = (member.run, own_games(&self.db, member, pairs)?) else {
            return Ok(0);
        };
        store::members::set_pruned_to(&self.db, id, pairs.end)?;
        self.sweep(member.pool, pairs).map(|()| games)
    }

    /// Deletes the games among these `pairs` that no member has.
    fn sweep(&mut self, pool: RunId, pairs: Range<u64>) -> Result<()> {
        let members = store::members::of_pool(&self.db, pool)?;
        let mut kept: Vec<_> = members.iter().filter(|it| it.run.is_some()).map(reach).collect();
        kept.retain(|range| !range.is_empty());
        kept.sort_by_key(|range| range.start);
        let (mut from, mut games) = (pairs.start, 0);
        for range in kept.into_iter().chain(std::iter::once(pairs.end..u64::MAX)) {
            let to = range.start.min(pairs.end);
            if from < to {
                games += store::games::prune(&self.db, pool, from, to)?;
            }
            from = from.max(range.end);
        }
        if games > 0 {
            let row = store::runs::get(&self.db, pool)?;
            store::runs::update(&self.db, &RunRow { pruned: true, ..row })?;
        }
        Ok(())
    }

    /// Deletes the tests of a batch that is about to be deleted.
    pub(in crate::hub) fn delete_tests(&mut self, batch: RunId) -> Result<()> {
        store::members::runs(&self.db, batch)?.into_iter().try_for_each(|id| self.erase(id))
    }

    /// Tidies a pool up after a member's run was deleted. `member` is `None` if it was damaged.
    pub(in crate::hub) fn after_member(
        &mut self,
        pool: RunId,
        id: RunId,
        member: Option<MemberRow>,
    ) -> Result<()> {
        let is_batch = store::members::pool_facts(&self.db, pool).is_ok_and(|it| it.is_batch);
        if !is_batch && store::members::runs(&self.db, pool)?.is_empty() {
            return self.erase(pool);
        }
        self.pool(pool).into_iter().for_each(|active| active.forget(id));
        self.tend_later(pool, None);
        // A batch keeps its games until it is pruned or deleted itself.
        match member.filter(|_| !is_batch) {
            Some(member) => self.sweep(pool, reach(&member).start..member.record.counted.end()),
            None => Ok(()),
        }
    }
}
