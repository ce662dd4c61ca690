use std::fs;

use super::*;
use crate::settings::{Conditions, ProgramSettings, definition};

fn flags() -> Command {
    <ProgramSettings as clap::Args>::augment_args(definition::<Conditions>())
}

fn settings(project: &Project, preset: Option<&str>) -> Result<String> {
    let all = project.layers(preset)?.concat();
    Ok(all.iter().map(|it| format!("{}={}", it.key, it.value)).collect::<Vec<_>>().join(" "))
}

fn error(text: &str) -> String {
    Project::parse(text, &flags()).err().expect(text).message
}

#[test]
fn other_spellings_give_the_same_settings() {
    for text in [
        "[games]\nbook_plies = 8\ndraw = '40,8,10'\noption = ['Hash=16', 'A=1']\n[presets.a-b]\ntc = '8'",
        "[Games]\nBook-Plies = '8'\n\nDRAW = [40, 8, 10]\noption = { hash = 16, A = 1 }\n[PRESETS.A_b]\ntc = 8",
    ] {
        let project = Project::parse(text, &flags()).unwrap();
        let expected = "book-plies=8 draw=40,8,10 hash=16 option=A=1 tc=8";
        assert_eq!(settings(&project, Some("a-b")).unwrap(), expected);
    }
}

#[test]
fn false_turns_an_adjudication_off() {
    let project = Project::parse("[games]\nresign = false", &flags()).unwrap();
    assert_eq!(settings(&project, None).unwrap(), "resign=off");
}

#[test]
fn a_fault_is_given_with_its_line() {
    for (text, expected) in [
        ("[games]\n\nhsah = 16", "line 3: `hsah` is not a key; the nearest is `hash`"),
        (
            "[engine]\nbuild_dir = 'src'",
            "line 2: `build_dir` is not a key; the nearest is `build_folder`",
        ),
        ("stage = ['a']", "line 1: `stage` is not a key; the nearest is `stages`"),
        ("tc = '8'", "line 1: `tc` belongs under"),
        ("[presets.a]\ntc = 'soon'", "line 2: `soon` will not do for tc"),
        ("[presets.a]\ntc = '8'\nnodes = 5", "line 3: `nodes` cannot go with `tc`"),
        ("[games]\nhash = 1\nHASH = 2", "line 3: `HASH` repeats line 2"),
        ("\nstages = ['b']\n[presets.a]", "line 2: there is no preset \"b\""),
        ("[presets]\ntc = '8'", "line 2: expected a table"),
        ("novelty = 1\nformat = 2", "line 2: format 2 is that of a newer Rokade"),
        ("name = 'a'\n[games", "line 2: "),
        ("[games]\ntime_control = '8'", "line 2: `time_control` is not a key; the nearest is `tc`"),
        (
            "[games]\ntc = 8+0.08",
            "line 2: invalid float, expected nothing; a value such as \"8+0.08\" needs",
        ),
        ("[games]\nno_verify = true", "line 2: `no_verify` is no key of this table"),
    ] {
        assert!(error(text).starts_with(expected), "{}", error(text));
    }
}

#[test]
fn no_table_says_where_the_coordinator_is() {
    for table in ["", "[engine]", "[games]", "[presets.a]"] {
        for key in ["server", "token", "Pin", "ca", "plaintext", "data"] {
            assert!(error(&format!("{table}\n{key} = 'x'")).contains("each user's own choice"));
        }
    }
}

#[cfg(unix)]
#[test]
fn only_the_repositorys_files_and_networks_are_sent() {
    let home = tempfile::tempdir().unwrap();
    let top = home.path().join("engine");
    [".git", "data"].iter().for_each(|it| fs::create_dir_all(top.join(it)).unwrap());
    for name in [
        "secret",
        "wallet.bin",
        "big.nnue",
        "engine/small",
        "engine/net.bin",
        "engine/.env",
        "engine/data/a",
        "engine/.git/config",
    ] {
        fs::write(home.path().join(name), "x").unwrap();
    }
    std::os::unix::fs::symlink("../secret", top.join("link.nnue")).unwrap();
    let read = |setting: &str| {
        fs::write(top.join(FILE_NAME), format!("[engine]\n{setting}")).unwrap();
        settings(
            &Project::open(&top, &["small".into(), "data/a".into(), "link.nnue".into()], &flags())?,
            None,
        )
    };
    for path in ["../secret", "../wallet.bin", "link.nnue", ".env", ".git/config"] {
        for setting in ["network = 'PATH'", "file = ['PATH']", "option = { A = 'PATH' }"] {
            let error = read(&setting.replace("PATH", path)).unwrap_err().message;
            assert!(error.contains("line 2") && error.contains("not committed"), "{error}");
        }
    }
    assert!(read("file = '.'").is_err() && read("file = 'data'").is_ok());
    fs::write(top.join("data/key"), "x").unwrap();
    assert!(read("file = 'data'").is_err());
    for path in ["small", "net.bin", "../big.nnue"] {
        let expected = format!("network={}", top.join(path).display());
        assert_eq!(read(&format!("network = '{path}'")).unwrap(), expected);
    }
}

#[test]
fn the_likeliest_build_comes_first() {
    let files = ["docs/Makefile", "Weiss/makefile", "src/Makefile", "src/main.c", "a/b/Cargo.toml"];
    assert_eq!(build_folders(&files.map(String::from)), ["src", "Weiss", "a/b"]);
}
