//! Counting nodes, and noticing when to stop.
//!
//! A thread claims nodes from the search's limit in batches, and looks up from the board only
//! between batches. So the limit is exact, and the hot path touches nothing shared.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use super::{
    Finding, Root,
    time::{Effort, Plan},
};
use crate::Control;

const BATCH: u64 = 512;
/// Short enough that page faults in a fresh table cannot carry a batch far past a deadline.
const BATCH_ON_WALL_CLOCK: u64 = 64;
/// Depth 1 may take this many nodes past any limit. After that it skips quiescence.
const GRACE: u64 = 2_048;

/// What the threads of one search tell each other, on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Signals {
    stop: AtomicBool,
    claimed: AtomicU64,
}

impl Signals {
    pub fn reset(&self) {
        self.stop.store(false, Relaxed);
        self.claimed.store(0, Relaxed);
    }

    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }
}

/// The world outside a search, as its first thread sees it.
pub(crate) trait Watcher {
    /// Called between batches, with the nodes that this thread has searched since the last call.
    fn poll(&mut self, nodes: u64) -> Signal;

    /// Called after each finished iteration, with the nodes of all threads.
    fn iteration(&mut self, _finding: &Finding, _nodes: u64) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Continue,
    /// The move pondered on was played: the clock runs from now.
    PonderHit,
    Stop,
}

impl Watcher for &Control {
    fn poll(&mut self, nodes: u64) -> Signal {
        if nodes > 0 {
            self.add_nodes(nodes);
        }
        if self.is_stopped() { Signal::Stop } else { Signal::Continue }
    }
}

pub(super) struct Budget<'a> {
    /// The nodes of this thread.
    pub nodes: u64,
    /// Values are meaningless from the moment that this is set.
    pub aborted: bool,
    /// Depth 1 is overdue, and must end without quiescence.
    pub hurried: bool,
    batch_end: u64,
    reported: u64,
    must_finish: bool,
    stopped: bool,
    started: Option<Instant>,
    plan: &'a Plan,
    signals: &'a Signals,
    /// Only the first thread has one, and only it minds the clock.
    pub watcher: Option<&'a mut dyn Watcher>,
}

impl<'a> Budget<'a> {
    pub fn new(root: &'a Root, signals: &'a Signals, watcher: Option<&'a mut dyn Watcher>) -> Self {
        Self {
            nodes: 0,
            aborted: false,
            hurried: false,
            batch_end: 0,
            reported: 0,
            must_finish: watcher.is_some(),
            stopped: false,
            started: root.started.filter(|_| watcher.is_some()),
            plan: &root.plan,
            signals,
            watcher,
        }
    }

    /// Counts a node, unless the search must end instead.
    #[inline(always)]
    pub fn take_node(&mut self) -> bool {
        if self.nodes == self.batch_end && !self.next_batch() {
            return false;
        }
        self.nodes += 1;
        true
    }

    #[cold]
    #[inline(never)]
    fn next_batch(&mut self) -> bool {
        self.poll();
        let late = self.started.zip(self.plan.deadline).is_some_and(|(t, end)| t.elapsed() >= end);
        let over = self.stopped || late || self.signals.stop.load(Relaxed);
        let granted = if self.must_finish {
            self.hurried = self.nodes >= GRACE && (over || self.total_nodes() >= self.plan.nodes);
            self.claim(self.plan.last_resort)
        } else if over {
            0
        } else {
            self.claim(self.plan.nodes)
        };
        self.batch_end += granted;
        self.aborted |= granted == 0;
        !self.aborted
    }

    /// Reports the latest nodes to the watcher, and takes its signal.
    pub fn poll(&mut self) {
        let fresh = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        match self.watcher.as_mut().map(|watcher| watcher.poll(fresh)) {
            Some(Signal::Stop) => self.stopped = true,
            Some(Signal::PonderHit) => self.started = Some(Instant::now()),
            Some(Signal::Continue) | None => {}
        }
    }

    fn claim(&self, limit: u64) -> u64 {
        let mut batch = if self.started.is_some() { BATCH_ON_WALL_CLOCK } else { BATCH };
        if self.plan.threads > 1 {
            // No thread may sit on much of a small limit.
            batch = batch.min(self.plan.nodes / (8 * self.plan.threads) + 1);
        }
        let grant = |claimed: u64| batch.min(limit.saturating_sub(claimed));
        let claimed = &self.signals.claimed;
        claimed.fetch_update(Relaxed, Relaxed, |sum| Some(sum + grant(sum))).map_or(0, grant)
    }

    /// From here on the limits apply in full, so the batch claimed without them is given back.
    pub fn end_first_iteration(&mut self) {
        self.signals.claimed.fetch_sub(self.batch_end - self.nodes, Relaxed);
        self.batch_end = self.nodes;
        (self.must_finish, self.hurried) = (false, false);
    }

    /// The nodes of all threads; the others' are rounded up to their batches.
    pub fn total_nodes(&self) -> u64 {
        self.signals.claimed.load(Relaxed) - (self.batch_end - self.nodes)
    }

    /// Whether `percent` of the planned effort has been spent.
    pub fn is_past_target(&self, percent: u32) -> bool {
        match self.plan.target {
            None => false,
            Some(Effort::Nodes(nodes)) => {
                self.total_nodes() >= nodes.saturating_mul(percent.into()) / 100
            }
            Some(Effort::Time(time)) => {
                self.started.is_some_and(|t| t.elapsed() >= (time / 100).saturating_mul(percent))
            }
        }
    }
}
