//! One call to a coordinator, from Hello until it breaks or the worker says Goodbye.

use std::time::Duration;

use rokade_proto::Client;
use rokade_proto::v1::{self, coordinator_message::Kind as In, worker_message::Kind as Out};
use rokade_runs::Build;
use tokio::sync::mpsc;
use tokio::time::{Instant, interval, sleep_until, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::{Status, Streaming};

use super::messages::{self, Hello, heartbeat};
use crate::jobs::{Jobs, Report};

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
    pub async fn open(client: Client, hello: Hello<'_>) -> Result<Self, Status> {
        let (outbound, queued) = mpsc::unbounded_channel();
        let _ = outbound.send(messages::of(messages::hello(hello)));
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
                    if let Some(Out::Results(results)) = reports.first_mut().and_then(|it| it.kind.as_mut())
                        && last_beat.elapsed() >= period / 2
                    {
                        (results.heartbeat, last_beat) = (heartbeat(jobs.progress()), Instant::now());
                    }
                    self.send(reports);
                    next_report = Instant::now() + REPORT_SPACING;
                }
                () = sleep_until(last_beat + period) => {
                    self.send(heartbeat(jobs.progress()).map(Out::Heartbeat).map(messages::of));
                    last_beat = Instant::now();
                }
                Some(prepared) = jobs.setups.next() => self.report(jobs.prepared(prepared)),
                Some(answer) = jobs.inquiries.next() => self.report([answer]),
                _ = tidying.tick() => jobs.tidy(),
                message = self.inbound.message() => {
                    let message = message?.ok_or_else(|| Status::unavailable("the coordinator hung up"))?;
                    if let Some(inquiry) = message.inquiry {
                        jobs.inquiries.add(inquiry.id, messages::parse_inquiry(inquiry));
                    }
                    match message.kind {
                        Some(In::Job(job)) => match messages::parse_job(job) {
                            Ok(job) => self.report(jobs.add(job)),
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
        self.send([messages::of(Out::Goodbye(v1::Goodbye {}))]);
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
    fn send(&self, messages: impl IntoIterator<Item = v1::WorkerMessage>) {
        for message in messages {
            let _ = self.outbound.send(message);
        }
    }
}
