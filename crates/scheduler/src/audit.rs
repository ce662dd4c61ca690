//! Plays a sample of reproducible pairs again elsewhere.

use std::time::Duration;

use crate::referee::Dispute;
use crate::run::Run;
use crate::{Effect, PairIndex, RunId, Scheduler, SessionId, StoredPair, WorkerId};

/// Where a few invented pairs could decide a run, this many times the usual share is audited.
const CLOSE_WATCH: f64 = 10.0;
/// A run is watched closely for this many pairs, and then less in proportion to its length.
const YOUNG_PAIRS: f64 = 200.0;

/// A stored pair that a second worker is to play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Audit {
    pub author: WorkerId,
    pub digest: u64,
    /// A worker got other games, and the referee is to decide.
    pub disputed: bool,
}

impl Audit {
    pub fn of(pair: &StoredPair) -> Self {
        Self { author: pair.worker, digest: pair.outcome.digest, disputed: false }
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
        let watch = if run.streaks.entry(pair.worker).or_default().extend(&pair.outcome, &run.tally)
        {
            CLOSE_WATCH
        } else {
            (CLOSE_WATCH * YOUNG_PAIRS / (pair.index.0 as f64 + 1.0)).clamp(1.0, CLOSE_WATCH)
        };
        let keys = [id.0, pair.index.0, pair.worker.0];
        let draw = keys.iter().fold(self.config.secret, |hash, key| scramble(hash ^ key)) >> 11;
        let sampled = newcomer || (draw as f64) < rate * watch * (1u64 << 53) as f64;
        if sampled {
            run.audits.insert(pair.index, Audit::of(pair));
        }
        sampled
    }

    /// Holds a second copy of a pair against the stored one, if that is under audit.
    pub(crate) fn compare(&mut self, run: RunId, copy: &StoredPair) {
        let pair = copy.index;
        let audit = self.runs.get_mut(&run).and_then(|run| run.audits.get_mut(&pair));
        let Some(audit) = audit.filter(|a| a.author != copy.worker && !a.disputed) else {
            return;
        };
        if audit.digest == copy.outcome.digest {
            self.proven.extend([audit.author, copy.worker]);
            self.close_audit(run, pair);
        } else {
            audit.disputed = true;
            let claims = [(audit.author, audit.digest), (copy.worker, copy.outcome.digest)];
            self.disputes.waiting.push_back(Dispute { run, pair, claims });
        }
    }

    pub(crate) fn close_audit(&mut self, id: RunId, pair: PairIndex) {
        if let Some(run) = self.runs.get_mut(&id) {
            run.audits.remove(&pair);
            run.reconsider(pair);
            self.effects.push(Effect::Audited { run: id, pair });
            if run.conclusion.is_some() && run.authors_to_audit(run.counted()).next().is_none() {
                self.decided.insert(id);
            }
        }
    }

    /// Whether a verdict on the pairs before `end` has to wait. It does not wait for an audit that no worker could do.
    pub(crate) fn awaits_audits(&mut self, now: Duration, id: RunId, end: PairIndex) -> bool {
        let Some(run) = self.runs.get(&id) else { return false };
        let unaudited = run.authors_to_audit(end).next().is_some();
        if self.disputes.concerns(run) || (unaudited && now < run.grace_until) {
            return true;
        }
        let auditor = self.find_auditor(now, id, run, end);
        self.runs.entry(id).and_modify(|run| run.auditor = auditor);
        auditor.is_some()
    }

    /// A session whose connection has just broken counts, or a blip would let a lie through.
    fn find_auditor(
        &self,
        now: Duration,
        id: RunId,
        run: &Run,
        end: PairIndex,
    ) -> Option<SessionId> {
        let first = run.authors_to_audit(end).next()?;
        let sole_author = run.authors_to_audit(end).all(|author| author == first).then_some(first);
        let last_found = run.auditor.and_then(|session| self.sessions.get_key_value(&session));
        let found = last_found.into_iter().chain(&self.sessions).find(|(s, session)| {
            Some(s.worker) != sole_author
                && session.rest_until <= now
                && session.gone_since.is_none_or(|since| now < since + self.config.lease_timeout)
                && session.obstacle(s.worker, id, run).is_none()
        });
        found.map(|(&session, _)| session)
    }
}

/// SplitMix64's finaliser.
fn scramble(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
