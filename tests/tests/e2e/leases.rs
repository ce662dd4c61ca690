//! Who holds a pair, and when it moves on. Timed pairs show it, as they go to one worker at a time.

use std::time::Duration;

use rokade_proto::v1::{self, coordinator_message::Kind as In, worker_message::Kind as Out};
use tonic::Code;

use crate::harness::*;

const TIMED: &str = "--dev default --base textbook --tc 10+0.1 --seed 1";

fn heartbeat(task: &Task, work: u64) -> Out {
    let jobs = vec![v1::JobProgress { job: task.job.id, work, queued: false }];
    Out::Heartbeat(v1::Heartbeat { jobs })
}

#[test]
fn heartbeats_without_progress_lose_a_lease_and_a_slow_game_keeps_its_own() {
    let server = Server::with("--lease-timeout 8");
    server.submit(&format!("match --pairs 1 {TIMED}"));
    server.submit(&format!("match --pairs 1 {TIMED}"));
    let only = |name, run| {
        let hello = v1::Hello { only_run: Some(run), ..hello(name, 1) };
        Scripted::connect(server.worker_client(), hello).unwrap()
    };
    let mut slow = only("slow", 1);
    let older = slow.task();
    let mut stuck = only("stuck", 2);
    let newer = stuck.task();

    let mut heir = only("heir", 2);
    std::thread::scope(|scope| {
        let inheriting = scope.spawn(|| heir.task());
        for work in (1..).take_while(|_| !inheriting.is_finished()) {
            slow.send(heartbeat(&older, work));
            stuck.send(heartbeat(&newer, 1));
            std::thread::sleep(Duration::from_millis(100));
        }
        slow.deliver(&older, &older.invent());
        assert!(matches!(stuck.receive().unwrap(), In::Cancel(_)));
        assert!(!stuck.report(&newer, &newer.invent()).unwrap(), "a late timed pair counted");
        assert_eq!(inheriting.join().unwrap().index(), newer.index());
    });
}

#[test]
fn a_worker_that_reconnects_under_a_live_lease_keeps_it() {
    let server = Server::new();
    server.submit(&format!("match --pairs 1 {TIMED}"));
    let mut old = server.scripted("roaming", 1);
    let task = old.task();
    let claim = v1::Claim { job: task.job.id, ticket: task.job.ticket.clone(), pairs: vec![0] };
    let again = v1::Hello { claims: vec![claim], ..hello("roaming", 1) };
    let mut new = Scripted::connect(server.worker_client(), again).unwrap();

    assert_eq!(old.dismissal().code(), Code::Unavailable);
    assert_eq!(server.worker("roaming")["state"], "connected");
    new.deliver(&task, &task.invent());
    assert_eq!(server.wait(1)["pairs"], 1);
}

#[test]
fn a_timed_pair_that_was_played_through_a_restart_still_counts() {
    let mut server = Server::new();
    server.submit(&format!("match --pairs 1 {TIMED}"));
    let task = server.scripted("patient", 1).task();
    let pair = task.invent();
    server.restart();

    let claim = v1::Claim { job: task.job.id, ticket: task.job.ticket.clone(), pairs: vec![0] };
    let again = v1::Hello { claims: vec![claim], ..hello("patient", 1) };
    Scripted::connect(server.worker_client(), again).unwrap().deliver(&task, &pair);
    assert_eq!(server.wait(1)["pairs"], 1);
}

#[cfg(unix)]
#[test]
fn on_sigterm_a_worker_hands_its_work_back() {
    let server = Server::new();
    let mut leaving = server.start_worker("leaving");
    server.submit("match --pairs 1 --dev default --base textbook --movetime 600000");
    server.wait_for_run(1, "a worker", |run| run["activity"]["workers"] == 1);
    let mut heir = server.scripted("heir", 1);

    leaving.signal(libc::SIGTERM);
    leaving.finish().exits(0);
    assert_eq!(heir.task().index(), 0);
}

#[test]
fn a_silent_worker_does_not_hold_back_a_reproducible_verdict() {
    let (server, line) = (Server::new(), format!("sprt {STRONGER} --bounds 0,100 --max-pairs 40"));
    server.submit(&line);
    let mut silent = server.scripted("silent", 1);
    assert_eq!(silent.task().index(), 0);
    let _worker = server.start_worker("busy");
    server.wait(1);
    server.assert_plays_as(1, &line);
}

#[test]
fn the_work_on_a_stopped_run_is_cancelled() {
    let server = Server::new();
    server.submit(&format!("match --pairs 1 {STRONGER}"));
    let mut worker = server.scripted("busy", 1);
    let task = worker.task();
    server.ok("stop 1");
    assert_eq!(worker.receive().unwrap(), In::Cancel(v1::Cancel { job: task.job.id }));
}

#[test]
fn a_worker_of_half_the_reference_speed_gets_twice_the_clock() {
    let server = Server::new();
    let reference = 2 * hello("", 1).nps.unwrap();
    server.submit(&format!("match --pairs 1 {TIMED} --reference-nps {reference}"));
    let mut worker = server.scripted("slow", 1);
    let task = worker.task();
    worker.deliver(&task, &task.invent());
    server.wait(1);
    assert_eq!(server.games(1)[0].tags["TimeControl"], "20+0.2");
}

#[test]
fn a_wall_clock_match_is_played_on_scaled_clocks_and_cannot_be_replayed() {
    let site = Site::new();
    // Any machine is so much faster than this that its clocks shrink by the limit, to a tenth.
    let run =
        site.play("match --pairs 2 --base textbook --dev default --tc 1+0.02 --reference-nps 1");
    assert_eq!((&run["pairs"], &run["reproducible"]), (&2.into(), &false.into()));
    assert!(site.games(1).iter().all(|game| game.tags["TimeControl"] == "0.1+0.002"));
    site.run("replay 1 0").fails(1, &["is timed"]);
}
