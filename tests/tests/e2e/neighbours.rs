//! One run must not harm another.

use crate::harness::{Server, count, text, wait_for};

const QUICK: &str = "match --set tempo.mg=40 --nodes 20";

#[test]
fn a_run_far_past_its_book_holds_up_no_other_and_leaves_nothing_when_it_is_stopped() {
    let server = Server::new();
    let far = server.submit(&format!("{QUICK} --pairs 1 --skip-openings 5000000 --priority 9"));
    let _worker = server.start_worker("one");
    let near = server.submit(&format!("{QUICK} --pairs 3"));
    assert_eq!(count(&server.wait(near)["pairs"]), 3);
    let waiting =
        server.wait_for_run(far, "a reason", |run| run["activity"]["waiting_for"].is_string());
    assert!(text(&waiting["activity"]["waiting_for"]).starts_with("its openings"));

    let scratch_files = || std::fs::read_dir(server.path("data/scratch")).unwrap().count();
    assert_eq!(scratch_files(), 1);
    server.ok(&format!("stop {far}"));
    wait_for("the scratch file to go", || (scratch_files() == 0).then_some(()));
}

#[test]
fn a_run_is_played_once_it_has_caught_up_on_its_openings() {
    let server = Server::new();
    let _worker = server.start_worker("one");
    let players = "--set tempo.mg=40 --nodes 20 --seed 1";
    let run = server.submit(&format!("match {players} --pairs 2 --skip-openings 77000"));
    assert_eq!(count(&server.wait(run)["pairs"]), 2);
}

#[test]
fn the_largest_jobs_of_a_tune_of_every_parameter_fit_a_message() {
    let server = Server::new();
    server.submit("tune --params * --pairs 100000 --lag 8192 --nodes 1");
    let pairs = server.scripted("large", 1024).task().job.pairs.len();
    assert!((32..256).contains(&pairs), "{pairs}");
}
