//! Processes that die, and a disk that fills.

use std::process::Command;

use tonic::Code;

use crate::harness::*;

#[test]
fn under_repeated_sigkill_runs_have_the_games_and_verdict_of_calm_ones() {
    let (mut server, test) =
        (Server::with("--lease-timeout 5"), format!("sprt {STRONGER} --bounds 0,10"));
    // The match keeps every kill among games, however soon the test ends.
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    server.submit(&test);
    let names = ["one", "two"];
    let mut workers = names.map(|name| server.start_worker(name));
    for round in 0..6 {
        server.wait_for_progress(1);
        if round % 3 != 0 {
            workers[round % 2].kill();
            workers[round % 2] = server.start_worker(names[round % 2]);
        }
        if round % 3 != 1 {
            let counted = server.pairs(1);
            server.restart();
            assert!(server.pairs(1) >= counted);
        }
    }
    server.wait_for_progress(1);
    server.ok("stop 1");
    assert_eq!(server.wait(2)["verdict"], "accepted");
    drop(workers);
    server.assert_begins_as(1, CLOSE);
    server.assert_plays_as(2, &test);
}

#[test]
fn a_remote_wait_rides_out_a_restart() {
    let (mut server, elsewhere) = (Server::new(), Site::new());
    server.submit(&format!("match --pairs 2 {CLOSE}"));
    let token = server.create_token("watcher", "viewer");
    let mut waiting =
        elsewhere.start(&format!("wait 1 --json --server {} --token {token}", server.url));
    waiting.wait_for_log("waiting for a worker");
    server.process.kill();
    waiting.wait_for_log("trying again");
    server.restart();
    let _worker = server.start_worker("one");
    assert_eq!(waiting.finish().exits(0).json()["pairs"], 2);
}

#[test]
fn a_crowd_that_connects_at_once_is_all_let_in() {
    let server = Server::new();
    let crowd: Vec<_> = std::thread::scope(|scope| {
        let server = &server;
        let join = |n| scope.spawn(move || server.scripted(&format!("w{n}"), 1));
        let joining: Vec<_> = (0..100).map(join).collect();
        server.ok("runs");
        joining.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(server.json("workers").as_array().unwrap().len(), crowd.len());
}

#[test]
fn every_file_is_written_by_the_time_that_any_port_opens() {
    let (site, [grpc, health, http]) = (Site::new(), [(); 3].map(|()| free_address()));
    let ports = format!("--listen {grpc} --health {health} --http {http}");
    let _serving = site.start(&format!("serve {ports} --join-file join"));
    let is_open = |port| std::net::TcpStream::connect(port).is_ok();
    wait_for("a port", || (0..1000).find(|_| [grpc, health, http].into_iter().any(is_open)));
    for file in ["data/endpoint.json", "data/admin.token", "data/worker.token", "join"] {
        assert!(site.path(file).exists(), "{file}");
    }
}

#[test]
fn a_second_serve_cannot_open_the_folder() {
    let server = Server::new();
    server.run("serve --listen 127.0.0.1:0").fails(1, &["another coordinator", "data"]);
    assert_eq!(server.submit(&format!("match --pairs 1 {CLOSE}")), 1);
    let taken = format!("serve --listen {}", server.address());
    Site::new().run(&taken).fails(1, &["cannot listen", server.address()]);
}

#[test]
fn a_backup_taken_under_load_opens_whole_and_its_run_goes_on() {
    let (server, restored) = (Server::new(), Site::new());
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    let worker = server.start_worker("busy");
    server.wait_for_progress(1);
    let counted = server.pairs(1);
    server.ok("backup copy.db");
    drop(worker);
    server.run("backup copy.db").fails(1, &["--force"]);
    server.run("backup data/rokade.db --force").fails(2, &["database itself"]);

    std::fs::create_dir(restored.path("data")).unwrap();
    std::fs::copy(server.path("copy.db"), restored.path("data/rokade.db")).unwrap();
    let check = restored.database().query_row("PRAGMA integrity_check", [], |row| row.get(0));
    assert_eq!(check, Ok("ok".to_owned()));
    assert!(restored.games(1).len() as u64 >= 2 * counted);

    let playing = restored.start_run("resume 1");
    restored.wait_for_progress(1);
    restored.ok("stop 1");
    playing.finish().exits(0);
    restored.assert_begins_as(1, CLOSE);
}

/// A small file system on a folder, for as long as this lives.
struct SmallDisk(std::path::PathBuf);

impl SmallDisk {
    fn mount(folder: std::path::PathBuf) -> Self {
        std::fs::create_dir(&folder).unwrap();
        let mut mount = Command::new("mount");
        mount.args(["-t", "tmpfs", "-o", "size=16m", "tmpfs"]).arg(&folder);
        Process::start(&mut mount).finish().exits(0);
        Self(folder)
    }

    fn fill(&self) {
        let error = std::fs::write(self.0.join("filler"), vec![1; 16 << 20]).unwrap_err();
        assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
    }

    fn make_room(&self) {
        std::fs::remove_file(self.0.join("filler")).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}

#[test]
#[ignore = "needs root, to mount a tmpfs"]
fn a_full_disk_gives_a_clear_error_and_no_receipt_and_the_run_ends_well_once_there_is_room() {
    let (site, line) = (Site::new(), format!("match --pairs 40 {CLOSE}"));
    let disk = SmallDisk::mount(site.path("data"));
    let mut server = Server::on(site, "--audit-rate 0 --lease-timeout 3600");
    // Bound again, so that it is unmounted before the server's folder is removed.
    let disk = std::convert::identity(disk);
    server.submit(&line);
    let mut worker = server.scripted("scripted", 40);
    let tasks = worker.take(40);
    worker.deliver(&tasks[0], &tasks[0].play());

    disk.fill();
    let mut reports = (0..).zip(&tasks).map(|(at, task)| (at, worker.report(task, &task.play())));
    let (acknowledged, refusal) =
        reports.find_map(|(at, report)| Some((at, report.err()?))).unwrap();
    assert_eq!(refusal.code(), Code::Unavailable);
    assert_mentions(refusal.message(), &["disk is full"]);
    server.process.wait_for_log("disk is full");
    assert_eq!(server.pairs(1), acknowledged);
    assert_mentions(&server.ok("show 1"), &["disk is full"]);
    server.run("params save new textbook").fails(1, &["disk is full"]);
    let elsewhere = Site::new();
    let mut real = elsewhere.start(&format!("{} --cores 1", server.join_line()));
    real.wait_for_log("disk is full");

    disk.make_room();
    server.wait(1);
    server.assert_plays_as(1, &line);
}

#[test]
#[ignore = "needs root, to mount a tmpfs"]
fn a_local_run_says_that_the_disk_is_full_and_goes_on_once_there_is_room() {
    let site = Site::new();
    let disk = SmallDisk::mount(site.path("data"));
    let mut playing = site.start_run(&format!("{ENDLESS} {CLOSE}"));
    site.wait_for_progress(1);
    disk.fill();
    playing.wait_for_log("disk is full");
    disk.make_room();
    site.wait_for_progress(1);
    site.ok("stop 1");
    playing.finish().exits(0);

    disk.fill();
    // It is refused, or waits, by how much room the database's files have left in them.
    let mut resumed = site.start("resume 1");
    resumed.wait_for_log("disk is full");
    resumed.kill();
    disk.make_room();
    site.assert_begins_as(1, CLOSE);
}

#[test]
#[ignore = "needs root, to mount a tmpfs"]
fn on_a_full_disk_runs_can_be_stopped_pruned_and_deleted_to_make_room() {
    let site = Site::new();
    let disk = SmallDisk::mount(site.path("data"));
    (0..3).for_each(|_| _ = site.play(&format!("match --pairs 100 {CLOSE}")));
    disk.fill();
    assert_eq!(site.json("prune 1")["games"], 200);
    disk.make_room();

    let server = Server::on(site, "");
    let disk = std::convert::identity(disk);
    let active = server.submit(&format!("{ENDLESS} {CLOSE}"));
    for line in ["prune 2", "delete 3", &format!("stop {active}"), &format!("delete {active}")] {
        disk.fill();
        server.ok(line);
        disk.make_room();
    }
    assert_eq!(server.json("runs").as_array().unwrap().len(), 2);
    server.ok("backup copy.db");
}
