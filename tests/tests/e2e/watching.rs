//! `watch` without a terminal, and the snapshots behind it.

use rokade_proto::v1;
use serde_json::Value;

use crate::harness::*;

fn detail(server: &Server, run: u64) -> v1::RunDetail {
    let mut monitor = server.client(&server.read("data/admin.token")).monitor();
    let request = v1::SnapshotRequest { run: Some(run), recent: 0 };
    block_on(monitor.get_snapshot(request)).unwrap().into_inner().detail.unwrap()
}

#[test]
fn a_watcher_follows_a_run_through_a_restart_to_its_end() {
    let mut server = Server::new();
    let _worker = server.start_worker("one");
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    let flags = format!("--server {}", server.url);
    let [mut json, mut all] =
        ["latest --json", ""].map(|it| server.start(&format!("watch {it} {flags}")));
    json.wait_for("a speed", |it| it.stdout().contains(r#""seconds_left_range":["#).then_some(()));
    all.wait_for("a line", |it| it.stdout().contains("Run 1 match").then_some(()));
    server.process.kill();
    json.wait_for_log("trying again");
    server.restart();
    let stopped = server.json("stop 1");

    let lines = json.finish().exits(0).stdout;
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.last(), Some(&stopped));
    all.wait_for("the end", |it| it.stdout().contains("Run 1 match stopped").then_some(()));
    server.run("watch 9").fails(1, &["no run 9"]);
}

#[test]
fn a_detail_adds_up_to_its_run_also_after_a_quarantine() {
    let server = Server::new();
    let _workers = ["one", "two"].map(|name| server.start_worker(name));
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    let assert_adds_up = |detail: &v1::RunDetail| {
        let tally = detail.run.clone().unwrap().tally.unwrap();
        let pairs = tally.to_penta().pairs();
        assert_eq!(detail.path.last().unwrap().penta, tally.penta);
        assert!(
            detail.path.len() <= 257 && detail.path.is_sorted_by_key(|it| it.to_penta().pairs())
        );
        assert_eq!(detail.endings.iter().map(|ending| ending.games).sum::<u64>(), 2 * pairs);
        let wins = detail.contributions.iter().map(|part| part.tally.as_ref().unwrap().wins);
        assert_eq!(wins.sum::<u64>(), tally.wins);
        pairs
    };
    wait_for("a thinned path", || {
        let detail = detail(&server, 1);
        (assert_adds_up(&detail) > 260 && detail.contributors == 2).then_some(())
    });
    server.ok("workers quarantine two");
    server.wait_for_progress(1);
    server.ok("stop 1");
    let detail = detail(&server, 1);
    assert_adds_up(&detail);
    assert_eq!(detail.contributions.iter().map(|part| &*part.name).collect::<Vec<_>>(), ["one"]);
    let mates = server.ok("pgn 1").matches("#").count() as u64;
    let counted = detail.endings.iter().find(|count| count.ending == "checkmate");
    assert_eq!(counted.map_or(0, |count| count.games), mates);
}

#[cfg(unix)]
#[test]
fn a_stalled_watcher_holds_nobody_up_and_catches_up() {
    let server = Server::new();
    server.submit(&format!("match --pairs 40 {CLOSE}"));
    let mut watcher = server.start("watch 1 --json");
    watcher.wait_for("a line", |it| it.stdout().contains("queued").then_some(()));
    watcher.signal(libc::SIGSTOP);
    let _worker = server.start_worker("one");
    assert_eq!(server.wait(1)["pairs"], 40);
    watcher.signal(libc::SIGCONT);
    assert_mentions(watcher.finish().exits(0).stdout.lines().last().unwrap(), &["finished"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_watcher_with_nothing_to_say_ends_with_its_pipe() {
    let (site, (reader, writer)) = (Site::new(), std::io::pipe().unwrap());
    let watcher = Process::start_with(&mut site.command("watch"), |command| {
        command.stdout(writer);
    });
    drop(reader);
    watcher.finish().exits(0);
}

#[test]
fn an_old_run_that_is_paused_is_the_most_recent() {
    let server = Server::new();
    for _ in 0..2 {
        server.submit(&format!("sprt {CLOSE}"));
    }
    server.ok("stop 2");
    server.database().execute("UPDATE runs SET changed_at = changed_at - 9", []).unwrap();
    server.ok("pause 1");
    let mut monitor = server.client(&server.read("data/admin.token")).monitor();
    let snapshot = block_on(monitor.get_snapshot(v1::SnapshotRequest { run: None, recent: 1 }));
    assert_eq!(snapshot.unwrap().get_ref().runs.iter().map(|run| run.id).collect::<Vec<_>>(), [1]);
}
