//! What workers tell the hub, and the way back to them.

use std::sync::Arc;
use std::time::Duration;

use rokade_arena::Digest;
use rokade_proto::v1;
use rokade_scheduler::{
    Claim, Extras, Fault, JobId, JobProgress, Profile, Receipt, Report, RunId, SessionId, WorkerId,
};
use tokio::sync::mpsc::UnboundedSender;
use tonic::Status;

use super::HubState;
use crate::auth::ticket::Ticket;
use crate::auth::{Caller, Right};
use crate::error::Result;
use crate::play::RunContext;
use crate::store::{self, pairs::CheckedPair};
use crate::submit::players;

/// A connected worker process.
pub(crate) struct ConnectedWorker {
    pub outbound: UnboundedSender<Outbound>,
    pub nps: Option<u64>,
}

/// For the task that serves a worker's call.
pub(crate) enum Outbound {
    Job(Ticket, Arc<RunContext>),
    Cancel(JobId),
    Close(Status),
}

impl HubState {
    pub fn connect(
        &mut self,
        caller: &Caller,
        hello: &v1::Hello,
        connected: ConnectedWorker,
    ) -> Result<SessionId> {
        match hello.only_run {
            Some(run) if !caller.has(Right::Work) => {
                let owner = store::runs::get(&self.db, RunId(run))?.user;
                caller.require_owner(&owner, &format!("run {run}"))?;
            }
            _ => caller.require(Right::Work)?,
        }
        let (worker, quarantine) = store::workers::greet(&self.db, caller.user(), hello)?;
        if let Some(reason) = quarantine {
            return Err(quarantined(worker, &reason).into());
        }
        let session = SessionId { worker, nonce: hello.nonce };
        match self.sessions.insert(session, connected) {
            Some(old) => {
                drop(old.outbound.send(Outbound::Close(Status::unavailable("reconnected"))))
            }
            None => *self.shared.connected.lock().entry(worker).or_default() += 1,
        }

        let mut claims = Vec::new();
        for claim in &hello.claims {
            let find = |run| self.runs.get(&RunId(run)).map(|run| &run.context);
            match self.shared.signer.verify(&claim.ticket, worker, find) {
                Some((ticket, _)) if ticket.job == claim.job => {
                    let kept = ticket.pairs.into_iter().filter(|pair| claim.pairs.contains(pair));
                    let pairs = kept.map(rokade_scheduler::PairIndex).collect();
                    claims.push(Claim { job: JobId(claim.job), run: RunId(ticket.run), pairs });
                }
                _ => self.send(session, Outbound::Cancel(JobId(claim.job))),
            }
        }
        let fingerprint = hello.build.as_ref().and_then(|b| b.fingerprint[..].try_into().ok());
        let profile = Profile {
            fingerprint: fingerprint.unwrap_or_default(),
            cores: hello.cores,
            memory_mb: hello.memory_mb,
            calibrated: hello.nps.is_some(),
            only_run: hello.only_run.map(RunId),
            extras: Extras {
                external: hello.allow_external,
                platform: Some(players::platform_id(&hello.platform)),
                syzygy_pieces: hello.syzygy_pieces.min(7) as u8,
            },
        };
        self.scheduler.connect(self.now(), session, profile, &claims);
        tracing::debug!(worker = worker.0, name = ?hello.name, cores = hello.cores, "worker connected");
        Ok(session)
    }

    /// A call has ended; `for_good` if the worker said goodbye. It may have been replaced already.
    pub fn disconnect(
        &mut self,
        session: SessionId,
        outbound: &UnboundedSender<Outbound>,
        for_good: bool,
    ) -> Result<()> {
        if !self
            .sessions
            .get(&session)
            .is_some_and(|connected| connected.outbound.same_channel(outbound))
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

    pub fn report(
        &mut self,
        session: SessionId,
        ticket: &Ticket,
        identity: Digest,
        pairs: &[(CheckedPair, Duration)],
    ) -> Result<v1::Receipt> {
        // After a failed batch the scheduler knows nothing of this worker until it claims its jobs.
        if !self.sessions.contains_key(&session) {
            return Err(Status::unavailable("the session has ended").into());
        }
        let (job, run) = (JobId(ticket.job), RunId(ticket.run));
        let mut receipt = v1::Receipt { job: job.0, ..v1::Receipt::default() };
        // A tune may have been rewound since these pairs were checked.
        if self.runs.get(&run).is_none_or(|run| run.context.identity != identity) {
            receipt.unwanted = pairs.iter().map(|(pair, _)| pair.index.0).collect();
            return Ok(receipt);
        }
        for (pair, elapsed) in pairs {
            let report =
                Report { job, run, pair: pair.index, outcome: pair.outcome, elapsed: *elapsed };
            match self.scheduler.report(self.now(), session, &report) {
                Receipt::Store { audit } => {
                    store::pairs::insert(&self.db, run, session.worker, pair, audit)?;
                    self.runs.entry(run).and_modify(|run| run.stored += 1);
                    self.games_stored += if pair.outcome.single { 1 } else { 2 };
                    receipt.stored.push(pair.index.0);
                }
                Receipt::Duplicate => receipt.stored.push(pair.index.0),
                Receipt::Unwanted => receipt.unwanted.push(pair.index.0),
            }
        }
        Ok(receipt)
    }

    pub fn heartbeat(&mut self, session: SessionId, heartbeat: &v1::Heartbeat) {
        let progress = |job: &v1::JobProgress| JobProgress {
            job: JobId(job.job),
            work: job.work,
            queued: job.queued,
        };
        let jobs: Vec<_> = heartbeat.jobs.iter().map(progress).collect();
        self.scheduler.heartbeat(self.now(), session, &jobs);
    }

    pub fn job_failed(
        &mut self,
        session: SessionId,
        job: JobId,
        error: String,
        log: String,
    ) -> Result<()> {
        tracing::info!(worker = session.worker.0, "a worker cannot play a job: {error}");
        let Some(run) = self.scheduler.job_failed(self.now(), session, job, &error) else {
            return Ok(());
        };
        let worker = store::workers::name(&self.db, session.worker)?;
        store::runs::set_setup_failure(
            &self.db,
            run,
            Some(&v1::SetupFailure { worker, error, log }),
        )
    }

    pub fn quarantine(&mut self, worker: WorkerId, reason: String) -> Result<()> {
        if !store::workers::get(&self.db, worker)?.quarantined {
            self.scheduler.quarantine(worker, Fault::Reported(reason));
        }
        Ok(())
    }

    pub fn admit(&mut self, worker: WorkerId) -> Result<()> {
        store::workers::get(&self.db, worker)?;
        self.scheduler.admit(worker);
        store::workers::admit(&self.db, worker)
    }

    /// Carries out the scheduler's decision to quarantine.
    pub(super) fn expel(&mut self, worker: WorkerId, reason: &str) -> Result<()> {
        tracing::warn!(worker = worker.0, "worker quarantined: {reason}");
        let own: Vec<_> = self.sessions.keys().filter(|s| s.worker == worker).copied().collect();
        for session in own {
            self.send(session, Outbound::Close(quarantined(worker, reason)));
            self.forget_session(session);
        }
        store::workers::quarantine(&self.db, worker, reason)
    }

    pub(super) fn send(&mut self, session: SessionId, message: Outbound) {
        if let Some(outbound) =
            self.sessions.get(&session).map(|connected| connected.outbound.clone())
        {
            self.after_commit(move |_| drop(outbound.send(message)));
        }
    }

    fn forget_session(&mut self, session: SessionId) {
        self.sessions.remove(&session);
        let mut connected = self.shared.connected.lock();
        match connected.get_mut(&session.worker) {
            Some(processes) if *processes > 1 => *processes -= 1,
            _ => drop(connected.remove(&session.worker)),
        }
    }
}

fn quarantined(worker: WorkerId, reason: &str) -> Status {
    Status::failed_precondition(format!(
        "this worker is quarantined because {reason}; `rokade workers admit {worker}` lets it back in"
    ))
}
