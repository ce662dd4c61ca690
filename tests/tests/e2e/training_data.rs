//! Datagens with random openings and soft nodes, and the summary of their data.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::*;
use crate::projects::project;

const RANDOM: &str = "datagen --dev default --seed 1 --random-plies 7 --soft-nodes 60";

fn openings(site: &Site, run: u64) -> Vec<(Option<String>, Vec<String>)> {
    let opening = |game: Game| (game.tags.get("FEN").cloned(), game.opening);
    site.pgn_games(run).into_iter().map(opening).collect()
}

#[test]
fn random_openings_and_soft_nodes_are_the_same_on_a_cluster_with_audits_and_in_a_replay() {
    let (site, line) = (Site::new(), format!("{RANDOM} --start-position chess960 --games 24"));
    let run = site.play(&format!("{line} --format viri --out games"));
    assert_eq!(
        json!([run["players"][0]["limit"]["nodes"], run["datagen"]["soft_nodes"]]),
        json!([1200, 60])
    );
    assert_eq!(site.json("replay 1 23")["same"], true);
    assert_mentions(&site.ok("runs"), &["60 soft nodes"]);
    assert_mentions(
        &site.ok("show 1"),
        &["60 soft nodes, at most 1200", "7 random plies", "chess960"],
    );
    assert!(openings(&site, 1).iter().all(|(fen, moves)| fen.is_some() && moves.len() == 7));

    let mut server = Server::with("--lease-timeout 3600 --audit-rate 1");
    let _workers = ["a", "b"].map(|name| server.start_worker(name));
    server.submit(&line);
    server.restart();
    assert_eq!(server.wait(1)["flagged"], false);
    server.ok("export 1 --format viri --out games");
    assert_eq!(server.bytes("games"), site.bytes("games"));

    site.play(&line.replace("--soft-nodes 60", "--nodes 1200"));
    let depths = |run| -> usize {
        let depth = |(_, comment): &(String, String)| {
            comment.split('/').nth(1).unwrap().parse::<usize>().unwrap()
        };
        site.pgn_games(run).iter().map(|game| depth(&game.moves[0])).sum()
    };
    assert!(openings(&site, 2) == openings(&site, 1) && depths(2) > depths(1) + 24);
}

#[test]
fn an_opening_follows_from_the_seed_and_its_index_however_far_that_is() {
    let site = Site::new();
    site.play(&format!("{RANDOM} --games 4 --skip-openings 9999999998"));
    site.play(&format!("{RANDOM} --games 2 --skip-openings 10000000000"));
    assert_eq!(openings(&site, 1)[2..], openings(&site, 2));
    site.play("rerun 2 --seed 2 --skip-openings 10000000000");
    assert!(
        openings(&site, 3).iter().all(|it| it.1.len() == 7 && !openings(&site, 2).contains(it))
    );

    site.write("book.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n");
    site.play("rerun 2 --book book.pgn --order sequential --seed 1");
    let starts: Vec<_> =
        openings(&site, 4).iter().map(|(_, moves)| (moves[0].clone(), moves.len())).collect();
    assert_eq!(starts, [("e4".into(), 9), ("d4".into(), 9)]);
}

#[test]
fn a_spec_file_repeats_the_run_with_a_book_and_without() {
    let site = Site::new();
    site.ok("book generate --count 4 --out book.epd");
    for (run, flags) in
        [(1, "--start-position DFRC --max-opening-score off"), (3, "--book book.epd")]
    {
        let first = site.play(&format!("{RANDOM} --games 3 {flags}"));
        site.write("spec.toml", site.ok(&format!("spec {run}")));
        assert_eq!(site.play("submit spec.toml")["datagen"], first["datagen"]);
        assert_eq!(site.pgn_games(run), site.pgn_games(run + 1));
        assert_eq!(site.read("spec.toml").contains("book"), run == 3);
    }
}

#[test]
fn settings_that_do_not_go_together_are_refused_before_anything_is_stored() {
    let site = Site::new();
    let engine = format!("--dev uci:{}", binary("rokade-engine").display());
    for (flags, cause) in [
        ("--random-plies 0", "random plies"),
        ("--random-plies 101", "random plies"),
        ("--random-plies 4 --genfens", "cannot go with"),
        ("--random-plies 4 --start-position frc --book x.epd", "cannot go with --book"),
        ("--random-plies 4 --start-position crazyhouse", "double-chess960"),
        ("--start-position chess960", "needs --random-plies"),
        ("--genfens", "uci: or git:"),
        ("--soft-nodes 0", "soft limit"),
        ("--soft-nodes 100 --nodes 99", "cap"),
        ("--soft-nodes 100 --depth 3", "cap"),
        (&format!("--soft-nodes 100 {engine}"), "--option"),
    ] {
        site.run(&format!("datagen --games 1 {flags}")).fails(2, &[cause]);
    }
    assert_eq!(site.json("runs"), json!([]));
}

#[test]
fn a_worker_that_lacks_the_feature_gets_none_of_it() {
    let server = Server::new();
    let _old = server.scripted("old", 1);
    server.submit(&format!("{RANDOM} --games 1"));
    let waits = |run: &Value| {
        run["activity"]["waiting_for"].as_str().is_some_and(|it| it.contains("training-data"))
    };
    server.wait_for_run(1, "the reason", waits);
}

#[test]
fn show_sums_up_what_the_pgn_has() {
    let site = Site::new();
    let data = site.play(
        "datagen --dev default --seed 1 --nodes 100 --random-plies 1 --games 30 --resign off",
    )["data"]
        .clone();
    let games = site.pgn_games(1);
    let samples: Vec<_> = games.iter().flat_map(trainer::from_pgn).map(|it| it.0).collect();
    let distinct: BTreeSet<_> = games.iter().map(|game| &game.opening).collect();
    let with = |result: &str| games.iter().filter(|game| game.tags["Result"] == result).count();
    assert_eq!(
        json!([
            data["positions"],
            data["white_wins"],
            data["draws"],
            data["black_wins"],
            data["repeated_openings"]
        ]),
        json!([
            samples.len(),
            with("1-0"),
            with("1/2-1/2"),
            with("0-1"),
            (30 - distinct.len()) as f64 / 30.0
        ])
    );
    let of_size = |sizes: std::ops::Range<i16>| {
        samples.iter().filter(|it| sizes.contains(&it.score.abs())).count()
    };
    assert_eq!(data["by_score"][2], json!({"from": 100, "positions": of_size(100..200)}));
    assert_eq!(data["mate_positions"], of_size(31_000..i16::MAX));
    for class in data["by_pieces"].as_array().unwrap() {
        let pieces = |it: &&trainer::Sample| {
            class["pieces"] == it.board.iter().filter(|&&it| it != b'.').count()
        };
        assert_eq!(class["positions"], samples.iter().filter(pieces).count());
    }
    let positions = format!("{} positions in 30 games", samples.len());
    assert_mentions(&site.ok("show 1"), &[&positions, "won by White", "100-199 cp", "29-32"]);
    let server = Server::on(site, "--http 127.0.0.1:0");
    assert_mentions(&server.page("/runs/1"), &[&positions, "Positions by pieces"]);
}

#[test]
#[ignore = "needs git and make"]
fn the_preset_from_init_plays_every_game_out_from_random_plies() {
    let site = Site::new();
    let repo = project(&site);
    std::fs::remove_file(site.path("repo/rokade.toml")).unwrap();
    repo.run("init").exits(0);
    site.ok("book generate --count 4 --out repo/book.epd");
    let file = site
        .read("repo/rokade.toml")
        .replace("# book = \"books/openings.epd\"", "book = 'book.epd'");
    site.write("repo/rokade.toml", file);
    let play = |flags: &str| {
        repo.run(&format!("datagen --preset datagen --games 1 --cores 1 --json {flags}"))
            .exits(0)
            .json()
    };
    let run = play("");
    assert_eq!(
        json!([
            run["resign"],
            run["draw"],
            run["players"][0]["limit"]["nodes"],
            run["datagen"]["random_plies"],
            run["datagen"]["uses_book"]
        ]),
        json!([null, null, 5000, 8, false])
    );
    let run = play("--dev default --soft-nodes 20 --book book.epd");
    assert_eq!(
        json!([run["players"][0]["limit"]["nodes"], run["datagen"]["uses_book"]]),
        json!([400, true])
    );
}
