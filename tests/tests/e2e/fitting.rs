//! `datagen`, `export` and `fit`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::*;

const GAMES: &str = "datagen --dev default --nodes 150 --seed 1 --games";

#[test]
fn a_datagen_plays_single_games_that_are_the_same_on_a_cluster_with_audits() {
    let site = Site::new();
    let run = site.play(&format!("{GAMES} 30 --out positions.txt"));
    assert_eq!(["wins", "losses", "draws"].map(|field| count(&run[field])).iter().sum::<u64>(), 30);
    assert_eq!(site.ok("pgn 1").matches("[Result ").count(), 30);
    assert_eq!(site.json("replay 1 29")["same"], true);
    let positions = site.read("positions.txt");
    let results: BTreeSet<_> =
        positions.lines().map(|line| line.rsplit(" | ").next().unwrap()).collect();
    assert!(results.len() > 1 && results.is_subset(&["0.0", "0.5", "1.0"].into()));

    let mut server = Server::with("--lease-timeout 3600 --audit-rate 1");
    let _workers = ["a", "b"].map(|name| server.start_worker(name));
    server.wait(server.submit(&format!("{GAMES} 20")));
    server.submit("extend 1 --games 10");
    server.restart();
    assert_eq!(server.wait(1)["flagged"], false);
    assert_eq!(server.ok("export 1"), positions);
}

#[test]
fn a_fit_mends_a_wrong_weight_alike_from_a_run_a_file_and_any_threads() {
    let site = Site::new();
    site.play(&format!("{GAMES} 150 --out games.data"));
    site.ok("params save wrong default --set material.rook.*=250");
    let line = "fit --start wrong --result-share 0 --params material.rook.*";
    let fit = site.json(&format!("{line} --run 1 --cores 1 --save mended"));
    assert!(count(&fit["values"]["material.rook.eg"]) > 350, "{fit}");
    assert_eq!(fit["positions"], site.json("export 1 --out games.txt")["positions"]);

    site.write("fitted.toml", site.ok(&format!("{line} --cores 2 games.data")));
    assert_eq!(site.json("params diff fitted.toml mended"), json!([]));
    site.run("fit games.txt --save mended").fails(1, &["--force"]);
    site.run("fit absent.txt --save mended.toml").fails(2, &["--out"]);
    site.ok(&format!("{line} --max-epochs 1 games.data --save v0.1"));

    let text = site.read("games.txt");
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_by_key(|line| rokade_arena::Digest::of(line.as_bytes()));
    site.write("shuffled.txt", lines.join("\n"));
    for (file, is_warned) in [("games.txt", false), ("shuffled.txt", true)] {
        let fit = site.run(&format!("{line} --max-epochs 1 --lookahead 24 {file}")).exits(0);
        assert_eq!(fit.stderr.contains("in the order of play"), is_warned, "{file}");
    }

    let in_pawns = |line: &str| {
        let [fen, score, result] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        format!("{fen} | {} | {result}\n", score.parse::<i32>().unwrap() / 100)
    };
    site.write("pawns.txt", site.read("games.txt").lines().map(in_pawns).collect::<String>());
    site.run("fit pawns.txt").fails(1, &["centipawns"]);
}

#[test]
fn datagens_with_different_seeds_share_no_games_even_on_a_small_book() {
    let site = Site::new();
    site.ok("book generate --count 4 --out book.epd");
    let games = |seed: u64| {
        site.play(&format!("datagen --games 4 --nodes 50 --book book.epd --seed {seed}"));
        site.ok(&format!("export {seed}")).lines().map(String::from).collect::<BTreeSet<_>>()
    };
    assert!(games(1).is_disjoint(&games(2)));
}

#[test]
fn a_failed_export_leaves_the_old_file_and_a_bad_line_is_named() {
    let site = Site::new();
    site.play(&format!("{GAMES} 2"));
    site.ok("prune 1");
    site.write("old.txt", "8/8/8/8/8/8/8/8 w - - [1.0]\n");
    assert_mentions(&site.run("export 1 --out old.txt").exits(1).stderr, &["pruned"]);
    assert_mentions(&site.run("fit old.txt").exits(1).stderr, &["old.txt", "line 1"]);
}
