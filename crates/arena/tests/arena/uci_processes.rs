//! The life and death of engines' processes.

use std::process::{Command, Stdio};
use std::{env, thread};

use rokade_arena::{PlayError, Table};
use rokade_chess::Game;
use rokade_engine::Control;

use crate::mock::{Log, NODES, clock, engine, mock, play, setup, wait_until, with, wrapped};

/// A process that is dead may wait a long time to be reaped.
fn is_running(id: &str) -> bool {
    let state = match std::fs::read_to_string(format!("/proc/{id}/stat")) {
        Ok(stat) => stat.rsplit(") ").next().unwrap().as_bytes().to_vec(),
        Err(_) if cfg!(target_os = "linux") => return false,
        Err(_) => Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout,
    };
    state.first().is_some_and(|&state| state != b'Z')
}

fn assert_all_end(log: &Log, count: usize) {
    let ids = log.after("started ");
    assert_eq!(ids.len(), count);
    wait_until("the engines are gone", || !ids.iter().any(|id| is_running(id)));
}

#[test]
fn processes_are_reused_whoever_sits_where_and_are_killed_with_the_table() {
    let (log, mut table) = (Log::new(), Table::new());
    let (one, other) = (mock(&[&log.arg(), "one"], NODES), mock(&[&log.arg(), "other"], NODES));
    for players in [[&one, &other], [&other, &one], [&other, &one]] {
        table.play_pair(&setup(players, &Game::default()), &Control::default()).unwrap();
    }
    assert_eq!(log.after("ucinewgame").len(), 12);
    assert_eq!(log.after("setoption").len(), 4);
    assert!(log.after("started ").iter().all(|id| is_running(id)));
    drop(table);
    assert_all_end(&log, 2);
}

#[test]
fn only_changed_options_are_sent_and_a_default_takes_a_restart() {
    let (log, mut table, opponent) = (Log::new(), Table::new(), mock(&[], NODES));
    let plain = mock(&[&log.arg()], NODES);
    for greed in ["10", "90", "90"] {
        play(&mut table, [&with(&plain, &[("Greed", greed), ("Random Seed", "3")]), &opponent]);
    }
    let sent = ["Greed value 10", "Random Seed value 3", "Greed value 90"];
    assert_eq!(log.after("setoption name ")[2..], sent);
    assert_eq!(log.after("started").len(), 1);

    let game = play(&mut table, [&plain, &opponent]);
    assert!(game.same_play(&play(&mut Table::new(), [&opponent, &opponent])));
    assert_eq!(log.after("started").len(), 2);
}

#[test]
fn an_engine_that_died_between_games_is_restarted_without_a_forfeit() {
    let (quitter, mut table) = (mock(&["fault=quit"], NODES), Table::new());
    for _ in 0..2 {
        assert_eq!(play(&mut table, [&quitter, &mock(&["fault=exit"], NODES)]).moves.len(), 1);
    }
}

#[test]
fn a_silent_search_shows_progress_and_can_be_cancelled() {
    let (log, control, mut table) = (Log::new(), Control::default(), Table::new());
    let stuck = wrapped(&format!("$0 fault=hang '{}'; true", log.arg()), clock("3600"));
    let opening = Game::default();
    thread::scope(|scope| {
        let playing = scope.spawn(|| table.play_game(&setup([&stuck; 2], &opening), &control));
        wait_until("it searches", || !log.after("go").is_empty());
        let before = control.nodes();
        wait_until("there is progress", || control.nodes() > before + 2);
        control.stop();
        assert!(matches!(playing.join().unwrap(), Err(PlayError::Cancelled)));
    });
    let searcher = &log.after("started ")[0];
    wait_until("the search has ended", || !is_running(searcher));
}

#[test]
fn an_engine_outlives_the_thread_that_started_it() {
    let (log, mut table) = (Log::new(), Table::new());
    let player = mock(&[&log.arg()], NODES);
    for _ in 0..2 {
        thread::scope(|scope| scope.spawn(|| play(&mut table, [&player; 2])).join().unwrap());
    }
    assert_eq!(log.after("started").len(), 2);
}

/// Runs itself in a second process, which plays the worker.
#[test]
fn no_engine_outlives_a_killed_worker() {
    if let Ok(script) = env::var("STUCK_ENGINE") {
        play(&mut Table::new(), [&wrapped(&script, clock("3600")); 2]);
    }
    let mut wrappers = vec!["exec", "trap '' HUP TERM;"];
    wrappers.extend(cfg!(target_os = "linux").then_some("exec timeout 3600"));
    wrappers.extend(cfg!(target_os = "linux").then_some("setsid -w"));
    for wrapper in wrappers {
        let log = Log::new();
        let mut worker = Command::new(env::current_exe().unwrap())
            .arg("no_engine_outlives_a_killed_worker")
            .env("STUCK_ENGINE", format!("{wrapper} $0 fault=hang '{}'; true", log.arg()))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("it searches", || !log.after("go").is_empty());
        worker.kill().unwrap();
        worker.wait().unwrap();
        assert_all_end(&log, 2);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_ends_with_the_program_that_started_it_and_with_no_other() {
    let start = |log: &Log| {
        let script = r#"(setsid sh -c 'echo started $$ > "$0"; exec sleep 600' "$0" &); read end"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).arg(log.path()).stdin(Stdio::piped());
        let child = rokade_arena::GuardedChild::spawn(&mut shell).unwrap();
        wait_until("it has started", || !log.after("started ").is_empty());
        child
    };
    let logs = [Log::new(), Log::new()];
    let [mut ending, dropped] = logs.each_ref().map(start);
    ending.wait().unwrap();
    assert_all_end(&logs[0], 1);
    assert!(is_running(&logs[1].after("started ")[0]));
    drop(dropped);
    assert_all_end(&logs[1], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_engines_memory_is_that_of_its_processes_and_of_a_hash_table_yet_to_be_filled() {
    let player = rokade_arena::Player { hash_mb: 64, ..wrapped("$0 ballast=80; true", NODES) };
    let memory_mb = rokade_arena::try_out(&player, false, &Control::default()).unwrap().memory_mb;
    // The engine's own default of 16 MB is taken to be part of what it has at the start.
    assert!((80 - 16 + 64..150).contains(&memory_mb), "{memory_mb}");
}

#[test]
fn an_engine_gets_its_own_folder_and_variables_and_no_others_of_ours() {
    let (log, folder) = (Log::new(), tempfile::tempdir().unwrap());
    let script = format!("env > '{}'; touch here; exec $0", log.path().display());
    let mut player = wrapped(&script, NODES);
    engine(&mut player).env = vec![("NET".into(), "big one".into())];
    engine(&mut player).folder = folder.path().to_owned();
    play(&mut Table::new(), [&player, &mock(&[], NODES)]);
    assert_eq!(log.after("NET="), ["big one"]);
    assert_eq!(log.after("PATH="), [env::var("PATH").unwrap()]);
    // Cargo gives its tests several of these.
    assert_eq!(log.after("CARGO"), [""; 0]);
    assert!(folder.path().join("here").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_is_still_open_for_writing_starts_once_it_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("engine");
    std::fs::copy(&*crate::mock::PROGRAM, &program).unwrap();
    let writer = std::fs::OpenOptions::new().append(true).open(&program).unwrap();
    let player = crate::mock::uci(&program, &[], NODES);
    let probing = thread::spawn(move || rokade_arena::probe(&player, &Control::default()));
    thread::sleep(std::time::Duration::from_millis(100));
    drop(writer);
    assert_eq!(probing.join().unwrap().unwrap().name, "Mock");
}

#[test]
#[cfg(target_os = "linux")]
fn a_pinned_table_keeps_its_engines_on_their_cpu_and_frees_its_thread() {
    let cpus = |process: &str| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
        list.unwrap().trim().to_owned()
    };
    let (log, mut table, all) = (Log::new(), Table::new(), cpus("thread-self"));
    let (player, last) = (mock(&[&log.arg()], NODES), all.rsplit(['-', ',']).next().unwrap());
    for (pins, expected) in [(vec![last.parse().unwrap(), usize::MAX], last), (vec![], &all)] {
        table.pin(&pins);
        play(&mut table, [&player; 2]);
        assert_eq!(cpus(log.after("started ").last().unwrap()), expected);
        assert_eq!(cpus("thread-self"), all);
    }
}
