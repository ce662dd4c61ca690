//! A worker that speaks real gRPC, and does only what its test says.

use std::collections::VecDeque;

use rokade_arena::{Book, Limit, PairRecord, Player, Table};
use rokade_engine::Control;
use rokade_proto::Client;
use rokade_proto::v1::{self, coordinator_message::Kind as In, worker_message::Kind as Out};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Status, Streaming};

use super::block_on;

pub struct Scripted {
    client: Client,
    outbound: mpsc::UnboundedSender<v1::WorkerMessage>,
    inbound: Streaming<v1::CoordinatorMessage>,
    /// Received, and neither taken nor cancelled.
    pub tasks: VecDeque<Task>,
}

/// One pair of a job, from the built-in book.
#[derive(Clone)]
pub struct Task {
    pub job: v1::Job,
    pub assignment: v1::Assignment,
    client: Client,
}

/// A sound worker's introduction. It is given about a pair for each core at once.
pub fn hello(name: &str, cores: u32) -> v1::Hello {
    v1::Hello {
        name: name.to_owned(),
        nonce: 1,
        build: Some(v1::Build::current()),
        cores,
        memory_mb: 1 << 20,
        nps: Some(1_000_000),
        ..v1::Hello::default()
    }
}

impl Scripted {
    pub fn connect(client: Client, hello: v1::Hello) -> Result<Self, Status> {
        let (outbound, messages) = mpsc::unbounded_channel();
        outbound
            .send(v1::WorkerMessage { kind: Some(Out::Hello(hello)), ..Default::default() })
            .unwrap();
        let inbound = block_on(client.workers().work(UnboundedReceiverStream::new(messages)))?;
        let mut worker =
            Self { client, outbound, inbound: inbound.into_inner(), tasks: VecDeque::new() };
        assert!(matches!(worker.receive()?, In::Welcome(_)));
        Ok(worker)
    }

    pub fn send(&self, kind: Out) {
        let _ = self.outbound.send(v1::WorkerMessage { kind: Some(kind), ..Default::default() });
    }

    pub fn receive(&mut self) -> Result<In, Status> {
        let message = block_on(self.inbound.message())?.ok_or_else(|| Status::ok("it hung up"))?;
        let kind = message.kind.unwrap();
        match &kind {
            In::Job(job) => self.tasks.extend(job.pairs.iter().map(|assignment| Task {
                job: job.clone(),
                assignment: assignment.clone(),
                client: self.client.clone(),
            })),
            In::Cancel(cancel) => self.tasks.retain(|task| task.job.id != cancel.job),
            In::Welcome(_) | In::Receipt(_) => {}
        }
        Ok(kind)
    }

    /// Waits for the next pair.
    pub fn try_task(&mut self) -> Result<Task, Status> {
        loop {
            match self.tasks.pop_front() {
                Some(task) => return Ok(task),
                None => self.receive()?,
            };
        }
    }

    #[track_caller]
    pub fn task(&mut self) -> Task {
        self.try_task().unwrap()
    }

    pub fn take(&mut self, count: usize) -> Vec<Task> {
        (0..count).map(|_| self.task()).collect()
    }

    /// Sends games, and waits for their receipt.
    pub fn report_games(
        &mut self,
        task: &Task,
        games: Vec<Vec<u8>>,
    ) -> Result<v1::Receipt, Status> {
        let pairs = vec![v1::PairResult {
            index: task.index(),
            games,
            elapsed_micros: 1_000_000,
            ..Default::default()
        }];
        self.send(Out::Results(v1::Results {
            job: task.job.id,
            ticket: task.job.ticket.clone(),
            pairs,
            heartbeat: None,
        }));
        loop {
            if let In::Receipt(receipt) = self.receive()? {
                return Ok(receipt);
            }
        }
    }

    /// Whether the receipt says that the pair is stored.
    pub fn report(&mut self, task: &Task, pair: &PairRecord) -> Result<bool, Status> {
        let games = pair.games.iter().map(|game| game.encode()).collect();
        Ok(self.report_games(task, games)?.stored == [task.index()])
    }

    /// Reports a pair that must be stored.
    #[track_caller]
    pub fn deliver(&mut self, task: &Task, pair: &PairRecord) {
        assert!(self.report(task, pair).unwrap(), "pair {} was not wanted", task.index());
    }

    /// Waits for the coordinator to end the call.
    pub fn dismissal(&mut self) -> Status {
        std::iter::repeat_with(|| self.receive()).find_map(Result::err).unwrap()
    }
}

impl Task {
    pub fn index(&self) -> u64 {
        self.assignment.index
    }

    /// What an honest worker reports.
    pub fn play(&self) -> PairRecord {
        self.play_with(|player| player)
    }

    /// Games that pass every check but a replay, whatever the run's limit.
    pub fn invent(&self) -> PairRecord {
        self.play_with(|player| Player::of(player.engine, Limit::Nodes(40)))
    }

    fn play_with(&self, change: impl Fn(Player) -> Player) -> PairRecord {
        let player = |player: &v1::Player| {
            if player.external().is_some() {
                // The embedded engine stands in for any other.
                return change(Player::new(Default::default(), player.to_limit().unwrap()));
            }
            let blob = block_on(self.client.blob(player.parameters().unwrap(), drop)).unwrap();
            let (params, _) = v1::ParameterValues::from_blob(&blob).unwrap().to_set().unwrap();
            change(player.to_player(rokade_arena::PlayerEngine::Embedded(params)).unwrap())
        };
        let players: Vec<_> = self.job.players.iter().map(player).collect();
        let rules = self.job.adjudication.unwrap().try_into().unwrap();
        // Only the job says what the changes of shared games are.
        let job = v1::Job { pairs: vec![self.assignment.clone()], ..self.job.clone() };
        let played = rokade_runs::Job::try_from(job).unwrap().pairs[0].with_setup(
            &players,
            &self.job.tuned,
            &Book::builtin(),
            rules,
            |setup| Table::new().play_pair(setup, &Control::default()),
        );
        played.unwrap().unwrap()
    }
}
