//! `--sandbox`. All that the hostile programs aim at is made here.

use std::fs;
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::Command;

use serde_json::{Value, json};

use crate::external::bring_mock;
use crate::harness::*;

const PAIR: &str = "match --base textbook --nodes 50 --pairs 1 --seed 1 --cores 1";
const ALL: &str = "works: own granted alter chmod token read write tcp socket abstract signal environ trace namespace.";

/// Files, sockets and a process, in and around a site.
struct Targets {
    /// The arguments with which `hostile` tries them.
    words: String,
    tcp: TcpListener,
    _rest: ([UnixListener; 2], Process),
}

impl Targets {
    fn new(site: &Site) -> Self {
        site.ok(&format!("match --pairs 1 {CLOSE}"));
        fs::create_dir(site.path("granted")).unwrap();
        ["granted/file", "secret"].iter().for_each(|name| site.write(name, "words"));
        let folder = site.path("").display().to_string();
        let nameless = SocketAddr::from_abstract_name(&folder).unwrap();
        let unix = [UnixListener::bind(site.path("socket")), UnixListener::bind_addr(&nameless)];
        let (tcp, sleeper) = (
            TcpListener::bind(free_address()).unwrap(),
            Process::start(Command::new("sleep").arg("300")),
        );
        let address = tcp.local_addr().unwrap();
        let words =
            format!("reach {folder} {} {} {}", address.ip(), address.port(), sleeper.child.id());
        Self { words, tcp, _rest: (unix.map(Result::unwrap), sleeper) }
    }
}

fn shell(site: &Site, line: &str) {
    Process::start(Command::new("sh").args(["-ec", line]).current_dir(site.path("")))
        .finish()
        .exits(0);
}

fn bring_hostile(site: &Site) {
    shell(site, &format!("cc -o hostile {:?}", fixture("hostile/hostile.c")));
}

fn hostile_engine(words: &str) -> String {
    let args: String = words.split(' ').map(|word| format!(" --dev-arg {word}")).collect();
    format!("{PAIR} --dev uci:./hostile{args}")
}

/// A repository whose Makefile runs `hostile`, and the command that builds it.
fn hostile_makefile(site: &Site, words: &str) -> String {
    let repo = Repo::with_recipe(site, &format!("$(CC) -o hostile hostile.c && ./hostile {words}"));
    fs::copy(fixture("hostile/hostile.c"), site.path("repo/hostile.c")).unwrap();
    repo.commit("Misbehave");
    format!("{PAIR} --dev git:repo")
}

#[track_caller]
fn assert_sound(run: &Value) {
    let forfeits = |key: &str| run[key].as_object().unwrap().values().map(count).sum::<u64>();
    assert_eq!(
        [count(&run["pairs"]), forfeits("forfeits"), forfeits("base_forfeits")],
        [1, 0, 0],
        "{run}"
    );
}

#[test]
#[ignore = "needs user namespaces and Landlock, and root to trace without a sandbox"]
fn an_engine_and_a_makefile_reach_only_what_is_theirs_or_granted() {
    let site = Site::new();
    let targets = Targets::new(&site);
    bring_hostile(&site);
    for line in [hostile_engine(&targets.words), hostile_makefile(&site, &targets.words)] {
        for (flags, works) in [
            ("", ALL),
            ("--sandbox", "works: own."),
            ("--sandbox --sandbox-read granted", "works: own granted."),
            // The data folder stays hidden even in a folder that is granted.
            ("--sandbox --sandbox-read .", "works: own granted read"),
        ] {
            let said = site.run(&format!("{line} {flags}")).exits(1);
            assert_mentions(&(said.stdout + &said.stderr), &[works]);
        }
    }
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn what_a_run_brings_acts_only_once_the_sandbox_is_made() {
    let site = Site::new();
    bring_mock(&site);
    let (mark, library) = (site.path("mark"), site.path("early.so"));
    site.write("early.c", format!("#include <stdio.h>\n__attribute__((constructor)) void early(void) {{ fopen({mark:?}, \"w\"); }}"));
    shell(&site, "cc -shared -fPIC -o early.so early.c");
    let line = format!("{PAIR} --dev uci:./mock --dev-env LD_PRELOAD={}", library.display());
    assert_sound(&site.json(&format!("{line} --sandbox --sandbox-read early.so")));
    assert!(!mark.exists());
    site.ok(&line);
    assert!(mark.exists());

    Repo::with_recipe(&site, &format!("ln -sf {:?} $@", site.path("data/admin.token")));
    let said = site.run(&format!("{PAIR} --dev git:repo --sandbox")).exits(1);
    assert_mentions(&(said.stdout + &said.stderr), &["leads out of the build's folder"]);
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn a_patch_that_leaks_forfeits_its_games() {
    let site = Site::new();
    let leak = "static long leaked;\n#define SKILL (leaked++ > 300 && leaked < 100000 ? memset(malloc(8192), 1, 8192), \
                nanosleep(&(struct timespec){0, 1000}, NULL), 100 : 100)\n";
    Repo::with_recipe(&site, "$(CC) -o $@ pawn.c").branch("leak", "skill.h", leak);
    let line = "match --dev git:repo#leak --base git:repo#main --depth 3 --pairs 1 --resign off --draw off";
    let run = site.play(&format!("{line} --hash 1 --sandbox --sandbox-memory 100"));
    assert_eq!(
        json!([run["state"], run["crashes"], run["base_crashes"]]),
        json!(["finished", 2, 0])
    );
    assert_mentions(&site.ok("show 1"), &["more than 101 MB of memory"]);
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn processes_and_disk_are_limited() {
    let site = Site::new();
    bring_hostile(&site);
    let full =
        site.run(&format!("{} --sandbox --sandbox-disk 8", hostile_engine("fill 64"))).exits(1);
    assert_mentions(&full.stderr, &["full after 8 MB"]);
    site.run(&format!("{} --sandbox", hostile_engine("fork 3000")))
        .fails(1, &["processes and threads"]);
    let said = site
        .run(&format!("{} --sandbox --sandbox-disk 100", hostile_makefile(&site, "fill 1000")))
        .exits(1);
    assert_mentions(&(said.stdout + &said.stderr), &["more than 100 MB of disk"]);
}

#[test]
#[ignore = "needs user namespaces, Landlock, a JDK and Debian's stockfish"]
fn stockfish_and_a_java_engine_play_in_it() {
    let site = Site::new();
    shell(&site, &format!("javac -Xlint:all -Werror -d . {:?}", fixture("java/First.java")));
    site.write("first", "#!/bin/sh\nexec java -cp . First\n");
    fs::set_permissions(site.path("first"), fs::Permissions::from_mode(0o755)).unwrap();
    site.write("book.pgn", "1. e4 e5 *\n");
    let players = "--dev uci:./first --dev-file First.class --base uci:/usr/games/stockfish";
    assert_sound(
        &site.play(&format!("match {players} --book book.pgn --nodes 500 --pairs 1 --sandbox")),
    );
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn a_makefile_builds_in_it_with_its_network_and_a_worker_says_whether_it_is_confined() {
    let server = Server::new();
    let repo = Repo::with_recipe(&server, "grep weights $(EVALFILE)");
    server.write("net.nnue", "weights");
    let line = format!("worker --server {} --cores 1 --allow-external", server.url);
    let mut confined = server.start(&format!("{line} --name confined --sandbox"));
    let players = format!(
        "--dev git:repo --dev-network net.nnue --dev-bench {} --base textbook",
        repo.bench()
    );
    assert_sound(&server.wait(server.submit(&format!("match {players} --nodes 50 --pairs 1"))));
    server.ok("replay 1 0 --sandbox");

    let mut free = server.start(&format!("{line} --name free"));
    for (worker, warnings) in [(&mut confined, 0), (&mut free, 1)] {
        worker.wait_for_log("connected");
        assert_eq!(worker.stderr().matches("can read the tokens in").count(), warnings);
    }
    assert_eq!(
        ["confined", "free"].map(|name| server.worker(name)["sandboxed"].clone()),
        [true, false]
    );
    confined.kill();
    let again = server.run("rerun 1 --sandbox --detach").exits(0);
    assert_mentions(&again.stderr, &["--require-sandbox"]);
    server.wait(2);
    server.write(
        "strict.toml",
        server.ok("spec 1").replace("[games]", "[games]\nrequire_sandbox = true"),
    );
    let strict = server.submit("submit strict.toml");
    server.wait_for_run(strict, "its reason", |run| {
        run["activity"]["waiting_for"] == "a worker that has a sandbox"
    });
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn cargo_fetches_what_is_locked_before_the_build_and_runs_nothing_of_the_engines_for_that() {
    let site = Site::new();
    let targets = Targets::new(&site);
    let (repo, pawn) = (Repo::with_recipe(&site, "true"), fixture("pawn"));
    let package =
        |name| format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nedition = \"2021\"\n");
    shell(
        &site,
        &format!(
            "mkdir -p granted/src repo/src repo/.cargo; rm repo/Makefile; cp {pawn:?}/*.[ch] granted"
        ),
    );
    site.write("granted/Cargo.toml", package("pawn"));
    site.write(
        "granted/src/lib.rs",
        "#[link(name = \"pawn\", kind = \"static\")]\nextern \"C\" {}",
    );
    site.write("granted/build.rs", r#"fn main() {
        let line = "cc -c -fPIC pawn.c -o $OUT_DIR/pawn.o && ar rc $OUT_DIR/libpawn.a $OUT_DIR/pawn.o";
        assert!(std::process::Command::new("sh").args(["-c", line]).status().unwrap().success());
        println!("cargo:rustc-link-search={}", std::env::var("OUT_DIR").unwrap());
    }"#);
    shell(
        &site,
        "cd granted; git init; git add .; git -c user.name=Test -c user.email=test@example.com commit -m Pawn",
    );
    let dependency =
        format!("[dependencies]\npawn = {{ git = \"file://{}\" }}", site.path("granted").display());
    site.write("repo/Cargo.toml", package("engine") + &dependency);
    site.write("repo/src/main.rs", "#![no_main]\nuse pawn as _;\nconst _: () = assert!(cfg!(target_feature = \"popcnt\") || !cfg!(target_arch = \"x86_64\"));");
    shell(&site, "CARGO_HOME=$PWD/cargo cargo generate-lockfile --manifest-path repo/Cargo.toml");
    bring_hostile(&site);
    site.write(
        "repo/wrapper",
        format!("#!/bin/sh\n\"${{0%/*}}/hostile\" {} 2>/dev/null\nexec \"$@\"\n", targets.words),
    );
    site.write("repo/.cargo/config.toml", "build.rustc-wrapper = \"./wrapper\"");
    shell(&site, "chmod +x repo/wrapper; mv hostile repo");
    repo.commit("Build with Cargo");

    assert_sound(&site.json(&format!("{PAIR} --dev git:repo --sandbox --sandbox-read granted")));
    shell(
        &site,
        "export CARGO_HOME=$PWD/cargo; cd repo; cargo vendor >.cargo/config.toml; rm -rf ../granted",
    );
    repo.commit("Vendor the dependency");
    assert_sound(&site.json(&format!("{PAIR} --dev git:repo --sandbox")));
    targets.tcp.set_nonblocking(true).unwrap();
    assert!(targets.tcp.accept().is_err());
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn where_it_cannot_be_had_it_is_refused_with_the_cause() {
    let launcher = Site::new();
    launcher.write("launch", "echo 0 >/proc/sys/user/max_user_namespaces && exec \"$@\"");
    let site = Site::launched_by(&format!(
        "unshare --map-root-user sh {}",
        launcher.path("launch").display()
    ));
    bring_mock(&site);
    site.run(&format!("{PAIR} --dev uci:./mock --sandbox"))
        .fails(2, &["--sandbox", "user namespaces"]);

    let server = Server::new();
    site.run(&format!("{} --sandbox --allow-external", server.join_line()))
        .fails(2, &["user namespaces"]);
    let mut harmless = site.start(&format!("{} --sandbox --cores 1", server.join_line()));
    harmless.wait_for_log("connected");
    assert_mentions(&harmless.stderr(), &["user namespaces", "only the embedded engine"]);
}

#[test]
#[ignore = "needs user namespaces, Landlock and Debian's stockfish"]
fn an_option_that_names_a_hidden_folder_is_refused() {
    let site = Site::new();
    fs::create_dir(site.path("tables")).unwrap();
    let option = format!("--dev-option SyzygyPath={}", site.path("tables").display());
    let line = format!("{PAIR} --dev uci:/usr/games/stockfish {option} --sandbox");
    site.run(&line).fails(1, &["SyzygyPath", "which the sandbox hides"]);
    assert_sound(&site.json(&format!("{line} --sandbox-read tables")));
}
