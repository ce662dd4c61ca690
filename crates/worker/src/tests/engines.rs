use std::process::Command;

use super::*;

/// A script that runs `prelude`, and then the real engine, which is another of its files.
fn script(machine: &Machine, prelude: &str) -> ExternalEngine {
    PAWN.iter().for_each(|(name, text)| fs::write(machine.path(name), text).unwrap());
    let compiled =
        Command::new("cc").args(["-o", "pawn", "pawn.c"]).current_dir(&machine.0).status();
    assert!(compiled.unwrap().success());
    let file = machine.file("start.sh", format!("#!/bin/sh\n{prelude}\nexec ./pawn\n"));
    ExternalEngine {
        files: vec![machine.file("pawn", fs::read(machine.path("pawn")).unwrap())],
        env: [("HERE".to_owned(), machine.path("").display().to_string())].into(),
        ..ExternalEngine::new(Program::Binary(Binary { file, platform: None }))
    }
}

fn option(name: &str, value: &str) -> EngineOption {
    EngineOption { name: name.to_owned(), value: value.to_owned(), file: None }
}

#[tokio::test]
async fn nothing_is_run_unless_external_engines_are_allowed() {
    let machine = Machine::new();
    let mut worker = machine.worker_with(|config| config.allow_external = false);
    let failure = worker.play(job(1, &built(machine.source(&PAWN, COMPILE)))).await.unwrap_err();
    assert!(failure.error.contains("--allow-external") && machine.builds().is_empty());
}

#[tokio::test]
async fn an_engine_is_probed_once_and_then_kept_with_its_arguments_and_files() {
    let machine = Machine::new();
    let mut engine = script(&machine, r#"cat "$1" >> "$HERE/starts""#);
    engine.args.push("my notes".to_owned());
    engine.files.push(machine.file("my notes", "x"));
    let mut worker = machine.worker();
    for id in 1..=3 {
        let pair = worker.play(Job { id, ..job(1, &engine) }).await.unwrap();
        assert_eq!(pair.played.games.len(), 2);
    }
    assert_eq!(fs::read_to_string(machine.path("starts")).unwrap(), "xxxx");
}

#[tokio::test]
async fn an_option_gets_the_path_of_its_file() {
    let machine = Machine::new();
    let prelude = r#"read uci; echo "option name Net type string default none"; echo uciok
        while read -r command _ _ _ path; do
            [ "$command" = setoption ] && cd / && cat "$path" >&2 && echo " in ${path##*/}" >&2 && exit
            [ "$command" = isready ] && echo readyok
        done"#;
    let mut engine = script(&machine, prelude);
    let file = Some(machine.file("a.nnue", "weights"));
    engine.options.push(EngineOption { file, ..option("Net", "nets/a.nnue") });
    let failure = machine.worker().play(job(1, &engine)).await.unwrap_err();
    assert!(failure.log.contains("weights in a.nnue"), "{failure:?}");
}

#[tokio::test]
async fn a_bad_option_of_any_player_or_of_a_tune_is_a_failure_before_any_game() {
    let machine = Machine::new();
    let (mut engine, mut worker) = (script(&machine, ""), machine.worker());
    let mut tune = job(1, &engine);
    tune.conditions.tuned = vec!["Noise".to_owned()];
    tune.pairs[0].values = [vec![5.0], vec![5000.0]];
    let error = worker.play(tune).await.unwrap_err().error;
    assert!(error.starts_with("base: ") && error.contains("5000"), "{error}");

    let mut tournament = job(2, &engine);
    engine.options.push(option("Contempt", "1"));
    tournament.conditions.players.extend(job(2, &engine).conditions.players.pop());
    let error = worker.play(tournament).await.unwrap_err().error;
    assert!(error.contains("Contempt"), "{error}");
}

#[tokio::test]
async fn an_engine_that_starts_only_for_its_probe_is_a_failure_with_its_last_words() {
    let machine = Machine::new();
    let engine = script(&machine, "[ -f used ] && echo out of licences >&2 && exit 1; : > used");
    let failure = machine.worker().play(job(1, &engine)).await.unwrap_err();
    assert!(failure.log.contains("out of licences"), "{failure:?}");
}

#[tokio::test]
async fn a_transcript_shows_the_values_of_a_tune_and_a_single_game_is_one() {
    let machine = Machine::new();
    let mut job = job(4, &script(&machine, ""));
    (job.conditions.tuned, job.conditions.single_games) = (vec!["Noise".to_owned()], true);
    (job.pairs[0].index, job.pairs[0].values) = (9, [vec![31.0], vec![47.0]]);
    fs::create_dir(machine.path("uci")).unwrap();
    let mut worker = machine.worker_with(|config| config.transcripts = Some(machine.path("uci")));
    assert_eq!(worker.play(job).await.unwrap().played.games.len(), 1);
    let transcript = fs::read_to_string(machine.path("uci/run-4-pair-9.log")).unwrap();
    for part in ["Noise value 31", "Noise value 47", "bestmove"] {
        assert!(transcript.contains(part), "{part} in {transcript}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn with_affinity_the_engines_of_a_pair_have_one_cpu() {
    let machine = Machine::new();
    let engine = script(&machine, r#"grep Cpus_allowed_list /proc/$$/status > "$HERE/cpus""#);
    machine.worker_with(|config| config.affinity = true).play(job(1, &engine)).await.unwrap();
    let line = fs::read_to_string(machine.path("cpus")).unwrap();
    assert!(line.split_whitespace().nth(1).unwrap().parse::<usize>().is_ok(), "{line}");
}

#[tokio::test]
async fn a_default_hash_size_is_fitted_to_a_built_engine_and_a_given_one_is_not() {
    let machine = Machine::new();
    let narrow = r#"#!/bin/sh
        echo option name Hash type spin default 64 min 32 max 1024
        tee "$HERE/heard" | ./pawn | while read -r line; do
            case $line in *Hash*) ;; *) echo "$line"; esac
        done"#;
    let source = machine.source(&[("narrow", narrow)], r#"cp narrow "$EXE""#);
    let engine = ExternalEngine { program: built(source).program, ..script(&machine, "") };
    let mut worker = machine.worker();
    worker.play(job(1, &engine)).await.unwrap();
    assert!(fs::read_to_string(machine.path("heard")).unwrap().contains("Hash value 32"));
    let mut given = job(2, &engine);
    given.conditions.players[0].default_hash = false;
    assert!(worker.play(given).await.unwrap_err().error.ends_with("from 32 to 1024"));
}

#[tokio::test]
async fn what_the_engines_of_an_ended_run_wrote_is_removed_soon() {
    let machine = Machine::new();
    let prelude = r#"dd if=/dev/zero of=log bs=1024 count=2000 2>/dev/null; pwd > "$HERE/folder""#;
    let mut worker = machine.worker();
    worker.play(job(1, &script(&machine, prelude))).await.unwrap();
    let folder = fs::read_to_string(machine.path("folder")).unwrap();
    worker.until(|_| !Path::new(folder.trim()).exists()).await;
}

#[tokio::test]
async fn on_a_full_disk_the_files_of_other_runs_make_room() {
    let machine = Machine::new();
    let mut worker = machine.worker();
    worker.play(job(1, &script(&machine, r#"pwd > "$HERE/folder""#))).await.unwrap();
    let folder = fs::read_to_string(machine.path("folder")).unwrap();
    let unused = machine.cache().path(machine.file("old.nnue", "weights").digest);
    let complaint = "echo No space left on device; exit 1";
    let prelude =
        format!("if [ -e {:?} ] || [ -e {unused:?} ]; then {complaint}; fi", folder.trim());
    worker.play(job(2, &script(&machine, &prelude))).await.unwrap();
    let failure = worker.play(job(3, &script(&machine, complaint))).await.unwrap_err();
    assert!(failure.is_for_lack_of_space(), "{failure:?}");
}

#[tokio::test]
async fn a_built_engine_gets_the_file_of_its_commit_that_a_default_names() {
    let machine = Machine::new();
    let (outline, mut worker) = (script(&machine, ""), machine.worker());
    let cases = [
        ("net.nnue", "src/net.nnue", None, "committed"),
        ("\"./nets/a.dat\"", "nets/a.dat", None, "committed"),
        ("../nets/a.nnue", "nets/a.nnue", None, "committed"),
        ("nets\\Big.nnue", "src/nets/Big.nnue", None, "committed"),
        ("net.nnue", "src/net.nnue", Some("net.nnue"), "given"),
        ("embedded.nnue", "src/net.nnue", None, ""),
    ];
    for (run, (default, committed, network, loaded)) in (1..).zip(cases) {
        let program = format!(
            r#"#!/bin/sh
            echo 'option name Net type string default {default}'; net={default}
            while read -r line; do
                case $line in
                    "setoption name Net value "*) net=${{line#* value }}; continue;;
                    go*) echo "$(cat "$net" 2>/dev/null)" >> "$HERE/loaded-{run}";;
                esac
                echo "$line"
            done | ./pawn"#
        );
        let files = [("src/run", &*program), (committed, "committed")];
        let source = Source {
            folder: "src".to_owned(),
            network: network.map(|name| machine.file(name, "given")),
            ..machine.source(&files, r#"cp run "$EXE""#)
        };
        let engine = ExternalEngine { program: built(source).program, ..outline.clone() };
        worker.play(job(run, &engine)).await.unwrap();
        let all = fs::read_to_string(machine.path(&format!("loaded-{run}"))).unwrap();
        assert!(all.lines().all(|line| line == loaded), "{default}: {all}");
    }
}
