//! Tests in stages, such as a short clock and then a long one. Each stage is a run of its own, and
//! carries the specs of those that follow it.

use crate::kinds::MAX_SKIPPED_OPENINGS;
use crate::{Error, Goal, Request, RequestedPlayer, Result, Spec};

/// The most stages after the first.
pub const MAX_LATER_STAGES: usize = 8;

impl Request {
    /// Itself, and then its later stages.
    pub fn stages(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(&self.later_stages)
    }

    fn programs(&self) -> Vec<Option<rokade_arena::Digest>> {
        let program =
            |player: &RequestedPlayer| Some(player.external()?.all_files().next()?.digest);
        self.players.iter().map(program).collect()
    }

    /// Refuses stages that cannot follow one another.
    pub fn check_stages(&self) -> Result {
        let fault = if self.later_stages.is_empty() {
            return Ok(());
        } else if self.later_stages.len() > MAX_LATER_STAGES {
            format!("a test has at most {} stages", MAX_LATER_STAGES + 1)
        } else if self.later_stages.iter().any(|stage| !stage.later_stages.is_empty()) {
            "only the first stage lists the later ones".to_owned()
        } else if self.stages().any(|stage| !matches!(stage.goal, Goal::Sprt(_))) {
            "each stage is a test".to_owned()
        } else if self.later_stages.iter().any(|stage| stage.programs() != self.programs()) {
            // One diff, and one approval, stand for all of them.
            "each stage has the commits or the programs of the first".to_owned()
        } else if self.stages().any(|stage| stage.goal.promoting_test().is_some()) {
            "--promote is for a test without stages".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault))
    }
}

impl Spec {
    /// Itself, and then its later stages.
    pub fn stages(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(&self.later_stages)
    }

    /// What follows if it is accepted after so many `pairs`.
    pub fn next_stage(&self, pairs: u64) -> Option<Self> {
        let (next, rest) = self.later_stages.split_first()?;
        let mut next = Self { later_stages: rest.to_vec(), ..next.clone() };
        let openings = |spec: &Self| (spec.book.digest, spec.order);
        let is_same_order = next.seed == self.seed || next.order == rokade_arena::Order::Sequential;
        // Openings that happened to suit dev would flatter it again. A shared stage keeps those of
        // its pool.
        if is_same_order && openings(&next) == openings(self) && next.goal.share().is_none() {
            let used = self.skip_openings.saturating_add(pairs).min(MAX_SKIPPED_OPENINGS);
            next.skip_openings = next.skip_openings.max(used);
        }
        Some(next)
    }
}
