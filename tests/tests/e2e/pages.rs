//! The web pages and the metrics, as any HTTP client gets them.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::harness::*;

const PAGES: [&str; 7] =
    ["/", "/runs/1", "/runs/1/games", "/runs/1/games.pgn", "/workers", "/baseline", "/metrics"];

#[test]
fn every_kind_of_run_has_a_page_and_its_games() {
    let server = Server::with_pages("");
    let _worker = server.start_worker("lab-1");
    for (line, parts) in [
        (
            &*format!("sprt {CLOSE} --bounds 0,100"),
            &["LLR", "stopping rule", "material.knight.mg"][..],
        ),
        (&format!("match {CLOSE} --pairs 9"), &["95% interval", "Pairs by score"]),
        (
            "tournament --player default --player textbook --pairs 2 --nodes 99",
            &["Elo (95%)", "Head to head"],
        ),
        ("tune --params tempo.* --pairs 9 --nodes 99", &["tempo.mg", "tempo.eg", "→"]),
        ("datagen --games 3 --nodes 99", &["Games by result"]),
    ] {
        let run = server.submit(line);
        server.wait(run);
        let page = server.page(&format!("/runs/{run}"));
        assert_mentions(&page, parts);
        assert_mentions(&page, &["lab-1", "How games ended"]);
        assert!(!page.contains("NaN") && !page.contains("://"), "{page}");
        assert_eq!(server.page("/runs/latest/games.pgn"), server.ok(&format!("pgn {run}")));
    }
    let won = server.page("/runs/2/games.pgn?result=win&ending=");
    assert!(!won.is_empty() && won == server.ok("pgn 2 --result win"));
    let found = server.page("/?kind=tune&state=&name=");
    assert!(found.contains("/runs/4") && !found.contains("/runs/5"), "{found}");
    server.ok("prune 1");
    for (path, status) in [
        ("/runs/1/games.pgn", 410),
        ("/runs/1/games/0.1", 410),
        ("/runs/2/games/8.2?ply=99999", 200),
        ("/runs/2/games/9.1", 404),
        ("/runs/2/games/0.3", 404),
        ("/runs/5/games/0.2", 404),
        ("/runs/2/games?ending=mate", 400),
        ("/runs/2/games.pgn?pair=9", 404),
        ("/runs/2/games.pgn?worker=nobody", 404),
        ("/runs/2/diff", 404),
        ("/runs/2/stop", 404),
        ("/runs/2/edit", 401),
        ("/?verdict=won", 400),
        ("/runs/9", 404),
        ("/runs/x", 404),
        ("/x", 404),
        ("/?before=x", 400),
        ("/?state=done", 400),
        ("/?state=running,queued", 200),
    ] {
        assert_eq!(server.get(path, &[]).0, status, "{path}");
    }
    server.ok("params promote textbook");
    assert_mentions(&server.page("/baseline"), &["baseline@2", "textbook", "Elo gained"]);
    assert_mentions(&server.page("/workers"), &["lab-1", "connected"]);
}

#[test]
fn only_local_names_need_no_token() {
    let server = Server::with_pages("");
    server.submit(&format!("sprt {CLOSE}"));
    let [viewer, worker] = ["viewer", "worker"].map(|role| server.create_token(&role[..1], role));
    let status = |host: &str, authorization: &str| {
        let statuses = PAGES
            .map(|path| server.get(path, &[("host", host), ("authorization", authorization)]).0);
        assert_eq!(statuses, [statuses[0]; PAGES.len()], "{host}");
        statuses[0]
    };
    for host in ["localhost", "LocalHost:80", "127.0.0.1:7480", "[::1]:7480", "hub.localhost"] {
        assert_eq!(status(host, ""), 200, "{host}");
    }
    for host in ["hub.example", "localhost.hub.example", "127.0.0.1.example", "notlocalhost"] {
        assert_eq!(status(host, ""), 401, "{host}");
    }
    assert_eq!(server.get("/", &[("x-forwarded-for", "192.0.2.1")]).0, 401);

    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("anybody:{viewer}")));
    assert_eq!([status("hub", &basic), status("hub", &format!("Bearer {viewer}"))], [200; 2]);
    server.ok("token revoke v");
    for refused in [&basic, &format!("Bearer {worker}"), "Bearer", "Basic ?", "Basic AA=="] {
        assert_eq!(status("hub", refused), 401, "{refused}");
    }
    let public = Server::with_pages("--http-public");
    assert_eq!(public.get("/", &[("host", "hub.example")]).0, 200);
}

#[test]
fn beyond_loopback_even_a_local_name_needs_a_token_and_tls_is_the_default() {
    let mut server = Server::with("--http 0.0.0.0:0 --public-host 127.0.0.1 --plaintext");
    assert_eq!(server.get("/", &[]).0, 401);
    let bearer = format!("Bearer {}", server.create_token("ada", "viewer"));
    assert_eq!(server.get("/", &[("authorization", &bearer)]).0, 200);
    server = Server::with("--http 0.0.0.0:0 --public-host 127.0.0.1");
    assert!(server.page_url("/").starts_with("https://127.0.0.1:"));
}

fn busy_metrics() -> (Server, String) {
    let server = Server::with_pages("");
    let mut worker = server.scripted("one", 3);
    server.submit(&format!("match --pairs 7 {CLOSE}"));
    let task = worker.take(4).into_iter().min_by_key(Task::index).unwrap();
    worker.deliver(&task, &task.play());
    let metrics = wait_for("the games", || {
        Some(server.page("/metrics")).filter(|text| text.contains("rokade_games_total 2\n"))
    });
    (server, metrics)
}

#[test]
fn metrics_tell_the_state_of_the_cluster() {
    let (_server, metrics) = busy_metrics();
    assert!(metrics.lines().all(|line| line.starts_with('#') || line.starts_with("rokade_")));
    assert_mentions(
        &metrics,
        &[
            "rokade_runs{state=\"running\"} 1\n",
            "rokade_runs{state=\"failed\"} 0\n",
            "rokade_workers_connected 1\n",
            "rokade_cores 3\n",
            "rokade_cores_busy 3\n",
            "rokade_queued_pairs 6\n",
            "rokade_storage_up 1\n",
            "rokade_run_pairs{kind=\"match\",run=\"1\",",
        ],
    );
}

#[test]
#[ignore = "needs promtool"]
fn promtool_accepts_the_metrics() {
    let (server, metrics) = busy_metrics();
    server.write("metrics", metrics);
    let check = Process::start_with(Command::new("promtool").args(["check", "metrics"]), |it| {
        it.stdin(std::fs::File::open(server.path("metrics")).unwrap());
    });
    check.finish().exits(0);
}
