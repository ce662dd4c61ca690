//! Engines that workers build from git.

use std::fs;
use std::path::PathBuf;

use crate::harness::*;

/// The branch `main` has the better engine.
const PLAYERS: &str = "--dev git:repo#main --base git:repo#random --nodes 200 --seed 1";

fn start_worker(server: &Server, name: &str) -> Process {
    server
        .start(&format!("worker --server {} --cores 1 --allow-external --name {name}", server.url))
}

/// The folders in `/proc` of the processes that run in a worker's cache.
fn processes(site: &Site) -> Vec<PathBuf> {
    let cache = site.path("").canonicalize().unwrap().join("data/worker/cache");
    let is_ours =
        |it: &PathBuf| it.join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(&cache));
    fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()).filter(is_ours).collect()
}

#[test]
#[ignore = "needs git and make"]
fn two_commits_are_built_once_and_tested_and_a_damaged_engine_is_built_again() {
    let server = Server::new();
    let repo = Repo::new(&server);
    repo.commit(&format!("State the bench\n\nBench: {}", repo.bench()));
    let mut workers = ["one", "two"].map(|name| start_worker(&server, name));
    let run = server.wait(server.submit(&format!("sprt --bounds 0,50 {PLAYERS}")));
    assert_eq!((&run["verdict"], &run["crashes"]), (&"accepted".into(), &0.into()), "{run}");
    assert_eq!(run["reproducible"], false);
    assert_eq!(repo.builds(), 2);
    assert_mentions(&(workers[0].stderr() + &workers[1].stderr()), &["bench is done"]);

    workers.iter_mut().for_each(Process::kill);
    let worker = start_worker(&server, "one");
    let play = || server.wait(server.submit(&format!("match --pairs 4 {PLAYERS}")));
    play();
    assert_eq!(repo.builds(), 2);

    // One built program, and one fetched archive.
    for magic in [b"\x7fELF", b"\x28\xb5\x2f\xfd"] {
        let cached = fs::read_dir(server.path("data/worker/cache")).unwrap().flatten();
        let mut files =
            cached.filter_map(|entry| Some((fs::read(entry.path()).ok()?, entry.path())));
        let (mut bytes, path) = files.find(|(bytes, _)| bytes.starts_with(magic)).unwrap();
        bytes[1] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(play()["penta"], server.show(2)["penta"]);
    assert_eq!(repo.builds(), 3);
    assert_eq!(worker.stderr().matches("is damaged").count(), 2);
}

#[test]
#[ignore = "needs git and make"]
fn a_wrong_bench_sets_one_worker_aside_and_a_second_fails_the_run() {
    let server = Server::new();
    let repo = Repo::new(&server);
    repo.commit("Misstate the bench\n\nBench: 1234567");
    let error = format!("bench gives {} nodes, but 1234567 are expected", repo.bench());
    let run = server.submit(&format!("match --pairs 4 {PLAYERS}"));
    let _first = start_worker(&server, "one");
    let aside = server.wait_for_run(run, "the reason", |run| run.to_string().contains(&error));
    assert_ne!(aside["state"], "failed");

    let _second = start_worker(&server, "two");
    let failed = server.wait_for_run(run, "the failure", |run| run["state"] == "failed");
    assert_mentions(text(&failed["error"]), &[&error]);
    assert_eq!(failed["pairs"], 0);
}

#[test]
#[ignore = "needs git and make"]
fn a_failed_build_shows_its_log_and_is_tried_again_on_resume() {
    let server = Server::new();
    Repo::new(&server);
    server.write("hook.sh", "echo the disk is full >&2; exit 1");
    let _workers = ["one", "two"].map(|name| start_worker(&server, name));
    let run = server.submit(&format!("match --pairs 4 {PLAYERS}"));
    server.wait_for_run(run, "the failure", |run| run["state"] == "failed");
    assert_mentions(&server.ok(&format!("show {run}")), &["the build failed", "the disk is full"]);

    server.write("hook.sh", "");
    server.ok(&format!("resume {run} --detach"));
    assert_eq!(server.wait(run)["pairs"], 4);
}

#[test]
#[ignore = "needs git and make"]
fn a_silent_build_outlasts_its_lease_and_a_restart_of_the_coordinator() {
    let mut server = Server::with("--audit-rate 0 --lease-timeout 4");
    Repo::new(&server);
    server.write("hook.sh", "until [ -f go ]; do sleep 0.1; done");
    let mut worker = start_worker(&server, "one");
    let run = server.submit(&format!("match --pairs 4 {PLAYERS}"));
    wait_for("the build", || (Repo(&server).builds() > 0).then_some(()));
    server.restart();
    worker.wait_for("a new call", |it| it.stderr().matches("connected").nth(1).map(drop));
    std::thread::sleep(std::time::Duration::from_secs(8));
    server.write("go", "");
    assert_eq!(server.wait(run)["pairs"], 4);
    assert_eq!(Repo(&server).builds(), 2);
}

#[test]
#[ignore = "needs git and make"]
fn builds_and_engines_get_no_token_and_do_not_outlive_a_killed_worker() {
    let (server, elsewhere) = (Server::new(), Site::new());
    let repo = Repo::new(&server);
    let token = server.create_token("lab", "worker");
    let start = || {
        let line = format!("worker --server {} --cores 1 --allow-external", server.url);
        let secrets =
            ["ROKADE_TOKEN", "CARGO_REGISTRY_TOKEN", "GITHUB_TOKEN"].map(|it| (it, &token));
        Process::start(elsewhere.command(&line).envs(secrets))
    };
    let assert_clean = |environment: &str| {
        assert!(environment.contains("PATH="));
        assert!(!environment.contains(&token) && !environment.contains("ROKADE_"));
    };
    let kill = |mut worker: Process| {
        assert!(!processes(&elsewhere).is_empty());
        worker.kill();
        wait_for("its children to end", || processes(&elsewhere).is_empty().then_some(()));
    };

    server.write("hook.sh", "sleep 1000");
    let worker = start();
    let run = server.submit(&format!("{ENDLESS} {PLAYERS}"));
    wait_for("the build", || (repo.builds() > 0).then_some(()));
    assert_clean(&server.read("environment"));
    kill(worker);

    server.write("hook.sh", "");
    server.ok(&format!("stop {run}"));
    let worker = start();
    server.wait_for_progress(server.submit(&format!("{ENDLESS} {PLAYERS}")));
    for engine in processes(&elsewhere) {
        assert_clean(&fs::read_to_string(engine.join("environ")).unwrap());
    }
    kill(worker);
    // The second worker has removed what the first left.
    let left = fs::read_dir(elsewhere.path("data/worker/cache/work")).unwrap().flatten();
    assert_eq!(left.filter(|entry| entry.path().is_dir()).count(), 1);
}

#[test]
fn a_batch_of_options_builds_its_base_once() {
    let site = Site::new();
    let repo = Repo::new(&site);
    let changes = "--change Noise=1000 --change Nose=1 --option Noise=5";
    let run = site.play(&format!("batch --base git:repo#main {changes} --nodes 200 --max-pairs 3"));
    let [sound, misspelt] = [0, 1].map(|at| &run["changes"][at]);
    assert_eq!((count(&sound["pairs"]), text(&misspelt["state"]), repo.builds()), (3, "failed", 1));
    assert_mentions(&site.ok("show 1"), &["Run 3 failed", "Nose"]);
}
