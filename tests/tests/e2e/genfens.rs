//! Openings from an engine's `genfens`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

const DATAGEN: &str = "datagen --dev uci:./engine --genfens --nodes 50 --seed 1";
/// Each position has the seed in its move number, and its place in its halfmove clock.
const SOUND: &str = r#"for place in $(seq "$2"); do
    echo "info depth 1"
    echo "info string genfens 4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - $place $(($4 % 50000 + 1))"
done"#;

/// Writes an engine that notes its arguments in `calls`, and then runs `genfens` with their words.
fn write_engine(site: &Site, genfens: &str) {
    let (engine, calls) = (binary("rokade-engine"), site.path("calls"));
    let start =
        format!("#!/bin/sh\n[ $# = 0 ] && exec {engine:?}\necho \"$1|$2\" >> {calls:?}\nset -- $1");
    site.write("engine", format!("{start}\n{genfens}\n"));
    fs::set_permissions(site.path("engine"), Permissions::from_mode(0o755)).unwrap();
}

fn fens(site: &Site, run: u64) -> Vec<String> {
    site.pgn_games(run).iter().map(|game| game.tags["FEN"].clone()).collect()
}

#[test]
fn a_game_takes_its_place_in_the_block_that_its_index_names() {
    let site = Site::new();
    write_engine(&site, SOUND);
    site.json(&format!("{DATAGEN} --games 40 --cores 2"));
    let (calls, all) = (site.read("calls"), fens(&site, 1));
    assert_eq!(calls.lines().count(), 3, "{calls}");
    for call in calls.lines() {
        let seed =
            call.strip_prefix("genfens 16 seed ").and_then(|it| it.strip_suffix(" book None|quit"));
        let counters = format!(" 1 {}", seed.unwrap().parse::<u32>().unwrap() % 50_000 + 1);
        assert_eq!(all.iter().step_by(16).filter(|fen| fen.ends_with(&counters)).count(), 1);
    }
    assert!((0..40).all(|at| all[at].split(' ').nth(4) == Some(&(at % 16 + 1).to_string())));
    site.play(&format!("{DATAGEN} --games 10 --skip-openings 27"));
    assert_eq!(fens(&site, 2), all[27..37]);
    assert_eq!(site.json("replay 1 39")["same"], true);
}

#[test]
fn killing_a_worker_changes_no_opening() {
    let (server, line) = (Server::with("--lease-timeout 2"), format!("{DATAGEN} --games 80"));
    write_engine(&server, SOUND);
    let worker = |name| {
        server.start(&format!(
            "worker --server {} --cores 1 --name {name} --allow-external",
            server.url
        ))
    };
    let mut first = worker("first");
    server.submit(&line);
    server.wait_for_progress(1);
    let _second = worker("second");
    first.kill();
    server.wait(1);
    let calm = Site::new();
    write_engine(&calm, SOUND);
    calm.play(&line);
    assert_eq!(server.pgn_games(1), calm.pgn_games(1));
}

#[test]
fn an_engine_gets_the_book_and_further_words_and_may_answer_on_either_output() {
    let site = Site::new();
    // The last line has no line break.
    let from_book = r#"yes "info string genfens $(head -n 1 "$6")" | head -n 15 >&2
                       printf 'info string genfens %s' "$(tail -n 1 "$6")" >&2"#;
    write_engine(&site, from_book);
    let (open, other) = ("4k3/pppp4/8/8/8/8/4PPPP/4K3 b - - 0 9", "7k/8/8/8/8/8/8/K6R b - - 0 9");
    site.write("book.epd", format!("{open}\n{other}\n"));
    let mut command =
        site.command(&format!("{DATAGEN} --games 2 --skip-openings 14 --cores 1 --book book.epd"));
    Process::start(command.args(["--genfens-args", "moves 8; $(x)"])).finish().exits(0);
    assert!(site.read("calls").ends_with(" book rokade-openings.epd moves 8; $(x)|quit\n"));
    assert_eq!(fens(&site, 1), [open, other]);
}

#[test]
fn a_finished_position_and_a_forfeit_give_no_data() {
    let site = Site::new();
    write_engine(&site, "yes 'info string genfens R6k/6pp/8/8/8/8/8/K7 b - - 0 9'");
    let data = &site.play(&format!("{DATAGEN} --games 2 --format viri --out games"))["data"];
    assert!(data["white_wins"] == 2 && data["positions"] == 0 && site.bytes("games").is_empty());

    // It crashes at the first `go` after a move has been played.
    let crashing = format!(
        "#!/bin/sh\n[ $# = 0 ] || {{ set -- $1; {SOUND}; exit; }}\nwhile read -r line; do case $line in \
         *moves*) exit 1 ;; uci) echo uciok ;; isready) echo readyok ;; \
         go*) echo info depth 1 score cp 5; echo bestmove e2e4 ;; esac; done\n"
    );
    site.write("engine", crashing);
    assert_eq!(site.play(&format!("{DATAGEN} --games 2"))["data"]["forfeits"], 2);
    for format in ["viri", "bullet"] {
        let written = site.json(&format!("export 2 --format {format} --out games"));
        assert!(written["forfeits"] == 2 && site.bytes("games").is_empty());
    }
}

#[track_caller]
fn assert_fails(genfens: &str, cause: &str, output: &str) {
    let site = Site::new();
    write_engine(&site, genfens);
    let failed = site.run(&format!("{DATAGEN} --games 2 --cores 1")).exits(1);
    assert_mentions(&failed.stderr, &["genfens 16 seed", cause]);
    assert_mentions(&failed.stdout, &[&format!("| {output}")]);
}

#[test]
fn too_few_openings_or_an_illegal_one_fail_the_run_with_the_output() {
    let one = "echo 'info string genfens 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1'; echo out of ideas";
    assert_fails(one, "after 1 of 16", "out of ideas");
    assert_fails("echo Unknown command >&2; exit 3", "exit status: 3", "Unknown command");
    let kingless = "info string genfens 8/8/8/8/8/8/4P3/4K3 w - - 0 1";
    assert_fails(&format!("echo {kingless}"), "illegal position", kingless);
}

#[test]
fn an_engine_that_stalls_fails_the_run() {
    assert_fails("echo thinking hard; exec sleep 100", "stalled for 15 s", "thinking hard");
}
