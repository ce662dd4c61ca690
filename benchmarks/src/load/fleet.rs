//! Simulated workers. Each speaks the whole protocol, and waits where a real one would search.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use fastrand::Rng;

use rokade_proto::v1::{self, coordinator_message::Kind as In, worker_message::Kind as Out};
use rokade_proto::{Client, Target, Trust};
use rokade_worker::Backoff;
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::Settings;
use super::invent::Stock;

/// Workers start this far apart.
const RAMP: Duration = Duration::from_micros(600);

#[derive(Default)]
pub struct Counts {
    pub connected: AtomicU64,
    pub stored: AtomicU64,
    pub unwanted: AtomicU64,
    /// Tells the workers to finish no more pairs.
    pub idle: AtomicBool,
}

/// Dropping it ends the workers.
pub struct Fleet {
    pub counts: Arc<Counts>,
    _runtime: Runtime,
}

struct Worker {
    client: Client,
    hello: v1::Hello,
    pair_time: Duration,
    counts: Arc<Counts>,
    random: Rng,
    stock: Arc<Stock>,
    started: Instant,
}

impl Fleet {
    pub fn start(
        target: &Target,
        trust: &Trust,
        token: &str,
        settings: &Settings,
        stock: &Arc<Stock>,
    ) -> Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let (counts, _entered) = (Arc::<Counts>::default(), runtime.enter());
        let clients = (0..settings.connections).map(|_| Client::new(target, trust, token));
        let clients = clients.collect::<Result<Vec<_>, _>>()?;
        let started = Instant::now();
        let pair_time = Duration::from_secs(settings.workers.into()) / settings.offered.max(1);
        for (number, client) in (0..settings.workers).zip(clients.iter().cycle()) {
            let hello = v1::Hello {
                name: format!("simulated-{number}"),
                build: Some(v1::Build::current()),
                cores: 1,
                memory_mb: 1024,
                nps: Some(2_000_000),
                features: vec!["share".to_owned()],
                ..v1::Hello::default()
            };
            let (client, counts, random) =
                (client.clone(), Arc::clone(&counts), Rng::with_seed(number.into()));
            runtime.spawn(
                Worker {
                    client,
                    hello,
                    pair_time,
                    counts,
                    random,
                    stock: Arc::clone(stock),
                    started,
                }
                .live(RAMP * number),
            );
        }
        drop(_entered);
        Ok(Self { counts, _runtime: runtime })
    }
}

impl Worker {
    async fn live(mut self, delay: Duration) {
        sleep(delay).await;
        let mut backoff = Backoff::default();
        loop {
            let mut connected = false;
            let _ = self.work(&mut connected).await;
            if connected {
                self.counts.connected.fetch_sub(1, Relaxed);
                backoff.reset();
            }
            sleep(backoff.next_delay()).await;
        }
    }

    async fn work(&mut self, connected: &mut bool) -> Result<()> {
        let (outbound, messages) = mpsc::unbounded_channel();
        let send = |kind| {
            drop(outbound.send(v1::WorkerMessage { kind: Some(kind), ..Default::default() }))
        };
        send(Out::Hello(self.hello.clone()));
        let mut inbound =
            self.client.workers().work(UnboundedReceiverStream::new(messages)).await?.into_inner();
        let Some(In::Welcome(welcome)) = inbound.message().await?.context("closed")?.kind else {
            anyhow::bail!("no welcome");
        };
        *connected = true;
        self.counts.connected.fetch_add(1, Relaxed);

        let period = Duration::from_millis(welcome.heartbeat_millis.into());
        let mut last_beat = Instant::now();
        let mut jobs = VecDeque::<v1::Job>::new();
        let (mut began, mut length) = (Instant::now(), self.pair_length());
        loop {
            tokio::select! {
                () = sleep_until((began + length).min(last_beat + period)), if !jobs.is_empty() => {
                    let due = last_beat.elapsed() >= period / 2;
                    let beat = due.then(|| heartbeat(&jobs, self.started));
                    last_beat = if due { Instant::now() } else { last_beat };
                    if began.elapsed() >= length {
                        if !self.counts.idle.load(Relaxed) {
                            let results = self.finish_pair(&mut jobs, length)?;
                            send(Out::Results(v1::Results { heartbeat: beat, ..results }));
                        }
                        (began, length) = (began + length, self.pair_length());
                    } else {
                        send(Out::Heartbeat(beat.unwrap_or_default()));
                    }
                }
                message = inbound.message() => match message?.context("closed")?.kind {
                    Some(In::Job(job)) => {
                        if jobs.is_empty() {
                            began = Instant::now();
                        }
                        jobs.push_back(job);
                    }
                    Some(In::Cancel(cancel)) => jobs.retain(|job| job.id != cancel.job),
                    Some(In::Receipt(receipt)) => {
                        self.counts.stored.fetch_add(receipt.stored.len() as u64, Relaxed);
                        self.counts.unwanted.fetch_add(receipt.unwanted.len() as u64, Relaxed);
                    }
                    Some(In::Welcome(_)) | None => {}
                },
            }
        }
    }

    fn pair_length(&mut self) -> Duration {
        self.pair_time.mul_f64(0.5 + self.random.f64())
    }

    fn finish_pair(
        &mut self,
        jobs: &mut VecDeque<v1::Job>,
        elapsed: Duration,
    ) -> Result<v1::Results> {
        let job = jobs.front_mut().context("no job")?;
        let assignment = job.pairs.remove(0);
        let games = self.stock.get(assignment.index as usize).context("out of games")?.clone();
        let pair = v1::PairResult {
            index: assignment.index,
            games,
            elapsed_micros: elapsed.as_micros() as u64,
            ..Default::default()
        };
        let results = v1::Results {
            job: job.id,
            ticket: job.ticket.clone(),
            pairs: vec![pair],
            heartbeat: None,
        };
        if job.pairs.is_empty() {
            jobs.pop_front();
        }
        Ok(results)
    }
}

fn heartbeat(jobs: &VecDeque<v1::Job>, started: Instant) -> v1::Heartbeat {
    let work = started.elapsed().as_micros() as u64;
    let progress =
        |(place, job): (usize, &v1::Job)| v1::JobProgress { job: job.id, work, queued: place > 0 };
    v1::Heartbeat { jobs: jobs.iter().enumerate().map(progress).collect() }
}
