//! One test in a pool: when its change played, what it counted, and how it ended.

use std::ops::Range;
use std::sync::Arc;

use rokade_scheduler::{Conclusion, Goal as StopRules, PairOutcome, Tally};

use super::Spans;
use super::blame::{Breakdowns, has_breakdown};
use super::screen::is_undecided;
use crate::Change;

/// A member gives up once it has skipped this many pairs, if that is more than it has counted.
const MOST_SKIPPED: u64 = 1000;
/// A change with a score this far from even, about 190 Elo, makes every pair lopsided.
const LOPSIDED: f64 = 0.25;
/// That is beyond doubt at this many standard deviations, squared.
const CLEARLY: u64 = 20;
/// A patch with a score this far from even, about 100 Elo, costs more in noise than new builds do.
const TOO_NOISY_TO_LINGER: f64 = 0.14;
/// Others wait for a lopsided member for this many of its pairs at most, whatever its bounds.
const MOST_AWAITED: u64 = 3000;

/// A test in a pool. Its place among the members is its number, which decides its coins.
#[derive(Clone, Debug)]
pub struct Member {
    /// What it tests.
    pub change: Arc<Change>,
    /// What ends its run; `None` unless that is active.
    pub rules: Option<StopRules>,
    /// Its counted pairs, from the side that had its change.
    pub tally: Tally,
    /// The rest of what is stored.
    pub record: Record,
    /// The host keeps it from entering, as others are about to come that would change the builds.
    pub is_held: bool,
}

/// A member's history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// It has shown that it can play, and may enter.
    pub is_vetted: bool,
    /// When its change played, in order.
    pub stints: Vec<Stint>,
    /// The pairs in its tally.
    pub counted: Spans,
    /// The most other changes in one of those.
    pub others: u32,
    /// The pairs that it did not count, for a breakdown that any change may have caused.
    pub skipped: u64,
    /// Whose side those were on.
    pub breakdowns: Breakdowns,
    /// Its end, which its run takes once the pairs before it can be trusted.
    pub decision: Option<Decision>,
    /// Its run has ended on the pairs before this one, so they are never taken back.
    pub settled: u64,
}

/// A stretch of pairs in which a member's change plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stint {
    /// Its first pair.
    pub entry: Move,
    /// The first pair after it, once that is fixed.
    pub exit: Option<Move>,
    /// A cut at this pair has overruled those two. They are kept, as a rewind may undo the cut.
    pub cut: Option<u64>,
    /// For a patch: its column of the Hadamard matrix, which takes the place of its own coin.
    pub column: Option<u32>,
}

/// A member's coming or going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The pair from which it holds.
    pub at: u64,
    /// The pairs that the pool had counted when it was fixed, and on which it may depend.
    pub after: u64,
}

/// How and when a member ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// How.
    pub end: End,
    /// The pairs that the pool had counted.
    pub after: u64,
}

/// How a member ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// As any test does.
    Concluded(Conclusion),
    /// Its change makes the engine break down.
    Blamed(Breakdowns),
    /// An engine broke down in most of its pairs, and no one change explains that.
    Swamped,
}

impl Stint {
    /// It has no end while its exit is open.
    pub fn pairs(&self) -> Range<u64> {
        let cut = self.cut.unwrap_or(u64::MAX);
        self.entry.at.min(cut)..self.exit.map_or(cut, |exit| exit.at.min(cut))
    }

    fn is_open(&self) -> bool {
        self.exit.is_none() && self.cut.is_none()
    }
}

impl Member {
    /// One that has not played yet, and whose run is not known to be active.
    pub fn new(change: Change, is_vetted: bool) -> Self {
        let record = Record { is_vetted, ..Record::default() };
        Self {
            change: Arc::new(change),
            rules: None,
            tally: Tally::default(),
            record,
            is_held: false,
        }
    }

    /// Whether it needs more pairs.
    pub fn is_open(&self) -> bool {
        self.rules.is_some() && self.record.decision.is_none()
    }

    /// Whether its change is in this pair.
    pub fn plays(&self, index: u64) -> bool {
        self.record.stints.iter().rev().any(|stint| stint.pairs().contains(&index))
    }

    /// Whether it has entered, or is to enter, with no exit fixed.
    pub fn has_place(&self) -> bool {
        self.record.stints.last().is_some_and(Stint::is_open)
    }

    /// The first pair that none of its stints reaches.
    pub(super) fn gone_at(&self) -> u64 {
        self.record.stints.last().map_or(0, |stint| stint.pairs().end)
    }

    pub(super) fn leave(&mut self, exit: Move) {
        if let Some(stint) = self.record.stints.last_mut().filter(|stint| stint.is_open()) {
            stint.exit = Some(Move { at: exit.at.max(stint.entry.at), ..exit });
        }
    }

    pub(super) fn is_blamed(&self) -> bool {
        matches!(self.record.decision, Some(Decision { end: End::Blamed(_), .. }))
    }

    /// Takes in a pair that is seen from its side. With `others` in the pair, a breakdown is only
    /// evidence, so that one change's crashes cannot decide another's verdict.
    pub(super) fn take(&mut self, index: u64, pair: &PairOutcome, others: u32) {
        if others > 0 && has_breakdown(pair) && !self.is_blamed() {
            self.record.skipped += 1;
            return self.record.breakdowns.add(pair);
        }
        self.record.counted.push(index..index + 1);
        self.record.others = self.record.others.max(others);
        self.tally.add(pair);
    }

    /// How it ends if it ends now, blame aside.
    pub(super) fn end(&self) -> Option<End> {
        if self.record.skipped >= MOST_SKIPPED.max(self.tally.pairs()) {
            return Some(End::Swamped);
        }
        let mut rules = self.rules?;
        rules.sprt.take_if(|sprt| is_undecided(sprt, &self.tally.penta));
        rules.conclusion(&self.tally).map(End::Concluded)
    }

    /// Whether the others would suffer from every further pair that it plays.
    pub(super) fn is_harmful(&self) -> bool {
        let (lead, games) = self.lead();
        self.is_blamed() || lead as f64 > 2.0 * LOPSIDED * games as f64
    }

    /// Whether its patch may stay in the builds, now that it has its verdict.
    pub(super) fn may_linger(&self) -> bool {
        let (lead, games) = self.lead();
        self.change.patch.is_some()
            && matches!(self.record.decision, Some(Decision { end: End::Concluded(_), .. }))
            && lead as f64 <= 2.0 * TOO_NOISY_TO_LINGER * games as f64
    }

    /// Whether it waits for a place.
    pub(super) fn is_due(&self) -> bool {
        self.is_open() && self.record.is_vetted && !self.has_place() && !self.is_held
    }

    /// Whether it hides the others' effects, and is about to have its verdict.
    pub fn drowns_others(&self) -> bool {
        let (lead, games) = self.lead();
        self.tally.pairs() < MOST_AWAITED && lead * lead >= CLEARLY * games && self.is_harmful()
    }

    /// By how many games it is ahead or behind, and out of how many.
    fn lead(&self) -> (u64, u64) {
        let [losses, draws, wins] = self.tally.games;
        (wins.abs_diff(losses), losses + draws + wins)
    }
}
