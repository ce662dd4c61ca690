//! What a run tests, and under which conditions, in the few words that a list has room for.

use rokade_runs::Run;
use rokade_runs::kinds::Seating;

use crate::players;
use crate::text::{counted, join, plain};

/// Its texts are safe for a terminal, and empty where there is nothing to say.
pub struct Tested {
    pub engine: String,
    /// Dev's branch and subject, unless the run's title has them.
    pub commit: String,
    pub limit: String,
    /// Those of its test, or of the tests that it makes.
    pub bounds: String,
    pub forfeits: u64,
    created_at: i64,
}

impl Tested {
    pub fn of(run: &Run) -> Self {
        let spec = &run.spec;
        let mut limits: Vec<_> = spec.players.iter().map(players::limit).collect();
        limits.dedup();
        if let Some(nodes) = spec.goal.datagen().and_then(|goal| goal.soft_nodes) {
            limits = vec![format!("{nodes} soft nodes")];
        }
        let is_mixed = limits.len() > 1 && spec.goal.seating() == Seating::Field;
        let commit = players::commit(spec)
            .filter(|_| !spec.name.is_empty() || players::titled(spec).is_none());
        let test = spec.goal.clone().test_mut().map(|test| test.sprt);
        Self {
            engine: plain(spec.engines().next().unwrap_or_default()),
            commit: plain(&commit.unwrap_or_default()),
            limit: if is_mixed { "mixed limits".to_owned() } else { limits.join(" against ") },
            bounds: test.as_ref().map(crate::bounds).unwrap_or_default(),
            forfeits: run.tally.forfeited(),
            created_at: run.created_at,
        }
    }

    /// The time since it was submitted, in its largest unit, such as `3h`.
    pub fn age(&self, now: i64) -> String {
        let seconds = now.saturating_sub(self.created_at).max(0);
        let units = [(365 * 86_400, 'y'), (86_400, 'd'), (3600, 'h'), (60, 'm')];
        let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1, 's'));
        format!("{}{unit}", seconds / size)
    }

    /// Such as `3 forfeits`, if it has any.
    pub fn forfeits_text(&self) -> String {
        if self.forfeits == 0 { String::new() } else { counted(self.forfeits, "forfeit") }
    }

    /// The engine, the limit, the bounds and the commit, which comes last as it may be long.
    pub fn line(&self) -> String {
        join([&self.engine, &self.limit, &self.bounds, &self.commit], " · ")
    }
}
