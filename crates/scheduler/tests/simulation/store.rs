//! What the host keeps on disk.

use std::collections::{BTreeMap, BTreeSet};

use rokade_scheduler::{
    Conclusion, PairIndex, RunId, RunPlan, RunProgress, StoredPair, Tally, WorkerId,
};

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
}

impl Row {
    pub fn new(plan: RunPlan) -> Self {
        let (tally, pairs, unaudited) = Default::default();
        Self { plan, state: State::Paused, tally, issued: 0, pairs, unaudited }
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
        let before = row.pairs.len();
        row.pairs.retain(|_, pair| !self.quarantined.contains(&pair.worker));
        row.unaudited.retain(|index| row.pairs.contains_key(index));
        if row.pairs.len() < before {
            row.tally = Tally::default();
        }
        let mut by_worker = BTreeMap::<_, Tally>::new();
        for pair in row.pairs.values() {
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
