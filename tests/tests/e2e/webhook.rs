//! The webhook, against a receiver on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::Value;

use crate::harness::*;

pub struct Receiver(TcpListener);

impl Receiver {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn flag(&self) -> String {
        format!("--webhook http://{}/hook/hush", self.0.local_addr().unwrap())
    }

    /// The next whole message. With no `status`, the connection is dropped unanswered.
    pub fn take(&self, status: Option<u16>) -> Value {
        wait_for("a message", || {
            let (mut stream, _) = self.0.accept().ok()?;
            stream.set_nonblocking(false).unwrap();
            let mut reader = BufReader::new(&stream);
            let head =
                reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
            let head: Vec<_> = head.map(|line| line.to_ascii_lowercase()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: "))?;
            let mut body = vec![0; length.parse().unwrap()];
            reader.read_exact(&mut body).ok()?;
            assert_mentions(&head.join("\n"), &["post /hook/hush ", "application/json"]);
            if let Some(status) = status {
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
                );
            }
            Some(serde_json::from_slice(&body).unwrap())
        })
    }
}

#[test]
fn an_end_is_told_until_it_is_taken_even_through_a_kill() {
    let receiver = Receiver::new();
    let mut server = Server::with_pages(&receiver.flag());
    let _worker = server.start_worker("one");
    let run = server.wait(server.submit(&format!("sprt {STRONGER} --bounds 0,100")));
    let message = receiver.take(Some(503));
    assert_eq!([&message["event"], &message["url"]], ["run_ended", &server.page_url("/runs/1")]);
    let mut run = run;
    for long_part in ["by_worker", "forfeited_games"] {
        run[long_part] = Value::Null;
    }
    assert_eq!(message["run"], run);
    assert_eq!(receiver.take(None), message);
    assert_mentions(&server.page("/metrics"), &["rokade_webhook_pending 1\n"]);
    assert_mentions(&server.process.stderr(), &["503", "trying again"]);
    assert!(!server.process.stderr().contains("hush"), "the address is a secret");

    server.restart();
    assert_eq!(receiver.take(Some(204)), message);
    wait_for("an empty outbox", || {
        server.page("/metrics").contains("rokade_webhook_pending 0\n").then_some(())
    });
}

#[test]
fn chats_get_their_forms_and_a_message_that_is_refused_holds_up_no_other() {
    for (format, field, refusal) in
        [("discord", "content", 400), ("slack", "text", 404), ("slack", "text", 301)]
    {
        let receiver = Receiver::new();
        let server = Server::with(&format!("{} --webhook-format {format}", receiver.flag()));
        for _ in 0..2 {
            let run = server.submit(&format!("sprt {CLOSE} --name knights"));
            server.ok(&format!("pause {run}"));
            server.ok(&format!("stop {run}"));
        }
        for (status, headline) in [(refusal, "Run 1 stopped"), (200, "Run 2 stopped")] {
            assert_mentions(
                text(&receiver.take(Some(status))[field]),
                &[headline, "```", "knights"],
            );
        }
    }
    let refused = Site::new().run("serve --listen 127.0.0.1:0 --webhook ftp://hub/hush").exits(2);
    assert!(refused.stderr.contains("--webhook") && !refused.stderr.contains("hush"));
}

#[test]
fn a_tune_is_told_with_its_values() {
    let receiver = Receiver::new();
    let server = Server::with(&receiver.flag());
    let _worker = server.start_worker("one");
    let tune = server.wait(server.submit("tune --params tempo.* --pairs 20 --nodes 99"));
    assert_eq!(receiver.take(Some(200))["run"]["tune"], tune["tune"]);
}
