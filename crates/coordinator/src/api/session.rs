//! Serves one worker's call: checks what it sends, and passes on what the hub has for it.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use governor::clock::Clock;
use governor::{Quota, RateLimiter};
use rokade_proto::MAX_RESULT_PAIRS;
use rokade_proto::v1::{self, coordinator_message::Kind as Out, worker_message::Kind as In};
use rokade_scheduler::{JobId, SessionId};
use tokio::sync::mpsc;
use tonic::{Status, Streaming};

use crate::api::{Services, StreamSender};
use crate::auth::Caller;
use crate::auth::ticket::Ticket;
use crate::error::{Error, Result};
use crate::hub::{ConnectedWorker, Outbound};
use crate::play::RunContext;
use crate::store::pairs::CheckedPair;
use crate::text::{check_text, one_line, tail};

const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_CORES: u32 = 4096;
const MAX_JOBS: usize = 16_384;
/// Past this rate a worker's messages are read more slowly. None is lost.
const MESSAGES_PER_SECOND: NonZeroU32 = NonZeroU32::new(1000).unwrap();

struct Session {
    services: Services,
    id: SessionId,
    stream: StreamSender<v1::CoordinatorMessage>,
    /// Tells this call from a later one of the same process.
    outbound: mpsc::UnboundedSender<Outbound>,
    said_goodbye: bool,
}

/// Runs until either side ends the call.
pub(crate) async fn serve(
    services: Services,
    caller: Arc<Caller>,
    mut inbound: Streaming<v1::WorkerMessage>,
    stream: StreamSender<v1::CoordinatorMessage>,
) -> Result<(), Status> {
    let first = tokio::time::timeout(HELLO_TIMEOUT, inbound.message()).await;
    let Ok(Ok(Some(v1::WorkerMessage { kind: Some(In::Hello(hello)) }))) = first else {
        return Err(Status::invalid_argument("a worker's first message is Hello"));
    };
    check_hello(&hello)?;
    let (outbound, mut from_hub) = mpsc::unbounded_channel();
    let connected = ConnectedWorker { outbound: outbound.clone(), nps: hello.nps };
    let (for_hub, for_session) = (services.hub.clone(), services.clone());
    // The session is made on the hub, so that its drop disconnects even if this call ends meanwhile.
    let connect = for_hub.call(move |hub| {
        let id = hub.connect(&caller, &hello, connected)?;
        Ok(Session { services: for_session, id, stream, outbound, said_goodbye: false })
    });
    let mut session = connect.await?;
    let heartbeat = services.shared.options.lease_timeout / 3;
    let heartbeat_millis = u32::try_from(heartbeat.as_millis()).unwrap_or(u32::MAX);
    session
        .send(Out::Welcome(v1::Welcome { heartbeat_millis, build: Some(services.build) }))
        .await?;

    let limiter = RateLimiter::direct(Quota::per_second(MESSAGES_PER_SECOND));
    while !session.said_goodbye {
        tokio::select! {
            biased;
            Some(message) = from_hub.recv() => session.pass_on(message).await?,
            message = inbound.message() => {
                let Some(message) = message? else { break };
                while let Err(until) = limiter.check() {
                    tokio::time::sleep(until.wait_time_from(limiter.clock().now())).await;
                }
                if let Err(status) = session.handle(message).await {
                    return Err(dismissal(&mut from_hub).unwrap_or(status));
                }
            }
        }
    }
    Ok(())
}

/// Why the hub ended the session, if it did so while a message was under way.
fn dismissal(from_hub: &mut mpsc::UnboundedReceiver<Outbound>) -> Option<Status> {
    std::iter::from_fn(|| from_hub.try_recv().ok()).find_map(|message| match message {
        Outbound::Close(status) => Some(status),
        Outbound::Job(..) | Outbound::Cancel(_) => None,
    })
}

fn check_hello(hello: &v1::Hello) -> Result<()> {
    let build = hello.build.clone().unwrap_or_default();
    check_text("a worker's platform", &hello.platform)?;
    check_text("a worker's host", &hello.host)?;
    check_text("a worker's version", &build.version)?;
    let fault = if !(1..=64).contains(&hello.name.chars().count()) {
        "a worker's name has 1 to 64 characters".to_owned()
    } else if !(1..=MAX_CORES).contains(&hello.cores) {
        format!("a worker has 1 to {MAX_CORES} cores")
    } else if build.fingerprint.len() != 32 {
        "a worker's fingerprint is 32 bytes long".to_owned()
    } else if hello.nps == Some(0) {
        "a worker's speed is above 0".to_owned()
    } else if hello.claims.len() > MAX_JOBS {
        format!("a worker has at most {MAX_JOBS} jobs")
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}

impl Session {
    async fn send(&self, kind: Out) -> Result<(), Status> {
        self.stream.send(v1::CoordinatorMessage { kind: Some(kind) }).await
    }

    async fn pass_on(&self, message: Outbound) -> Result<(), Status> {
        match message {
            Outbound::Job(ticket, run) => {
                let last = ticket.pairs.iter().copied().max().unwrap_or(0);
                if let Some(end) = run.end_of_openings(last).await {
                    return self
                        .services
                        .hub
                        .call(move |hub| hub.limit_openings(run.id, end))
                        .await;
                }
                let mut job = v1::Job { id: ticket.job, ..run.blank_job.clone() };
                job.ticket = self.services.shared.signer.sign(&ticket, self.id.worker, &run);
                for &pair in &ticket.pairs {
                    let assignment = run.lineup.assignment(pair, ticket.time_scale_permille).await;
                    job.pairs.extend(run.with_values(assignment));
                }
                self.send(Out::Job(job)).await
            }
            Outbound::Cancel(job) => self.send(Out::Cancel(v1::Cancel { job: job.0 })).await,
            Outbound::Close(status) => Err(status),
        }
    }

    async fn handle(&mut self, message: v1::WorkerMessage) -> Result<(), Status> {
        match message.kind {
            Some(In::Results(results)) => self.take_results(results).await?,
            Some(In::Heartbeat(heartbeat)) => self.beat(heartbeat).await?,
            Some(In::Failure(failure)) => self.give_up(failure).await?,
            Some(In::Goodbye(_)) => self.said_goodbye = true,
            Some(In::Hello(_)) => return Err(Status::invalid_argument("Hello comes only once")),
            // A newer worker may send what this version does not know.
            None => {}
        }
        Ok(())
    }

    async fn beat(&self, heartbeat: v1::Heartbeat) -> Result<(), Status> {
        let id = self.id;
        let beat = self.services.hub.routine(move |hub| {
            hub.heartbeat(id, &heartbeat);
            Ok(())
        });
        beat.await
    }

    async fn give_up(&self, failure: v1::Failure) -> Result<(), Status> {
        let (id, job, error, log) =
            (self.id, JobId(failure.job), one_line(&failure.error), tail(&failure.log));
        self.services.hub.call(move |hub| hub.job_failed(id, job, error, log)).await
    }

    async fn take_results(&self, results: v1::Results) -> Result<(), Status> {
        if results.pairs.len() > MAX_RESULT_PAIRS {
            return Err(Status::invalid_argument(format!(
                "at most {MAX_RESULT_PAIRS} pairs a message"
            )));
        }
        let (id, shared) = (self.id, &self.services.shared);
        let verified = shared.signer.verify(&results.ticket, id.worker, |run| shared.context(run));
        let Some((ticket, run)) = verified.filter(|(ticket, _)| ticket.job == results.job) else {
            let unwanted = results.pairs.iter().map(|pair| pair.index).collect();
            if let Some(heartbeat) = results.heartbeat {
                self.beat(heartbeat).await?;
            }
            let receipt = v1::Receipt { job: results.job, stored: Vec::new(), unwanted };
            return self.send(Out::Receipt(receipt)).await;
        };
        let mut checked = Vec::with_capacity(results.pairs.len());
        for pair in results.pairs {
            let (index, elapsed) = (pair.index, Duration::from_micros(pair.elapsed_micros));
            match check(&run, &ticket, pair).await {
                Ok(pair) => checked.push((pair, elapsed)),
                Err(cause) => {
                    let fault = format!("its pair {index} of run {} is invalid: {cause}", run.id);
                    return self.reject(&run, ticket.job, fault).await;
                }
            }
        }
        let receipt = self.services.hub.routine(move |hub| {
            results.heartbeat.iter().for_each(|heartbeat| hub.heartbeat(id, heartbeat));
            hub.report(id, &ticket, run.identity, &checked)
        });
        self.send(Out::Receipt(receipt.await?)).await
    }

    /// No sound worker of this build sends an invalid game. One of another build may, if the rules
    /// of adjudication have changed since.
    async fn reject(&self, run: &RunContext, job: u64, fault: String) -> Result<(), Status> {
        if run.build.fingerprint != self.services.build.fingerprint {
            return self.give_up(v1::Failure { job, error: fault, log: String::new() }).await;
        }
        let worker = self.id.worker;
        self.services.hub.call(move |hub| hub.quarantine(worker, fault)).await
    }
}

async fn check(
    run: &RunContext,
    ticket: &Ticket,
    pair: v1::PairResult,
) -> Result<CheckedPair, String> {
    if !ticket.pairs.contains(&pair.index) {
        return Err("it was not given that pair".to_owned());
    }
    let assignment = run.lineup.assignment(pair.index, ticket.time_scale_permille).await;
    let played = v1::PlayedPair { assignment: Some(assignment), games: pair.games };
    let games = run.check(&played)?;
    Ok(CheckedPair::new(&played, &games, run.is_reproducible()))
}

impl Drop for Session {
    fn drop(&mut self) {
        let (id, outbound, for_good) = (self.id, self.outbound.clone(), self.said_goodbye);
        self.services.hub.cast(move |hub| hub.disconnect(id, &outbound, for_good));
    }
}
