//! Branches that share their games.

use serde_json::{Value, json};

use crate::batch::column;
use crate::harness::*;

/// An engine that plays at random, with a file for each of four changes.
fn project(site: &Site) -> Repo<'_> {
    let repo = Repo::new(site);
    let parts = ["A", "B", "C", "D"];
    parts.iter().for_each(|it| site.write(&format!("repo/{it}.h"), format!("#define {it} 0\n")));
    let includes = parts.map(|it| format!("#include \"{it}.h\"\n")).concat();
    site.write("repo/skill.h", includes + "#define SKILL (A + B + C + D)\n");
    site.write(
        "repo/rokade.toml",
        "stages = ['short', 'long']\n[games]\nnodes = 60\nbounds = [0, 100]\nseed = 1\n\
         resign = 'off'\ndraw = 'off'\n[presets.short]\nshare = true\n[presets.long]\nshare = true\n",
    );
    repo.commit("Split the skill");
    repo
}

fn outcomes(test: &Value) -> Vec<&str> {
    let outcome = |branch| {
        let last = Value::as_array(branch).unwrap().last().unwrap();
        last["verdict"].as_str().unwrap_or_else(|| text(&last["state"]))
    };
    test.as_array().unwrap().iter().map(|branch| outcome(&branch["stages"])).collect()
}

#[test]
#[ignore = "needs git and make"]
fn a_conflict_a_broken_build_or_a_crash_costs_no_other_branch_its_verdict() {
    let site = Site::new();
    let repo = project(&site);
    repo.branch("good", "A.h", "#define A 100\nint twice(void) { return 1; }\n");
    repo.branch("rival", "A.h", "#define A 90\n");
    repo.branch("clash", "B.h", "#define B 100\nint twice(void) { return 2; }\n");
    repo.branch("bad", "C.h", "#define C -30\n");
    repo.branch("broken", "D.h", "#error unfinished\n");
    repo.branch("crash", "D.h", "#define D (p->ply > 6 ? abort(), 0 : 0)\n");
    let output = repo.run("test good rival clash bad broken crash --cores 1 --json").exits(1);
    let test = output.json();
    assert_eq!(
        column(&test, "/branch"),
        json!(["good", "rival", "clash", "bad", "broken", "crash"])
    );
    assert_eq!(
        outcomes(&test)[..5],
        ["accepted", "accepted", "accepted", "rejected", "failed"],
        "{}",
        output.stderr
    );
    assert!(["rejected", "failed"].contains(&outcomes(&test)[5]));
    for accepted in 0..3 {
        let [short, long] = [0, 1].map(|at| &test[accepted]["stages"][at]);
        assert!(short["shared"].is_object() && long["shared"].is_null(), "{test}");
        assert_eq!(long["crashes"], 0);
    }
    let shared = &test[3]["stages"][0];
    assert!(count(&shared["shared"]["others"]) > 0, "{shared}");
    for pair in 0..4 {
        let replay = site.json(&format!("replay {} {pair} --allow-external", shared["id"]));
        assert_eq!(replay["same"], true);
    }
}

#[test]
#[ignore = "needs git and make"]
fn the_branches_of_two_people_share_games_and_a_sole_stage_is_confirmed() {
    let server = Server::new();
    let repo = project(&server);
    repo.branch("good", "A.h", "#define A 100\n");
    repo.branch("bad", "B.h", "#define B -30\n");
    let _worker =
        server.start(&format!("worker --server {} --cores 1 --allow-external", server.url));
    wait_for("the worker", || server.json("workers").get(0).cloned());
    server.write("hook.sh", "while [ ! -e go ]; do sleep 0.05; done");
    let ids = [("ada", "good"), ("bob", "bad")].map(|(user, branch)| {
        let access =
            format!("--server {} --token {}", server.url, server.create_token(user, "user"));
        let test = repo.run(&format!("test {branch} --preset short --detach --json {access}"));
        count(&test.exits(0).json()[0]["stages"][0]["id"])
    });
    server.write("go", "");
    let test = server.json(&format!("wait {} {}", ids[0], ids[1]));
    assert_eq!(outcomes(&test), ["accepted", "rejected"]);
    assert_eq!(column(&test, "/stages/0/shared/others"), json!([1, 1]));
    assert!(test[0]["stages"][1]["id"].is_u64() && test[0]["stages"][1]["shared"].is_null());
}

#[test]
#[ignore = "needs git and make"]
fn interrupted_branches_are_resumed_together() {
    let site = Site::new();
    let repo = project(&site);
    repo.branch("good", "A.h", "#define A 100\n");
    repo.branch("bad", "B.h", "#define B -30\n");
    site.write("hook.sh", "sleep 600");
    let mut test = repo.start("test good bad --cores 1");
    test.wait_for("a build", |_| (repo.builds() > 0).then_some(()));
    test.signal(libc::SIGINT);
    let said = test.finish().exits(130).stderr;
    let advice = said.split('`').find_map(|part| part.strip_prefix("rokade resume ")).expect(&said);
    site.write("hook.sh", "");
    assert_eq!(outcomes(&site.play(&format!("resume {advice}"))), ["accepted", "rejected"]);
}

#[test]
#[ignore = "needs git and make"]
fn two_branches_that_crash_only_together_both_get_their_verdicts() {
    let site = Site::new();
    let repo = project(&site);
    repo.branch("one", "A.h", "#define A 100\n#define ONE\n");
    let crashing =
        "#ifdef ONE\n#define B (p->ply > 6 ? abort(), 0 : 0)\n#else\n#define B 100\n#endif\n";
    repo.branch("other", "B.h", crashing);
    let test = repo.run("test one other --preset short --bounds 0,40 --cores 1 --gate --json");
    let test = test.exits(0).json();
    assert_eq!(outcomes(&test), ["accepted", "accepted"]);
    let firsts = column(&test, "/stages/0");
    let alone = firsts.as_array().unwrap().iter().find(|run| run["shared"].is_null());
    assert_eq!(alone.expect("one has left the pool")["crashes"], 0);
}

#[test]
#[ignore = "needs git and make"]
fn a_shared_stage_that_is_played_again_by_itself_is_confirmed() {
    let site = Site::new();
    let repo = project(&site);
    repo.branch("good", "A.h", "#define A 100\n");
    repo.run("test good --max-pairs 1 --cores 1").exits(0);
    assert_eq!(site.play("rerun 1")["shared"]["verify"], true);
}
