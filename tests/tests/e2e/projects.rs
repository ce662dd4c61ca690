//! `init`, the project file, and `test` of one branch.

use serde_json::{Value, json};

use crate::batch::column;
use crate::harness::*;

/// The branch `main` is far stronger than this base.
const PROJECT: &str = "name = 'pawn'\nbase = 'random'\nstages = ['short', 'long']\n[engine]\n\
    [games]\nnodes = 50\nbounds = [0, 100]\nseed = 1\ndraw = 'off'\n\
    [presets.short]\nnodes = 100\n[presets.long]\nnodes = 200\n[presets.plain]\n";

pub fn project(site: &Site) -> Repo<'_> {
    let repo = Repo::new(site);
    site.write("repo/.git/info/exclude", "rokade.toml");
    site.write("repo/rokade.toml", PROJECT);
    repo
}

fn stages(test: &Value, pointer: &str) -> Value {
    column(&test[0]["stages"], pointer)
}

#[test]
#[ignore = "needs git and make"]
fn init_finds_the_build_and_its_file_is_enough_for_a_verdict() {
    let site = Site::new();
    let repo = Repo::new(&site);
    let bench = repo.bench();
    std::fs::create_dir(site.path("repo/src")).unwrap();
    repo.git(&["mv", "Makefile", "pawn.c", "skill.h", "src"]);
    site.write("repo/Makefile", "all:\n\t@echo this one makes the manual\n");
    repo.commit(&format!("Move the sources\n\nBench: {bench}"));
    let made = repo.run("init --json").exits(0);
    assert_mentions(&made.stderr, &[&format!("its bench is {bench}, as its commit says")]);
    assert_eq!([&made.json()["base"], &made.json()["build_folder"]], ["main", "src"]);
    let written = site.read("repo/rokade.toml");
    repo.run("init --base random").fails(1, &["exists already"]);
    assert_eq!(site.read("repo/rokade.toml"), written);

    repo.run("test").fails(2, &["main is the base itself"]);
    repo.git(&["switch", "--create", "blind"]);
    repo.run("test").fails(2, &["blind is the same commit as its base main"]);
    site.write("repo/src/skill.h", "#define SKILL 0\n");
    repo.commit("Stop counting, as bench: 7 shows");
    let test = repo
        .run("test --nodes 100 --bounds 0,100 --bench off --cores 1 --gate --json")
        .exits(3)
        .json();
    assert_eq!([&test[0]["branch"], &test[0]["verdict"]], ["blind", "rejected"]);
    assert_eq!(stages(&test, "/stage"), json!(["short"]));
    assert_mentions(&site.ok("show latest"), &["blind", "Stop counting, as bench: (7) shows"]);
}

#[test]
#[ignore = "needs git and make"]
fn init_writes_nothing_for_an_engine_that_does_not_build() {
    let site = Site::new();
    site.run("init").fails(1, &["repository"]);
    let repo = Repo::new(&site);
    site.write("repo/skill.h", "#error unfinished\n");
    repo.commit("Break it");
    repo.run("init").fails(1, &["unfinished", "--no-build"]);
    assert!(!site.path("repo/rokade.toml").exists());
    repo.run("init --no-build --option Noise=5").exits(0);
    assert_mentions(&site.read("repo/rokade.toml"), &["option = \"Noise=5\"", "[-3, 1]"]);
}

#[test]
#[ignore = "needs git and make"]
fn stages_follow_each_other_and_a_flag_wins_over_a_preset_and_that_over_the_games() {
    let site = Site::new();
    let repo = project(&site);
    let output = repo.run("test --cores 1 --gate --json").exits(0);
    assert_mentions(&output.stderr, &["main lacks 1 commit of random"]);
    let test = output.json();
    assert_eq!([&test[0]["branch"], &test[0]["verdict"]], ["main", "accepted"]);
    assert_eq!(stages(&test, "/stage"), json!(["short", "long"]));
    assert_eq!(stages(&test, "/players/0/limit/nodes"), json!([100, 200]));
    assert_eq!(stages(&test, "/project"), json!(["pawn", "pawn"]));
    assert_eq!(repo.builds(), 2);
    assert_mentions(&site.ok("wait 1"), &["the stage long is run 2"]);

    let nodes = |flags: &str| {
        let run = repo.run(&format!("{flags} --cores 1 --json")).exits(0).json();
        let run = run.pointer("/0/stages/0").unwrap_or(&run);
        json!([run["players"][0]["label"], run["players"][0]["limit"]["nodes"]])
    };
    assert_eq!(nodes("test --preset plain --max-pairs 1")[1], 50);
    assert_eq!(nodes("test --preset long --nodes 70 --max-pairs 1")[1], 70);
    assert_eq!(nodes("match --pairs 1 --preset long"), json!(["git:.#main", 200]));
    assert_eq!(nodes("sprt --max-pairs 1 --preset short")[1], 100);
    assert_eq!(nodes("match --pairs 1 --preset short --base git:.#random")[0], "git:.#main");
    assert_eq!(nodes("datagen --games 1 --preset short")[1], 100);
    assert_eq!(
        nodes("match --pairs 1 --preset short --dev textbook --base default"),
        json!(["textbook", 100])
    );
    site.write("repo/rokade.toml", "[games]\n\nnodse = 5\n");
    assert_eq!(nodes("match --pairs 1 --nodes 60 --dev textbook"), json!(["textbook", 60]));
    repo.run("test").fails(1, &["line 3", "`nodse`", "`nodes`"]);
}

#[test]
#[ignore = "needs git and make"]
fn a_branch_that_does_not_build_or_has_a_wrong_bench_plays_no_game() {
    let site = Site::new();
    let repo = project(&site);
    repo.branch("broken", "skill.h", "#error unfinished\n");
    repo.commit(&format!("Misstate it\n\nBench: {}", repo.bench() + 1));
    for (branch, cause) in [("broken", "unfinished"), ("main", "bench")] {
        for share in ["", "--share"] {
            let output = repo.run(&format!("test {branch} {share} --cores 1 --json")).exits(1);
            assert_eq!(stages(&output.json(), "/pairs"), json!([0]));
            assert_mentions(
                &site.ok(&format!("show {}", stages(&output.json(), "/id")[0])),
                &[cause],
            );
        }
    }
}

#[test]
#[ignore = "needs git and make"]
fn a_coordinator_that_is_killed_between_two_stages_starts_the_next_one_once() {
    let mut server = Server::with_pages("");
    let started = project(&server).run("test --preset plain,short,long --detach --json").exits(0);
    assert_mentions(&started.stderr, &[&server.page_url("/runs/1")]);
    let _worker =
        server.start(&format!("worker --server {} --cores 1 --allow-external", server.url));
    for stage in [1, 2] {
        let has_ended = "SELECT count(*) FROM runs WHERE id = ?1 AND ended_at IS NOT NULL";
        let database = server.database();
        wait_for("the stage's end", || {
            (database.query_row(has_ended, [stage], |row| row.get::<_, u32>(0)).ok()? > 0)
                .then_some(())
        });
        server.restart();
    }
    server.run("wait 1 --gate").exits(0);
    server.restart();
    let runs = server.json("runs");
    assert_eq!(column(&runs, "/stage"), json!(["long", "short", "plain"]));
    assert_eq!(column(&runs, "/verdict"), json!(["accepted", "accepted", "accepted"]));
}

#[test]
#[ignore = "needs git and make"]
fn a_commit_is_tuned_replayed_and_tested_again_with_other_bounds() {
    let server = Server::new();
    let repo = project(&server);
    let _worker =
        server.start(&format!("worker --server {} --cores 1 --allow-external", server.url));
    for place in ["--detach", "--cores 1"] {
        let tune =
            repo.run(&format!("tune --preset short --params noise --pairs 4 {place} --json"));
        let tune = server.wait(count(&tune.exits(0).json()["id"]));
        assert_eq!(column(&tune["tune"]["parameters"], "/name"), json!(["Noise"]));
    }
    assert_eq!(server.json("replay 2 3")["same"], true);
    repo.run("test --preset short --cores 1").exits(0);
    assert_eq!(server.json("replay 3 1")["same"], true);
    let again = server.play("rerun 3 --bounds -3,1 --max-pairs 2");
    assert_eq!(json!([again["sprt"]["bounds"], again["pairs"]]), json!([[-3.0, 1.0], 2]));
    server.run("rerun 2 --bounds 0,2").fails(2, &["has no test"]);
}

#[test]
fn a_result_is_written_as_other_communities_paste_it() {
    let site = Site::new();
    let run = site.play(&format!("sprt {STRONGER} --bounds 0,100"));
    let (games, wins) = (2 * count(&run["pairs"]), &run["wins"]);
    let openbench = site.ok("show 1 --format openbench");
    assert_mentions(
        &openbench,
        &["SPRT  | N=150 Threads=1", &format!("Games | N: {games} W: {wins} ")],
    );
    let fishtest = site.ok("show 1 --format fishtest");
    assert_mentions(
        &fishtest,
        &["(-2.94,2.94) <0.00,100.00>", &format!("Total: {games} W: {wins} ")],
    );
    assert_eq!(site.ok("show 1 --format rokade"), site.ok("show 1"));
    site.play("datagen --games 1 --nodes 50");
    site.run("show 2 --format fishtest").fails(2, &["is a datagen"]);
}

#[test]
#[ignore = "needs git and make"]
fn a_tune_takes_ten_thousand_options() {
    let site = Site::new();
    let repo = Repo::new(&site);
    let options = r#"{ for (int i = 0; i < 10000; i++) printf("option name P%d type spin default 50 min 0 max 100\n", i); puts("uciok"); }"#;
    let source = site.read("repo/pawn.c");
    let line = source.lines().find(|line| line.contains("id name Pawn")).unwrap();
    repo.branch("many", "pawn.c", &source.replace(line, options));
    let tune = site.play("tune --dev git:repo#many --params P* --pairs 3 --nodes 50");
    assert_eq!(
        (tune["tune"]["parameters"].as_array().unwrap().len(), count(&tune["pairs"])),
        (10_000, 3)
    );
}

#[test]
#[ignore = "needs git"]
fn a_git_run_has_its_diff_and_a_link_and_a_private_diff_is_kept_from_viewers() {
    let server = Server::new();
    let repo = project(&server);
    repo.git(&["remote", "add", "origin", "https://me:secret@github.com/me/pawn.git"]);
    repo.branch("odd", "skill.h", "#define SKILL 2 /* \u{1b}[2J */\n");
    for flags in ["", "--private-diff"] {
        repo.run(&format!("test odd --base main --detach {flags}")).exits(0);
    }
    let run = server.show(1);
    let [dev, base] = [0, 1].map(|at| text(&run["players"][at]["external"]["source"]["commit"]));
    assert_eq!(run["code_url"], format!("https://github.com/me/pawn/compare/{base}...{dev}"));
    let viewer = server.as_user("val", "viewer");
    let diff = server.ok(&format!("show 1 --diff {viewer}"));
    assert_mentions(
        &diff,
        &["--- a/skill.h\n+++ b/skill.h\n@@ ", r"+#define SKILL 2 /* \u{1b}[2J */"],
    );
    server.run(&format!("show 2 --diff {viewer}")).fails(1, &["a user's token"]);
    assert_eq!(server.ok("show 2 --diff"), diff);
    assert_mentions(&server.ok("spec 2"), &["private_diff = true"]);
    server
        .run(&format!("show {} --diff", server.submit(&format!("sprt {CLOSE}"))))
        .fails(1, &["no diff"]);
}

#[test]
#[ignore = "needs git"]
fn a_run_is_repeated_with_another_preset_where_there_is_no_checkout() {
    let server = Server::new();
    let repo = project(&server);
    let more = "[presets.odds]\nthreads = 2\ndev_nodes = 70\nbounds = [-5, 0]\nshare = true\nresign = 'off'\n\
                [presets.styled]\noption = 'Style=Wild'\n";
    server.write("repo/rokade.toml", format!("{PROJECT}{more}"));
    for preset in ["odds", "long"] {
        repo.run(&format!("test --preset {preset} --detach")).exits(0);
    }
    let conditions = |run: &Value| {
        ["players", "sprt", "resign", "draw", "seed", "shared"].map(|it| run[it].clone())
    };
    for (run, preset, like) in [(1, "long", 2), (2, "ODDS", 1)] {
        let again = server.json(&format!("rerun {run} --preset {preset} --detach"));
        assert_eq!(conditions(&again), conditions(&server.show(like)), "{preset}");
    }
    server.run("rerun 1 --preset styled").fails(2, &["short, long, plain, odds"]);
}
