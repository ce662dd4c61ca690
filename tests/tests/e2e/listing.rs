//! Finding runs, and the commands that need none.

use serde_json::Value;

use crate::harness::*;

fn ids(site: &Site, flags: &str) -> Vec<u64> {
    let runs = site.json(&format!("runs {flags}"));
    runs.as_array().unwrap().iter().map(|run| count(&run["id"])).collect()
}

#[test]
fn runs_are_filtered_and_paged() {
    let server = Server::new();
    let ada = format!("--server {} --token {}", server.url, server.create_token("ada", "user"));
    server.submit(&format!("sprt {CLOSE} --name Über_50%"));
    server.submit(&format!("{ENDLESS} {STRONGER} {ada}"));
    server.submit(&format!("sprt {STRONGER} --name rooks {ada}"));
    server.submit("datagen --games 10");
    server.ok("stop 3");
    server.ok("pause 1");
    for (flags, expected) in [
        ("", &[4, 3, 2, 1][..]),
        ("--state stopped,paused", &[3, 1]),
        ("--kind sprt --kind datagen", &[4, 3, 1]),
        ("--user ada", &[3, 2]),
        ("--user ada --kind sprt --state queued", &[]),
        ("--name üBER", &[1]),
        ("--name textbook", &[3, 2]),
        ("--name %", &[1]),
        ("--name ')--", &[]),
        ("--limit 2", &[4, 3]),
        ("--limit 2 --before 3", &[2, 1]),
        ("--all --kind match", &[2]),
    ] {
        assert_eq!(ids(&server, flags), expected, "{flags}");
    }
    assert_mentions(&server.run("runs --limit 2").stderr, &["--before 3"]);
    assert_eq!(server.run("runs --limit 4").stderr, "");
    server.run("runs --state done").fails(2, &["finished"]);
}

#[test]
fn latest_names_the_newest_run() {
    let server = Server::new();
    server.run("show latest").fails(1, &["no runs yet"]);
    server.run("show newest").fails(2, &["`latest`"]);
    for _ in 0..2 {
        server.submit(&format!("sprt {CLOSE}"));
    }
    for command in ["show", "pause", "stop", "wait"] {
        assert_eq!(server.json(&format!("{command} latest"))["id"], 2, "{command}");
    }
    assert_eq!(server.json("delete latest")["run"], 2);
    assert_eq!(server.json("show latest")["id"], 1);
}

#[test]
fn a_plan_gives_the_error_rates_at_the_bounds() {
    let site = Site::new();
    let planned = site.json("stats --bounds -1,4 --beta 0.1 --true-elo -1,4");
    let pass = |at: usize| planned["plans"][at]["accept_probability"].as_f64().unwrap();
    assert!((pass(0) - 0.05).abs() < 0.002 && (pass(1) - 0.9).abs() < 0.002, "{planned}");
    let games = count(&site.json("stats --true-elo 2.5")["plans"][0]["games"]);
    assert!((41_000..43_000).contains(&games), "{games}");
    assert_eq!(site.json("stats --plan")["plans"].as_array().unwrap().len(), 7);
    site.run("stats --true-elo nan").fails(2, &["out of range"]);
    site.run("stats --plan --penta 0,0,9,0,0").fails(2, &["must differ"]);
}

#[test]
fn only_a_finished_test_has_an_adjusted_estimate() {
    let site = Site::new();
    let test = site.play(&format!("sprt {CLOSE} --bounds 0,100"));
    let interval = [0, 1].map(|end| test["adjusted"]["elo_interval"][end].as_f64().unwrap());
    assert!((interval[0]..interval[1]).contains(&test["adjusted"]["elo"].as_f64().unwrap()));
    assert_mentions(&site.ok("show 1"), &["allowing for the stopping rule"]);
    assert_eq!(site.play(&format!("match {CLOSE} --pairs 9"))["adjusted"], Value::Null);
}

#[test]
fn completions_and_manual_pages_know_the_commands() {
    let site = Site::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_mentions(&site.ok(&format!("completions {shell}")), &["watch", "true-elo"]);
    }
    assert_mentions(&site.ok("man"), &[".TH rokade 1", "watch"]);
    site.ok("man --out man1");
    assert_mentions(&site.read("man1/rokade-params-save.1"), &["big\\-rooks"]);
}

#[test]
fn json_logs_are_json_on_every_line() {
    let mut server = Server::with("--log-format json");
    server.submit(&format!("sprt {CLOSE}"));
    server.process.wait_for_log("run submitted");
    let failed = server.run("show 9 --log-format json").exits(1);
    let lines = |log: &str| -> Vec<Value> {
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let log = lines(&server.process.stderr());
    assert!(log.iter().any(|line| line["run"] == 1 && line["level"] == "INFO"), "{log:?}");
    let error = &lines(&failed.stderr)[0];
    assert_eq!([&error["level"], &error["message"]], ["ERROR", "there is no run 9"]);
}
