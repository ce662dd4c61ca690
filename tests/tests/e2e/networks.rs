//! Proxies, silence, lost answers and slow lines.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tonic::codegen::{Bytes, http};

use crate::harness::{Server, Site, assert_mentions, count, text};

const QUICK: &str = "match --set tempo.mg=40 --nodes 20 --pairs 2";

/// Serves each connection with `serve` for as long as the runtime lives.
fn listen<F>(serve: impl Fn(TcpStream) -> F + Send + 'static) -> (Runtime, SocketAddr)
where
    F: Future<Output = std::io::Result<()>> + Send + 'static,
{
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(stream));
        }
    });
    (runtime, address)
}

/// Answers every call with an error page, as nginx does.
async fn answer_with(status: u16, page: &'static str, stream: TcpStream) -> std::io::Result<()> {
    let mut connection = h2::server::handshake(stream).await.map_err(std::io::Error::other)?;
    let mut requests = Vec::new();
    while let Some(Ok((request, mut respond))) = connection.accept().await {
        let response = http::Response::builder().status(status).header("content-type", "text/html");
        let body = respond.send_response(response.body(()).unwrap(), false);
        let _ = body.and_then(|mut body| body.send_data(Bytes::from_static(page.as_bytes()), true));
        requests.push(request);
    }
    Ok(())
}

fn through(proxy: SocketAddr, server: &Server) -> String {
    format!("--server http://{proxy} --token {}", server.read("data/admin.token").trim())
}

#[test]
fn wait_rides_out_a_proxys_error_pages() {
    let server = Server::new();
    let (run, _worker) = (server.submit(QUICK), server.start_worker("one"));
    for (status, page) in [(502, "<html>Bad Gateway</html>"), (503, ""), (522, "timed out")] {
        let is_down = Arc::new(AtomicBool::new(true));
        let (down, upstream) = (Arc::clone(&is_down), server.address().to_owned());
        let (_proxy, address) = listen(move |mut stream| {
            let (down, upstream) = (down.load(Relaxed), upstream.clone());
            async move {
                if down {
                    return answer_with(status, page, stream).await;
                }
                let mut upstream = TcpStream::connect(upstream).await?;
                tokio::io::copy_bidirectional(&mut stream, &mut upstream).await.map(drop)
            }
        });
        let mut waiting = server.start(&format!("wait {run} --json {}", through(address, &server)));
        waiting.wait_for_log(&format!("a proxy answered HTTP {status}"));
        is_down.store(false, Relaxed);
        assert_eq!(count(&waiting.finish().exits(0).json()["pairs"]), 2);
    }
}

#[test]
fn a_proxy_that_refuses_for_good_is_named() {
    let (_proxy, address) = listen(|stream| answer_with(404, "<html>Not Found</html>", stream));
    Site::new()
        .run(&format!("wait 1 --server http://{address} --token rk"))
        .fails(1, &["HTTP 404"]);
}

#[test]
fn a_frozen_coordinator_is_told_of_and_only_wait_goes_on_trying() {
    let mut server = Server::new();
    let flags = format!("--server {}", server.url);
    let run = server.submit(QUICK);
    let mut waiting = server.start(&format!("wait {run} --json {flags}"));
    waiting.wait_for_log("waiting for a worker");
    server.process.signal(libc::SIGSTOP);
    let mut worker = server.start_worker("one");
    for command in ["show 1", "backup copy.db"].map(|it| server.start(&format!("{it} {flags}"))) {
        let said = command.finish().exits(1).stderr;
        assert_mentions(&said, &["does not answer; still waiting", "error: "]);
    }
    worker.wait_for_log("does not answer; still waiting");
    waiting.wait_for_log("does not answer; trying again");
    server.process.signal(libc::SIGCONT);
    assert_eq!(count(&waiting.finish().exits(0).json()["pairs"]), 2);
}

/// Relays a connection, but breaks it in place of every other answer.
async fn lose_answers(
    client: TcpStream,
    upstream: String,
    loses: Arc<AtomicBool>,
) -> std::io::Result<()> {
    const HEADERS: u8 = 1;
    let (mut from_server, mut to_server) = TcpStream::connect(upstream).await?.into_split();
    let (mut from_client, mut to_client) = client.into_split();
    tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut to_server).await });
    let mut answered = Vec::new();
    loop {
        let mut head = [0; 9];
        from_server.read_exact(&mut head).await?;
        let [high, middle, low, kind, _, stream @ ..] = head;
        let mut body = vec![0; u32::from_be_bytes([0, high, middle, low]) as usize];
        from_server.read_exact(&mut body).await?;
        if kind == HEADERS && !answered.contains(&stream) {
            answered.push(stream);
            if loses.fetch_not(Relaxed) {
                return Ok(());
            }
        }
        to_client.write_all(&[&head[..], &body].concat()).await?;
    }
}

#[test]
fn a_call_whose_answer_is_lost_has_its_effect_once_and_reports_it() {
    let server = Server::new();
    server.play(QUICK);
    let _worker = server.scripted("idle", 1);
    let (upstream, loses) = (server.address().to_owned(), Arc::new(AtomicBool::new(true)));
    let (_relay, address) =
        listen(move |stream| lose_answers(stream, upstream.clone(), Arc::clone(&loses)));
    let lossy = |line: &str| server.json(&format!("{line} {}", through(address, &server)));

    let secret = text(&lossy("token create ada")["token"]).to_owned();
    server.ok(&format!("runs --server {} --token {secret}", server.url));
    lossy("token revoke ada");
    lossy("params save mine default --set tempo.mg=30");
    lossy("params promote mine");
    assert_eq!(server.json("params history").as_array().unwrap().len(), 2);
    lossy("workers quarantine idle --reason overheats");
    lossy("workers admit idle");
    assert_eq!(lossy("prune 1")["games"], 4);
    lossy("extend 1 --pairs 3 --detach");
    for line in ["pause 1", "resume 1 --detach", "stop 1", "delete 1"] {
        lossy(line);
    }
    assert_eq!(lossy(&format!("{QUICK} --detach"))["id"], 2);
    assert_eq!(server.json("runs").as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "takes half a minute"]
fn an_upload_over_a_slow_line_is_not_given_up() {
    let server = Server::new();
    let upstream = server.address().to_owned();
    let (_line, address) = listen(move |stream| {
        let upstream = upstream.clone();
        async move {
            let (mut from_server, mut to_server) = TcpStream::connect(upstream).await?.into_split();
            let (mut from_client, mut to_client) = stream.into_split();
            tokio::spawn(async move { tokio::io::copy(&mut from_server, &mut to_client).await });
            // 80 kB/s.
            let mut part = [0; 8000];
            while let read @ 1.. = from_client.read(&mut part).await? {
                to_server.write_all(&part[..read]).await?;
                tokio::time::sleep(Duration::from_micros(read as u64 * 25 / 2)).await;
            }
            Ok(())
        }
    });
    // A program for another platform is sent without being tried here.
    let mut program = b"\x7fELF\x02\x02\x01\0\0\0\0\0\0\0\0\0\0\x02\0\x16".to_vec();
    program.resize(2_200_000, 0);
    server.write("s390x", program);
    let line =
        format!("match --dev uci:./s390x --base default --pairs 1 {}", through(address, &server));
    assert_eq!(server.submit(&line), 1);
}
