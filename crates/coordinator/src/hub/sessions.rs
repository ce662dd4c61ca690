//! What a connected worker tells the hub, and the way back to it.

use std::sync::Arc;
use std::time::Duration;

use rokade_arena::Digest;
use rokade_runs::{Feature, Machine, Player, SetupFailure};
use rokade_scheduler::{
    Claim, Extras, JobId, JobProgress, PairIndex, Profile, Receipt, Report, RunId, SessionId,
};
use tokio::sync::mpsc::UnboundedSender;

use super::HubState;
use super::active::platform_id;
use super::quarantine::quarantined;
use crate::auth::{Caller, Right, Ticket};
use crate::error::{Error, Result};
use crate::play::RunContext;
use crate::store::{self, pairs::CheckedPair};

/// A worker process introduces itself.
pub(crate) struct Hello {
    pub machine: Machine,
    /// Tells the process from others of the same worker.
    pub nonce: u64,
    pub claims: Vec<ClaimedJob>,
    /// Those that it plays beside the run for which it was brought.
    pub more_runs: Vec<RunId>,
}

/// A pair whose games are sound.
pub(crate) struct ReportedPair {
    pub pair: CheckedPair,
    pub elapsed: Duration,
    /// Of each player that is a merge of patches.
    pub benches: [Option<u64>; 2],
    /// By how many thousandths the worker scaled the clocks, if that was left to it.
    pub own_scale: Option<u32>,
}

/// A job that a connecting worker says it still has.
pub(crate) struct ClaimedJob {
    pub job: JobId,
    pub ticket: Vec<u8>,
    pub pairs: Vec<u64>,
}

/// What became of some reported pairs.
#[derive(Default)]
pub(crate) struct PairsReceipt {
    pub stored: Vec<u64>,
    pub unwanted: Vec<u64>,
}

pub(super) struct ConnectedWorker {
    pub outbound: UnboundedSender<Outbound>,
    pub machine: Machine,
    /// It runs any user's programs.
    pub serves_external: bool,
    pub describes_engines: bool,
}

/// For the task that serves a worker's call.
pub(crate) enum Outbound {
    Job(Ticket, Arc<RunContext>),
    Cancel(JobId),
    Inquiry(u64, Box<Player>),
    Close(Error),
}

impl HubState {
    pub fn connect(
        &mut self,
        caller: &Caller,
        hello: Hello,
        outbound: UnboundedSender<Outbound>,
    ) -> Result<SessionId> {
        let Hello { machine, nonce, claims, more_runs } = hello;
        match machine.only_run {
            Some(run) if !caller.has(Right::Work) => drop(self.own_run(caller, run)?),
            _ => caller.require(Right::Work)?,
        }
        let anchor = machine.only_run.filter(|_| !more_runs.is_empty());
        let followed = anchor.map(|it| self.runs_to_follow(caller, it, &more_runs)).transpose()?;
        let (worker, quarantine) = store::workers::greet(&self.db, caller.user(), &machine)?;
        if let Some(reason) = quarantine {
            return Err(quarantined(worker, &reason));
        }
        let session = SessionId { worker, nonce };
        let serves_external = machine.allow_external && machine.only_run.is_none();
        let describes_engines = serves_external && machine.features.contains(Feature::Describe);
        let connected = ConnectedWorker {
            outbound,
            machine: machine.clone(),
            serves_external,
            describes_engines,
        };
        self.inquiries.drop_those_of(session);
        if let Some((anchor, runs)) = anchor.zip(followed) {
            self.follow(session, anchor, runs);
        }
        match self.sessions.insert(session, connected) {
            Some(old) => {
                drop(old.outbound.send(Outbound::Close(Error::unavailable("reconnected"))))
            }
            None => *self.shared.connected.lock().entry(worker).or_default() += 1,
        }
        let claims: Vec<_> =
            claims.iter().filter_map(|claim| self.verify(session, claim)).collect();
        let (profile, features) = (profile(&machine), machine.features.bits());
        let classes = self.classes_of(&machine);
        self.scheduler.connect_in_classes(self.now(), session, profile, features, classes, &claims);
        tracing::debug!(worker = worker.0, name = ?machine.name, cores = machine.cores, "worker connected");
        Ok(session)
    }

    /// The part of a claim that its ticket proves. A job without a good ticket is cancelled.
    fn verify(&mut self, session: SessionId, claim: &ClaimedJob) -> Option<Claim> {
        // The results of a run that is catching up on its openings could not be checked for a long time.
        let ready = |id| self.runs.get(&id).filter(|run| run.context.openings.behind().is_none());
        let find = |id| ready(id).map(|run| (run.context.identity, id));
        let verified = self.shared.signer.verify(&claim.ticket, session.worker, find);
        let Some((ticket, run)) = verified.filter(|(ticket, _)| ticket.job == claim.job.0) else {
            self.send(session, Outbound::Cancel(claim.job));
            return None;
        };
        let kept = ticket.pairs.into_iter().filter(|pair| claim.pairs.contains(pair));
        Some(Claim { job: claim.job, run, pairs: kept.map(PairIndex).collect() })
    }

    /// A call has ended; `for_good` if the worker said goodbye. It may have been replaced already.
    pub fn disconnect(
        &mut self,
        session: SessionId,
        outbound: &UnboundedSender<Outbound>,
        for_good: bool,
    ) -> Result<()> {
        if !self.sessions.get(&session).is_some_and(|worker| worker.outbound.same_channel(outbound))
        {
            return Ok(());
        }
        self.forget_session(session);
        if for_good {
            self.scheduler.leave(session)
        } else {
            self.scheduler.disconnect(session)
        }
        tracing::debug!(worker = session.worker.0, for_good, "worker disconnected");
        store::workers::mark_seen(&self.db, session.worker)
    }

    /// `identity` is that of the run against which the pairs were checked.
    pub fn report(
        &mut self,
        session: SessionId,
        ticket: &Ticket,
        identity: Digest,
        pairs: &[ReportedPair],
    ) -> Result<PairsReceipt> {
        // After a failed batch the scheduler knows nothing of this worker until it claims its jobs.
        if !self.sessions.contains_key(&session) {
            return Err(Error::unavailable("the session has ended"));
        }
        let (job, run, mut receipt) =
            (JobId(ticket.job), RunId(ticket.run), PairsReceipt::default());
        // The run may have been rewound since.
        if self.runs.get(&run).is_none_or(|run| run.context.identity != identity) {
            receipt.unwanted = pairs.iter().map(|it| it.pair.index.0).collect();
            return Ok(receipt);
        }
        for ReportedPair { pair, elapsed, benches, own_scale } in pairs {
            if !self.benches_agree(run, pair.index.0, *benches)? {
                receipt.unwanted.push(pair.index.0);
                continue;
            }
            let report =
                Report { job, run, pair: pair.index, outcome: pair.outcome, elapsed: *elapsed };
            match self.scheduler.report(self.now(), session, &report) {
                Receipt::Store { audit } => {
                    store::pairs::insert(&self.db, run, session.worker, pair, audit)?;
                    own_scale.map(|permille| self.note_scale(run, permille)).transpose()?;
                    let now = self.now();
                    self.runs.entry(run).and_modify(|run| run.count_stored(now, *elapsed));
                    self.games_stored += if pair.outcome.single { 1 } else { 2 };
                    receipt.stored.push(pair.index.0);
                }
                Receipt::Duplicate => receipt.stored.push(pair.index.0),
                Receipt::Unwanted => receipt.unwanted.push(pair.index.0),
            }
        }
        Ok(receipt)
    }

    pub fn heartbeat(&mut self, session: SessionId, jobs: &[JobProgress]) {
        self.scheduler.heartbeat(self.now(), session, jobs);
    }

    pub fn job_failed(
        &mut self,
        session: SessionId,
        job: JobId,
        error: String,
        log: String,
        patches: Vec<Digest>,
    ) -> Result<()> {
        tracing::info!(worker = session.worker.0, "a worker cannot play a job: {error}");
        if self.scheduler.run_of_job(session, job).is_some_and(|run| self.split(run, patches)) {
            return Ok(());
        }
        let Some(run) = self.scheduler.job_failed(self.now(), session, job, &error) else {
            return Ok(());
        };
        let worker = store::workers::name(&self.db, session.worker)?;
        store::runs::set_setup_failure(&self.db, run, Some(SetupFailure { worker, error, log }))
    }

    pub(super) fn send(&mut self, session: SessionId, message: Outbound) {
        if let Some(outbound) = self.sessions.get(&session).map(|worker| worker.outbound.clone()) {
            self.after_commit(move |_| drop(outbound.send(message)));
        }
    }

    pub(super) fn forget_session(&mut self, session: SessionId) {
        self.sessions.remove(&session);
        self.followers.remove(session);
        self.inquiries.drop_those_of(session);
        let mut connected = self.shared.connected.lock();
        match connected.get_mut(&session.worker) {
            Some(processes) if *processes > 1 => *processes -= 1,
            _ => drop(connected.remove(&session.worker)),
        }
    }
}

fn profile(machine: &Machine) -> Profile {
    Profile {
        fingerprint: machine.build.fingerprint.into(),
        cores: machine.cores,
        memory_mb: machine.memory_mb,
        calibrated: machine.nps.is_some(),
        only_run: machine.only_run,
        extras: Extras {
            external: machine.allow_external,
            platform: Some(platform_id(&machine.platform)),
            syzygy_pieces: machine.syzygy_pieces.min(7) as u8,
        },
    }
}
