//! Local runs that are interrupted, and commands that share a data folder.

use crate::harness::*;

/// Resumes run 1 for a while, and holds all of it against an undisturbed run.
fn assert_resumes(site: &Site) {
    assert_eq!(site.show(1)["state"], "paused");
    assert!(!site.games(1).is_empty());
    let resumed = site.start_run("resume 1");
    assert_goes_on(site, 1, resumed);
}

fn assert_goes_on(site: &Site, run: u64, playing: Process) {
    site.wait_for_progress(run);
    site.ok(&format!("stop {run}"));
    assert_eq!(playing.finish().exits(0).json()["state"], "stopped");
    site.assert_begins_as(run, CLOSE);
}

#[test]
fn ctrl_c_pauses_a_run_says_how_to_go_on_and_loses_nothing() {
    let site = Site::new();
    let mut playing = site.start_run(&format!("{ENDLESS} {CLOSE}"));
    site.wait_for_progress(1);
    let counted = site.pairs(1);
    playing.signal(libc::SIGINT);
    let output = playing.finish().exits(130);
    assert_mentions(&output.stderr, &["rokade resume 1"]);
    assert!(count(&output.json()["pairs"]) >= counted);
    assert_same_result(&output.json(), &site.show(1));
    assert_resumes(&site);
}

#[test]
fn sigkill_leaves_a_run_paused_and_loses_nothing_that_was_counted() {
    let site = Site::new();
    let mut playing = site.start_run(&format!("{ENDLESS} {CLOSE}"));
    site.wait_for_progress(1);
    let counted = site.pairs(1);
    playing.kill();
    assert!(site.pairs(1) >= counted);
    assert_resumes(&site);
}

#[test]
fn a_second_command_takes_the_folder_over_however_the_holder_exits() {
    for killed in [false, true] {
        let site = Site::new();
        let mut holder = site.start_run(&format!("{ENDLESS} {STRONGER}"));
        let guest = site.start_run(&format!("{ENDLESS} {CLOSE}"));
        site.wait_for_progress(2);
        if killed {
            holder.kill();
        } else {
            site.ok("stop 1");
            holder.finish().exits(0);
        }
        assert_goes_on(&site, 2, guest);
        assert_eq!(site.show(1)["state"], if killed { "paused" } else { "stopped" });
    }
}

#[test]
fn serve_takes_the_folder_from_a_command_whose_run_goes_on_through_and_after_it() {
    let site = Site::new();
    let playing = site.start_run(&format!("{ENDLESS} {CLOSE}"));
    site.wait_for_progress(1);
    let mut server = Server::on(site, "");
    server.wait_for_progress(1);
    assert_eq!(server.submit(&format!("{ENDLESS} {STRONGER}")), 2);
    server.wait_for_progress(1);

    server.process.signal(libc::SIGTERM);
    assert!(wait_for("its end", || server.process.child.try_wait().unwrap()).success());
    assert_goes_on(&server, 1, playing);
    assert_eq!(server.pairs(2), 0, "a command's cores are for its own run only");
}

#[test]
fn commands_that_start_at_once_on_a_new_folder_all_succeed() {
    let (site, line) = (Site::new(), format!("match --pairs 4 {CLOSE} --cores 1 --json"));
    let all: Vec<_> = (0..4).map(|_| site.start(&line)).collect();
    let runs: Vec<_> = all.into_iter().map(|process| process.finish().exits(0).json()).collect();
    runs.iter().for_each(|run| assert_same_result(run, &runs[0]));
    assert_eq!(site.json("runs").as_array().unwrap().len(), 4);
}

#[test]
fn waiting_for_a_run_whose_command_was_killed_fails_instead_of_hanging() {
    let site = Site::new();
    site.start_run(&format!("{ENDLESS} {CLOSE}")).kill();
    site.run("wait 1").fails(1, &["interrupted", "rokade resume 1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_leaves_no_temporary_file_and_still_ends_the_command() {
    use std::os::unix::process::ExitStatusExt;

    // It takes the connection and never answers, so the command waits with its file open.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let flags = format!("--server http://{} --token rk", silent.local_addr().unwrap());
    let site = crate::harness::Site::launched_by("env --default-signal TMPDIR=out");
    std::fs::create_dir(site.path("out")).unwrap();
    site.write("mute", "#!/bin/sh\nexec cat >/dev/null\n");
    let files = || std::fs::read_dir(site.path("out")).unwrap().count();
    for (line, signal) in [
        ("backup out/copy.db", libc::SIGINT),
        ("backup out/copy.db", libc::SIGHUP),
        ("match --dev uci:./mute --base default --pairs 1", libc::SIGTERM),
    ] {
        let mut command = site.start(&format!("{line} {flags}"));
        command.wait_for("a temporary file", |_| (files() > 0).then_some(()));
        command.signal(signal);
        assert_eq!((command.finish().status.signal(), files()), (Some(signal), 0), "{line}");
    }
}
