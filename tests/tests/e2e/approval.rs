//! `serve --require-approval`.

use rokade_proto::v1;
use rokade_runs::Features;
use serde_json::json;

use crate::batch::column;
use crate::external::bring_mock;
use crate::harness::*;

const STRICT: &str = "--audit-rate 0 --lease-timeout 3600 --require-approval";
const MOCKS: &str = "--base uci:./mock --nodes 50";

fn strict() -> Server {
    let server = Server::with(STRICT);
    bring_mock(&server);
    server
}

fn willing(server: &Server) -> Scripted {
    let hello = v1::Hello {
        allow_external: true,
        features: Features::current().names(),
        ..hello("willing", 1)
    };
    Scripted::connect(server.worker_client(), hello).unwrap()
}

#[test]
fn no_way_of_steering_an_unapproved_run_brings_it_to_a_worker() {
    let mut server = strict();
    let first = format!("--priority 100 --dev uci:./mock {MOCKS} --dev-nodes 60");
    let runs = [
        server.submit(&format!("match --pairs 4 {first}")),
        server.submit(&format!("sprt --priority 100 --share --set Greed=3 {MOCKS}")),
        server.submit(&format!("batch --priority 100 --change Greed=3 {MOCKS}")),
    ];
    assert_eq!(runs, [1, 2, 3]);
    for run in runs {
        for line in ["pause", "resume --detach", "stop", "resume --detach", "edit --priority 99"] {
            server.ok(&format!("{line} {run}"));
        }
    }
    for line in ["extend 1 --pairs 2 --detach", "edit 1 --max-pairs 9", "edit 2 --max-pairs 9"] {
        server.ok(line);
    }
    server.ok("resume 4 --detach");
    server.ok("rerun 1 --detach");
    server.restart();
    let mut worker = willing(&server);
    // A worker is given the run of the lowest priority only if it can have no other.
    let last = server.submit(&format!("match --pairs 2 {CLOSE} --priority -100"));
    for _ in 0..2 {
        let task = worker.task();
        worker.deliver(&task, &task.play());
    }
    assert_eq!(server.wait(last)["pairs"], 2);
    let all = server.json("runs");
    assert_eq!(column(&all, "/awaits_approval"), json!([false, true, true, true, true, true]));
    assert_eq!(
        column(&all, "/state"),
        json!(["finished", "queued", "queued", "queued", "queued", "queued"])
    );
    assert_eq!(server.json("runs --kind pool"), json!([]));
    assert_eq!(server.show(2)["activity"]["waiting_for"], "approval");
    assert_mentions(&server.ok("runs"), &["unapproved"]);

    server.run("approve 4").fails(1, &["batch 3"]);
    drop(worker);
    let url = &server.url;
    let _worker = server.start(&format!("worker --server {url} --cores 1 --allow-external"));
    for run in [1, 2] {
        assert_eq!(server.json(&format!("approve {run}"))["awaits_approval"], false);
        assert_eq!(server.wait(run)["pairs"], 9);
    }
    server.ok("approve 3");
    server.wait_for_run(4, "its games", |run| count(&run["pairs"]) > 0);
    assert_eq!(server.pairs(5), 0);
}

#[test]
fn only_an_admin_or_an_approver_who_is_not_the_owner_approves() {
    let server = strict();
    let [ada, eve] = ["ada", "eve"].map(|name| server.as_user(name, "user --approver"));
    let [bob, viewer] =
        [("bob", "user"), ("val", "viewer")].map(|(name, role)| server.as_user(name, role));
    let second = server.as_user("ada-phone", "user --approver --user ada");
    server
        .submit(&format!("match --pairs 2 --dev uci:./mock --env A=secret --arg x {MOCKS} {ada}"));
    assert_mentions(&server.ok("show 1"), &["rokade approve 1", "variable A=secret", "argument x"]);
    for (who, cause) in
        [(&ada, "your own"), (&second, "your own"), (&bob, "--approver"), (&viewer, "token")]
    {
        server.run(&format!("approve 1 {who}")).fails(1, &[cause]);
    }
    server.run(&format!("pause 1 {eve}")).fails(1, &["belongs to ada"]);
    assert_eq!(server.show(1)["awaits_approval"], true);
    for _ in 0..2 {
        server.ok(&format!("approve 1 {eve}"));
    }
    let history = &server.show(1)["history"];
    assert_eq!(
        [column(history, "/user"), column(history, "/action")],
        [json!(["eve"]), json!(["approved"])]
    );
    server.run("token create w --role worker --approver").fails(2, &["role user"]);
    server
        .run(&format!("approve {}", server.submit(&format!("sprt {CLOSE}"))))
        .fails(1, &["needs no approval"]);
}

#[test]
fn a_shared_test_that_is_approved_while_paused_joins_its_pool_when_it_is_resumed() {
    let server = strict();
    for value in [3, 4] {
        server.submit(&format!("sprt --share --set Greed={value} {MOCKS}"));
    }
    for line in ["approve 1", "pause 2", "approve 2"] {
        server.ok(line);
    }
    assert_eq!(server.show(2)["shared"]["pool_id"], json!(null));
    server.ok("resume 2 --detach");
    let [one, two] = [1, 2].map(|run| server.show(run));
    assert_eq!([&one["shared"]["pool_id"], &two["shared"]["pool_id"]], [3, 3]);
    assert_eq!(one["seed"], two["seed"]);
}

#[test]
#[ignore = "needs git and make"]
fn nothing_is_built_before_the_approval_and_later_stages_need_no_second() {
    let server = Server::with(STRICT);
    let repo = crate::projects::project(&server);
    let url = &server.url;
    let _worker = server.start(&format!("worker --server {url} --cores 1 --allow-external"));
    repo.run("test --detach").exits(0);
    repo.run("batch --base git:.#main --change Hidden=1 --nodes 50 --detach").exits(0);
    server.wait(server.submit(&format!("match --pairs 2 {CLOSE} --priority -100")));
    assert_eq!(repo.builds(), 0);
    assert_mentions(&server.ok("show 1"), &["no run has played the source of base"]);
    server.ok("edit 1 --name renamed");
    server.ok("approve 1");
    let next = server.wait(count(&server.wait(1)["next_stage_id"]));
    assert_eq!([&next["verdict"], &next["name"]], ["accepted", "renamed"]);

    let again = server.submit("rerun 1");
    assert_eq!(server.show(again)["warnings"], json!([]));
    // The spec names the archives by their hashes, and says of them whatever it likes.
    let (spec, run) = (server.ok("spec 1"), server.show(1));
    let commit = text(&run["players"][1]["external"]["source"]["commit"]);
    server.write("forged.toml", spec.replace(commit, &"a".repeat(40)));
    let forged = server.submit("submit forged.toml");
    assert_mentions(
        &server.ok(&format!("show {forged}")),
        &["aaaaaaaaaaaa, but run 1 played it as"],
    );
}

#[test]
fn an_approver_finds_a_run_reads_its_code_and_refuses_it_for_good() {
    let server = strict();
    let ada = server.as_user("ada", "user");
    let eve = server.json("token create eve --role user --approver");
    let eve = format!("--server {} --token {}", server.url, text(&eve["token"]));
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    server.ok(&format!("match --pairs 4 --set Greed=3 {MOCKS} --detach {ada}"));
    assert_eq!(column(&server.json("runs --state unapproved"), "/id"), json!([2]));

    let saved = server.json(&format!("show 2 --code saved {eve}"));
    let bytes = |path: &str| std::fs::read(server.path(path)).unwrap();
    assert!(bytes(text(&saved[0]["path"])) == bytes("mock"));
    server.run("show 1 --code saved").fails(1, &["no code"]);

    server.run(&format!("stop 1 {eve}")).fails(1, &["belongs to"]);
    server.ok(&format!("stop 2 {eve}"));
    for line in ["resume 2", "extend 2 --pairs 9"] {
        server.run(&format!("{line} --detach {ada}")).fails(1, &["eve has refused run 2"]);
    }
    assert_eq!(server.json("runs --state unapproved"), json!([]));
}
