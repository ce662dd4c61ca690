//! The pairs of a run that should be handed out again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use crate::{PairIndex, WorkerId};

/// A pair that is wanted for an audit has an author, who must not get it. Pairs are kept by author,
/// so that a lone worker's own are passed over in one step, however many they are.
#[derive(Debug, Default)]
pub(crate) struct Wanted {
    authors: BTreeMap<PairIndex, Option<WorkerId>>,
    by_author: BTreeSet<(Option<WorkerId>, PairIndex)>,
}

impl Wanted {
    pub fn insert(&mut self, pair: PairIndex, author: Option<WorkerId>) {
        self.remove(pair);
        self.authors.insert(pair, author);
        self.by_author.insert((author, pair));
    }

    pub fn remove(&mut self, pair: PairIndex) {
        if let Some(author) = self.authors.remove(&pair) {
            self.by_author.remove(&(author, pair));
        }
    }

    /// Takes out the pairs from `first` on.
    pub fn split_off(&mut self, first: PairIndex) -> BTreeSet<PairIndex> {
        let taken = self.authors.split_off(&first);
        for (&pair, &author) in &taken {
            self.by_author.remove(&(author, pair));
        }
        taken.into_keys().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.authors.is_empty()
    }

    /// The missing pairs, lowest first, and then the audits of other workers' pairs.
    pub fn for_worker(&self, worker: WorkerId) -> impl Iterator<Item = PairIndex> {
        let own = |pair| (Some(worker), PairIndex(pair));
        let before = self.by_author.range(..own(0));
        let after = self.by_author.range((Excluded(own(u64::MAX)), Unbounded));
        before.chain(after).map(|&(_, pair)| pair)
    }
}
