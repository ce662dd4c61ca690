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

#[test]
fn a_run_is_found_by_the_verdict_that_it_shows_and_a_batch_is_one_line() {
    let server = Server::new();
    server.play(&format!("sprt {STRONGER} --bounds 0,100"));
    server.play(&format!("sprt {WEAKER} --bounds 0,100"));
    server.play(&format!("sprt {CLOSE} --max-pairs 2"));
    let race = "race --base textbook --sweep tempo.mg=1,2 --nodes 99 --bounds 0,200 --max-pairs 3";
    let (race, test) = (server.play(race), 5);
    server.submit("batch --change tempo.mg=1 --change tempo.mg=2");
    for (verdict, own) in [("accepted", 1), ("rejected", 2), ("inconclusive", 3)] {
        let of_race = [test, 4].into_iter().filter(|_| race["verdict"] == verdict);
        let expected: Vec<_> = of_race.chain([own]).collect();
        assert_eq!(ids(&server, &format!("--verdict {verdict}")), expected, "{verdict}");
    }
    assert_eq!(ids(&server, "--engine ROKADE").len(), 8);
    assert_eq!(ids(&server, "--engine rok"), [0; 0]);
    let numbers = |flags| {
        let first = |line: &str| line.split(' ').next()?.parse::<u64>().ok();
        server.ok(&format!("runs {flags}")).lines().filter_map(first).collect::<Vec<_>>()
    };
    assert_eq!(numbers(""), [6, 5, 4, 3, 2, 1]);
    assert_eq!(numbers("--state queued --kind sprt"), [8, 7]);
    assert_mentions(
        &server.ok("runs --verdict accepted"),
        &["[0, 100] nElo", "150 nodes", "admin", "rokade"],
    );

    let mut watch = server.start("watch --json --verdict rejected --kind sprt --name textbook");
    let line = watch
        .wait_for("a line", |it| serde_json::from_str::<Value>(it.stdout().lines().next()?).ok());
    assert_eq!(line["id"], 2);
    server.run("watch 1 --user ada").fails(2, &["--user"]);
}

#[test]
#[ignore = "needs git"]
fn a_run_is_listed_with_its_engine_and_branch_and_found_by_them() {
    let server = Server::new();
    let repo = crate::projects::project(&server);
    repo.run("test random --base main --name mine --detach").exits(0);
    repo.run("match --dev git:.#main --base git:.#random --pairs 1 --detach").exits(0);
    for (flags, expected) in [
        ("--engine Pawn", &[1][..]),
        ("--engine repo", &[2, 1]),
        ("--engine rokade", &[]),
        ("--branch random", &[1]),
        ("--branch main", &[2]),
        ("--branch rand", &[]),
    ] {
        assert_eq!(ids(&server, flags), expected, "{flags}");
    }
    assert_mentions(
        &server.ok("runs"),
        &["pawn", "mine (short) · random: Play at random", "main: Count material"],
    );
}
