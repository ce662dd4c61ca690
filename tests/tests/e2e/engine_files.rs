//! Engines that need more than their program, or less than our defaults.

use serde_json::json;

use crate::external::bring_mock;
use crate::harness::*;

const GAMES: &str = "--nodes 50 --pairs 1 --seed 1";

/// Writes a file, with its folders.
fn put(site: &Site, name: &str, text: &str) {
    std::fs::create_dir_all(site.path(name).parent().unwrap()).unwrap();
    site.write(name, text);
}

/// The mock engine behind a script that declares one option, and first runs `prelude`.
fn declaring(option: &str, prelude: &str) -> String {
    format!("#!/bin/sh\n{prelude}\necho option name {option}\nexec ./mock options=none\n")
}

#[test]
fn a_folder_keeps_its_shape_through_a_spec_a_rerun_and_a_replay() {
    let (here, there) = (Site::new(), Site::new());
    for site in [&here, &there] {
        put(
            site,
            "app/bin/run",
            "#!/bin/sh\ncd \"${0%/*}/../lib\" && [ -f empty ] && exec ./mock\n",
        );
        put(site, "app/lib/empty", "");
        bring_mock(site);
        std::fs::rename(site.path("mock"), site.path("app/lib/mock")).unwrap();
    }
    let line = format!("match --dev uci:app/bin/run --base textbook {GAMES}");
    here.run(&line).fails(1, &["before it said uciok", "--file"]);
    let original = here.play(&format!("{line} --file app"));
    assert_eq!(json!([original["pairs"], original["crashes"]]), json!([1, 0]));
    let spec = here.ok("spec 1");
    there.write("test.toml", &spec);
    assert_same_result(&there.play("submit test.toml"), &original);
    assert_eq!(there.show(1)["players"][0]["external"], here.show(1)["players"][0]["external"]);

    std::fs::remove_dir_all(here.path("app")).unwrap();
    here.write("test.toml", &spec);
    assert_same_result(&here.play("submit test.toml --allow-external"), &original);
    assert_same_result(&here.play("rerun 1 --seed 1"), &original);
    assert_eq!(here.json("replay 1 0")["same"], true);
    here.write("test.toml", spec.replace("app/lib/empty", "app/../../empty"));
    here.run("submit test.toml --allow-external").fails(1, &["is not the name of a file"]);
}

#[test]
fn each_program_gets_the_network_beside_it_and_other_files_are_warned_of() {
    let server = Server::new();
    bring_mock(&server);
    for side in ["new", "old"] {
        let script = declaring("EvalFile type string default nets/a.nnue", ": small.nn");
        put(&server, &format!("{side}/engine"), &script);
        put(&server, &format!("{side}/nets/a.nnue"), side);
    }
    put(&server, "new/small.nn", "");
    put(&server, "style.ini", "");
    let players = "--dev uci:new/engine --base uci:old/engine --file mock --arg --style=style.ini";
    let said = server.run(&format!("match --detach {players} {GAMES}")).exits(0).stderr;
    assert_mentions(&said, &["a.nnue goes to the workers", "new/small.nn", "--file style.ini"]);
    assert!(!said.contains("the same program"), "{said}");
    for (at, side) in ["new", "old"].into_iter().enumerate() {
        let file = &server.show(1)["players"][at]["external"]["files"][1];
        assert_eq!(file["name"], "nets/a.nnue");
        assert_eq!(file["sha256"], rokade_arena::Digest::of(side.as_bytes()).to_string());
    }
}

#[test]
fn a_run_records_the_default_hash_size_that_its_engine_takes() {
    let site = Site::new();
    bring_mock(&site);
    site.write("small", declaring("Hash type spin default 4 min 1 max 8", ""));
    let line = format!("match --dev uci:./small --file mock --base textbook {GAMES}");
    assert_eq!(site.play(&line)["players"][0]["hash_mb"], 8);
    assert_eq!(site.play("rerun 1")["players"][0]["hash_mb"], 8);
    site.run(&format!("{line} --hash 16")).fails(1, &["Hash", "from 1 to 8"]);
}

#[test]
fn an_external_dev_with_no_base_is_warned_of() {
    let server = Server::new();
    bring_mock(&server);
    server.write("test.toml", "[sprt]\n[dev]\nplayer = 'uci:mock'\n");
    for (line, warns) in [
        ("sprt --dev uci:./mock", true),
        ("submit test.toml", true),
        ("sprt --dev uci:./mock --base baseline", false),
        ("sprt --dev textbook", false),
    ] {
        let said = server.run(&format!("{line} --detach")).exits(0).stderr;
        assert_eq!(said.contains("plays Rokade's embedded engine"), warns, "{line}: {said}");
    }
}

#[test]
fn a_default_names_its_file_in_quotes_or_with_backslashes_too() {
    let server = Server::new();
    bring_mock(&server);
    put(&server, "nets/a.nnue", "weights");
    put(&server, "nets/Big.nnue", "weights");
    for (default, told) in [
        (r#""nets/a.nnue""#, "a.nnue goes to the workers"),
        (r"nets\Big.nnue", "names a file only on Windows"),
    ] {
        server.write("engine", declaring(&format!("EvalFile type string default '{default}'"), ""));
        let line = format!("match --detach --dev uci:./engine --file mock --base textbook {GAMES}");
        assert_mentions(&server.run(&line).exits(0).stderr, &[told]);
    }
}

#[test]
fn a_hash_in_bytes_is_left_alone_unless_a_size_is_given() {
    let site = Site::new();
    bring_mock(&site);
    site.write("bytes", declaring("Hash type spin default 1048576 min 1048576 max 99999999", ""));
    let line = format!("match --dev uci:./bytes --file mock --base textbook {GAMES}");
    assert_eq!(site.play(&line)["pairs"], 1);
    assert_eq!(site.play("rerun 1")["pairs"], 1);
    site.run(&format!("{line} --hash 16")).fails(1, &["Hash set to 16", "does not count MB"]);
}

#[test]
fn an_engine_that_crashes_in_every_game_gets_a_hint_at_its_files() {
    let site = Site::new();
    bring_mock(&site);
    let lazy = "#!/bin/sh\nwhile read -r command _; do case $command in
        uci) echo uciok;; isready) echo readyok;; go) exit 1;; esac; done\n";
    site.write("lazy", lazy);
    for (run, players, hinted) in [
        (1, "--dev uci:./lazy --base textbook", true),
        (2, "--dev uci:./lazy --base uci:./lazy", true),
        (3, "--dev uci:./mock --base textbook", false),
    ] {
        site.play(&format!("match {players} {GAMES}"));
        assert_eq!(site.ok(&format!("show {run}")).contains("with --file"), hinted, "{players}");
    }
}
