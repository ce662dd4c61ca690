//! Runs that only some machines may play, and clocks that follow an engine's speed.

use rokade_proto::v1;
use rokade_runs::Features;
use serde_json::json;

use crate::external::bring_mock;
use crate::harness::*;

fn machine(server: &Server, platform: &str, cpu: &str) -> Scripted {
    let hello = v1::Hello {
        platform: platform.to_owned(),
        cpu_flags: cpu.split(' ').map(str::to_owned).collect(),
        features: Features::current().names(),
        ..hello(&format!("{platform}-{cpu}"), 1)
    };
    Scripted::connect(server.worker_client(), hello).unwrap()
}

#[test]
fn a_run_goes_only_to_a_worker_that_fits_and_says_what_it_waits_for() {
    let mut server = Server::new();
    let needs = "--require-system Windows,linux-aarch64 --require-cpu AVX2,pext";
    let mut unfit = [("linux-x86_64", "avx2 bmi2"), ("windows-x86_64", "avx2")]
        .map(|(system, cpu)| machine(&server, system, cpu));
    let picky = server.submit(&format!("match --pairs 2 {CLOSE} --priority 100 {needs}"));
    let waits = "a worker that has windows or linux-aarch64; avx2 and bmi2";
    server.wait_for_run(picky, "its reason", |run| run["activity"]["waiting_for"] == waits);
    // A worker is given the run of the lowest priority only if it can have no other.
    let last = server.submit(&format!("{ENDLESS} {CLOSE} --priority -100"));
    for worker in &mut unfit {
        let task = worker.task();
        worker.deliver(&task, &task.play());
    }
    assert_eq!(server.pairs(picky), 0);
    server.ok(&format!("stop {last}"));
    drop(unfit);

    server.restart();
    let mut fit = machine(&server, "windows-x86_64", "bmi2 avx2");
    server
        .write("again.toml", server.ok("spec 1").replace("\"avx2,bmi2\"", "[\"avx2\", \"bmi2\"]"));
    let again = server.submit("submit again.toml");
    for _ in 0..4 {
        let task = fit.task();
        fit.deliver(&task, &task.play());
    }
    for run in [picky, again] {
        assert_eq!(server.wait(run)["require_cpu"], json!(["avx2", "bmi2"]));
    }
}

#[test]
fn a_local_run_refuses_a_machine_that_does_not_fit_and_builds_with_the_compiler_that_does() {
    let site = Site::new();
    Repo::new(&site);
    let line = "match --dev git:repo --base textbook --nodes 50 --pairs 1 --cores 1";
    site.run(&format!("{line} --require-compiler gcc>=999,clang>=999"))
        .fails(2, &["lacks", "gcc>=999 or clang>=999"]);
    site.run(&format!("{line} --require-cpu avx3")).fails(2, &["avx3", "avx2"]);
    site.ok(&format!("{line} --require-compiler clang>=999,gcc>=4,clang"));
    let given = site.read("environment");
    assert!(
        ["CC=gcc", "CC=clang"].iter().any(|it| given.lines().any(|line| line == *it)),
        "{given}"
    );
    assert_mentions(&given, &["CARGO_BUILD_RUSTFLAGS=-Ctarget-cpu=native"]);
    site.ok("replay 1 0");
    assert_eq!(Repo(&site).builds(), 1);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_compiler_builds_for_this_cpu_unless_told_otherwise_and_a_makefile_keeps_its_defaults() {
    let site = Site::new();
    let repo = Repo::with_recipe(&site, "$(MAKE) -f inner.mk");
    let macros =
        |flags, name| format!("\t$(CC) {flags} -dM -E - </dev/null >{:?}\n", site.path(name));
    site.write(
        "repo/inner.mk",
        format!(
            "CXXFLAGS ?= -O3\nall:\n{}{}",
            macros("$(CXXFLAGS)", "usual"),
            macros("-march=x86-64", "chosen")
        ),
    );
    std::fs::create_dir(site.path("repo/.cargo")).unwrap();
    site.write("repo/.cargo/config.toml", "build.rustflags = ['-Ctarget-cpu=x86-64']");
    repo.commit("Call another Makefile");
    let command = "make && test -z \"$CFLAGS$CARGO_BUILD_RUSTFLAGS\"";
    let mut play =
        site.command("match --dev git:repo --base textbook --nodes 50 --pairs 1 --cores 1");
    Process::start(
        play.args(["--build-command", command, "--build-output", "pawn"]).env_remove("CFLAGS"),
    )
    .finish()
    .exits(0);
    assert_mentions(&site.read("usual"), &["__OPTIMIZE__", "__POPCNT__"]);
    assert!(!site.read("chosen").contains("__POPCNT__"));
}

#[test]
fn an_engine_finds_its_network_when_the_data_folder_has_a_blank() {
    let site = Site::new();
    let script = "printf '#!/bin/sh\\ngrep -q weights $(EVALFILE) && exec ./mock' >$@";
    Repo::with_recipe(&site, script);
    bring_mock(&site);
    site.write("net.nnue", "weights");
    let mut play = site.command("match --dev git:repo --dev-file mock --network net.nnue --base textbook --nodes 50 --pairs 1");
    Process::start(play.env("ROKADE_DATA", site.path("my data"))).finish().exits(0);
}

#[test]
fn clocks_follow_the_speed_that_the_bench_of_base_reports() {
    let site = Site::new();
    bring_mock(&site);
    for (name, bench) in [("slow", "echo 100 nodes 500000 nps"), ("silent", "true")] {
        site.write(
            name,
            format!("#!/bin/sh\n[ \"$1\" = bench ] && {bench} && exit\nexec ./mock \"$@\"\n"),
        );
        std::fs::set_permissions(
            site.path(name),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }
    let line = |base| {
        format!(
            "match --dev uci:./mock --base uci:./{base} --base-file mock --tc 20+1 --pairs 1 --engine-nps 1000000"
        )
    };
    let run = site.play(&format!("{} --transcripts said", line("slow")));
    assert_eq!(run["clock_factor_range"], json!([2.0, 2.0]));
    assert_mentions(&site.read("said/run-1-pair-0.log"), &["winc 2000"]);
    assert_mentions(&site.ok("pgn 1"), &["[TimeControl \"40+2\"]"]);

    let said = site.run(&format!("{} --cores 1", line("silent"))).exits(1);
    assert_mentions(&(said.stdout + &said.stderr), &["engine_nps needs a bench"]);
}
