//! Lends cores to work that would disturb timed games, such as a build.

use std::sync::Arc;

use rokade_engine::Control;

use super::Inner;
use crate::Config;
use crate::background::{TICK, go_on};
use crate::failure::JobFailure;

#[derive(Clone)]
pub(crate) struct Cores(pub(super) Arc<Inner>);

/// No pair is played on these cores while this lives.
pub(crate) struct Held<'a> {
    slots: &'a Inner,
    count: usize,
}

impl Cores {
    pub fn without_games(config: &Config) -> Self {
        Self(Inner::new(config))
    }
    pub fn count(&self) -> usize {
        self.0.cores
    }

    pub fn are_busy(&self) -> bool {
        self.0.state.lock().busy_cores() > 0
    }

    pub fn pairs_begun(&self) -> u64 {
        self.0.state.lock().begun
    }

    /// Waits for `count` cores, or for all that there are. No pair starts meanwhile.
    pub fn hold(&self, count: usize, control: &Control) -> Result<Held<'_>, JobFailure> {
        let (slots, count) = (&*self.0, count.min(self.0.cores));
        let mut state = slots.state.lock();
        state.borrowers += 1;
        while state.busy_cores() + count > slots.cores && !control.is_stopped() {
            slots.changed.wait_for(&mut state, TICK);
        }
        state.borrowers -= 1;
        slots.changed.notify_all();
        go_on(control)?;
        state.lent += count;
        Ok(Held { slots, count })
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.slots.state.lock().lent -= self.count;
        self.slots.changed.notify_all();
    }
}
