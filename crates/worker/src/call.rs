//! One call to a coordinator, from Hello until it breaks or the worker says Goodbye.

use std::time::Duration;

use rokade_proto::Client;
use rokade_proto::v1::{self, coordinator_message::Kind as In, worker_message::Kind as Out};
use tokio::sync::mpsc;
use tokio::time::{Instant, interval, sleep_until, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::{Status, Streaming};

use crate::jobs::Jobs;

/// Results go out at most this often, so that very fast pairs share a message and a sync.
const REPORT_SPACING: Duration = Duration::from_millis(100);
const TIDY_PERIOD: Duration = Duration::from_millis(500);
const WELCOME_TIMEOUT: Duration = Duration::from_secs(60);
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Call {
    pub client: Client,
    outbound: mpsc::UnboundedSender<v1::WorkerMessage>,
    inbound: Streaming<v1::CoordinatorMessage>,
    pub welcome: v1::Welcome,
}

impl Call {
    pub async fn open(client: Client, hello: v1::Hello) -> Result<Self, Status> {
        let (outbound, messages) = mpsc::unbounded_channel();
        let _ = outbound.send(v1::WorkerMessage { kind: Some(Out::Hello(hello)) });
        let greet = async {
            let call = client.workers().work(UnboundedReceiverStream::new(messages)).await;
            let mut inbound = call?.into_inner();
            match inbound.message().await?.and_then(|message| message.kind) {
                Some(In::Welcome(welcome)) => Ok((inbound, welcome)),
                _ => Err(Status::unavailable("the coordinator sent no welcome")),
            }
        };
        let silent = |_| Status::unavailable("the coordinator does not answer");
        let (inbound, welcome) = timeout(WELCOME_TIMEOUT, greet).await.map_err(silent)??;
        Ok(Self { client, outbound, inbound, welcome })
    }

    /// Works until `stop` fires, or the call breaks.
    pub async fn work(mut self, jobs: &mut Jobs, stop: &CancellationToken) -> Result<(), Status> {
        self.send(jobs.unacknowledged());

        let period = Duration::from_millis(self.welcome.heartbeat_millis.max(50).into());
        let mut last_beat = Instant::now();
        let mut next_report = Instant::now();
        let mut tidying = interval(TIDY_PERIOD);
        loop {
            let report_due = async {
                sleep_until(next_report).await;
                jobs.slots.has_finished().await;
            };
            tokio::select! {
                () = stop.cancelled() => break,
                () = report_due => {
                    let mut messages = jobs.collect();
                    if let Some(Out::Results(results)) = messages.first_mut()
                        && last_beat.elapsed() >= period / 2
                    {
                        (results.heartbeat, last_beat) = (jobs.heartbeat(), Instant::now());
                    }
                    self.send(messages);
                    next_report = Instant::now() + REPORT_SPACING;
                }
                () = sleep_until(last_beat + period) => {
                    self.send(jobs.heartbeat().map(Out::Heartbeat));
                    last_beat = Instant::now();
                }
                Some(prepared) = jobs.setups.next() => self.send(jobs.prepared(prepared)),
                _ = tidying.tick() => jobs.tidy(),
                message = self.inbound.message() => {
                    match message?.ok_or_else(|| Status::unavailable("the coordinator hung up"))?.kind {
                        Some(In::Job(job)) => jobs.add(job),
                        Some(In::Cancel(cancel)) => jobs.cancel(cancel.job),
                        Some(In::Receipt(receipt)) => jobs.acknowledge(&receipt),
                        Some(In::Welcome(_)) | None => {}
                    }
                }
            }
        }
        self.send(jobs.collect());
        self.send([Out::Goodbye(v1::Goodbye {})]);
        jobs.cancel_all();
        // The coordinator ends the call once it has dealt with all of that.
        let drained = async { while let Ok(Some(_)) = self.inbound.message().await {} };
        let _ = timeout(GOODBYE_TIMEOUT, drained).await;
        Ok(())
    }

    /// A broken call shows on the inbound side.
    fn send(&self, messages: impl IntoIterator<Item = Out>) {
        for kind in messages {
            let _ = self.outbound.send(v1::WorkerMessage { kind: Some(kind) });
        }
    }
}
