//! Stopping and watching searches from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Stops searches and shows their progress. One may serve many searches, in turn or at once.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    nodes: AtomicU64,
}

impl Control {
    /// Ends the searches under way, and all later ones until [`Self::reset`], within a few
    /// thousand nodes. Each still gives a move.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] is in force.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Lets searches run again. The node total goes on from where it was.
    pub fn reset(&self) {
        self.stopped.store(false, Relaxed);
    }

    /// The nodes of all searches so far. It grows during a search, and is exact after it.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Counts work towards [`Self::nodes`]. Whoever waits for another engine counts the waiting
    /// too, so that the total shows progress.
    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }
}
