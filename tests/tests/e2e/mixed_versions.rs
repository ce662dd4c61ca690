//! Workers of other versions than the coordinator's.

use rokade_proto::v1;
use serde_json::Value;

use crate::harness::*;

const FIRST_RELEASE: [&str; 7] =
    ["tournament", "tune", "datagen", "external", "builds", "syzygy", "virtual-clock"];
const TUNE: &str = "tune --params material.queen.* --pairs 2 --nodes 100 --seed 1";

fn connect(server: &Server, hello: v1::Hello) -> Scripted {
    Scripted::connect(server.worker_client(), hello).unwrap()
}

fn admin(server: &Server) -> rokade_proto::Client {
    server.client(&server.read("data/admin.token"))
}

fn features_of_only_worker(server: &Server) -> Vec<String> {
    let (admin, request) = (admin(server), v1::ListWorkersRequest::default());
    block_on(admin.workers().list_workers(request)).unwrap().into_inner().workers.remove(0).features
}

#[track_caller]
fn wait_until_it_waits_for(server: &Server, run: u64, wanted: &str) {
    let waits = |run: &Value| {
        run["activity"]["waiting_for"].as_str().is_some_and(|it| it.starts_with(wanted))
    };
    server.wait_for_run(run, wanted, waits);
}

#[test]
fn a_worker_that_lacks_a_feature_gets_no_job_that_uses_it_but_gets_others() {
    let server = Server::new();
    let features = vec!["datagen".to_owned(), "from-a-later-version".to_owned()];
    let mut old = connect(&server, v1::Hello { features, ..hello("old", 8) });
    let tune = server.submit(TUNE);
    wait_until_it_waits_for(&server, tune, "a worker with the feature tune;");
    assert_mentions(
        &server.ok(&format!("show {tune}")),
        &["waiting for a worker with the feature tune"],
    );

    // The jobs of a tournament are like any others.
    let field = "tournament --player default --player textbook --pairs 2 --nodes 100";
    for line in [&format!("match --pairs 2 {STRONGER}"), field] {
        let run = server.submit(line);
        for task in old.take(2) {
            assert_eq!(task.job.run, run);
            old.deliver(&task, &task.play());
        }
        assert_eq!(server.wait(run)["pairs"], 2);
    }
    assert_eq!(server.show(tune)["state"], "queued");

    let _new = server.start_worker("new");
    assert_eq!(server.wait(tune)["pairs"], 2);
}

#[test]
fn a_worker_that_declares_no_feature_has_those_of_the_first_release() {
    let server = Server::new();
    let mut first = connect(&server, v1::Hello { features: Vec::new(), ..hello("first", 1) });
    assert_eq!(features_of_only_worker(&server), FIRST_RELEASE);
    let tune = server.submit(TUNE);
    assert_eq!(first.task().job.run, tune);
}

#[test]
fn a_worker_and_a_coordinator_declare_their_features() {
    let server = Server::new();
    let _worker = server.start_worker("new");
    wait_for("the worker", || (server.worker("new")["state"] == "connected").then_some(()));
    let about = block_on(admin(&server).admin().get_server(v1::GetServerRequest {})).unwrap();
    let features = about.into_inner().features;
    assert!(FIRST_RELEASE.iter().all(|name| features.iter().any(|it| it == name)), "{features:?}");
    assert_eq!(features_of_only_worker(&server), features);
}

/// A worker of another fingerprint, a run of the embedded engine, and a run of two UCI engines.
fn stranger_and_two_runs(server: &Server) -> (Scripted, u64, u64) {
    let build = Some(v1::Build { version: "0.0.7".to_owned(), fingerprint: vec![0xab; 32] });
    let platform = rokade_proto::platform();
    let hello = v1::Hello { build, platform, allow_external: true, ..hello("stranger", 8) };
    let stranger = connect(server, hello);
    let uci = format!("uci:{}", binary("rokade-engine").display());
    let submit = |base: &str| {
        server.submit(&format!("match --dev {uci} --base {base} --nodes 100 --pairs 2"))
    };
    (stranger, submit("default"), submit(&uci))
}

#[test]
fn a_worker_of_another_fingerprint_plays_two_uci_engines_but_not_the_embedded_one() {
    let server = Server::new();
    let (mut stranger, embedded, external) = stranger_and_two_runs(&server);
    for task in stranger.take(2) {
        assert_eq!(task.job.run, external);
        stranger.deliver(&task, &task.invent());
    }
    assert_eq!(server.wait(external)["pairs"], 2);
    wait_until_it_waits_for(&server, embedded, "a worker with build ");
    assert!(stranger.tasks.is_empty());
}

#[test]
fn an_invalid_game_from_a_worker_of_another_fingerprint_does_not_quarantine_it() {
    let server = Server::new();
    let (mut stranger, _, external) = stranger_and_two_runs(&server);
    let Task { job, assignment, .. } = stranger.task();
    let pairs = vec![v1::PairResult { index: assignment.index, ..Default::default() }];
    let results = v1::Results { job: job.id, ticket: job.ticket, pairs, heartbeat: None };
    stranger.send(v1::worker_message::Kind::Results(results));
    server.wait_for_run(external, "the failure", |run| run.to_string().contains("is invalid"));
    assert_eq!(server.worker("stranger")["state"], "connected");
}

#[test]
fn a_run_with_a_setting_of_a_later_version_is_shown_but_neither_taken_nor_copied() {
    use prost::Message;
    use rokade_proto::v1;

    let server = crate::harness::Server::new();
    let run = server.submit("match --set tempo.mg=40 --nodes 20 --pairs 2");
    server.ok(&format!("pause {run}"));
    let client = server.client(&server.read("data/admin.token"));
    let stored = crate::harness::block_on(client.runs().get_run(v1::RunRequest { id: run }));
    let features = vec!["from-the-future".to_owned()];
    let later = v1::RunSpec { features, ..stored.unwrap().into_inner().spec.unwrap() };

    let request = v1::SubmitRunRequest { spec: Some(later.clone()), ..Default::default() };
    let refusal = crate::harness::block_on(client.runs().submit_run(request)).unwrap_err();
    assert!(refusal.message().contains("from-the-future"), "{refusal}");

    let spec = later.encode_to_vec();
    let crc = crc32fast::hash(&spec) as i32;
    server.database().execute("UPDATE runs SET spec = ?, spec_crc = ?", (spec, crc)).unwrap();
    assert_eq!(server.show(run)["kind"], "match");
    for command in ["rerun 1 --detach", "spec 1", "replay 1 0"] {
        server.run(command).fails(1, &["from-the-future", "upgrade"]);
    }
    server.run("resume 1 --detach");
    assert_eq!(server.show(run)["state"], "failed");
}
