//! A run on a cluster is the same as on one core.

use crate::harness::{CLOSE, STRONGER, Server, Site, count};

/// Plays `line` on two worker processes, of which the second is started by `launcher`.
fn assert_cluster_plays_as_one_core(line: &str, launcher: &str) -> serde_json::Value {
    let (server, elsewhere) = (Server::with(""), Site::launched_by(launcher));
    let mut workers = [
        server.start_worker("near"),
        elsewhere.start(&format!("{} --cores 1 --name far", server.join_line())),
    ];
    workers.iter_mut().for_each(|worker| worker.wait_for_log("connected"));
    let run = server.wait(server.submit(line));

    server.assert_plays_as(1, line);
    assert_eq!(run["reproducible"], true);
    // An audit that found a difference would have quarantined one.
    for name in ["near", "far"] {
        assert_eq!(server.worker(name)["state"], "connected");
    }
    run
}

#[test]
fn an_sprt_on_two_workers_has_the_games_and_verdict_of_a_local_one() {
    let run = assert_cluster_plays_as_one_core(&format!("sprt {STRONGER} --bounds 0,20"), "");
    assert_eq!(run["verdict"], "accepted");
    assert!(count(&run["pairs"]) > 20, "{run}");
}

#[test]
fn a_virtual_clock_match_on_two_workers_has_the_games_of_a_local_one() {
    let players = CLOSE.replace("--nodes 150", "--tc 1+0.01 --virtual-nps 8000");
    let run = assert_cluster_plays_as_one_core(&format!("match --pairs 16 {players}"), "");
    assert_eq!(run["pairs"], 16);
}

#[cfg(unix)]
#[test]
fn the_portable_cpu_path_plays_the_same_games() {
    let (line, portable) = (format!("match --pairs 16 {CLOSE}"), "env ROKADE_CPU=portable");
    assert_cluster_plays_as_one_core(&line, portable);

    let site = Site::launched_by(portable);
    site.play(&line);
    site.assert_plays_as(1, &line);
}
