//! Shared games: one pair is a sample for every test whose change plays in it.
//!
//! A [`Pool`] does no I/O. Its host feeds it the counted pairs in order, says which members' runs
//! are active, and stores the members that have changed. The idea is H. G. Muller's orthogonal
//! multi-testing.

mod blame;
mod entry;
mod member;
mod recount;
mod screen;
mod sides;
mod spans;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use rokade_scheduler::{Conclusion, Goal as StopRules, PairOutcome, Tally};

pub use self::blame::Breakdowns;
use self::blame::has_breakdown;
pub use self::member::{Decision, End, Member, Move, Record, Stint};
pub use self::recount::Recount;
pub use self::sides::{Coin, Schedule, seen_from};
pub use self::spans::Spans;
use crate::kinds::PoolGoal;

/// The tests that play the same games.
#[derive(Clone, Debug)]
pub struct Pool {
    goal: PoolGoal,
    seed: u64,
    total: Tally,
    members: Vec<Member>,
    /// The members whose changes are in a pair that is not counted yet, in order.
    present: BTreeSet<usize>,
    changed: BTreeSet<usize>,
    is_rescheduled: bool,
}

/// What the host must do after a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Step {
    /// Go on with the next.
    Next,
    /// Discard all later pairs, played or not, as their players are others now. Then, if a member
    /// was blamed, [recount](Pool::recount) it.
    Cut,
}

impl Pool {
    /// A pool whose counted pairs have this `total`.
    pub fn new(goal: PoolGoal, seed: u64, total: Tally, members: Vec<Member>) -> Self {
        let (present, changed) = Default::default();
        let mut pool = Self { goal, seed, total, members, present, changed, is_rescheduled: false };
        pool.find_present();
        pool
    }

    /// All that have ever joined, by their numbers.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Its counted pairs, from the first player's side.
    pub fn total(&self) -> &Tally {
        &self.total
    }

    /// When each change plays, as far as that is fixed.
    pub fn schedule(&self) -> Schedule {
        Schedule::new(self.seed, self.members.iter().map(|it| (&it.change, &it.record)))
    }

    /// The members whose changes play now, or are about to.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        self.present.iter().copied()
    }

    /// Whether any member would count further pairs.
    pub fn needs_pairs(&self) -> bool {
        self.present().any(|at| self.members[at].is_open())
    }

    /// The members to store, since this was last called.
    pub fn take_changed(&mut self) -> BTreeSet<usize> {
        std::mem::take(&mut self.changed)
    }

    /// Whether the [schedule](Self::schedule) has changed since this was last called.
    pub fn take_rescheduled(&mut self) -> bool {
        std::mem::take(&mut self.is_rescheduled)
    }

    /// Adds a member, and gives its number. [`arrange`](Self::arrange) lets it enter.
    pub fn join(&mut self, member: Member) -> usize {
        self.members.push(member);
        self.members.len() - 1
    }

    /// Says what ends a member's run, or with `None` that the run is not active.
    pub fn set_rules(&mut self, at: usize, rules: Option<StopRules>) {
        self.members[at].rules = rules;
        self.review(at);
    }

    /// Says that a member has shown that it can play.
    pub fn vet(&mut self, at: usize) {
        self.members[at].record.is_vetted = true;
        self.changed.insert(at);
    }

    /// Keeps a member from entering, or lets it.
    pub fn hold(&mut self, at: usize, is_held: bool) {
        self.members[at].is_held = is_held;
    }

    /// Says that a member's run has ended on the pairs that it has.
    pub fn settle(&mut self, at: usize) {
        let record = &mut self.members[at].record;
        let end = record.decision.map_or(record.counted.end(), |decision| decision.after);
        if end > record.settled {
            record.settled = end;
            self.changed.insert(at);
        }
    }

    /// Counts the next pair. No pair from `issued` on has been handed out.
    pub fn count(&mut self, pair: &PairOutcome, issued: u64) -> Step {
        let index = self.total.pairs();
        self.total.add(pair);
        let mut playing: Vec<_> =
            self.present().filter(|&at| self.members[at].plays(index)).collect();
        let others = playing.len().saturating_sub(1) as u32;
        playing.retain(|&at| self.members[at].is_open());
        // Lopsided pairs would make the others look closer to even than they are. This depends only
        // on earlier pairs, so leaving them out adds no bias.
        let drowns_others = |&at: &usize| self.members[at].drowns_others();
        if !has_breakdown(pair) && playing.iter().any(drowns_others) {
            playing.retain(drowns_others);
        }
        for &at in &playing {
            let side = self.members[at].record.side(self.seed, at as u32, index);
            self.members[at].take(index, &seen_from(side, pair), others);
            self.changed.insert(at);
        }
        let decided = self.decide(&playing, has_breakdown(pair));
        self.present.retain(|&at| self.members[at].gone_at() > index + 1);
        let next = self.goal.lag.map_or(issued.max(index + 1), |lag| index + lag);
        // Only a member that counts pairs can be blamed, so no other may stay after a breakdown.
        if has_breakdown(pair) {
            self.dismiss_lingering(next);
        }
        if decided.is_empty() {
            return Step::Next;
        }

        // To wait out the lag would only play pairs that are spoilt, or that nobody counts.
        let counts_next =
            |at: usize| self.members[at].is_open() && self.members[at].plays(index + 1);
        let is_cut = decided.iter().any(|&at| self.members[at].is_harmful())
            || !self.present().any(counts_next);
        if is_cut {
            self.cut();
            return Step::Cut;
        }
        self.arrange(next);
        Step::Next
    }

    /// Gives the members that end at the last pair their decisions.
    fn decide(&mut self, playing: &[usize], broke_down: bool) -> Vec<usize> {
        let guilt = |&at: &usize| Some((self.members[at].record.breakdowns.guilt()?, at));
        let suspects = playing.iter().filter(|_| broke_down).filter_map(guilt);
        let ends: Vec<_> = match suspects.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, culprit)) => {
                let evidence = self.members[culprit].record.breakdowns;
                // What the others saw is explained now.
                for (at, member) in self.members.iter_mut().enumerate() {
                    if std::mem::take(&mut member.record.breakdowns) != Breakdowns::default() {
                        self.changed.insert(at);
                    }
                }
                vec![(culprit, End::Blamed(evidence))]
            }
            None => playing.iter().filter_map(|&at| Some((at, self.members[at].end()?))).collect(),
        };
        let after = self.total.pairs();
        let decide = |(at, end): (usize, End)| {
            self.members[at].record.decision = Some(Decision { end, after });
            at
        };
        ends.into_iter().map(decide).collect()
    }

    /// Ends every member that still needs pairs, as there are no more to be had.
    pub fn exhaust(&mut self) {
        let (end, after) = (End::Concluded(Conclusion::PairLimit), self.total.pairs());
        for (at, member) in self.members.iter_mut().enumerate().filter(|(_, it)| it.is_open()) {
            member.record.decision = Some(Decision { end, after });
            self.changed.insert(at);
        }
    }

    /// Holds an active member's decision against its rules and its tally, either of which may be new.
    fn review(&mut self, at: usize) {
        let member = &mut self.members[at];
        let held = member.record.decision.map(|decision| decision.end);
        if member.rules.is_some() && !member.is_blamed() && held != member.end() {
            let after = self.total.pairs();
            member.record.decision = member.end().map(|end| Decision { end, after });
            self.changed.insert(at);
        }
    }

    fn find_present(&mut self) {
        let is_present = |&at: &usize| self.members[at].gone_at() > self.total.pairs();
        self.present = (0..self.members.len()).filter(is_present).collect();
    }
}
