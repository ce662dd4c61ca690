//! Books from files, on their way to workers and out as PGN.

use std::fs;
use std::process::Command;

use crate::harness::*;

#[test]
fn a_remote_worker_fetches_a_book_by_digest_and_again_when_its_copy_has_changed() {
    let (server, elsewhere) = (Server::new(), Site::new());
    let book = server.json("book generate --count 8 --cores 1 --out book.epd");
    let cached = elsewhere.path("data/worker/cache").join(text(&book["sha256"]));
    let play = || {
        let worker = elsewhere.start(&format!("{} --cores 1", server.join_line()));
        let run = server.wait(server.submit(&format!("match --pairs 4 {CLOSE} --book book.epd")));
        assert_eq!(run["book"]["digest"], book["digest"]);
        worker.stderr()
    };
    play();
    let sound = fs::read(&cached).unwrap();
    let mut changed = sound.clone();
    changed[sound.len() / 2] ^= 1;
    fs::write(&cached, changed).unwrap();

    assert_mentions(&play(), &["fetching it again"]);
    assert_eq!(fs::read(&cached).unwrap(), sound);
    assert_eq!(server.games(1), server.games(2));
}

#[test]
fn a_sequential_book_is_played_in_order_and_is_not_needed_again() {
    let site = Site::new();
    site.write("book.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n\n1. c4 c5 *\n");
    site.play(&format!("match --pairs 2 {CLOSE} --book book.pgn --order sequential"));
    fs::remove_file(site.path("book.pgn")).unwrap();
    site.play("extend 1 --pairs 1");
    let openings: Vec<_> = site.games(1).iter().map(|game| game.opening.join(" ")).collect();
    assert_eq!(openings, ["e4 e5", "e4 e5", "d4 d5", "d4 d5", "c4 c5", "c4 c5"]);
}

#[test]
fn book_check_gives_one_digest_however_a_file_spells_its_openings() {
    let site = Site::new();
    let after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq";
    site.write("one.epd", format!("\u{feff}{after_e4} e3 0 1\r\n{after_e4} -\r\n"));
    site.write("one.pgn", "1.e4 {best by test} (1. d4) *");
    let [epd, pgn] = ["epd", "pgn"].map(|kind| site.json(&format!("book check one.{kind}")));
    assert_eq!([&epd["openings"], &epd["duplicates"], &pgn["duplicates"]], [1, 1, 0]);
    assert_eq!(text(&epd["digest"]), pgn["digest"]);

    site.write("long.pgn", "1. e4 e5 * 1. e4 c5 2. Nf3 *");
    let capped = site.json("book check long.pgn --plies 1");
    assert_eq!((&capped["digest"], count(&capped["duplicates"])), (&epd["digest"], 1));

    let made = site.json("book generate --count 5 --seed 3 --out made.pgn");
    assert_eq!(made["openings"], 5);
    assert_eq!(site.json("book check made.pgn")["digest"], made["digest"]);
    site.run("book generate --count 5 --out made.pgn").fails(1, &["--force"]);
}

#[test]
#[ignore = "needs pgn-extract and ../shared/books"]
fn pgn_extract_reads_standard_and_chess960_games_without_complaint() {
    let site = Site::new();
    let books = ["chessdb_head.pgn", "popularpos_head.epd", "FRC_openings.epd", "DFRC_head.epd"];
    for (run, book) in (1..).zip(books) {
        site.copy_shared_book(book);
        let rules = if run % 2 == 0 { "--resign off --draw off" } else { "" };
        site.play(&format!("match --pairs 25 {CLOSE} --book {book} {rules} --name a\"b\\c"));
        site.write("games.pgn", site.ok(&format!("pgn {run}")));
        let chess960 = site.games(run).iter().any(|game| game.tags.contains_key("Variant"));
        assert_eq!(chess960, book.contains("FRC"));

        let mut extract = Command::new("pgn-extract");
        extract.env("PATH", std::env::var("PATH").unwrap() + ":/usr/games");
        let read = Process::start(extract.arg("--quiet").arg(site.path("games.pgn"))).finish();
        assert_eq!(read.stderr, "", "{book}");
        assert_eq!(read.exits(0).stdout.matches("[Event ").count(), 50, "{book}");
    }
}
