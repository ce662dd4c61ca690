//! `export` for trainers: its formats, its filters, and its files.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::Ordering::Relaxed;

use bulletformat::{BulletFormat, ChessBoard, DataLoader};
use serde_json::{Value, json};
use viriformat::dataformat::{Filter, Game as ViriGame};

use crate::harness::trainer::{self, Kind, Relative, Sample};
use crate::harness::*;

const GAMES: &str = "datagen --dev default --nodes 150 --seed 1 --resign off --draw off";
/// In each, the only move is a capture en passant.
const EN_PASSANT: &str = "K7/2q3pk/6p1/5pP1/8/8/8/8 w - f6 0 30\n\
                          8/8/8/8/5Pp1/6P1/2Q3PK/k7 b - f3 0 40\n";

fn samples(site: &Site, run: u64) -> Vec<(Sample, bool)> {
    site.pgn_games(run).iter().flat_map(trainer::from_pgn).collect()
}

/// What an export of `run` with these flags writes to its one file.
fn export(site: &Site, run: u64, flags: &str) -> Vec<u8> {
    site.ok(&format!("export {run} --out file {flags}"));
    site.bytes("file")
}

/// The files that an export's JSON names.
fn files(site: &Site, written: &Value) -> Vec<Vec<u8>> {
    written["files"].as_array().unwrap().iter().map(|name| site.bytes(text(name))).collect()
}

fn play_all_kinds_of_games(site: &Site) {
    site.write("book.epd", EN_PASSANT);
    site.play(&format!("{GAMES} --games 30 --random-plies 8 --start-position double-chess960"));
    site.play(&format!("{GAMES} --games 2 --random-plies 0 --book book.epd --order sequential --max-opening-score off"));
    site.play(&format!("match --pairs 5 {CLOSE}"));
}

#[test]
fn viri_and_bullet_have_the_positions_scores_and_results_of_the_pgn() {
    let (site, mut all) = (Site::new(), Vec::new());
    play_all_kinds_of_games(&site);
    for run in 1..=3 {
        let (games, passants): (Vec<_>, Vec<_>) =
            trainer::read_viri(&export(&site, run, "--format viri")).into_iter().unzip();
        let expected: Vec<_> = samples(&site, run).into_iter().map(|it| it.0).collect();
        assert_eq!(games.len(), site.pgn_games(run).len());
        assert_eq!(games.concat().len(), expected.len());
        games
            .concat()
            .iter()
            .zip(&expected)
            .for_each(|(read, expected)| assert_eq!(read, expected));
        assert!(run != 2 || passants == [Some(45), Some(21)]);

        let unfiltered = export(&site, run, "--format bullet --keep-checks --keep-captures");
        let scored = expected.iter().filter(|it| it.score.abs() < 31_000);
        assert!(trainer::read_bullet(&unfiltered).into_iter().eq(scored.map(Sample::relative)));
        all.extend(expected);
    }
    for black_moves in [false, true] {
        let any = |is: &dyn Fn(&Sample) -> bool| {
            all.iter().any(|it| it.black_moves == black_moves && is(it))
        };
        let king_is_off_the_e_file = |it: &Sample| it.relative().0[4] != b'K';
        assert!(any(&|it| it.kind == Kind::Castling && king_is_off_the_e_file(it)));
        assert!(any(&|it| it.kind == Kind::Promotion) && any(&|it| it.score.abs() > 31_339));
        assert!(any(&|it| it.kind == Kind::EnPassant));
    }
}

#[test]
fn the_trainers_crates_read_both_formats_and_filter_the_one_into_the_other() {
    // Their check of each move's legality knows Chess960 only by this switch.
    viriformat::chess::CHESS960.store(true, Relaxed);
    let site = Site::new();
    play_all_kinds_of_games(&site);
    for run in 1..=3 {
        let (viri, mut theirs, mut ours) =
            (export(&site, run, "--format viri"), Vec::new(), Vec::new());
        let (mut rest, filter) = (&viri[..], Filter { min_pieces: 0, ..Filter::default() });
        while !rest.is_empty() {
            let keep = |board| {
                theirs.push(board);
                Ok(())
            };
            ViriGame::deserialise_from(&mut rest, Vec::new())
                .unwrap()
                .splat_to_bulletformat(keep, &filter)
                .unwrap();
        }
        let bytes = export(&site, run, "--format bullet --min-ply 16");
        DataLoader::<ChessBoard>::new(site.path("file"), 1)
            .unwrap()
            .map_positions(|board| ours.push(*board));
        assert!(ours.len() > 20 && ours == theirs);
        assert_eq!(ChessBoard::as_bytes_slice(&ours), bytes);
    }
}

#[test]
fn each_filter_leaves_out_just_its_positions() {
    let site = Site::new();
    site.play(&format!("{GAMES} --games 10 --random-plies 8"));
    let is_quiet = |it: &Sample| matches!(it.kind, Kind::Quiet | Kind::Castling);
    let (all, mut sizes) = (samples(&site, 1), BTreeSet::new());
    let mut check = |flags: &str, keeps: &dyn Fn(&Sample, bool) -> bool| {
        let kept =
            all.iter().filter(|(it, is_check)| it.score.abs() < 31_000 && keeps(it, *is_check));
        let read = trainer::read_bullet(&export(&site, 1, &format!("--format bullet {flags}")));
        assert!(
            sizes.insert(read.len()) && read.into_iter().eq(kept.map(|it| it.0.relative())),
            "{flags}"
        );
    };
    check("", &|it, is_check| is_quiet(it) && !is_check);
    check("--keep-checks", &|it, _| is_quiet(it));
    check("--keep-captures", &|_, is_check| !is_check);
    check("--min-ply 31", &|it, is_check| is_quiet(it) && !is_check && it.ply() >= 31);
    check("--max-score 90", &|it, is_check| is_quiet(it) && !is_check && it.score.abs() <= 90);

    let is_small =
        |line: &&str| line.split(" | ").nth(1).unwrap().parse::<i32>().unwrap().abs() <= 90;
    assert!(
        site.ok("export 1 --max-score 90").lines().eq(site.ok("export 1").lines().filter(is_small))
    );
    site.run("export 1 --format viri --out x --min-ply 3")
        .fails(2, &["whole games", "--format bullet"]);
    site.run("export 1 --out x --shuffle").fails(2, &["--format bullet"]);
    site.run("export 1 --keep-checks").fails(2, &["for bullet"]);
    assert_mentions(&site.run("export 1 --out x.viri").exits(0).stderr, &["--format viri"]);
}

#[test]
fn a_shuffle_keeps_every_position_and_unique_keeps_the_first_of_each() {
    let site = Site::new();
    // One ply gives only twenty openings, so games repeat.
    site.play(&format!("{GAMES} --games 30 --random-plies 1"));
    let read =
        |flags: &str| trainer::read_bullet(&export(&site, 1, &format!("--format bullet {flags}")));
    let sorted = |mut all: Vec<Relative>| {
        all.sort();
        all
    };
    let (plain, shuffled) = (read(""), read("--shuffle"));
    assert!(shuffled == read("--shuffle") && shuffled != read("--shuffle --seed 2"));
    assert!(plain.iter().zip(&shuffled).filter(|(a, b)| a == b).count() < 20);
    assert_eq!(sorted(shuffled), sorted(plain.clone()));

    let mut seen = HashSet::new();
    let firsts: Vec<_> = plain.iter().filter(|it| seen.insert(&it.0)).cloned().collect();
    let written = site.json("export 1 --format bullet --out file --unique");
    assert_eq!(
        json!([written["positions"], written["duplicates"]]),
        json!([firsts.len(), plain.len() - firsts.len()])
    );
    assert!(firsts.len() < plain.len() && sorted(read("--unique")) == sorted(firsts));

    let lines = |flags| {
        site.ok(&format!("export 1 {flags}")).lines().map(String::from).collect::<BTreeSet<_>>()
    };
    assert!(lines("--shuffle") == lines("") && lines("--unique").is_subset(&lines("")));
}

#[test]
fn split_files_each_stand_alone_and_together_are_the_whole() {
    let site = Site::new();
    site.play(&format!("{GAMES} --games 60 --random-plies 8"));
    for (name, flags) in [("a", "viri"), ("b", "bullet"), ("c", "text"), ("d", "bullet --shuffle")]
    {
        let written = site.json(&format!("export 1 --out {name}.x --split 12kB --format {flags}"));
        let parts = files(&site, &written);
        assert_eq!(written["files"][1], format!("{name}-00002.x"));
        assert!(parts.iter().all(|part| part.len() <= 12_000) || name == "c", "{flags}");
        assert_eq!(parts.concat(), export(&site, 1, &format!("--format {flags}")));
    }
    assert!(!trainer::read_viri(&site.bytes("a-00002.x")).is_empty());
    let written = site.json("export 1 --out e.data --split 10kB");
    let names: Vec<_> = written["files"].as_array().unwrap().iter().map(text).collect();
    let fit = site.json(&format!("fit --params tempo.* --max-epochs 1 {}", names.join(" ")));
    assert!(names.len() > 1 && fit["positions"] == written["positions"]);

    site.run("export 1 --out a.x --split 12kB --format viri")
        .fails(1, &["a.x.manifest", "--continue"]);
    site.run("export 1 --out b.x --continue --format bullet --min-ply 4")
        .fails(1, &["--min-ply 0"]);
    site.run("export 1 --out f --split 500").fails(2, &["500MB"]);
    site.run("export 1 --out a.x --continue --format viri --from 3")
        .fails(1, &["leave out --from"]);
    site.run("export 1 --out f --continue --from 61").fails(1, &["past the 60 games"]);
    site.write("g-00007.x", "mine");
    site.run("export 1 --out g.x --continue").fails(1, &["g-00007.x exists"]);
    site.play(&format!("{GAMES} --games 1"));
    site.run("export 2 --out a.x --continue --format viri").fails(1, &["another run"]);
}

#[test]
fn an_export_goes_on_and_prunes_while_its_run_does_and_loses_no_game() {
    let line = format!("{GAMES} --random-plies 6 --games");
    let server = Server::new();
    let _worker = server.start_worker("a");
    server.submit(&format!("{line} 1000000"));
    let (mut parts, mut pruned) = (Vec::new(), 0);
    let mut go_on = || {
        let written = server.json("export 1 --format viri --out games.viri --continue --prune");
        parts.extend(files(&server, &written));
        pruned += count(&written["pruned"]);
    };
    for _ in 0..3 {
        server.wait_for_progress(1);
        go_on();
    }
    server.ok("stop 1");
    go_on();
    assert_mentions(
        &server.ok("export 1 --format viri --out games.viri --continue"),
        &["nothing new"],
    );

    let (calm, games) = (Site::new(), server.pairs(1));
    let whole = calm.play(&format!("{line} {games} --format viri --out whole"));
    assert!(parts.len() >= 3 && pruned == games && parts.concat() == calm.bytes("whole"));
    assert_eq!(
        server.database().query_row(
            "SELECT count(*) FROM games JOIN pairs ON pairs.games = games.id WHERE idx < ?",
            [games as i64],
            |row| row.get(0)
        ),
        Ok(0)
    );
    assert_eq!(server.show(1)["data"], whole["data"]);
    let tail = calm.json("export 1 --format viri --out tail --from 4");
    assert!(
        count(&tail["games"]) == games - 4 && calm.bytes("whole").ends_with(&calm.bytes("tail"))
    );
}

#[test]
fn a_part_of_a_datagen_is_pruned_by_its_owner_and_its_summary_outlasts_a_restart() {
    let site = Site::new();
    let data = site.play(&format!("{GAMES} --games 8"))["data"].clone();
    site.play(&format!("match --pairs 2 {CLOSE}"));
    assert_eq!(site.json("prune 1 --before 5 --dry-run")["games"], 5);
    assert_eq!(site.json("prune 1 --before 5")["games"], 5);
    assert_eq!((site.pgn_games(1).len(), &site.show(1)["data"]), (3, &data));
    site.run("prune 2 --before 1").fails(1, &["no datagen"]);
    site.run("export 2 --format viri --out x --continue --prune").fails(1, &["no datagen"]);
    assert!(!site.path("x.manifest").exists());
    site.run("export 1 --format viri --out x --prune").fails(2, &["--continue"]);
    site.run("export 1 --out x --continue --prune").fails(2, &["--format"]);
    let nothing = "export 1 --format bullet --min-ply 5000 --out x --continue --prune";
    assert_eq!(site.json(nothing)["pruned"], 0);
    assert_mentions(&site.run(nothing).exits(0).stderr, &["still has 3 games", "--before 8"]);

    let server = Server::on(site, "");
    let other = server.as_user("other", "user");
    server.run(&format!("prune 1 --before 8 {other}")).exits(1);
    assert_eq!(server.pgn_games(1).len(), 3);
}

#[test]
fn an_export_that_was_cut_short_goes_on_with_the_drafts_that_it_had_listed() {
    let site = Site::new();
    site.play(&format!("{GAMES} --games 60 --random-plies 8"));
    let line = "export 1 --format viri --out a.viri --split 10kB --continue";
    let whole = files(&site, &site.json(line));
    // As if it had been killed just after listing its first file, with a draft of the second.
    site.write(
        "a.viri.manifest",
        site.read("a.viri.manifest").split_inclusive('\n').take(2).collect::<String>(),
    );
    site.run(line).fails(1, &["a-00002.viri exists"]);
    for number in 1..=whole.len() {
        let name = format!("a-{number:05}.viri");
        std::fs::rename(site.path(&name), site.path(format!(".{name}.part"))).unwrap();
    }
    site.write(".a-00002.viri.part", "half");
    assert_eq!(files(&site, &site.json(line)), whole[1..]);
    assert_eq!(site.bytes("a-00001.viri"), whole[0]);
    assert_eq!(site.path("").read_dir().unwrap().count(), whole.len() + 2);
}

#[test]
#[ignore = "needs prlimit"]
fn a_file_that_cannot_be_finished_is_not_left_and_no_game_is_pruned() {
    let (site, server) =
        (Site::launched_by("env --ignore-signal=XFSZ prlimit --fsize=5000"), Server::new());
    server.play(&format!("{GAMES} --games 30 --random-plies 8"));
    let line = format!("export 1 --format viri --out a.viri {}", server.as_user("ada", "admin"));
    site.run(&line).fails(1, &["cannot write a.viri"]);
    site.run(&format!("{line} --continue --prune")).fails(1, &["cannot write a-00001.viri"]);
    assert!(
        site.path("").read_dir().unwrap().map(|it| it.unwrap().file_name()).eq(["a.viri.manifest"])
    );
    assert_eq!(server.pgn_games(1).len(), 30);
}
