//! Serves one worker's call: checks what it sends, and passes on what the hub has for it.

mod hello;
mod reports;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use governor::clock::Clock;
use governor::{Quota, RateLimiter};
use rokade_proto::v1::{self, coordinator_message::Kind as Out, worker_message::Kind as In};
use rokade_scheduler::SessionId;
use tokio::sync::mpsc;
use tonic::{Status, Streaming};

pub(super) use self::reports::one_line;
use super::{Services, StreamSender};
use crate::auth::{Caller, Ticket};
use crate::error::Error;
use crate::hub::Outbound;
use crate::play::RunContext;

const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
/// Past this rate a worker's messages are read more slowly. None is lost.
const MESSAGES_PER_SECOND: NonZeroU32 = NonZeroU32::new(1000).unwrap();

struct Session {
    services: Services,
    id: SessionId,
    stream: StreamSender<v1::CoordinatorMessage>,
    /// Tells this call from a later one of the same process.
    outbound: mpsc::UnboundedSender<Outbound>,
    /// The coordinator can play as the worker's build does.
    plays_as_we_do: bool,
    said_goodbye: bool,
}

/// Runs until either side ends the call.
pub(super) async fn serve(
    services: Services,
    caller: Arc<Caller>,
    mut inbound: Streaming<v1::WorkerMessage>,
    stream: StreamSender<v1::CoordinatorMessage>,
) -> Result<(), Status> {
    let first = tokio::time::timeout(HELLO_TIMEOUT, inbound.message()).await;
    let Ok(Ok(Some(v1::WorkerMessage { kind: Some(In::Hello(hello)), .. }))) = first else {
        return Err(Status::invalid_argument("a worker's first message is Hello"));
    };
    let hello = hello::parse(hello)?;
    let heartbeat = services.shared.options.lease_timeout / 3;
    let heartbeat_millis = u32::try_from(heartbeat.as_millis()).unwrap_or(u32::MAX);
    let welcome = v1::Welcome { heartbeat_millis, build: Some((&services.about.build).into()) };
    let plays_as_we_do = hello.machine.build.is_reproduced();

    let ((outbound, mut from_hub), hub) = (mpsc::unbounded_channel(), services.hub.clone());
    // The session is made on the hub, so that its drop disconnects even if this call ends meanwhile.
    let connect = hub.call(move |hub| {
        let id = hub.connect(&caller, hello, outbound.clone())?;
        Ok(Session { services, id, stream, outbound, plays_as_we_do, said_goodbye: false })
    });
    let mut session = connect.await?;
    session.send(Out::Welcome(welcome)).await?;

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
        Outbound::Close(error) => Some(error.into()),
        Outbound::Job(..) | Outbound::Cancel(_) | Outbound::Inquiry(..) => None,
    })
}

impl Session {
    async fn send(&self, kind: Out) -> Result<(), Status> {
        self.stream.send(v1::CoordinatorMessage { kind: Some(kind), inquiry: None }).await
    }

    async fn pass_on(&self, message: Outbound) -> Result<(), Status> {
        match message {
            Outbound::Job(ticket, run) => self.send_job(&ticket, &run).await,
            Outbound::Cancel(job) => self.send(Out::Cancel(v1::Cancel { job: job.0 })).await,
            Outbound::Inquiry(id, player) => {
                let inquiry = Some(v1::Inquiry { id, player: Some((&*player).into()) });
                self.stream.send(v1::CoordinatorMessage { kind: None, inquiry }).await
            }
            Outbound::Close(error) => Err(error.into()),
        }
    }

    async fn send_job(&self, ticket: &Ticket, run: &Arc<RunContext>) -> Result<(), Status> {
        match self.write_job(ticket, run).await {
            Ok(Some(job)) => self.send(Out::Job(job)).await,
            Ok(None) => Ok(()),
            Err(error @ Error::Unavailable(_)) => Err(error.into()),
            Err(error) => self.give_up(run, &error).await,
        }
    }

    /// `None` if the run's book has no opening left for it. The hub then cancels the job.
    async fn write_job(&self, ticket: &Ticket, run: &RunContext) -> Result<Option<v1::Job>, Error> {
        let (id, last) = (run.id, ticket.pairs.iter().copied().max().unwrap_or(0));
        if let Some(end) = run.end_of_openings(last).await? {
            return self
                .services
                .hub
                .call(move |hub| hub.limit_openings(id, end).map(|()| None))
                .await;
        }
        let signed = self.services.shared.signer.sign(ticket, self.id.worker, run.identity);
        let mut pairs = Vec::with_capacity(ticket.pairs.len());
        for &pair in &ticket.pairs {
            pairs.extend(run.assignment(pair, ticket.time_scale_permille).await?);
        }
        Ok(Some(v1::Job { id: ticket.job, ticket: signed, ..(&run.conditions, pairs).into() }))
    }

    /// The fault is the run's, so the worker keeps its call and its other jobs.
    async fn give_up(&self, run: &Arc<RunContext>, error: &Error) -> Result<(), Status> {
        let (run, error) = (Arc::clone(run), error.to_string());
        Ok(self.services.hub.call(move |hub| hub.give_up(&run, &error)).await?)
    }

    async fn handle(&mut self, message: v1::WorkerMessage) -> Result<(), Status> {
        if let Some(answer) = message.answer {
            self.take_answer(answer).await?;
        }
        match message.kind {
            Some(In::Results(results)) => self.take_results(results).await?,
            Some(In::Heartbeat(heartbeat)) => self.take_heartbeat(heartbeat).await?,
            Some(In::Failure(failure)) => self.take_failure(failure).await?,
            Some(In::Goodbye(_)) => self.said_goodbye = true,
            Some(In::Hello(_)) => return Err(Status::invalid_argument("Hello comes only once")),
            // A newer worker may send what this version does not know.
            None => {}
        }
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let (id, outbound, for_good) = (self.id, self.outbound.clone(), self.said_goodbye);
        self.services.hub.cast(move |hub| hub.disconnect(id, &outbound, for_good));
    }
}
