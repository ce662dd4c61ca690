//! Fair shares of core time: start-time fair queueing among users, then among a user's runs.

use std::collections::BTreeMap;

use crate::RunId;

/// Core-seconds served to each key, on a virtual clock. A key that was idle starts at the clock, so
/// that it saves up no credit.
#[derive(Debug)]
struct Queue<K> {
    clock: f64,
    served: BTreeMap<K, f64>,
}

impl<K> Default for Queue<K> {
    fn default() -> Self {
        Self { clock: 0.0, served: BTreeMap::new() }
    }
}

impl<K: Ord> Queue<K> {
    fn turn<Q: Ord + ?Sized>(&self, key: &Q) -> f64
    where
        K: std::borrow::Borrow<Q>,
    {
        self.served.get(key).map_or(self.clock, |served| served.max(self.clock))
    }

    fn serve(&mut self, key: K, core_seconds: f64) {
        self.clock = self.turn(&key);
        self.served.insert(key, self.clock + core_seconds);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Shares {
    users: Queue<String>,
    runs: BTreeMap<String, Queue<RunId>>,
}

impl Shares {
    /// The lower, the sooner a run is served.
    pub fn turn(&self, user: &str, run: RunId) -> (f64, f64) {
        (self.users.turn(user), self.runs.get(user).map_or(0.0, |runs| runs.turn(&run)))
    }

    /// Charges an estimate when work goes out.
    pub fn serve(&mut self, user: &str, run: RunId, core_seconds: f64) {
        self.users.serve(user.to_owned(), core_seconds);
        self.runs.entry(user.to_owned()).or_default().serve(run, core_seconds);
    }

    /// Corrects an estimate.
    pub fn adjust(&mut self, user: &str, run: RunId, core_seconds: f64) {
        let of_run = self.runs.get_mut(user).and_then(|runs| runs.served.get_mut(&run));
        for served in of_run.into_iter().chain(self.users.served.get_mut(user)) {
            *served += core_seconds;
        }
    }

    pub fn forget(&mut self, user: &str, run: RunId) {
        if let Some(runs) = self.runs.get_mut(user) {
            runs.served.remove(&run);
            if runs.served.is_empty() {
                self.runs.remove(user);
                self.users.served.remove(user);
            }
        }
    }
}
