use std::process::{Command, Stdio};

use super::*;

/// A build that is silent until the file `go` appears.
fn waiting(machine: &Machine) -> ExternalEngine {
    let command = format!(r#"until [ -f "$HERE/go" ]; do sleep 0.05; done; {COMPILE}"#);
    built(machine.source(&PAWN, &command))
}

fn is_alive(process: &str) -> bool {
    let mut shell = Command::new("sh");
    shell.args(["-c", "kill -0 $0", process]).stderr(Stdio::null()).status().unwrap().success()
}

#[tokio::test]
async fn two_workers_build_once_and_again_if_the_program_is_damaged_or_the_machine_is_another() {
    let machine = Machine::new();
    let engine = built(machine.source(&PAWN, COMPILE));
    let (mut first, mut second) = (machine.worker(), machine.worker());
    let played = tokio::join!(first.play(job(1, &engine)), second.play(job(1, &engine)));
    assert_eq!([played.0, played.1].map(|pair| pair.unwrap().played.games.len()), [2, 2]);
    assert_eq!(machine.builds().len(), 1);
    let work = machine.path("cache/work");
    for worker in listing(&work).iter().filter(|name| name.starts_with("worker")) {
        assert!(!listing(&work.join(worker)).iter().any(|name| name.starts_with("build")));
    }

    let cached = machine.cache().path(program(&machine));
    let mut bytes = fs::read(&cached).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(cached, bytes).unwrap();
    first.play(job(2, &engine)).await.unwrap();
    assert_eq!(machine.builds().len(), 2);

    let mut elsewhere = machine.worker_with(|config| config.host = "elsewhere".to_owned());
    elsewhere.play(job(2, &engine)).await.unwrap();
    assert_eq!(machine.builds().len(), 3);
}

#[tokio::test]
async fn a_failed_build_fails_all_its_jobs_with_its_log_and_is_tried_again_later() {
    let machine = Machine::new();
    let command = format!(r#"cat "$HERE/header.h" && {COMPILE}"#);
    let (engine, mut worker) = (built(machine.source(&PAWN, &command)), machine.worker());
    (1..=3).for_each(|id| assert!(worker.jobs.add(Job { id, ..job(1, &engine) }).is_none()));
    for id in 1..=3 {
        let failure = worker.outcome(id).await.unwrap_err();
        assert!(failure.error.starts_with("dev: the build failed: the build command ended with"));
        assert!(failure.log.contains("header.h"), "{failure:?}");
    }
    assert_eq!(machine.builds().len(), 1);
    fs::write(machine.path("header.h"), "").unwrap();
    worker.play(job(1, &engine)).await.unwrap();
}

#[tokio::test]
async fn a_silent_build_shows_progress_and_goes_on_while_any_run_needs_it() {
    let machine = Machine::new();
    let (engine, mut worker) = (waiting(&machine), machine.worker());
    worker.jobs.add(job(1, &engine));
    worker.until(|_| !machine.builds().is_empty()).await;
    worker.jobs.add(job(2, &engine));
    worker.jobs.cancel(1);
    let work = |worker: &Worker| worker.jobs.progress()[0].work;
    // Each tick is progress, so this outlasts the grace of the first run.
    let enough = work(&worker) + 400;
    worker.until(|worker| work(worker) > enough).await;
    fs::write(machine.path("go"), "").unwrap();
    worker.outcome(2).await.unwrap();
    assert_eq!(machine.builds().len(), 1);
}

#[tokio::test]
async fn a_build_that_no_job_needs_is_killed_and_gives_its_cores_back() {
    let machine = Machine::new();
    let mut worker = machine.worker();
    worker.jobs.add(job(1, &waiting(&machine)));
    worker.until(|_| !machine.builds().is_empty()).await;
    worker.jobs.cancel(1);
    worker.play(job(2, &built(machine.source(&PAWN, COMPILE)))).await.unwrap();
    assert!(!is_alive(&machine.builds()[0]));
}

#[tokio::test]
async fn a_wrong_bench_is_a_failure_with_both_counts_and_the_right_one_needs_no_new_build() {
    let machine = Machine::new();
    let (source, mut worker) = (machine.source(&PAWN, COMPILE), machine.worker());
    let expecting = |nodes| built(Source { bench: Some(nodes), ..source.clone() });
    let failure = worker.play(job(1, &expecting(7))).await.unwrap_err();
    let nodes = failure.log.lines().last().unwrap().split(' ').next().unwrap();
    assert_eq!(failure.error, format!("dev: bench gives {nodes} nodes, but 7 are expected"));
    worker.play(job(2, &expecting(nodes.parse().unwrap()))).await.unwrap();
    worker.play(job(3, &expecting(7))).await.unwrap_err();
    assert_eq!(machine.builds().len(), 1);
}

#[tokio::test]
async fn a_build_that_cannot_work_says_why() {
    let machine = Machine::new();
    let source = |folder: &str, command, output: &str| Source {
        folder: folder.to_owned(),
        output: output.to_owned(),
        ..machine.source(&[("src/main.c", "")], command)
    };
    let junk = Source { archive: machine.file("source", "junk"), ..source("", "", "") };
    let cases = [
        (source("", "", ""), "no Makefile or Cargo.toml in its top folder"),
        (source("source", "true", ""), "has no folder \"source\""),
        (source("../..", "true", ""), "leads out of the source"),
        (source("src", "true", "/bin/sh"), "leads out of the source"),
        (source("src", "true", "bin/pawn"), "did not make bin/pawn"),
        (source("src", "true", ""), "the file that EXE names"),
        (junk, "cannot unpack the source"),
    ];
    let mut worker = machine.worker();
    for (source, expected) in cases {
        let error = worker.play(job(1, &built(source))).await.unwrap_err().error;
        assert!(error.contains(expected), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs make"]
async fn a_makefile_in_a_subfolder_gets_exe_and_evalfile_and_may_add_an_extension() {
    let machine = Machine::new();
    let makefile = "all:\n\tcd / && grep -q weights $(EVALFILE)\n\t$(CC) -o $(EXE).exe ../pawn.c\n";
    let source = Source {
        folder: "src".to_owned(),
        network: Some(machine.file("big.nnue", "weights")),
        ..machine.source(&[PAWN[0], PAWN[1], ("src/makefile", makefile)], "")
    };
    machine.worker().play(job(1, &built(source))).await.unwrap();
}

#[tokio::test]
async fn cargo_builds_only_the_engine_even_if_the_cache_is_in_another_workspace() {
    let machine = Machine::new();
    fs::write(machine.path("Cargo.toml"), "[workspace]\n").unwrap();
    let files = [
        ("Cargo.toml", "[package]\nname = 'pawn'\nedition = '2021'\n"),
        ("src/main.rs", "this does not compile"),
        ("src/bin/pawn-engine.rs", r#"fn main() { println!("42 nodes 1 nps") }"#),
    ];
    let source = Source { bench: Some(7), ..machine.source(&files, "") };
    let mut worker = machine.worker();
    let failure = worker.play(job(1, &built(source.clone()))).await.unwrap_err();
    assert!(failure.error.contains("bench gives 42 nodes"), "{failure:?}");

    let source = Source { output: "pawn".to_owned(), ..source };
    let failure = worker.play(job(2, &built(source))).await.unwrap_err();
    assert!(failure.error.contains("cargo build ended with"), "{failure:?}");
    assert!(failure.log.contains("this does not compile"), "{failure:?}");
}
