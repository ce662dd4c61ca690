//! Tokens, and what each role may do.

use std::collections::BTreeSet;

use prost::Message;
use rokade_proto::{Client, DESCRIPTORS, v1};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::codegen::http::uri::PathAndQuery;
use tonic::transport::Channel;
use tonic::{Code, Request, Status};

use crate::harness::*;

const READERS: &str = "admin user viewer";
const ANYBODY: &str = "admin user worker viewer";

/// Every call, with the roles that may make it.
const CALLS: &[(&str, &str)] = &[
    ("AdminService/GetServer", ANYBODY),
    ("AdminService/CreateToken", "admin"),
    ("AdminService/ListTokens", "admin"),
    ("AdminService/RevokeToken", "admin"),
    ("AdminService/Backup", "admin"),
    ("BlobService/HasBlob", ANYBODY),
    ("BlobService/GetBlob", ANYBODY),
    ("BlobService/PutBook", "admin user"),
    ("BlobService/PutFile", "admin user"),
    ("EngineService/DescribeEngine", "admin user"),
    ("FileService/AddFile", "admin user"),
    ("FileService/ListFiles", READERS),
    ("FileService/RemoveFile", "admin user"),
    ("MonitorService/GetSnapshot", READERS),
    ("MonitorService/WatchSnapshots", READERS),
    ("ParameterService/ListSets", READERS),
    ("ParameterService/ResolveSet", READERS),
    ("ParameterService/SaveSet", "admin user"),
    ("ParameterService/PromoteSet", "admin"),
    ("ParameterService/ListBaselines", READERS),
    ("ReviewService/GetList", READERS),
    ("ReviewService/WatchList", READERS),
    ("ReviewService/FindPairs", READERS),
    ("ReviewService/GetDiff", READERS),
    ("ReviewService/EditRun", "admin user"),
    ("ReviewService/ApproveRun", "admin user"),
    ("RunService/SubmitRun", "admin user"),
    ("RunService/GetRun", READERS),
    ("RunService/GetTune", READERS),
    ("RunService/ListRuns", READERS),
    ("RunService/WatchRun", READERS),
    ("RunService/PauseRun", "admin user"),
    ("RunService/ResumeRun", "admin user"),
    ("RunService/StopRun", "admin user"),
    ("RunService/ExtendRun", "admin user"),
    ("RunService/DeleteRun", "admin user"),
    ("RunService/PruneGames", "admin user"),
    ("RunService/ListPairs", READERS),
    ("WorkerService/Work", "admin user worker"),
    ("WorkerService/ListWorkers", READERS),
    ("WorkerService/QuarantineWorker", "admin"),
    ("WorkerService/AdmitWorker", "admin"),
];

/// Makes any call with one empty message, and reads its first answer.
async fn call(channel: Channel, method: &str, token: Option<&str>) -> Result<(), Status> {
    let mut request = Request::new(tokio_stream::once(()));
    if let Some(token) = token {
        request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    }
    let path = PathAndQuery::try_from(format!("/rokade.v1.{method}")).unwrap();
    let mut grpc = tonic::client::Grpc::new(channel);
    grpc.ready().await.unwrap();
    let answers = grpc.streaming(request, path, tonic_prost::ProstCodec::<(), ()>::default());
    answers.await?.into_inner().message().await.map(drop)
}

#[test]
fn the_table_of_rights_names_every_call_of_the_protocol() {
    let files = prost_types::FileDescriptorSet::decode(DESCRIPTORS).unwrap().file;
    let declared: BTreeSet<_> = (files.iter().flat_map(|file| &file.service))
        .flat_map(|service| {
            service.method.iter().map(|m| format!("{}/{}", service.name(), m.name()))
        })
        .collect();
    assert_eq!(declared, CALLS.iter().map(|(method, _)| method.to_string()).collect());
}

#[test]
fn every_call_needs_a_token_with_the_right_role() {
    let server = Server::new();
    let channel = server.channel();
    let code =
        |method, token| block_on(call(channel.clone(), method, token)).err().map(|s| s.code());
    let roles = ["admin", "user", "worker", "viewer"];
    let tokens = roles.map(|role| server.create_token(role, role));
    for (method, allowed) in CALLS {
        for token in [None, Some(""), Some("rk_0000")] {
            assert_eq!(code(method, token), Some(Code::Unauthenticated), "{method} {token:?}");
        }
        for (role, token) in roles.iter().zip(&tokens) {
            let code = code(method, Some(token));
            assert!(!matches!(code, Some(Code::Unauthenticated | Code::Unimplemented)), "{method}");
            let denied = code == Some(Code::PermissionDenied);
            assert_eq!(denied, !allowed.contains(role), "{method} by a {role}: {code:?}");
        }
    }
}

#[test]
fn a_user_changes_only_their_own_runs_and_sets() {
    let (server, elsewhere) = (Server::new(), Site::new());
    let [ann, bob] = ["ann", "bob"].map(|name| server.create_token(name, "user"));
    let by = |token: &str, line: &str| {
        elsewhere.run(&format!("{line} --server {} --token {token}", server.url))
    };
    // A user may bring cores to a run of their own.
    by(&ann, &format!("match --pairs 2 {CLOSE} --cores 1")).exits(0);
    by(&ann, &format!("{ENDLESS} {CLOSE} --detach")).exits(0);
    by(&ann, "params save hers textbook").exits(0);

    let theirs = ["pause 2", "stop 2", "resume 2", "extend 1 --pairs 1", "delete 1", "prune 1"];
    for line in theirs.into_iter().chain(["params save hers default --force"]) {
        by(&bob, line).fails(1, &["belongs to ann"]);
    }
    assert_eq!(by(&bob, "prune --older-than 0s --json").exits(0).json()["games"], 0);
    let attach = v1::WatchRunRequest { id: 2, attach: true };
    let attached = block_on(server.client(&bob).runs().watch_run(attach));
    assert_eq!(attached.unwrap_err().code(), Code::PermissionDenied);
    for only_run in [Some(2), None] {
        let work = Scripted::connect(server.client(&bob), v1::Hello { only_run, ..hello("b", 1) });
        assert_eq!(work.err().unwrap().code(), Code::PermissionDenied);
    }

    assert_eq!(by(&bob, "show 2 --json").exits(0).json()["state"], "queued");
    assert_eq!(server.games(1).len(), 4);
    by(&ann, "pause 2").exits(0);
    server.ok("stop 2");
    assert!(!elsewhere.path("data/rokade.db").exists());
}

#[test]
fn a_worker_reports_only_on_its_own_leases() {
    let server = Server::new();
    server.submit(&format!("match --pairs 1 {CLOSE}"));
    let mut holder = server.scripted("holder", 1);
    let task = holder.task();
    let pair = task.play();

    // The same name under another user's token is another worker.
    let namesake = server.client(&server.create_token("other", "worker"));
    let namesake = Scripted::connect(namesake, hello("holder", 1)).unwrap();
    for mut other in [server.scripted("other", 1), namesake] {
        assert!(!other.report(&task, &pair).unwrap());
    }
    let mut altered = task.clone();
    *altered.job.ticket.last_mut().unwrap() ^= 1;
    assert!(!holder.report(&altered, &pair).unwrap());
    let mut beyond = task.clone();
    beyond.assignment.index = 1;
    assert_mentions(holder.report(&beyond, &pair).unwrap_err().message(), &["not given that pair"]);
    assert_eq!(server.pairs(1), 0);
}

#[test]
fn revoking_a_token_ends_its_open_calls_and_lasts() {
    let (mut server, elsewhere) = (Server::new(), Site::new());
    let token = server.create_token("leaked", "admin");
    let client: Client = server.client(&token);
    let id = server.submit(&format!("{ENDLESS} {CLOSE} --threads 2"));
    let watch = v1::WatchRunRequest { id, attach: false };
    let mut watch = block_on(client.runs().watch_run(watch)).unwrap().into_inner();
    let (_stalled, chunks) = tokio::sync::mpsc::unbounded_channel();
    let mut blobs = client.blobs();
    let upload = async move { blobs.put_book(UnboundedReceiverStream::new(chunks)).await };
    let [upload] = block_on(async { [tokio::spawn(upload)] });
    let mut worker =
        elsewhere.start(&format!("worker --cores 1 --server {} --token {token}", server.url));
    worker.wait_for_log("connected");

    server.ok("token revoke leaked");
    worker.finish().fails(1, &["revoked"]);
    let end = std::iter::repeat_with(|| block_on(watch.message()).map(Option::unwrap));
    assert_eq!(end.into_iter().find_map(Result::err).unwrap().code(), Code::Unauthenticated);
    assert_eq!(block_on(upload).unwrap().unwrap_err().code(), Code::Unauthenticated);
    server.restart();
    elsewhere.run(&format!("runs --server {} --token {token}", server.url)).fails(1, &["revoked"]);
}

#[test]
fn revoking_the_folders_own_token_does_not_lock_the_operator_out() {
    let server = Server::new();
    let old = server.read("data/admin.token");
    server.ok("token revoke local-admin");
    server.ok("token list");
    server.run(&format!("runs --server {} --token {old}", server.url)).fails(1, &["revoked"]);
}

#[cfg(unix)]
#[test]
fn tokens_are_in_no_database_and_no_log_and_only_their_owner_reads_their_files() {
    use std::os::unix::fs::PermissionsExt;

    let server = Server::on(Site::launched_by("env ROKADE_LOG=trace"), "");
    let user = server.create_token("ann", "user");
    let worker = server.start(&format!("{} --cores 1", server.join_line()));
    let remote = format!("--server {} --token {user}", server.url);
    let played = server.run(&format!("match --pairs 1 {CLOSE} {remote}")).exits(0);
    let listed = server.run("token list --json").exits(0);
    server.ok("backup copy.db");
    assert_mentions(&server.process.stderr(), &["TRACE"]);

    let stored = ["data/rokade.db", "data/rokade.db-wal", "copy.db"].map(|file| {
        String::from_utf8_lossy(&std::fs::read(server.path(file)).unwrap()).into_owned()
    });
    let said =
        [server.process.stderr(), worker.stderr(), played.stderr, listed.stderr, listed.stdout];
    let joining = server.join_line().rsplit(' ').next().unwrap().to_owned();
    for token in [user, joining, server.read("data/admin.token"), server.read("data/worker.token")]
    {
        let secret = token.trim().strip_prefix("rk_").unwrap();
        assert_eq!(stored.iter().chain(&said).position(|text| text.contains(secret)), None);
    }
    for file in ["data", "data/admin.token", "data/worker.token", "copy.db"] {
        let mode = std::fs::metadata(server.path(file)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{file}");
    }
}

#[test]
fn only_an_admin_may_promote_on_a_test_that_a_weaker_dev_would_pass() {
    let server = Server::new();
    let user = format!("--server {} --token {}", server.url, server.create_token("ada", "user"));
    let submit =
        |test: &str| server.run(&format!("sprt {WEAKER} --promote --detach {test} {user}"));
    submit("--bounds -200,-100").fails(1, &["admin"]);
    submit("--alpha 0.4").fails(1, &["admin"]);
    submit("--bounds -5,0").exits(0);
}

#[test]
fn a_token_file_that_is_deleted_while_serving_is_replaced() {
    let server = Server::new();
    let old = server.read("data/admin.token");
    std::fs::remove_file(server.path("data/admin.token")).unwrap();
    server.ok("runs");
    server.run(&format!("runs --server {} --token {old}", server.url)).fails(1, &["revoked"]);
}

#[test]
fn the_admin_token_of_a_folder_is_not_sent_to_another_port() {
    let (ours, theirs) = (Server::new(), Server::new());
    ours.run(&format!("runs --server {}", theirs.url)).fails(1, &["needs a token"]);
}
