//! Plays a sample of reproducible pairs again elsewhere, and quarantines whoever was wrong.

use std::time::Duration;

use crate::run::Run;
use crate::{Effect, Fault, PairIndex, RunId, Scheduler, StoredPair, WorkerId};

/// A stored pair that a second worker is to play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Audit {
    pub author: WorkerId,
    digest: u64,
    /// A worker that got other games, and their digest. The referee has been asked.
    pub challenge: Option<(WorkerId, u64)>,
}

impl Audit {
    pub fn of(pair: &StoredPair) -> Self {
        Self { author: pair.worker, digest: pair.outcome.digest, challenge: None }
    }
}

impl Scheduler {
    /// Decides whether a new pair is audited: a share that workers cannot foresee, and the first
    /// pair in each run of a worker that has not passed an audit yet.
    pub(crate) fn sample(&mut self, id: RunId, pair: &StoredPair) -> bool {
        let rate = self.config.audit_rate;
        let Some(run) = self.runs.get_mut(&id).filter(|run| run.plan.reproducible && rate > 0.0)
        else {
            return false;
        };
        let newcomer =
            !self.proven.contains(&pair.worker) && !run.by_worker.contains_key(&pair.worker);
        let draw = scramble(scramble(self.config.secret ^ id.0) ^ pair.index.0) >> 11;
        let sampled = newcomer || (draw as f64) < rate * (1u64 << 53) as f64;
        if sampled {
            run.audits.insert(pair.index, Audit::of(pair));
        }
        sampled
    }

    /// Holds a second copy of a pair against the stored one, if that is under audit.
    pub(crate) fn compare(&mut self, run: RunId, copy: &StoredPair) {
        let pair = copy.index;
        let audit = self.runs.get_mut(&run).and_then(|run| run.audits.get_mut(&pair));
        let Some(audit) = audit.filter(|a| a.author != copy.worker && a.challenge.is_none()) else {
            return;
        };
        if audit.digest == copy.outcome.digest {
            self.proven.extend([audit.author, copy.worker]);
            self.close_audit(run, pair);
        } else {
            audit.challenge = Some((copy.worker, copy.outcome.digest));
            self.effects.push(Effect::Referee { run, pair });
        }
    }

    /// Answers [`Effect::Referee`] with the digest of the host's own replay. If the host could not
    /// play the pair, the run fails, as one of two workers is faulty and nobody knows which.
    pub fn rule(&mut self, run: RunId, pair: PairIndex, truth: Result<u64, String>) {
        let audit = self.runs.get(&run).and_then(|run| run.audits.get(&pair)).copied();
        let Some(Audit { author, digest, challenge: Some(challenge) }) = audit else { return };
        let truth = match truth {
            Ok(truth) => truth,
            Err(cause) => {
                self.deactivate(run);
                let error = format!("two workers disagree on pair {pair}, and {cause}");
                return self.effects.push(Effect::Fail { run, error });
            }
        };
        self.close_audit(run, pair);
        for (worker, claimed) in [(author, digest), challenge] {
            if claimed != truth {
                self.quarantine(worker, Fault::Mismatch { run, pair });
            }
        }
    }

    fn close_audit(&mut self, id: RunId, pair: PairIndex) {
        if let Some(run) = self.runs.get_mut(&id) {
            run.audits.remove(&pair);
            run.reconsider(pair);
            self.effects.push(Effect::Audited { run: id, pair });
        }
    }

    /// Ends a worker's sessions, and has its pairs in the active runs played again.
    pub fn quarantine(&mut self, worker: WorkerId, fault: Fault) {
        if !self.barred.insert(worker) {
            return;
        }
        self.proven.remove(&worker);
        let sessions: Vec<_> =
            self.sessions.keys().filter(|s| s.worker == worker).copied().collect();
        for session in sessions {
            self.leave(session);
        }
        self.effects.push(Effect::Quarantine { worker, fault });
        for (&id, run) in self.runs.iter_mut().filter(|(_, r)| r.by_worker.contains_key(&worker)) {
            run.tainted = true;
            self.effects.push(Effect::Refold { run: id });
        }
    }

    /// Lets a quarantined worker back in.
    pub fn admit(&mut self, worker: WorkerId) {
        self.barred.remove(&worker);
    }

    /// Whether a verdict has to wait. It does not wait for an audit that no worker could do.
    pub(crate) fn awaits_audits(&self, now: Duration, id: RunId, run: &Run) -> bool {
        if run.audits.values().any(|audit| audit.challenge.is_some()) {
            return true;
        }
        let mut authors = run.audits.range(..PairIndex(run.tally.pairs())).map(|(_, a)| a.author);
        let mut able = self.able(now, id, run).map(|session| session.worker);
        let first = able.next();
        let several = now < run.grace_until || able.any(|worker| Some(worker) != first);
        authors.any(|author| several || first.is_some_and(|worker| worker != author))
    }
}

/// SplitMix64's finaliser.
fn scramble(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
