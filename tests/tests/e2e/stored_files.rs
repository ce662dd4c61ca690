//! Books that are named by an address, or that the coordinator stores.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rokade_arena::Digest;
use serde_json::json;

use crate::batch::column;
use crate::harness::*;

const BOOK: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n\
    rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -\n";
const MATCH: &str = "match --dev textbook --pairs 1 --nodes 50 --cores 1 --json";

#[test]
fn a_stored_book_is_played_by_its_name_and_changed_only_by_its_owner() {
    let server = Server::new();
    let [ada, bob] = ["ada", "bob"].map(|user| {
        format!("--server {} --token {}", server.url, server.create_token(user, "user"))
    });
    server.write("two.epd", BOOK);
    server.ok(&format!("files add two.epd --name team {ada}"));
    server.write("two.epd", BOOK.lines().next().unwrap());
    server.run(&format!("files add two.epd --name team {ada}")).fails(1, &["--force"]);
    server.run(&format!("files add two.epd --name team --force {bob}")).fails(1, &["ada"]);
    server.run(&format!("files remove team {bob}")).fails(1, &["ada"]);
    assert_eq!(
        column(&server.json("files list"), "/sha256"),
        json!([Digest::of(BOOK.as_bytes()).to_string()])
    );

    let run = Site::new().run(&format!("{MATCH} --book team {bob}")).exits(0).json();
    assert_eq!(run["book"]["openings"], 2);
    server.ok(&format!("files remove team {ada}"));
    server.run(&format!("{MATCH} --book team")).fails(1, &["team"]);
    assert_eq!(server.json("replay 1 0")["same"], true);
}

#[test]
fn a_book_at_an_address_is_checked_and_fetched_once_without_a_token() {
    rokade_proto::install_tls_provider();
    let provider = Arc::clone(rustls::crypto::CryptoProvider::get_default().unwrap());
    let site = Site::launched_by("env SSL_CERT_FILE=ca.pem NO_PROXY=* ROKADE_TOKEN=secret");
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    site.write("ca.pem", issued.cert.pem());
    let key = issued.signing_key.serialize_der().try_into().unwrap();
    let config =
        rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![issued.cert.der().clone()], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/two.epd", listener.local_addr().unwrap());
    let host = std::thread::spawn(move || {
        let answer = |stream: std::io::Result<_>| {
            let connection = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
            let mut stream = rustls::StreamOwned::new(connection, stream.unwrap());
            let lines = BufReader::new(&mut stream).lines().map(Result::unwrap);
            let head: String = lines.take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{BOOK}", BOOK.len())
                .unwrap();
            head
        };
        listener.incoming().take(2).map(answer).collect::<String>()
    });
    let play = |book: &str| site.run(&format!("{MATCH} --book {book}"));
    let [right, wrong] = [BOOK, ""].map(|text| Digest::of(text.as_bytes()));
    play(&url).fails(2, &["#sha256="]);
    play(&format!("{}#sha256={right}", url.replace("https", "http"))).fails(2, &["not an https"]);
    play(&format!("{url}#sha256={wrong}")).fails(1, &[&right.to_string()]);
    play(&format!("{url}#sha256={right}")).exits(0);
    assert!(!host.join().unwrap().contains("secret"));
    assert_eq!(play(&format!("{url}#sha256={right}")).exits(0).json()["book"]["openings"], 2);
}
