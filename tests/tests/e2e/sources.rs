//! What the client makes of `git:URL#REF`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

const REPOSITORIES: &str = r#"
    git() { command git -c user.name=me -c user.email=me@example.org -c protocol.file.allow=always "$@"; }
    git init -q -b main lib && git init -q -b main engine
    cp "$MOCK" lib/mock.c && git -C lib add . && git -C lib commit -qm Start
    cd engine && mkdir src
    echo "until [ -f '$PWD/../go' ]; do sleep 0.05; done; cc ../lib/mock.c -o \$EXE" > src/build.sh
    chmod +x src/build.sh && ln -s build.sh src/link
    echo 'src export-ignore' > .gitattributes
    git submodule -q add ../lib lib && git add . && git commit -qm Start -m 'Bench: 1,234' && git tag -am v1 v1
    echo more > README && git add . && git commit -qm 'Say more'
    cd .. && git clone -q engine copy
    git -C engine bundle create -q ../engine.bundle --all
"#;

fn server_with_repositories() -> Server {
    let server = Server::new();
    let mock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/arena/tests/mock_engine.c");
    let mut shell = Command::new("sh");
    shell.args(["-ec", REPOSITORIES]).env("MOCK", mock).current_dir(server.path(""));
    Process::start(&mut shell).finish().exits(0);
    server
}

fn source(run: &Value) -> Value {
    run["players"][0]["external"]["source"].clone()
}

#[test]
#[ignore = "needs git"]
fn a_commit_has_one_digest_however_it_is_reached() {
    let server = server_with_repositories();
    let pinned = |player: &str| {
        source(&server.json(&format!("match --pairs 1 --detach --dev git:{player}")))
    };
    let first = pinned("engine#HEAD~1");
    assert_eq!(first["bench"], 1234);
    let short = format!("copy#{:.8}", text(&first["commit"]));
    for player in ["engine#v1", "./engine/#main^", &short] {
        let other = pinned(player);
        assert_eq!([&other["commit"], &other["sha256"]], [&first["commit"], &first["sha256"]]);
    }
    let head = pinned("engine");
    assert!(head["bench"].is_null() && head["sha256"] != first["sha256"]);
    assert_eq!(pinned("engine --bench 5")["bench"], 5);

    let line = "match --pairs 1 --detach --json --dev git:.";
    let inside = Process::start(server.command(line).current_dir(server.path("engine/src")));
    assert_eq!(source(&inside.finish().exits(0).json())["sha256"], head["sha256"]);

    server.write("engine/README", "changed");
    let dirty = server.run("match --pairs 1 --detach --json --dev git:engine").exits(0);
    assert_mentions(&dirty.stderr, &["uncommitted changes"]);
    assert_eq!(source(&dirty.json()), head);
    let refused = |player: &str| server.run(&format!("match --pairs 1 --dev git:{player}"));
    refused("engine#nothing").fails(1, &["no branch, tag or commit `nothing`"]);
    refused("engine/src").fails(2, &["--build-folder src"]);
    // Like a remote host, a bundle is fetched from, and may not lead git to local submodules.
    refused("engine.bundle#main").fails(1, &["the submodule lib"]);
    let url = format!("https://me:s3cret@{}/engine.git", server.address());
    let mut offline = server.command(&format!("match --pairs 1 --dev git:{url}"));
    let said = Process::start(offline.env("GIT_ALLOW_PROTOCOL", "file")).finish().exits(1).stderr;
    assert!(said.contains("/engine.git") && !said.contains("s3cret"), "{said}");
}

#[test]
#[ignore = "needs git"]
fn submodules_links_and_ignored_exports_are_built_and_a_spec_pins_the_commit() {
    let server = server_with_repositories();
    let flags = "--base textbook --nodes 50 --seed 1 --build-folder src --build-command ./link";
    let mut playing = server.start_run(&format!("match --pairs 2 --dev git:engine {flags}"));
    playing.wait_for_log("Run 1 is building");
    server.write("go", "");
    let original = playing.finish().exits(0).json();
    assert_eq!(json!([original["pairs"], original["crashes"]]), json!([2, 0]));
    server.write("test.toml", server.ok("spec 1"));
    let mut pinned = source(&original);
    pinned["branch"] = Value::Null;
    assert_eq!(source(&server.play("submit test.toml")), pinned);

    std::fs::remove_dir_all(server.path("engine")).unwrap();
    server.run("submit test.toml").fails(2, &["--allow-external"]);
    assert_same_result(&server.play("submit test.toml --allow-external"), &original);
}

#[test]
#[ignore = "needs git"]
fn a_spec_with_another_commit_never_plays_the_pinned_one() {
    let server = server_with_repositories();
    let [old, new] = ["engine#v1", "engine#main"].map(|player| {
        source(&server.json(&format!("match --pairs 1 --detach --dev git:{player}")))
    });
    let player = |source: &Value| format!("#{}", text(&source["commit"]));
    server.write("test.toml", server.ok("spec 1").replace(&player(&old), &player(&new)));
    let edited = server.json("submit test.toml --detach");
    assert_eq!(source(&edited)["sha256"], new["sha256"]);
    assert!(text(&edited["players"][0]["label"]).ends_with(&player(&new)));

    std::fs::remove_dir_all(server.path("engine")).unwrap();
    server.write(
        "test.toml",
        server.ok("spec 1").replace(&player(&old), "#0123456789012345678901234567890123456789"),
    );
    server.run("submit test.toml --detach").fails(1, &["no such folder"]);
}

#[test]
#[ignore = "needs git"]
fn submodules_that_git_would_not_fetch_are_empty_folders_and_a_spec_keeps_a_default_hash() {
    let server = server_with_repositories();
    let script = r#"cd engine
        git config -f .gitmodules submodule.nets.path nets
        git config -f .gitmodules submodule.nets.url ../private
        git config -f .gitmodules submodule.nets.update none
        echo '[ -d nets ] && [ -d stray ] && sed "s/16 min 1 max 1024/4 min 1 max 8/" lib/mock.c > a.c && cc a.c -o $EXE' > make.sh
        git add .gitmodules make.sh
        for path in nets stray; do git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),$path"; done
        git -c user.name=me -c user.email=me@example.org commit -qm Links"#;
    let mut shell = Command::new("sh");
    Process::start(shell.args(["-ec", script]).current_dir(server.path(""))).finish().exits(0);
    let mut command = server.command("match --pairs 1 --nodes 50 --cores 1 --dev git:engine");
    let said = Process::start(command.args(["--build-command", "sh make.sh"])).finish().exits(0);
    assert_mentions(&said.stderr, &["submodule nets", "submodule stray", "no --base"]);

    server.write("test.toml", server.ok("spec 1"));
    assert_eq!(server.play("submit test.toml")["pairs"], 1);
}
