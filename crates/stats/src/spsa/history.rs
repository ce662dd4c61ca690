//! Earlier states of a tune, from which any other is a short replay away.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::state::State;

const CHECKPOINTS: usize = 512;
/// Enough for new pairs, pairs that are handed out again, and readers of old ones at once.
const CURSORS: usize = 8;

/// A bounded number of states.
#[derive(Debug)]
pub(super) struct History {
    /// The states after 0, 1, 2... times `stride` pairs.
    checkpoints: Vec<State>,
    stride: u64,
    /// The first state of each segment, so that no replay crosses from one to the next.
    starts: Vec<State>,
    /// The states last asked for, newest first. Asking for pairs in order costs one update each.
    cursors: Mutex<VecDeque<State>>,
}

impl History {
    pub fn new(first: &State) -> Self {
        let (checkpoints, starts) = (vec![first.clone()], vec![first.clone()]);
        Self { checkpoints, stride: 1, starts, cursors: Mutex::default() }
    }

    /// Must be given every state after the first, in order.
    pub fn record(&mut self, state: &State, starts_segment: bool) {
        if starts_segment {
            self.starts.push(state.clone());
        }
        if !state.pairs.is_multiple_of(self.stride) {
            return;
        }
        self.checkpoints.push(state.clone());
        if self.checkpoints.len() > CHECKPOINTS {
            self.stride *= 2;
            self.checkpoints.retain(|state| state.pairs.is_multiple_of(self.stride));
        }
    }

    /// At most `most` evenly spaced states before `pairs`, from the first.
    pub fn spaced(&self, pairs: u64, most: usize) -> impl Iterator<Item = &State> {
        let before = &self.checkpoints[..pairs.div_ceil(self.stride) as usize];
        before.iter().step_by(before.len().div_ceil(most).max(1))
    }

    /// Reads the state after `pairs` pairs, which must have been recorded. `advance` applies a pair.
    pub fn read<T>(
        &self,
        pairs: u64,
        advance: impl Fn(&mut State),
        read: impl FnOnce(&State) -> T,
    ) -> T {
        let checkpoint = &self.checkpoints[(pairs / self.stride) as usize];
        let start = &self.starts[self.starts.partition_point(|start| start.pairs <= pairs) - 1];
        let stored = if start.pairs > checkpoint.pairs { start } else { checkpoint };
        if stored.pairs == pairs {
            return read(stored);
        }
        let mut cursors = self.cursors.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = (0..cursors.len())
            .filter(|&i| (stored.pairs..=pairs).contains(&cursors[i].pairs))
            .max_by_key(|&i| cursors[i].pairs);
        let mut state = nearest.and_then(|i| cursors.remove(i)).unwrap_or_else(|| stored.clone());
        while state.pairs < pairs {
            advance(&mut state);
        }
        let answer = read(&state);
        cursors.push_front(state);
        cursors.truncate(CURSORS);
        answer
    }
}

impl Clone for History {
    fn clone(&self) -> Self {
        let (checkpoints, starts) = (self.checkpoints.clone(), self.starts.clone());
        Self { checkpoints, stride: self.stride, starts, cursors: Mutex::default() }
    }
}
