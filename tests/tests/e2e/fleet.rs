//! What Docker, Kubernetes, Slurm and systemd rely on.

use serde_json::json;
use tonic::transport::Channel;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::harness::*;

#[test]
fn a_worker_waits_for_its_join_file_and_follows_it_to_another_coordinator() {
    let elsewhere = Site::new();
    let mut worker = elsewhere.start("worker --join-file join --cores 1");
    worker.wait_for_log("cannot read join");
    for _ in 0..2 {
        let server =
            Server::with(&format!("--tls --join-file {}", elsewhere.path("join").display()));
        assert_eq!(server.wait(server.submit(&format!("match --pairs 2 {CLOSE}")))["pairs"], 2);
        assert!(!(server.process.stdout() + &server.process.stderr()).contains("rk_"));
    }
}

#[test]
fn a_join_file_is_private_and_keeps_its_token_until_that_is_revoked() {
    let mut server = Server::with("--join-file join");
    let first = server.read("join");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(server.path("join").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    server.restart();
    assert_eq!(server.read("join"), first);

    std::fs::rename(server.path("join"), server.path("moved")).unwrap();
    server.restart();
    assert_ne!(server.read("join"), first);
    server.start("worker --join-file moved --cores 1").wait_for_log("connected");

    server.ok("token revoke join-file-2");
    server.run("worker --join-file join --cores 1").fails(1, &["revoked"]);
    server.restart();
    server.start("worker --join-file join --cores 1").wait_for_log("connected");
}

#[test]
#[cfg(unix)]
fn a_join_file_may_be_a_pipe() {
    use std::io::Write;

    let server = Server::with("--join-file join");
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(server.read("join").as_bytes()).unwrap();
    drop(writer);
    let mut command = server.command("worker --join-file /dev/stdin --cores 1");
    Process::start_with(&mut command, |it| _ = it.stdin(reader)).wait_for_log("connected");
}

#[test]
fn workers_are_told_the_public_host_whatever_the_coordinator_listens_on() {
    let server = Server::with("--tls --public-host hub.invalid --join-file join");
    assert_mentions(&server.read("join"), &["ROKADE_SERVER=https://hub.invalid:"]);
    for host in ["hub:7433", "hub#1", "a;b", "0.0.0.0"] {
        server.run(&format!("serve --public-host {host}")).fails(2, &["--public-host", "no port"]);
    }
}

#[test]
fn no_token_is_made_for_a_join_file_that_cannot_be_written_or_is_another_file() {
    let server = Server::new();
    server.write("notes", "precious");
    let create = |flags| server.run(&format!("token create lab {flags}"));
    create("--join-file join").fails(2, &["--role worker"]);
    create("--role worker --join-file no/join").fails(1, &["cannot write no/join"]);
    create("--role worker --join-file notes").fails(1, &["only a join file is replaced"]);
    server.run("worker --join-file notes").fails(1, &["notes: line 1"]);
    assert_eq!(server.read("notes"), "precious");

    assert!(!create("--role worker --join-file join").exits(0).stdout.contains("rk_"));
    let _worker = server.start("worker --join-file join --cores 1 --name joined");
    wait_for("the worker", || (server.worker("joined")["user"] == "lab").then_some(()));
}

#[test]
fn a_worker_is_set_up_by_variables_alone_and_an_empty_one_is_unset() {
    let server = Server::new();
    let mut command = server.command("worker");
    command.env("ROKADE_SERVER", &server.url).env("ROKADE_NAME", "set").env("ROKADE_CORES", "1");
    command.env("ROKADE_MEMORY", "77").env("ROKADE_PIN", "").env("ROKADE_MAX_IDLE", "");
    let _worker = Process::start(command.env("ROKADE_ALLOW_EXTERNAL", "no"));
    let seen = wait_for("the worker", || Some(server.worker("set")).filter(|it| !it.is_null()));
    assert_eq!(
        json!([seen["cores"], seen["memory_mb"], seen["allow_external"]]),
        json!([1, 77, false])
    );

    let misspelt = Process::start(command.env("ROKADE_ALLOW_EXTERNAL", "flase"));
    misspelt.finish().fails(2, &["--allow-external"]);
}

#[test]
fn an_idle_worker_leaves_and_fails_if_it_never_reached_its_coordinator() {
    let mut server = Server::new();
    let line = format!("worker --server {} --cores 1 --max-idle 5s", server.url);
    assert_mentions(&server.run(&line).exits(0).stderr, &["nothing to play"]);
    server.process.kill();
    server.run(&line).fails(1, &["never reached", "no answer"]);
}

#[test]
fn a_worker_in_a_long_game_is_not_idle_and_hands_it_back_before_its_deadline() {
    let server = Server::new();
    server.submit("match --pairs 1 --dev textbook --movetime 60000");
    let line = format!("worker --server {} --cores 1 --max-idle 6s --deadline 20s", server.url);
    let said = server.run(&line).exits(0).stderr;
    assert!(said.contains("to be gone by") && !said.contains("nothing to play"), "{said}");
    server.wait_for_run(1, "its pair to be free", |run| run["activity"]["workers"] == 0);
}

#[test]
fn a_coordinator_with_tls_answers_plain_probes_on_their_own_port_and_nothing_else() {
    let address = free_address();
    let server = Server::with(&format!("--tls --health {address}"));
    let url = format!("http://{address}");
    let channel = block_on(Channel::from_shared(url.clone()).unwrap().connect()).unwrap();
    let health = block_on(HealthClient::new(channel).check(HealthCheckRequest::default()));
    assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
    let token = server.create_token("ada", "admin");
    server.run(&format!("runs --server {url} --token {token}")).exits(1);
}
