//! `uci:` players, as a user brings them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;

use crate::harness::*;

/// The mock engine against the embedded one.
const MOCK: &str = "match --dev uci:./mock --base textbook --nodes 50 --seed 1";
const CHESS960: &str = "rk2nbqr/pppb1ppp/3p1n2/4p3/4P3/3P1N2/PPPB1PPP/RK2NBQR w HAha - 0 5\n";

/// Gives a site the deterministic engine of the arena's tests, as `mock`.
pub fn bring_mock(site: &Site) {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/arena/tests/mock_engine.c");
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("e2e-mock");
        let draft = program.with_extension(std::process::id().to_string());
        assert!(Command::new("cc").arg(source).arg("-o").arg(&draft).status().unwrap().success());
        std::fs::rename(draft, &program).unwrap();
        program
    });
    std::fs::copy(&*PROGRAM, site.path("mock")).unwrap();
}

fn site_with_mock() -> Site {
    let site = Site::new();
    bring_mock(&site);
    site
}

fn start_willing_worker(server: &Server, flags: &str) -> Process {
    let url = &server.url;
    server
        .start(&format!("worker --server {url} --cores 1 --name willing --allow-external {flags}"))
}

#[test]
fn only_a_worker_that_allows_it_plays_a_uci_engine() {
    let server = Server::new();
    let _wary = server.start_worker("wary");
    wait_for("the worker", || (server.worker("wary")["state"] == "connected").then_some(()));
    let engine = binary("rokade-engine");
    let run = server.submit(&format!(
        "match --dev uci:{} --base textbook --nodes 150 --pairs 3",
        engine.display()
    ));
    server.wait_for_run(run, "a reason", |run| run["activity"]["waiting_for"].is_string());
    assert_mentions(&server.ok("show 1"), &["waiting for", "--allow-external"]);

    let _willing = start_willing_worker(&server, "");
    let result = server.wait(run);
    assert_eq!(
        json!([result["pairs"], result["crashes"], result["reproducible"]]),
        json!([3, 0, false])
    );
    let program = &result["players"][0]["external"];
    let digest = rokade_arena::Digest::of(&std::fs::read(engine).unwrap());
    assert_eq!(program["program"]["sha256"], digest.to_string());
    assert_eq!(program["platform"], rokade_proto::platform());
    assert_eq!(server.games(run).len(), 6);
    let record =
        |name| json!([server.worker(name)["allow_external"], server.worker(name)["pairs"]]);
    assert_eq!([record("wary"), record("willing")], [json!([false, 0]), json!([true, 3])]);
}

#[test]
fn what_cannot_be_played_is_refused_before_there_is_a_run() {
    let site = site_with_mock();
    site.write("notes.txt", "not a program");
    site.write("dies.sh", "#!/bin/sh\nprintf 'no \\033[31mnetwork\\n' >&2\nexit 1\n");
    let s390x = b"\x7fELF\x02\x02\x01\0\0\0\0\0\0\0\0\0\0\x02\0\x16";
    site.write("foreign", [&s390x[..], &[0; 44]].concat());
    site.write("frc.epd", CHESS960);
    let cases: &[(&str, i32, &[&str])] = &[
        ("--dev uci:no-such-engine", 1, &["uci:no-such-engine", "PATH"]),
        ("--dev uci:notes.txt", 1, &["notes.txt", "neither a program"]),
        ("--dev uci:dies.sh", 1, &["dev (uci:dies.sh)", "| no ", "[31mnetwork"]),
        ("--dev uci:foreign", 2, &["linux-s390x", "rokade serve"]),
        ("--dev uci:./mock --set Gred=3", 1, &["Gred"]),
        ("--base uci:./mock --base-set Greed=101", 1, &["base (", "Greed", "101", "100"]),
        ("--dev uci:./mock --set Hash=big", 2, &["`big` is not a whole number"]),
        ("--dev uci:./mock --arg fault=shallow --nodes 500", 1, &["go nodes"]),
        ("--dev uci:./mock --arg fault=endless --nodes 500", 1, &["go nodes"]),
        ("--dev uci:./mock --arg fault=late --arg delay=150 --movetime 5", 1, &["go movetime"]),
        ("--dev uci:./mock --set EvalFile=nets/old", 2, &["nets/old", "EvalFile=text:nets/old"]),
        ("--dev uci:./mock --option EvalFile=old.NNUE", 2, &["no file or folder old.NNUE"]),
        ("--dev uci:./mock --set EvalFile=~/no-such-net", 2, &["no file or folder"]),
        ("--base uci:./mock --base-arg options=none --book frc.epd", 1, &["base (", "Chess960"]),
        ("--dev uci:./mock --resign 400,3", 2, &["3,400"]),
        ("--dev uci:./mock --tc 1+0.01 --virtual-nps 1000", 2, &["virtual clock"]),
        ("--dev uci:./mock --base-arg x", 2, &["--arg", "base is not one"]),
        ("--dev uci:./mock --network notes.txt", 2, &["--network", "git:"]),
        ("--dev uci:./mock --dev-tc 10+x", 2, &["--dev-tc", "not a time control"]),
        ("--dev uci:./mock --dev-nodes 9 --dev-depth 2", 2, &["--nodes", "--depth"]),
        ("--dev uci:./mock --syzygy-pieces 5", 2, &["5 pieces", "--syzygy"]),
        ("--dev uci:./mock --syzygy nowhere", 1, &["--syzygy", "nowhere"]),
        ("--dev git:nowhere#main", 1, &["git:nowhere#main", "no such folder"]),
        ("--dev git:.#--output=x", 2, &["not a branch"]),
    ];
    for (flags, status, parts) in cases {
        site.run(&format!("match --pairs 1 --cores 1 {flags}")).fails(*status, parts);
    }
    assert_eq!(site.json("runs"), json!([]));
}

#[test]
fn forfeits_are_counted_by_cause_and_show_gives_the_engines_last_words() {
    let site = site_with_mock();
    let run = site.play(&format!("{MOCK} --pairs 2 --arg fault=exit"));
    assert_eq!(run["forfeits"], json!({"time": 0, "crash": 4, "stall": 0, "illegal_move": 0}));
    assert_eq!(json!([run["crashes"], run["losses"], run["base_crashes"]]), json!([4, 4, 0]));
    let incident = &run["incidents"][0];
    assert_eq!(json!([incident["player"], incident["cause"]]), json!(["dev", "crash"]));
    let last_words = format!("| {}", text(&incident["report"]).lines().last().unwrap().trim_end());
    assert_mentions(
        &site.ok("show 1"),
        &["dev: 4 by crashing", "dev forfeited game 1.2", &last_words],
    );

    let flags = "--dev textbook --base uci:./mock --arg fault=illegal --arg move=\u{1b}[2J";
    let run = site.play(&format!("match --pairs 1 --nodes 50 {flags}"));
    assert_eq!(json!([run["base_forfeits"]["illegal_move"], run["wins"]]), json!([2, 2]));
    let shown = site.ok("show 2");
    assert!(shown.contains("base: 2 by an illegal move") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn options_files_arguments_and_variables_reach_an_engine_on_a_worker() {
    let server = Server::new();
    let client = site_with_mock();
    client.write("big.nnue", "weights");
    client.write("7", "a file with a number's name");
    // It starts only if all that it needs has come along.
    client.write("start.sh", "#!/bin/sh\n[ \"$MOOD $1\" = 'calm --uci' ] && exec ./mock\n");
    let mut command = client.command(&format!(
        "match --data {} --detach --pairs 1 --nodes 50 --base uci:./mock --dev uci:start.sh \
         --dev-file mock --dev-env MOOD=calm --dev-arg --uci --option Greed=7 \
         --set EvalFile=big.nnue --set hash=32",
        server.path("data").display(),
    ));
    let submitted = Process::start(command.args(["--set", "Style=Very Wild"])).finish().exits(0);
    assert_mentions(&submitted.stderr, &["EvalFile names a file"]);
    drop(client);

    let _worker = start_willing_worker(&server, "--transcripts said");
    let run = server.wait(1);
    assert_eq!(
        json!([run["pairs"], run["crashes"], run["players"][0]["hash_mb"]]),
        json!([1, 0, 32])
    );
    assert_eq!(
        run["option_differences"][1],
        json!({"name": "Style", "dev": "Very Wild", "base": null})
    );
    let said = server.read("said/run-1-pair-0.log");
    assert_mentions(
        &said,
        &["name Greed value 7\n", "name Hash value 32", "name Style value Very Wild"],
    );
    let network = said.lines().find_map(|line| line.split_once("name EvalFile value ")).unwrap().1;
    assert_eq!(std::fs::read_to_string(network).unwrap(), "weights");
}

#[test]
fn each_side_has_its_own_limit_and_an_external_run_has_a_clock_by_default() {
    let server = Server::new();
    bring_mock(&server);
    let limits =
        |run: u64| [0, 1].map(|side| server.show(run)["players"][side]["limit"]["tc"].clone());
    server.submit("match --pairs 1 --dev uci:./mock");
    server.submit("match --pairs 1 --dev uci:./mock --dev-tc 40/5+0.05 --time-margin 250");
    assert!(limits(1).iter().all(|limit| text(limit).contains("10+0.1")));
    assert!(text(&limits(2)[0]).contains("40/5+0.05") && limits(2)[1] == limits(1)[1]);
    assert_eq!(server.show(2)["players"][1]["time_margin_ms"], 250);

    let site = site_with_mock();
    site.play("match --pairs 1 --base uci:./mock --nodes 70 --base-depth 2 --transcripts said");
    assert_mentions(&site.read("said/run-1-pair-0.log"), &["go nodes 70", "go depth 2"]);
    site.play("rerun 1 --dev-nodes 90 --transcripts said");
    assert_mentions(&site.read("said/run-2-pair-0.log"), &["go nodes 90", "go depth 2"]);

    let odds = site.play("match --pairs 2 --dev-nodes 300 --base-nodes 30 --base-hash 2");
    site.write("odds.toml", site.ok("spec 3"));
    assert_same_result(&site.play("submit odds.toml"), &odds);
    assert_eq!(site.show(4)["players"], odds["players"]);
    assert_eq!(site.json("replay 4 1")["same"], true);
}

#[test]
fn a_value_that_is_no_file_here_is_passed_on_only_if_it_is_meant_so() {
    let server = Server::new();
    bring_mock(&server);
    std::fs::create_dir(server.path("nets")).unwrap();
    server.write("nets/a.nnue", "weights");
    let home = server.path("nets").display().to_string();
    let cases = [
        ("text:nn-1234.nnue", "nn-1234.nnue", false),
        ("a.nnue --file nets/a.nnue", "a.nnue", false),
        ("~/nets", &home, false),
        ("/no/such.nnue", "/no/such.nnue", true),
    ];
    for (given, passed, warns) in cases {
        let line =
            format!("match --pairs 1 --detach --json --base uci:./mock --set EvalFile={given}");
        let mut command = server.command(&line);
        let said = Process::start(command.env("HOME", server.path(""))).finish().exits(0);
        assert_eq!(said.stderr.contains("warning: EvalFile"), warns, "{}", said.stderr);
        let run = said.json();
        assert_eq!(run["option_differences"][0]["dev"], passed);
        server.write("test.toml", server.ok(&format!("spec {}", run["id"])));
        let again = server.json("submit test.toml --detach");
        assert_eq!(again["players"][0]["external"], run["players"][0]["external"]);
    }
}

#[test]
fn a_sides_own_threads_and_hash_win_and_a_rerun_keeps_a_given_size() {
    let server = Server::new();
    bring_mock(&server);
    let both = |line: &str, field: &str| {
        let run = server.json(&format!("{line} --detach"));
        [0, 1].map(|side| run["players"][side][field].clone())
    };
    let line = "match --pairs 1 --base uci:./mock";
    assert_eq!(both(&format!("{line} --dev-hash 16"), "hash_mb"), [16, 16]);
    assert_eq!(both("rerun 1 --tc 40+0.4", "hash_mb"), [16, 64]);
    assert_eq!(both("rerun 2 --hash 64", "hash_mb"), [64, 64]);
    assert_eq!(both("rerun 3 --tc 10+0.1", "hash_mb"), [64, 64]);
    assert_eq!(both(&format!("{line} --option Hash=8 --dev-hash 32"), "hash_mb"), [32, 8]);
    assert_eq!(both(&format!("{line} --option threads=1 --dev-threads 2"), "threads"), [2, 1]);
}

#[test]
fn twins_and_threads_that_cannot_be_set_are_warned_of() {
    let server = Server::new();
    bring_mock(&server);
    std::fs::copy(server.path("mock"), server.path("copy")).unwrap();
    for (flags, twins, threads) in [
        ("--dev uci:./copy", true, false),
        ("--set Greed=9", false, false),
        ("--dev-threads 2", false, false),
        ("--dev-threads 2 --arg options=none", false, true),
    ] {
        let said = server.run(&format!("sprt --detach --base uci:./mock {flags}")).exits(0).stderr;
        let warned = ["the same program", "no option Threads"].map(|words| said.contains(words));
        assert_eq!(warned, [twins, threads], "{said}");
    }
}

#[test]
fn a_flag_that_falls_while_rokade_is_suspended_does_not_count() {
    let site = site_with_mock();
    let script = r#"#!/bin/sh
        while read -r line; do
            case $line in go*) mkdir "$ONCE" && kill -STOP $PPID && sleep 3 && kill -CONT $PPID; esac
            echo "$line"
        done | ./mock"#;
    site.write("stops.sh", script);
    let once = site.path("stopped");
    let run = site.play(&format!(
        "match --pairs 1 --dev uci:stops.sh --file mock --env ONCE={} --tc 2+0.2 --base-nodes 50",
        once.display()
    ));
    assert!(once.exists());
    assert_eq!(json!([run["pairs"], run["time_losses"]]), json!([1, 0]));
}

#[test]
fn identical_deterministic_engines_fake_no_certainty() {
    let run = site_with_mock().play("sprt --base uci:./mock --nodes 50 --max-pairs 30");
    assert_eq!(json!([run["verdict"], run["reason"]]), json!(["inconclusive", "no_difference"]));
}

#[test]
fn a_chess960_book_is_played_as_such() {
    let site = Site::new();
    site.write("frc.epd", CHESS960);
    let engine = binary("rokade-engine");
    let flags = "--base textbook --nodes 150 --pairs 1 --book frc.epd --transcripts said";
    let run = site.play(&format!("match --dev uci:{} {flags}", engine.display()));
    assert_eq!(run["crashes"], 0);
    assert_mentions(&site.read("said/run-1-pair-0.log"), &["name UCI_Chess960 value true"]);
    assert!(site.games(1).iter().all(|game| game.tags["Variant"] == "Chess960"));
}

#[test]
fn a_spec_pins_its_programs_and_runs_those_from_elsewhere_only_if_allowed() {
    let (here, there) = (site_with_mock(), Site::new());
    here.write("big.nnue", "weights");
    here.write("book.pgn", "1. e4 e5 2. Nf3 Nc6 *\n\n1. d4 d5 2. c4 e6 *\n");
    let flags = "--set Greed=90 --set EvalFile=big.nnue --env A=b --book book.pgn --book-plies 3";
    let original = here.play(&format!("{MOCK} --pairs 2 {flags}"));
    assert_eq!(here.games(1)[0].opening.len(), 3);
    assert_eq!(here.json("replay 1 1")["same"], true);
    let spec = here.ok("spec 1");
    there.write("test.toml", &spec);
    there.run("submit test.toml").fails(1, &["test.toml", "[dev]", "mock"]);
    bring_mock(&there);
    there.write("big.nnue", "other weights");
    there.write("book.pgn", here.read("book.pgn"));
    there.run("submit test.toml").fails(1, &["big.nnue", "sha256"]);
    there.write("big.nnue", "weights");
    assert_same_result(&there.play("submit test.toml"), &original);
    let label = |run: &serde_json::Value| text(&run["players"][0]["label"]).to_owned();
    assert_eq!(label(&there.show(1)), "uci:mock");
    assert_eq!(there.ok("spec 1"), spec.replace(&label(&original), "uci:mock"));
    assert_eq!(there.games(1), here.games(1));

    there.write("big.nnue", "other weights");
    let replaced = there.run("submit test.toml --allow-external").exits(0);
    assert_mentions(&replaced.stderr, &["warning: big.nnue", "the coordinator's big.nnue is used"]);
    there.write("big.nnue", "weights");

    std::fs::remove_file(there.path("mock")).unwrap();
    there.run("submit test.toml").fails(2, &["--allow-external"]);
    assert_same_result(&there.play("submit test.toml --allow-external"), &original);
}

#[test]
fn an_engine_is_kept_from_viewers_and_deleted_with_its_last_run() {
    let server = Server::new();
    bring_mock(&server);
    let [first, second] = [(); 2].map(|()| server.submit(&format!("{MOCK} --pairs 1")));
    let run = server.show(first);
    let blobs = [
        &run["players"][0]["external"]["program"]["sha256"],
        &run["players"][1]["parameters_sha256"],
        &run["book"]["sha256"],
    ];
    let fetched = |client: &rokade_proto::Client| {
        blobs.map(|digest| block_on(client.blob(text(digest).parse().unwrap(), drop)).is_ok())
    };
    assert_eq!(fetched(&server.client(&server.create_token("eve", "viewer"))), [false, true, true]);

    server.ok("params save kept textbook");
    for (run, left) in [(first, [true; 3]), (second, [false, true, false])] {
        server.ok(&format!("stop {run}"));
        server.ok(&format!("delete {run}"));
        assert_eq!(fetched(&server.worker_client()), left);
    }
}

#[test]
fn another_users_programs_run_here_only_if_allowed() {
    let server = Server::new();
    bring_mock(&server);
    let anna = format!("--server {} --token {}", server.url, server.create_token("anna", "user"));
    server.play(&format!("{MOCK} --pairs 1 {anna}"));
    for line in ["extend 1 --pairs 1", "rerun 1", "replay 1 0"] {
        server.run(line).fails(2, &["anna", "--allow-external"]);
    }
    assert_eq!(server.play(&format!("extend 1 --pairs 1 {anna}"))["pairs"], 2);
    assert_eq!(server.play("extend 1 --pairs 1 --allow-external")["pairs"], 3);
}

#[test]
#[ignore = "needs Debian's stockfish, ethereal-chess, glaurung and toga2"]
fn debians_engines_play_the_embedded_one_through_a_worker() {
    let server = Server::on(Site::launched_by("env PATH=/usr/games:/usr/bin:/bin"), "");
    let _worker = start_willing_worker(&server, "");
    for engine in ["stockfish", "ethereal-chess", "glaurung", "toga2"] {
        let limits = "--movetime 10 --time-margin 10000 --base-nodes 200";
        let id =
            server.submit(&format!("match --pairs 1 --dev uci:{engine} --base default {limits}"));
        let run = server.wait(id);
        assert_eq!(
            json!([run["pairs"], run["crashes"], run["time_losses"]]),
            json!([1, 0, 0]),
            "{engine}"
        );
        assert_eq!(server.games(id).len(), 2);
    }
    for engine in ["ethereal-chess", "toga2"] {
        server
            .run(&format!("match --pairs 1 --dev uci:{engine} --nodes 5000"))
            .fails(1, &["go nodes"]);
    }
}

#[test]
#[ignore = "needs ../shared/syzygy"]
fn tables_adjudicate_on_the_workers_that_have_them() {
    let tables = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/syzygy");
    let syzygy = format!("--syzygy {}", tables.display());
    let server = Server::new();
    server.write("endings.epd", "4k3/3p4/8/8/8/8/3P4/Q3K3 w - -\n");
    let line = format!("match --pairs 1 {STRONGER} --book endings.epd --resign off {syzygy}");
    let _bare = server.start_worker("bare");
    let run = server.submit(&line);
    let waits =
        |run: &serde_json::Value| run["activity"]["waiting_for"].to_string().contains("yzygy");
    server.wait_for_run(run, "a reason", waits);
    let _worker = start_willing_worker(&server, &syzygy);
    assert_eq!(server.wait(run)["syzygy_pieces"], server.worker("willing")["syzygy_pieces"]);
    assert_mentions(&server.ok("pgn 1").replace('\n', " "), &["by tablebase"]);
    assert_eq!(server.json(&format!("replay 1 0 {syzygy}"))["same"], true);
    server.run("replay 1 0").fails(2, &["--syzygy"]);
    assert!(
        server.wait(server.submit(&format!("{line} --syzygy-pieces off")))["syzygy_pieces"]
            .is_null()
    );
    let again = server.submit(&format!("rerun 2 {syzygy}"));
    assert!(server.show(again)["syzygy_pieces"].is_null(), "a rerun keeps its rules");
}
