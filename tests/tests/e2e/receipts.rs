//! A real worker against a scripted coordinator, which withholds its receipts.

use rokade_arena::{Book, Digest, Limit};
use rokade_engine::ParamSet;
use rokade_proto::v1::blob_service_server::{BlobService, BlobServiceServer};
use rokade_proto::v1::worker_service_server::{WorkerService, WorkerServiceServer};
use rokade_proto::v1::{self, coordinator_message::Kind as Out, worker_message::Kind as In};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status, Streaming};

use crate::harness::{Site, block_on};

type Answer<T> = Result<Response<T>, Status>;

/// Hands each call of a worker to the test.
#[derive(Clone)]
struct Switchboard(mpsc::UnboundedSender<Call>);

struct Call {
    inbound: Streaming<v1::WorkerMessage>,
    outbound: mpsc::UnboundedSender<Result<v1::CoordinatorMessage, Status>>,
}

impl Call {
    fn send(&self, kind: Out) {
        self.outbound
            .send(Ok(v1::CoordinatorMessage { kind: Some(kind), ..Default::default() }))
            .unwrap();
    }

    fn receive(&mut self) -> In {
        block_on(self.inbound.message()).unwrap().unwrap().kind.unwrap()
    }

    fn welcome(&mut self) -> v1::Hello {
        let In::Hello(hello) = self.receive() else { panic!("it did not say hello") };
        self.send(Out::Welcome(v1::Welcome { heartbeat_millis: 1000, build: hello.build.clone() }));
        hello
    }

    fn results(&mut self, count: usize) -> Vec<v1::PairResult> {
        let mut all = Vec::new();
        while all.len() < count {
            match self.receive() {
                In::Results(results) => all.extend(results.pairs),
                other => assert!(matches!(other, In::Heartbeat(_)), "{other:?}"),
            }
        }
        all
    }
}

#[tonic::async_trait]
impl WorkerService for Switchboard {
    type WorkStream = UnboundedReceiverStream<Result<v1::CoordinatorMessage, Status>>;

    async fn work(&self, call: Request<Streaming<v1::WorkerMessage>>) -> Answer<Self::WorkStream> {
        let (outbound, messages) = mpsc::unbounded_channel();
        let _ = self.0.send(Call { inbound: call.into_inner(), outbound });
        Ok(Response::new(messages.into()))
    }

    async fn list_workers(
        &self,
        _: Request<v1::ListWorkersRequest>,
    ) -> Answer<v1::ListWorkersResponse> {
        Err(Status::unimplemented(""))
    }

    async fn quarantine_worker(
        &self,
        _: Request<v1::QuarantineWorkerRequest>,
    ) -> Answer<v1::Worker> {
        Err(Status::unimplemented(""))
    }

    async fn admit_worker(&self, _: Request<v1::AdmitWorkerRequest>) -> Answer<v1::Worker> {
        Err(Status::unimplemented(""))
    }
}

fn parameter_blob() -> Vec<u8> {
    prost::Message::encode_to_vec(&v1::ParameterValues::from(&ParamSet::default()))
}

#[tonic::async_trait]
impl BlobService for Switchboard {
    type GetBlobStream = tokio_stream::Once<Result<v1::Chunk, Status>>;

    async fn get_blob(&self, _: Request<v1::BlobRequest>) -> Answer<Self::GetBlobStream> {
        Ok(Response::new(tokio_stream::once(Ok(v1::Chunk { data: parameter_blob() }))))
    }

    async fn has_blob(&self, _: Request<v1::BlobRequest>) -> Answer<v1::HasBlobResponse> {
        Err(Status::unimplemented(""))
    }

    async fn put_file(&self, _: Request<Streaming<v1::Chunk>>) -> Answer<v1::PutFileResponse> {
        Err(Status::unimplemented(""))
    }

    async fn put_book(&self, _: Request<Streaming<v1::Chunk>>) -> Answer<v1::PutBookResponse> {
        Err(Status::unimplemented(""))
    }
}

fn job_of_three_pairs() -> v1::Job {
    let digest = Digest::of(&parameter_blob()).as_bytes().to_vec();
    let start = Some(v1::embedded_engine::Start::Digest(digest));
    let engine = v1::player::Engine::Embedded(v1::EmbeddedEngine { start, ..Default::default() });
    let limit = Some(Limit::Nodes(100).into());
    let pair = |index| v1::Assignment { index, second_player: 1, ..Default::default() };
    v1::Job {
        id: 7,
        ticket: b"ticket".to_vec(),
        players: vec![v1::Player { engine: Some(engine), limit, ..Default::default() }; 2],
        book: Book::builtin().sha256().as_bytes().to_vec(),
        pairs: (0..3).map(pair).collect(),
        ..Default::default()
    }
}

#[test]
fn a_worker_keeps_its_finished_pairs_through_outages_until_each_has_a_receipt() {
    let (switchboard, mut calls) = mpsc::unbounded_channel();
    let address = block_on(async {
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = incoming.local_addr().unwrap();
        let server = tonic::transport::Server::builder()
            .add_service(WorkerServiceServer::new(Switchboard(switchboard.clone())))
            .add_service(BlobServiceServer::new(Switchboard(switchboard)));
        tokio::spawn(server.serve_with_incoming(incoming));
        address
    });
    let site = Site::new();
    let _worker = site.start(&format!("worker --server http://{address} --token any --cores 1"));
    let mut next_call = || block_on(calls.recv()).unwrap();
    let claim = |pairs: &[u64]| v1::Claim { job: 7, ticket: b"ticket".into(), pairs: pairs.into() };

    let mut call = next_call();
    call.welcome();
    call.send(Out::Job(job_of_three_pairs()));
    let played = call.results(3);
    drop(call);
    // It is turned away once, before any welcome.
    drop(next_call());

    // The results hold wall times, so games that were played again would not be equal.
    let mut call = next_call();
    assert_eq!(call.welcome().claims, [claim(&[0, 1, 2])]);
    assert_eq!(call.results(3), played);
    call.send(Out::Receipt(v1::Receipt { job: 7, stored: vec![0], unwanted: vec![1] }));
    let Call { outbound, inbound: _open } = call;
    drop(outbound);

    let mut call = next_call();
    assert_eq!(call.welcome().claims, [claim(&[2])]);
    assert_eq!(call.results(1), played[2..]);
}
