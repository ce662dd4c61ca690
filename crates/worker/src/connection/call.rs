//! One call to a coordinator, from Hello until it breaks or the worker says Goodbye.

use std::time::Duration;

use rokade_proto::Client;
use rokade_proto::v1::{self, coordinator_message::Kind as In, worker_message::Kind as Out};
use rokade_runs::{Build, Machine};
use tokio::sync::mpsc;
use tokio::time::{Instant, interval, sleep_until, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::{Status, Streaming};

use super::messages::{self, heartbeat};
use crate::jobs::{Claim, Jobs, Report};

/// Results go out at most this often, so that very fast pairs share a message and a sync.
const REPORT_SPACING: Duration = Duration::from_millis(100);
const TIDY_PERIOD: Duration = Duration::from_millis(500);
const WELCOME_TIMEOUT: Duration = Duration::from_secs(60);
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Call {
    pub client: Client,
    outbound: mpsc::UnboundedSender<v1::WorkerMessage>,
    inbound: Streaming<v1::CoordinatorMessage>,
    heartbeat_period: Duration,
    /// The coordinator's.
    pub build: Option<Build>,
}

impl Call {
    /// `nonce` tells this process from others of the same worker.
    pub async fn open(
        client: Client,
        machine: Machine,
        nonce: u64,
        claims: Vec<Claim>,
    ) -> Result<Self, Status> {
        let (outbound, queued) = mpsc::unbounded_channel();
        let hello = messages::hello(machine, nonce, claims);
        let _ = outbound.send(v1::WorkerMessage { kind: Some(hello) });
        let greet = async {
            let call = client.workers().work(UnboundedReceiverStream::new(queued)).await;
            let mut inbound = call?.into_inner();
            match inbound.message().await?.and_then(|message| message.kind) {
                Some(In::Welcome(welcome)) => Ok((inbound, welcome)),
                _ => Err(Status::unavailable("the coordinator sent no welcome")),
            }
        };
        let silent = |_| Status::unavailable("the coordinator does not answer");
        let (inbound, welcome) = timeout(WELCOME_TIMEOUT, greet).await.map_err(silent)??;
        let heartbeat_period = Duration::from_millis(welcome.heartbeat_millis.max(50).into());
        let build = welcome.build.and_then(|build| build.try_into().ok());
        Ok(Self { client, outbound, inbound, heartbeat_period, build })
    }

    /// Works until `stop` fires, or the call breaks.
    pub async fn work(mut self, jobs: &mut Jobs, stop: &CancellationToken) -> Result<(), Status> {
        self.report(jobs.unacknowledged());

        let period = self.heartbeat_period;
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
                    let mut reports: Vec<_> = jobs.collect().into_iter().map(messages::report).collect();
                    if let Some(Out::Results(results)) = reports.first_mut()
                        && last_beat.elapsed() >= period / 2
                    {
                        (results.heartbeat, last_beat) = (heartbeat(jobs.progress()), Instant::now());
                    }
                    self.send(reports);
                    next_report = Instant::now() + REPORT_SPACING;
                }
                () = sleep_until(last_beat + period) => {
                    self.send(heartbeat(jobs.progress()).map(Out::Heartbeat));
                    last_beat = Instant::now();
                }
                Some(prepared) = jobs.setups.next() => self.report(jobs.prepared(prepared)),
                _ = tidying.tick() => jobs.tidy(),
                message = self.inbound.message() => {
                    match message?.ok_or_else(|| Status::unavailable("the coordinator hung up"))?.kind {
                        Some(In::Job(job)) => match messages::parse_job(job) {
                            Ok(job) => jobs.add(job),
                            Err(failure) => self.report([failure]),
                        },
                        Some(In::Cancel(cancel)) => jobs.cancel(cancel.job),
                        Some(In::Receipt(v1::Receipt { job, stored, unwanted })) => {
                            jobs.acknowledge(job, stored.into_iter().chain(unwanted));
                        }
                        Some(In::Welcome(_)) | None => {}
                    }
                }
            }
        }
        self.report(jobs.collect());
        self.send([Out::Goodbye(v1::Goodbye {})]);
        jobs.cancel_all();
        // The coordinator ends the call once it has dealt with all of that.
        let drained = async { while let Ok(Some(_)) = self.inbound.message().await {} };
        let _ = timeout(GOODBYE_TIMEOUT, drained).await;
        Ok(())
    }

    fn report(&self, reports: impl IntoIterator<Item = Report>) {
        self.send(reports.into_iter().map(messages::report));
    }

    /// A broken call shows on the inbound side.
    fn send(&self, messages: impl IntoIterator<Item = Out>) {
        for kind in messages {
            let _ = self.outbound.send(v1::WorkerMessage { kind: Some(kind) });
        }
    }
}
