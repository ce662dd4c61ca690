//! A pool that is being played, with the runs of its members.

use std::collections::BTreeSet;
use std::sync::Arc;

use rokade_arena::Digest;
use rokade_runs::kinds::PoolGoal;
use rokade_runs::pool::{Decision, Member, Pool, Schedule, Stint};
use rokade_runs::{Activity, RunId, State, Tally};
use rokade_scheduler::{PairIndex, Scheduler};

use crate::error::Result;
use crate::store::members::MemberRow;
use crate::store::{self, Db, RunRow};

pub(in crate::hub) struct ActivePool {
    pub(super) id: RunId,
    pub(super) pool: Pool,
    /// For each member, in the order of their numbers.
    pub(super) runs: Vec<MemberRun>,
    /// No pair from this index on was handed out.
    pub(super) issued: u64,
    /// Its book gives no more pairs, and the scheduler has let it go.
    pub(super) is_exhausted: bool,
    /// Patches that cannot play together, as a worker has just said.
    pub(super) misfits: Vec<Digest>,
    /// The members that no worker can vet.
    pub(super) stuck: BTreeSet<RunId>,
    is_batch: bool,
    has_external_engine: bool,
}

pub(super) struct MemberRun {
    /// `None` once it is deleted.
    pub id: Option<RunId>,
    pub state: State,
    /// Empty once it is deleted.
    user: String,
    /// These two are known only while it is active.
    priority: i32,
    attached: bool,
}

impl ActivePool {
    /// As the store has it.
    pub(super) fn read(db: &Db, row: &RunRow, goal: PoolGoal) -> Result<Self> {
        let total = store::tallies::standing(db, row.id)?;
        let mut active = Self {
            id: row.id,
            pool: Pool::new(goal, row.spec.seed, total, Vec::new()),
            runs: Vec::new(),
            issued: row.issued,
            is_exhausted: false,
            misfits: Vec::new(),
            stuck: BTreeSet::new(),
            is_batch: row.spec.goal.batch().is_some(),
            has_external_engine: row.spec.players[0].external().is_some(),
        };
        let members = store::members::of_pool(db, row.id)?;
        let members =
            members.into_iter().map(|it| active.add_run(db, it)).collect::<Result<_>>()?;
        active.pool = Pool::new(goal, row.spec.seed, total, members);
        for at in 0..active.runs.len() {
            match active.runs[at] {
                MemberRun { id: Some(id), state, .. } if state.is_active() => {
                    active.take_run(at, &store::runs::get(db, id)?)
                }
                MemberRun { state, .. } if state.has_ended() => active.pool.settle(at),
                _ => {}
            }
        }
        Ok(active)
    }

    fn add_run(&mut self, db: &Db, member: MemberRow) -> Result<Member> {
        let MemberRow { run: id, user, state, record, change, .. } = member;
        // Until it is vetted, its totals are those of the pairs that it plays alone.
        let tally = match id.filter(|_| record.is_vetted) {
            Some(id) => store::tallies::standing(db, id)?,
            None => Tally::default(),
        };
        self.runs.push(MemberRun {
            id,
            state,
            user: user.unwrap_or_default(),
            priority: 0,
            attached: false,
        });
        Ok(Member { change: Arc::new(change), rules: None, tally, record, is_held: false })
    }

    /// Takes in a member's run that is new or has changed.
    pub(super) fn refresh(&mut self, db: &Db, row: &RunRow) -> Result<()> {
        if self.number_of(row.id).is_none()
            && let Some(member) = store::members::of_run(db, row)?
        {
            let member = self.add_run(db, member)?;
            self.pool.join(member);
        }
        self.number_of(row.id).into_iter().for_each(|at| self.take_run(at, row));
        Ok(())
    }

    fn take_run(&mut self, at: usize, row: &RunRow) {
        let RunRow { id, state, attached, .. } = *row;
        let (user, priority) = (row.user.clone(), row.spec.priority);
        self.runs[at] = MemberRun { id: Some(id), state, user, priority, attached };
        self.pool.set_rules(at, state.is_active().then(|| row.spec.stop_rules(row.extended)));
        if state.has_ended() {
            self.pool.settle(at);
        }
    }

    /// For a member whose run is deleted.
    pub(super) fn forget(&mut self, id: RunId) {
        if let Some(at) = self.number_of(id) {
            (self.runs[at].id, self.runs[at].state) = (None, State::Stopped);
            self.pool.settle(at);
        }
    }

    pub(super) fn number_of(&self, id: RunId) -> Option<usize> {
        self.runs.iter().position(|run| run.id == Some(id))
    }

    /// Lets members leave and enter after the pairs that are handed out.
    pub(super) fn arrange(&mut self) {
        if self.is_exhausted {
            self.pool.exhaust();
        }
        self.hold_patches();
        // The order of a batch must not depend on which change is vetted first.
        if !(self.is_batch && self.issued == 0 && self.unvetted().next().is_some()) {
            self.pool.arrange(self.issued);
        }
    }

    /// Has a user's branches enter together, as each that came alone would change half the builds.
    fn hold_patches(&mut self) {
        let members = || self.pool.members().iter().zip(&self.runs).enumerate();
        let patches = || members().filter(|(_, (it, _))| it.change.patch.is_some() && it.is_open());
        let is_coming = |(_, (member, run)): &(_, (&Member, &MemberRun))| {
            !member.record.is_vetted && run.id.is_some_and(|id| !self.stuck.contains(&id))
        };
        let coming: BTreeSet<_> =
            patches().filter(is_coming).map(|(_, (_, run))| (&run.user, run.priority)).collect();
        let held =
            patches().map(|(at, (_, run))| (at, coming.contains(&(&run.user, run.priority))));
        held.collect::<Vec<_>>().into_iter().for_each(|(at, is_held)| self.pool.hold(at, is_held));
    }

    pub fn has_patches(&self) -> bool {
        self.pool.present().any(|at| self.pool.members()[at].change.patch.is_some())
    }

    pub(super) fn unvetted(&self) -> impl Iterator<Item = RunId> {
        let is_due = |(member, _): &(&Member, _)| member.is_open() && !member.record.is_vetted;
        self.pool.members().iter().zip(&self.runs).filter(is_due).filter_map(|(_, run)| run.id)
    }

    /// Stores the members that have changed.
    pub(super) fn save(&mut self, db: &Db) -> Result<()> {
        for at in self.pool.take_changed() {
            let Member { tally, record, .. } = &self.pool.members()[at];
            store::members::set_record(db, self.id, at, record)?;
            if let Some(id) = self.runs[at].id.filter(|_| record.is_vetted) {
                store::tallies::set_standing(db, id, tally)?;
            }
        }
        Ok(())
    }

    /// The schedule, if it has changed since this was last called.
    pub fn take_schedule(&mut self) -> Option<Schedule> {
        self.pool.take_rescheduled().then(|| self.pool.schedule())
    }

    /// The active runs that are to end, the earliest first.
    pub(super) fn decisions(&self) -> Vec<(RunId, Decision)> {
        let active =
            self.pool.members().iter().zip(&self.runs).filter(|(_, run)| run.state.is_active());
        let mut all: Vec<_> =
            active.filter_map(|(member, run)| run.id.zip(member.record.decision)).collect();
        all.sort_by_key(|(_, decision)| decision.after);
        all
    }

    /// A batch waits for its paused tests. Any other pool is started again when one is resumed.
    pub(super) fn is_over(&self) -> bool {
        self.runs
            .iter()
            .all(|run| run.state.has_ended() || !self.is_batch && !run.state.is_active())
    }

    /// Its active runs, if it is no batch, which counts as one.
    pub fn separate_runs(&self) -> usize {
        self.active_runs().filter(|_| !self.is_batch).count()
    }

    /// Those of its active runs that are tied to a client.
    pub fn attached_runs(&self) -> impl Iterator<Item = RunId> {
        self.active_runs().filter(|run| run.attached).filter_map(|run| run.id)
    }

    pub(super) fn active_runs(&self) -> impl Iterator<Item = &MemberRun> {
        self.runs.iter().filter(|run| run.state.is_active())
    }

    /// Tells the scheduler whether the pool needs pairs, who pays for them, and which need the same builds.
    pub fn steer(&self, scheduler: &mut Scheduler) {
        scheduler
            .issue_before(self.id, PairIndex(if self.pool.needs_pairs() { u64::MAX } else { 0 }));
        let playing = self.pool.present().filter(|&at| self.pool.members()[at].is_open());
        let owners: Vec<_> =
            playing.map(|at| (&*self.runs[at].user, self.runs[at].priority)).collect();
        scheduler.share_among(self.id, &owners);
        let schedule = self.has_patches().then(|| self.pool.schedule());
        if let Some(builds) = schedule.and_then(|it| it.of_builds(self.pool.total().pairs())) {
            scheduler.group_pairs(self.id, move |pair| builds.row(pair.0));
        }
    }

    /// The runs whose own workers may play it.
    pub fn patrons(&self) -> Vec<RunId> {
        let guests = self.guests();
        let is_safe = |run: &&MemberRun| guests.iter().all(|(_, user)| *user == run.user);
        self.active_runs().filter(is_safe).filter_map(|run| run.id).collect()
    }

    /// The members whose options or patches a worker would run, each with its owner. Even an option
    /// can make an engine write files, so the cores that a user brings get nobody else's.
    fn guests(&self) -> Vec<(&Member, &str)> {
        if self.is_batch || !self.has_external_engine {
            return Vec::new();
        }
        let counted = self.pool.total().pairs();
        let is_ahead = |stint: &Stint| stint.pairs().end > counted.max(stint.pairs().start);
        let may_play = |Member { record, .. }: &Member| record.stints.iter().any(is_ahead);
        let members = self.pool.members().iter().zip(self.runs.iter().map(|run| &*run.user));
        members.filter(|(it, _)| may_play(it) || it.is_open() && it.record.is_vetted).collect()
    }

    /// Whether it has the changes of several users, so that no user's own cores may play it.
    pub fn is_mixed(&self) -> bool {
        let guests = self.guests();
        guests.iter().any(|(_, user)| *user != guests[0].1)
    }

    /// Whether only other users' tests that need no more pairs keep a user's cores away.
    pub(super) fn is_held_up(&self) -> bool {
        let (staying, leaving): (Vec<_>, Vec<_>) =
            self.guests().into_iter().partition(|(it, _)| it.is_open());
        let Some(&(_, user)) = staying.first() else { return false };
        staying.iter().all(|it| it.1 == user) && leaving.iter().any(|it| it.1 != user)
    }

    /// Completes "waiting for …", if the pool needs no pairs just now.
    pub fn waiting_for(&self) -> Option<&'static str> {
        Some(match () {
            () if self.pool.needs_pairs() => return None,
            () if self.unvetted().next().is_some() => "its changes to play a few games alone",
            () if self.active_runs().next().is_some() => "audits of its pairs",
            () => "its paused tests to be resumed or stopped",
        })
    }

    /// What goes on in each active run that is vetted, given what does in the pool.
    pub fn activities(&self, of_pool: &Activity) -> Vec<(RunId, Activity)> {
        let waiting =
            |what: &str| Activity { waiting_for: Some(what.to_owned()), ..Activity::default() };
        let members = self.pool.members();
        let lopsided = |at: usize| members[at].is_open() && members[at].drowns_others();
        let is_drowned = self.pool.present().any(lopsided);
        let activity = |(member, run): (&Member, &MemberRun)| {
            let id = run.id.filter(|_| run.state.is_active() && member.record.is_vetted)?;
            Some(match member.record.decision {
                Some(_) => (id, waiting("audits of its pairs")),
                None if member.has_place() && is_drowned && !member.drowns_others() => {
                    (id, waiting("a change that makes every pair lopsided to leave its pool"))
                }
                None if member.has_place() => (id, of_pool.clone()),
                None if member.is_held => (id, waiting("its user's other branches to be built")),
                None => (id, waiting("a place in its pool")),
            })
        };
        self.pool.members().iter().zip(&self.runs).filter_map(activity).collect()
    }
}
