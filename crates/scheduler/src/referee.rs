//! Settles mismatches between workers, and quarantines whoever was wrong.

use std::collections::VecDeque;

use crate::run::Run;
use crate::{Effect, Fault, PairIndex, RunId, Scheduler, WorkerId};

/// Two workers' digests of one pair, which differ. It outlasts a pause of its run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dispute {
    pub run: RunId,
    pub pair: PairIndex,
    pub claims: [(WorkerId, u64); 2],
}

/// The host replays one pair at a time: a liar starts hundreds of disputes, and one settles all.
#[derive(Debug, Default)]
pub(crate) struct Disputes {
    pub waiting: VecDeque<Dispute>,
    replaying: Option<Dispute>,
}

impl Disputes {
    /// Whether a worker with pairs in this run may be about to be found faulty.
    pub fn concerns(&self, run: &Run) -> bool {
        let mut parties =
            self.replaying.iter().chain(&self.waiting).flat_map(|dispute| dispute.claims);
        parties.any(|(worker, _)| run.by_worker.contains_key(&worker))
    }
}

impl Scheduler {
    pub(crate) fn call_referee(&mut self) {
        while self.disputes.replaying.is_none()
            && let Some(dispute @ Dispute { run, pair, claims }) = self.disputes.waiting.pop_front()
        {
            let Some(active) = self.runs.get_mut(&run) else { continue };
            if claims.iter().any(|(worker, _)| self.barred.contains(worker)) {
                active.audits.entry(pair).and_modify(|audit| audit.disputed = false);
                active.reconsider(pair);
            } else {
                self.disputes.replaying = Some(dispute);
                self.effects.push(Effect::Referee { run, pair });
            }
        }
    }

    /// Answers [`Effect::Referee`] with the digest of the host's own replay. If the host could not
    /// play the pair, the run fails, as one of two workers is faulty and nobody knows which.
    pub fn rule(&mut self, run: RunId, pair: PairIndex, truth: Result<u64, String>) {
        let Some(dispute) = self.disputes.replaying.take_if(|d| (d.run, d.pair) == (run, pair))
        else {
            return;
        };
        let truth = match truth {
            Ok(truth) => truth,
            Err(_) if !self.runs.contains_key(&run) => return,
            Err(cause) => {
                self.deactivate(run);
                let error = format!("two workers disagree on pair {pair}, and {cause}");
                return self.effects.push(Effect::Fail { run, error });
            }
        };
        // The pair may have been replaced meanwhile, so the stored copy is judged by itself.
        let stored = self.runs.get(&run).and_then(|run| run.audits.get(&pair));
        if stored.is_some_and(|audit| audit.digest == truth) {
            self.close_audit(run, pair);
        }
        for (worker, claimed) in dispute.claims {
            if claimed != truth {
                self.quarantine(worker, Fault::Mismatch { run, pair });
            }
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
}
