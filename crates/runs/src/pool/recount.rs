//! Takes pairs back, and counts members afresh.

use std::ops::Range;

use rokade_scheduler::{PairOutcome, Tally};

use super::blame::has_breakdown;
use super::{Breakdowns, Pool, Spans, seen_from};

/// Members that are being counted afresh. The host gives it each of its [`pairs`](Self::pairs) in
/// order, and then calls [`finish`](Self::finish).
pub struct Recount<'a> {
    pool: &'a mut Pool,
    /// Each with the pairs that it had counted.
    members: Vec<(usize, Spans)>,
    /// Breakdowns before this pair have found their culprit.
    unexplained_from: u64,
}

impl Pool {
    /// The pairs before this one are in the result of a run that has ended, and must stay.
    pub fn settled(&self) -> u64 {
        self.members.iter().map(|member| member.record.settled).max().unwrap_or(0)
    }

    /// Goes back to when its counted pairs had this `total`, which must reach [`settled`]. All that
    /// followed from later pairs is undone, so the same results bring the same schedule again. Each
    /// member whose run has not ended must then be [recounted](Self::recount).
    ///
    /// [`settled`]: Self::settled
    pub fn rewind(&mut self, total: Tally) {
        let pairs = total.pairs();
        for (at, member) in self.members.iter_mut().enumerate() {
            let (before, record) = (member.record.clone(), &mut member.record);
            record.stints.retain(|stint| stint.entry.after <= pairs);
            for stint in &mut record.stints {
                stint.exit.take_if(|exit| exit.after > pairs);
                stint.cut.take_if(|cut| *cut > pairs);
            }
            record.decision.take_if(|decision| decision.after > pairs);
            if *record != before {
                self.changed.insert(at);
            }
        }
        (self.total, self.is_rescheduled) = (total, true);
        self.find_present();
    }

    /// Starts to count some members afresh.
    pub fn recount(&mut self, members: impl IntoIterator<Item = usize>) -> Recount<'_> {
        let blamed = self.members.iter().filter(|member| member.is_blamed());
        let unexplained_from =
            blamed.filter_map(|member| Some(member.record.decision?.after)).max().unwrap_or(0);
        let reset = |at: usize| {
            let member = &mut self.members[at];
            member.tally = Tally::default();
            let record = &mut member.record;
            (record.others, record.skipped, record.breakdowns) = (0, 0, Breakdowns::default());
            self.changed.insert(at);
            (at, std::mem::take(&mut record.counted))
        };
        let members = members.into_iter().map(reset).collect();
        Recount { pool: self, members, unexplained_from }
    }
}

impl Recount<'_> {
    /// The pairs that it needs.
    pub fn pairs(&self) -> Range<u64> {
        let stints =
            self.members.iter().filter_map(|(at, _)| self.pool.members[*at].record.stints.first());
        let end = self.pool.total.pairs();
        stints.map(|stint| stint.pairs().start).fold(end, u64::min)..end
    }

    /// Takes in a pair. It is left out for the members for which it `is_discredited`.
    pub fn add(&mut self, index: u64, pair: &PairOutcome, is_discredited: impl Fn(usize) -> bool) {
        let pool = &mut *self.pool;
        let playing = pool.members.iter().filter(|member| member.plays(index)).count();
        for (at, before) in &self.members {
            let member = &mut pool.members[*at];
            let is_due = member.record.decision.is_none_or(|decision| index < decision.after);
            let was_seen = before.contains(index) || has_breakdown(pair) && playing > 1;
            if is_due && was_seen && member.plays(index) && !is_discredited(*at) {
                let own = seen_from(member.record.side(pool.seed, *at as u32, index), pair);
                member.take(index, &own, playing as u32 - 1);
            }
            if index < self.unexplained_from {
                member.record.breakdowns = Breakdowns::default();
            }
        }
    }

    /// Gives each member the decision that its pairs now call for.
    pub fn finish(self) {
        self.members.into_iter().for_each(|(at, _)| self.pool.review(at));
    }
}
