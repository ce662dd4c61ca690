//! One run's pairs: which are counted, which wait their turn, and which are still to play.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::anomaly::Streak;
use crate::audit::Audit;
use crate::groups::Groups;
use crate::session::Demand;
use crate::share::Share;
use crate::wanted::Wanted;
use crate::{
    Conclusion, Extras, Goal, JobId, Needs, PairIndex, PairOutcome, RunId, SessionId, Tally,
    WorkerId,
};

/// No new pairs go out while this many wait behind a missing one, which bounds memory.
const MAX_WAITING: usize = 1 << 20;

/// What the scheduler needs to know of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct RunPlan {
    /// Users of equal priority get equal core time.
    pub user: String,
    /// Higher goes first.
    pub priority: i32,
    /// When it ends.
    pub goal: Goal,
    /// Every copy of a pair is the same, so copies may race and may be compared.
    pub reproducible: bool,
    /// It is played on a wall clock, so only by workers that have measured their speed.
    pub timed: bool,
    /// Cores that one pair occupies.
    pub threads: u32,
    /// Memory that one pair occupies.
    pub memory_mb: u64,
    /// Only workers with this fingerprint may play it.
    pub fingerprint: [u8; 32],
    /// What else a worker must have.
    pub extras: Extras,
    /// A pair goes out only once the pair this many before it is counted, as it depends on that.
    pub lag: Option<u64>,
}

/// A pair as the host stored it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredPair {
    /// Its place in the run.
    pub index: PairIndex,
    /// Who played it.
    pub worker: WorkerId,
    /// How it went.
    pub outcome: PairOutcome,
}

/// What the host has stored of a run. Its size does not depend on the pairs already counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunProgress {
    /// Totals of the pairs counted, which are the first `tally.pairs()`.
    pub tally: Tally,
    /// No pair at or past this index was ever handed out.
    pub issued: u64,
    /// Pairs that are stored but not counted yet.
    pub waiting: Vec<StoredPair>,
    /// Pairs, counted or not, that are still to be audited.
    pub unaudited: Vec<StoredPair>,
    /// Totals of the stored pairs, by worker.
    pub by_worker: Vec<(WorkerId, Tally)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Holder {
    pub job: JobId,
    pub session: SessionId,
    pub since: Duration,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub plan: RunPlan,
    needs: Needs,
    pub share: Share,
    pub tally: Tally,
    pub issued: u64,
    pub by_worker: BTreeMap<WorkerId, Tally>,
    /// The part of those by which workers are compared, if that is not all.
    pub comparable: Option<BTreeMap<WorkerId, Tally>>,
    pub streaks: BTreeMap<WorkerId, Streak>,
    pub audits: BTreeMap<PairIndex, Audit>,
    waiting: BTreeMap<PairIndex, PairOutcome>,
    /// Pairs below `issued` that should be handed out (again).
    pub wanted: Wanted,
    /// Pairs that are leased, and to whom.
    pub out: BTreeMap<PairIndex, Vec<Holder>>,
    /// Timed pairs that a worker may still be playing for the coordinator's previous life.
    pub reserved: BTreeSet<PairIndex>,
    /// Until then, workers from before a restart may yet come back.
    pub grace_until: Duration,
    /// Reached, and announced once the audits are done.
    pub conclusion: Option<Conclusion>,
    /// A session that could do those audits, when one was last looked for.
    pub auditor: Option<SessionId>,
    /// Workers that could not play this run.
    pub set_aside: BTreeMap<WorkerId, String>,
    /// Mean seconds for a pair, over all workers.
    pub pair_seconds: Option<f64>,
    /// The totals or `issued` changed since they were last stored.
    pub unsaved: bool,
    /// Results that came in since the workers were last compared.
    pub unexamined: usize,
    /// It holds pairs of a quarantined worker, until the host refolds it.
    pub tainted: bool,
    /// The host is not ready to hand out its pairs.
    pub held: bool,
    /// The most pairs that the host can put into a job.
    pub job_pairs: usize,
    /// The host does not know the players of this pair and later ones yet.
    pub barrier: u64,
    /// Workers that were brought for one of these runs play this one too.
    pub patrons: Vec<RunId>,
    /// Set if it matters which worker gets which pair.
    pub groups: Option<Groups>,
}

impl Run {
    pub fn new(plan: RunPlan, needs: Needs, share: Share, progress: RunProgress) -> Self {
        let mut run = Self {
            plan,
            needs,
            share,
            tally: Tally::default(),
            issued: 0,
            by_worker: BTreeMap::new(),
            comparable: None,
            streaks: BTreeMap::new(),
            audits: BTreeMap::new(),
            waiting: BTreeMap::new(),
            wanted: Wanted::default(),
            out: BTreeMap::new(),
            reserved: BTreeSet::new(),
            grace_until: Duration::ZERO,
            conclusion: None,
            auditor: None,
            set_aside: BTreeMap::new(),
            pair_seconds: None,
            unsaved: false,
            unexamined: 0,
            tainted: false,
            held: false,
            job_pairs: usize::MAX,
            barrier: u64::MAX,
            patrons: Vec::new(),
            groups: None,
        };
        run.load(progress);
        run
    }

    /// Takes the stored state as the truth. Leases stay as they are.
    pub fn load(&mut self, progress: RunProgress) {
        self.tally = progress.tally;
        self.issued = self.issued.max(progress.issued);
        self.by_worker = progress.by_worker.into_iter().collect();
        self.comparable.iter_mut().for_each(BTreeMap::clear);
        self.waiting = progress.waiting.iter().map(|pair| (pair.index, pair.outcome)).collect();
        let mut earlier = std::mem::take(&mut self.audits);
        for pair in &progress.unaudited {
            let audit = earlier.remove(&pair.index).unwrap_or_else(|| Audit::of(pair));
            self.audits.insert(pair.index, audit);
        }
        self.conclusion = self.plan.goal.conclusion(&self.tally);
        self.tainted = false;
        self.unexamined = self.by_worker.len();
        self.fold();
        self.wanted = Wanted::default();
        let audited: Vec<_> = self.audits.keys().copied().collect();
        for index in (self.tally.pairs()..self.issued).map(PairIndex).chain(audited) {
            self.reconsider(index);
        }
    }

    pub fn is_stored(&self, index: PairIndex) -> bool {
        index.0 < self.tally.pairs() || self.waiting.contains_key(&index)
    }

    /// Whether a (further) copy of this pair would be of use.
    pub fn needs(&self, index: PairIndex) -> bool {
        if self.conclusion.is_some() && index.0 >= self.tally.pairs() {
            return false;
        }
        match self.audits.get(&index) {
            Some(audit) => !audit.disputed,
            None => index.0 < self.issued.min(self.limit()) && !self.is_stored(index),
        }
    }

    /// Brings `wanted` up to date for one pair.
    pub fn reconsider(&mut self, index: PairIndex) {
        if !self.needs(index) {
            self.wanted.remove(index);
        } else if !self.out.contains_key(&index) && !self.reserved.contains(&index) {
            self.want(index);
        }
    }

    /// Asks for a copy of a pair if one is of use, whoever holds it.
    pub fn want(&mut self, index: PairIndex) {
        if self.needs(index) {
            self.wanted.insert(index, self.audits.get(&index).map(|audit| audit.author));
        }
    }

    /// The first pair that is not counted.
    pub fn counted(&self) -> PairIndex {
        PairIndex(self.tally.pairs())
    }

    /// The author of each pair before `end` that is still to be audited.
    pub fn authors_to_audit(&self, end: PairIndex) -> impl Iterator<Item = WorkerId> {
        self.audits.range(..end).map(|(_, audit)| audit.author)
    }

    /// Whether a worker that was brought for `only_run`, or for none, may play this run.
    pub fn welcomes(&self, id: RunId, only_run: Option<RunId>) -> bool {
        only_run.is_none_or(|only| only == id || self.patrons.contains(&only))
    }

    pub fn demand(&self) -> Demand {
        let RunPlan { fingerprint, timed, threads, memory_mb, extras, .. } = self.plan;
        let fingerprint = (!self.needs.any_fingerprint).then_some(fingerprint);
        let Needs { features, class, stand_in, .. } = self.needs;
        Demand { fingerprint, stand_in, features, class, timed, threads, memory_mb, extras }
    }

    pub fn store(&mut self, pair: &StoredPair) {
        self.by_worker.entry(pair.worker).or_default().add(&pair.outcome);
        if let Some(comparable) = &mut self.comparable {
            comparable.entry(pair.worker).or_default().add(&pair.outcome);
        }
        self.waiting.insert(pair.index, pair.outcome);
        self.wanted.remove(pair.index);
        self.unexamined += 1;
        self.fold();
    }

    /// Counts pairs in index order, and stops at the first that ends the run.
    fn fold(&mut self) {
        while self.conclusion.is_none()
            && let Some(outcome) = self.waiting.remove(&PairIndex(self.tally.pairs()))
        {
            self.tally.add(&outcome);
            self.unsaved = true;
            self.conclusion = self.plan.goal.conclusion(&self.tally);
        }
        if self.conclusion.is_some() {
            self.wanted.split_off(PairIndex(self.tally.pairs()));
        }
    }

    fn limit(&self) -> u64 {
        self.plan.goal.max_pairs.unwrap_or(u64::MAX)
    }

    /// How many pairs could go out for the first time.
    pub fn fresh_pairs(&self) -> u64 {
        let open = self.conclusion.is_none() && self.waiting.len() < MAX_WAITING;
        let end = self.limit().min(self.horizon()).min(self.barrier);
        if open { end.saturating_sub(self.issued) } else { 0 }
    }

    /// The first pair that the lag holds back.
    fn horizon(&self) -> u64 {
        self.plan.lag.map_or(u64::MAX, |lag| self.tally.pairs().saturating_add(lag))
    }

    pub fn waits_for_lag(&self) -> bool {
        (self.horizon()..self.limit().min(self.barrier)).contains(&self.issued)
    }

    pub fn has_used_half_its_lag(&self) -> bool {
        self.plan.lag.is_some_and(|lag| self.issued >= self.horizon() - lag / 2)
    }

    pub fn has_work(&self) -> bool {
        !self.tainted && !self.held && (self.fresh_pairs() > 0 || !self.wanted.is_empty())
    }

    /// The wanted pairs that this session may play: not one that it holds, nor its own to audit.
    pub fn wanted_from(&self, session: SessionId) -> impl Iterator<Item = PairIndex> {
        self.wanted.for_worker(session.worker).filter(move |index| {
            self.out.get(index).is_none_or(|held| held.iter().all(|h| h.session != session))
        })
    }

    /// Picks up to `count` pairs for a session, lowest first, since those hold the verdict back.
    pub fn pick(&mut self, session: SessionId, count: usize) -> Vec<PairIndex> {
        if let Some(pairs) = self.pick_by_group(session, count) {
            return pairs;
        }
        let mut pairs: Vec<_> = self.wanted_from(session).take(count).collect();
        let fresh = self.fresh_pairs().min((count - pairs.len()) as u64);
        pairs.extend((self.issued..self.issued + fresh).map(PairIndex));
        self.issued += fresh;
        self.unsaved |= fresh > 0;
        pairs
    }

    pub fn hold(&mut self, index: PairIndex, holder: Holder) {
        self.wanted.remove(index);
        self.reserved.remove(&index);
        self.out.entry(index).or_default().push(holder);
    }

    pub fn let_go(&mut self, index: PairIndex, job: JobId) {
        if let Some(holders) = self.out.get_mut(&index) {
            holders.retain(|holder| holder.job != job);
            if holders.is_empty() {
                self.out.remove(&index);
            }
        }
        self.reconsider(index);
    }
}
