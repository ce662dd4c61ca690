//! TLS, limits, and the standard services.

use std::time::Instant;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rokade_arena::MAX_BOOK_BYTES;
use rokade_proto::{CHUNK_BYTES, MAX_MESSAGE_BYTES, MAX_RESULT_PAIRS, v1};
use tonic::{Code, Request};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;

use crate::harness::*;

#[test]
fn the_join_line_pins_a_generated_certificate_that_outlasts_a_restart() {
    let (mut server, elsewhere) = (Server::with("--tls"), Site::new());
    assert_mentions(server.join_line(), &["https://", text(&server.banner["pin"])]);
    let _worker = elsewhere.start(&format!("{} --cores 1", server.join_line()));
    server.wait(server.submit(&format!("match --pairs 2 {CLOSE}")));

    let again = server.restart();
    assert_eq!(again["pin"], server.banner["pin"]);
    assert!(again["join"].is_null(), "a secret is shown only once");
    assert_eq!(server.wait(server.submit(&format!("match --pairs 2 {CLOSE}")))["pairs"], 2);
}

#[test]
fn a_wrong_pin_no_pin_and_plain_text_get_nothing_from_a_tls_server() {
    let (server, elsewhere) = (Server::with("--tls"), Site::new());
    let runs = format!("runs --server {} --token {}", server.url, server.create_token("a", "user"));
    let pin = text(&server.banner["pin"]);
    elsewhere.ok(&format!("{runs} --pin {pin}"));
    elsewhere.run(&format!("{runs} --pin {}", "0".repeat(64))).fails(1, &["not match the pin"]);
    assert!(!elsewhere.run(&runs).status.success());

    let plain = runs.replace("https://", "http://");
    elsewhere.run(&plain).fails(1, &[server.address()]);
    elsewhere.run(&format!("{plain} --pin {pin}")).fails(2, &["https://"]);
    elsewhere.run("serve --listen 127.0.0.1:0 --tls --plaintext").fails(2, &["--plaintext"]);
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

#[test]
fn an_operators_certificate_is_trusted_through_its_authority_and_no_other() {
    let (site, elsewhere, ours) = (Site::new(), Site::new(), authority("ours"));
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &ours);
    site.write("cert.pem", leaf.unwrap().pem());
    site.write("key.pem", key.serialize_pem());
    site.write("other.pem", KeyPair::generate().unwrap().serialize_pem());
    elsewhere.write("ours.pem", ours.pem());
    elsewhere.write("theirs.pem", authority("theirs").pem());
    site.run("serve --listen 127.0.0.1:0 --tls-cert cert.pem --tls-key other.pem")
        .fails(1, &["TLS"]);

    let server = Server::listening(site, "127.0.0.1:0", "--tls-cert cert.pem --tls-key key.pem");
    let runs = format!("runs --server {} --token {}", server.url, server.create_token("a", "user"));
    elsewhere.ok(&format!("{runs} --ca ours.pem"));
    elsewhere.run(&format!("{runs} --ca theirs.pem")).fails(1, &["certificate"]);
    elsewhere
        .start(&format!("{} --cores 1 --ca ours.pem", server.join_line()))
        .wait_for_log("connected");
}

#[test]
fn oversized_messages_books_and_reports_are_refused() {
    let server = Server::new();
    let client = server.client(&server.create_token("ann", "user"));
    let request_id = "x".repeat(MAX_MESSAGE_BYTES);
    let submit = v1::SubmitRunRequest { request_id, ..Default::default() };
    let refusal = block_on(client.runs().submit_run(submit)).unwrap_err();
    assert_eq!(refusal.code(), Code::OutOfRange, "{refusal}");

    let chunk = |_| v1::Chunk { data: vec![0; CHUNK_BYTES] };
    let book = tokio_stream::iter((0..=MAX_BOOK_BYTES / CHUNK_BYTES).map(chunk));
    let refusal = block_on(client.blobs().put_book(book)).unwrap_err();
    assert_mentions(refusal.message(), &["a book takes at most"]);

    let mut worker = server.scripted("chatty", 1);
    let pairs = vec![v1::PairResult::default(); MAX_RESULT_PAIRS + 1];
    worker.send(v1::worker_message::Kind::Results(v1::Results { pairs, ..Default::default() }));
    assert_eq!(worker.dismissal().code(), Code::InvalidArgument);
    server.ok("runs");
}

#[test]
fn a_token_gets_no_more_calls_than_its_rate_and_others_are_still_served() {
    const RATE: f64 = 500.0;
    let server = Server::new();
    let client = server.client(&server.create_token("eager", "viewer"));
    let (started, mut served) = (Instant::now(), 0);
    // A machine that is too busy to exceed the rate passes without a refusal.
    for _ in 0..30 {
        let call = |_| {
            let mut admin = client.admin();
            async move { admin.get_server(v1::GetServerRequest {}).await }
        };
        let answers = block_on(async {
            tokio::task::JoinSet::from_iter((0..100).map(call)).join_all().await
        });
        for answer in answers {
            match answer {
                Ok(_) => served += 1,
                Err(status) => assert_eq!(status.code(), Code::ResourceExhausted, "{status}"),
            }
        }
    }
    assert!(served >= RATE as u32);
    assert!(f64::from(served) <= RATE * (1.0 + started.elapsed().as_secs_f64()), "{served}");
    server.ok("runs");
}

#[test]
fn health_needs_no_token_and_reflection_describes_the_services_to_one() {
    let server = Server::new();
    let health = block_on(HealthClient::new(server.channel()).check(HealthCheckRequest::default()));
    assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);

    let ask = |token: &str, question| {
        let question =
            ServerReflectionRequest { message_request: Some(question), ..Default::default() };
        let mut request = Request::new(tokio_stream::once(question));
        request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        let mut client = ServerReflectionClient::new(server.channel());
        block_on(async {
            client.server_reflection_info(request).await?.into_inner().message().await
        })
    };
    let (token, list) =
        (server.create_token("a", "viewer"), MessageRequest::ListServices("".into()));
    assert_eq!(ask("none", list.clone()).unwrap_err().code(), Code::Unauthenticated);
    let services = format!("{:?}", ask(&token, list).unwrap());
    assert_mentions(&services, &["rokade.v1.RunService", "rokade.v1.WorkerService", "Health"]);
    let file = ask(&token, MessageRequest::FileContainingSymbol("rokade.v1.Run".into()));
    assert_mentions(&format!("{file:?}"), &["FileDescriptorResponse"]);
}

#[test]
fn a_handshake_takes_one_round_trip_and_the_cheap_key_exchange() {
    use rustls::pki_types::{CertificateDer, pem::PemObject};

    let server = Server::with("--tls");
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(server.path("data/certificate.pem")).unwrap()).unwrap();
    rokade_proto::install_tls_provider();
    let ciphers = rustls::crypto::CryptoProvider::get_default().unwrap().clone();
    let config = rustls::ClientConfig::builder_with_provider(ciphers);
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = config.with_root_certificates(roots).with_no_client_auth();
    let mut client =
        rustls::ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
    client.complete_io(&mut std::net::TcpStream::connect(server.address()).unwrap()).unwrap();
    assert_eq!(client.handshake_kind(), Some(rustls::HandshakeKind::Full));
    assert_eq!(client.negotiated_key_exchange_group().unwrap().name(), rustls::NamedGroup::X25519);
}
