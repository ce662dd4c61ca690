//! What the host keeps on disk.

use std::collections::{BTreeMap, BTreeSet};

use rokade_runs::pool::Step;
use rokade_scheduler::{
    Conclusion, PairIndex, RunId, RunPlan, RunProgress, StoredPair, Tally, WorkerId,
};

use crate::joint::{Joint, Lineup};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Active,
    Paused,
    Ended(Conclusion),
}

#[derive(Clone)]
pub struct Row {
    pub plan: RunPlan,
    pub state: State,
    pub tally: Tally,
    pub issued: u64,
    pub pairs: BTreeMap<PairIndex, StoredPair>,
    pub unaudited: BTreeSet<PairIndex>,
    pub joint: Option<Joint>,
    /// Each time that all pairs from some index on were deleted, that index.
    pub cuts: Vec<u64>,
    /// A quarantined worker's pairs that stay, since a member has ended on them.
    pub discredited: BTreeSet<PairIndex>,
}

impl Row {
    pub fn new(plan: RunPlan, joint: Option<Joint>) -> Self {
        let (tally, issued, pairs, unaudited, cuts, discredited) = Default::default();
        let state = State::Paused;
        Self { plan, state, tally, issued, pairs, unaudited, joint, cuts, discredited }
    }

    pub fn lineup(&self, pair: PairIndex) -> Lineup {
        self.joint.as_ref().map_or([0; 2], |joint| joint.lineup(pair))
    }

    /// Gives a pool or a race the pairs whose turn has come, up to one that calls for a cut.
    pub fn count(&mut self) -> Step {
        let Self { joint: Some(joint), pairs, discredited, .. } = self else { return Step::Next };
        let stored = |at| (pairs[&PairIndex(at)].outcome, discredited.contains(&PairIndex(at)));
        while pairs.contains_key(&PairIndex(joint.counted())) {
            if joint.count(stored) == Step::Cut {
                return Step::Cut;
            }
        }
        Step::Next
    }

    /// Deletes the pairs from `end` on, and makes their jobs void. All before it are counted.
    pub fn cut(&mut self, end: u64) {
        self.pairs.split_off(&PairIndex(end));
        self.unaudited.split_off(&PairIndex(end));
        (self.tally, self.issued) = (Tally::default(), end);
        self.pairs.values().for_each(|pair| self.tally.add(&pair.outcome));
        self.cuts.push(end);
    }

    /// Takes a pool or a race back to before the first pair of a quarantined worker, if it can.
    fn rewind(&mut self, quarantined: &BTreeSet<WorkerId>) {
        let Some(joint) = &self.joint else { return };
        let theirs = self.pairs.values().filter(|pair| quarantined.contains(&pair.worker));
        let theirs: BTreeSet<_> = theirs.map(|pair| pair.index).collect();
        let Some(first) = theirs.difference(&self.discredited).next() else { return };
        let end = first.0.min(joint.counted()).max(joint.settled());
        self.cut(end);
        self.discredited = theirs.range(..PairIndex(end)).copied().collect();
        self.unaudited.retain(|index| !theirs.contains(index));
        let stored = |at| (self.pairs[&PairIndex(at)].outcome, theirs.contains(&PairIndex(at)));
        self.joint.iter_mut().for_each(|joint| joint.rewind(self.tally, stored));
    }
}

#[derive(Clone, Default)]
pub struct Store {
    pub runs: BTreeMap<RunId, Row>,
    pub quarantined: BTreeSet<WorkerId>,
}

impl Store {
    pub fn row(&mut self, id: RunId) -> &mut Row {
        self.runs.get_mut(&id).expect("a known run")
    }

    /// Deletes the pairs of quarantined workers, and reads what is left.
    pub fn load(&mut self, id: RunId) -> RunProgress {
        let row = self.runs.get_mut(&id).expect("a known run");
        row.rewind(&self.quarantined);
        let before = row.pairs.len();
        let is_sound = |pair: &StoredPair| !self.quarantined.contains(&pair.worker);
        row.pairs.retain(|index, pair| is_sound(pair) || row.discredited.contains(index));
        row.unaudited.retain(|index| row.pairs.contains_key(index));
        if row.pairs.len() < before {
            row.tally = Tally::default();
        }
        let mut by_worker = BTreeMap::<_, Tally>::new();
        for pair in row.pairs.values().filter(|pair| is_sound(pair)) {
            by_worker.entry(pair.worker).or_default().add(&pair.outcome);
        }
        RunProgress {
            tally: row.tally,
            issued: row.issued,
            waiting: row.pairs.range(PairIndex(row.tally.pairs())..).map(|(_, p)| *p).collect(),
            unaudited: row.unaudited.iter().map(|index| row.pairs[index]).collect(),
            by_worker: by_worker.into_iter().collect(),
        }
    }

    /// Which copy of each pair is stored.
    pub fn copies(&self) -> Vec<(RunId, PairIndex, WorkerId, u64)> {
        let all = self.runs.iter().flat_map(|(id, row)| row.pairs.values().map(move |p| (id, p)));
        all.map(|(&id, pair)| (id, pair.index, pair.worker, pair.outcome.digest)).collect()
    }
}
