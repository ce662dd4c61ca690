//! What must hold in every history.

use std::collections::{BTreeMap, BTreeSet};

use rokade_runs::pool::{Coin, End, Step, seen_from};
use rokade_scheduler::{
    Claim, Conclusion, Goal, JobId, PairIndex, PairOutcome, Profile, Report, RunId, SessionId,
    Tally, WorkerId,
};

use crate::host::Host;
use crate::joint::Joint;
use crate::scenario::{LIE, Truth};
use crate::store::{Row, State, Store};

struct Lease {
    session: SessionId,
    claim: Claim,
    from_before_restart: bool,
}

/// The live leases, as far as the host can tell from what it sends and receives.
#[derive(Default)]
pub struct Leases {
    live: BTreeMap<JobId, Lease>,
    /// Pairs that nobody can claim from before the last restart.
    taken: BTreeSet<(RunId, PairIndex)>,
}

impl Leases {
    pub fn after_restart(store: &Store) -> Self {
        let taken = store.copies().into_iter().map(|(run, pair, ..)| (run, pair)).collect();
        Self { live: BTreeMap::new(), taken }
    }

    /// Says whether one of the pairs is leased already.
    pub fn assign(&mut self, session: SessionId, claim: &Claim) -> bool {
        let rivals = self.live.values().filter(|lease| lease.claim.run == claim.run);
        let raced = rivals.flat_map(|lease| &lease.claim.pairs).any(|p| claim.pairs.contains(p));
        self.taken.extend(claim.pairs.iter().map(|&pair| (claim.run, pair)));
        self.live
            .insert(claim.job, Lease { session, claim: claim.clone(), from_before_restart: false });
        raced
    }

    /// A session keeps only what it claims. A claim that the scheduler refuses gets cancelled.
    pub fn claim(&mut self, session: SessionId, claims: &[Claim]) {
        self.live.retain(|job, l| l.session != session || claims.iter().any(|c| c.job == *job));
        for mut claim in claims.iter().cloned() {
            if let Some(lease) = self.live.get_mut(&claim.job) {
                lease.claim.pairs.retain(|pair| claim.pairs.contains(pair));
            } else {
                claim.pairs.retain(|&pair| self.taken.insert((claim.run, pair)));
                self.live.insert(claim.job, Lease { session, claim, from_before_restart: true });
            }
        }
    }

    /// Says whether the pair was under a live lease, and whether under one from before a restart.
    pub fn complete(&mut self, report: &Report) -> (bool, bool) {
        match self.live.get_mut(&report.job).filter(|l| l.claim.pairs.contains(&report.pair)) {
            Some(lease) => {
                lease.claim.pairs.retain(|&pair| pair != report.pair);
                (true, lease.from_before_restart)
            }
            None => (false, false),
        }
    }

    pub fn cancel(&mut self, job: JobId) {
        self.live.remove(&job);
    }

    pub fn expel(&mut self, worker: WorkerId) {
        self.live.retain(|_, lease| lease.session.worker != worker);
    }
}

pub fn job_fits(row: &Row, profile: &Profile, pairs: &[PairIndex]) {
    let plan = &row.plan;
    assert!(row.state == State::Active && !pairs.is_empty());
    assert!(pairs.iter().all(|pair| plan.goal.max_pairs.is_none_or(|max| pair.0 < max)));
    assert!(plan.threads <= profile.cores && plan.memory_mb <= profile.memory_mb);
    assert!(plan.fingerprint == profile.fingerprint && (profile.calibrated || !plan.timed));
}

pub fn lag_is_kept(row: &Row, pairs: &[PairIndex]) {
    let in_order = (0..).take_while(|&index| row.pairs.contains_key(&PairIndex(index))).count();
    assert!(row.plan.lag.is_none_or(|lag| pairs.iter().all(|pair| pair.0 < in_order as u64 + lag)));
}

pub fn no_pair_of_a_caught_liar(store: &Store) {
    for liar in &store.quarantined {
        let active = store.runs.values().filter(|row| row.state == State::Active);
        for row in active {
            let settled = PairIndex(row.joint.as_ref().map_or(0, Joint::settled));
            assert!(row.pairs.range(settled..).all(|(_, pair)| pair.worker != *liar));
        }
    }
}

/// A liar's copy may be what a duplicate was acknowledged for, so only first copies are followed.
pub fn nothing_acknowledged_is_lost(host: &Host, acknowledged: &[(WorkerId, Report)]) {
    let store = &host.store;
    for (worker, report) in acknowledged.iter().filter(|(w, _)| !store.quarantined.contains(w)) {
        let row = &store.runs[&report.run];
        if row.cuts[host.tickets[&report.job].cuts..].iter().any(|&end| end <= report.pair.0) {
            continue;
        }
        let pair = row.pairs.get(&report.pair);
        assert_eq!(pair.map(|pair| (pair.worker, pair.outcome)), Some((*worker, report.outcome)));
    }
}

pub fn verdict_is_sound(row: &Row, truth: &Truth) {
    let stored = |index| row.pairs[&index].outcome;
    let (conclusion, tally) = fold(&row.plan.goal, stored);
    assert_eq!((row.state, row.tally), (State::Ended(conclusion), tally), "a recount differs");
    if (0..tally.pairs()).all(|index| stored(PairIndex(index)) != LIE) {
        let fault_free = fold(&row.plan.goal, |index| truth.outcome(index, [0; 2]));
        assert_eq!((conclusion, tally), fault_free);
    }
}

/// The same for a pool or a race. It says what was notable.
pub fn result_is_sound(row: &Row, joint: &Joint, truth: &Truth) -> Vec<&'static str> {
    assert_eq!(row.tally.pairs(), joint.counted());
    let mut seen = Vec::new();
    if let Joint::Pool { seed, rules, pool, .. } = joint {
        for (at, member) in (0..).zip(pool.members()) {
            let mut tally = Tally::default();
            for index in member.record.counted.ranges().iter().cloned().flatten() {
                let outcome = &row.pairs[&PairIndex(index)].outcome;
                tally.add(&seen_from(Coin::Own(at).side(*seed, index), outcome));
            }
            assert_eq!(member.tally, tally, "a recount differs");
            match member.record.decision.expect("it has ended").end {
                End::Concluded(end) => assert_eq!(rules.conclusion(&tally), Some(end)),
                End::Blamed(_) => seen.push("member blamed"),
                End::Swamped => panic!("no culprit was found"),
            }
        }
    }
    if !row.discredited.is_empty() {
        seen.push("pool kept a liar's pairs for a member that had ended");
    } else if row.pairs.values().all(|pair| pair.outcome != LIE) {
        assert_eq!(joint.result(), undisturbed(row, truth).result());
        let is_pool = matches!(joint, Joint::Pool { .. });
        seen.push(if is_pool { "pool as if undisturbed" } else { "race as if undisturbed" });
    }
    seen
}

/// Plays a pool or a race one pair after another, with no scheduler.
fn undisturbed(row: &Row, truth: &Truth) -> Joint {
    let (mut joint, mut pairs) = (truth.joint.clone().expect("a pool or a race"), Vec::new());
    while joint.counted() < joint.barrier().0.min(row.plan.goal.max_pairs.unwrap_or(u64::MAX)) {
        let index = PairIndex(joint.counted());
        pairs.push(truth.outcome(index, joint.lineup(index)));
        let _: Step = joint.count(|at| (pairs[at as usize], false));
    }
    joint
}

fn fold(goal: &Goal, outcome: impl Fn(PairIndex) -> PairOutcome) -> (Conclusion, Tally) {
    let mut tally = Tally::default();
    loop {
        tally.add(&outcome(PairIndex(tally.pairs())));
        if let Some(conclusion) = goal.conclusion(&tally) {
            return (conclusion, tally);
        }
    }
}
