//! `stats` for the games of a PGN file.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::*;

/// Games from lines of a round, White, Black, a result and an opening move.
fn pgn(games: &str) -> String {
    let game = |(number, line): (usize, &str)| {
        let words: Vec<_> = line.split_whitespace().collect();
        let [round, white, black, result, opening] = words[..] else { panic!("{line}") };
        let result = result.replace('=', "1/2-1/2");
        // The last move differs from game to game.
        format!(
            "[Event \"?\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\
             [Result \"{result}\"]\n\n1. {opening} {{book}} g8f6 {{+0.10/9 0.1s,\n\
             [%clk 0:01:00]}} 2. a{number} {result}\n\n"
        )
    };
    games.lines().enumerate().map(game).collect()
}

fn stats(content: impl AsRef<[u8]>, flags: &str) -> Value {
    let site = Site::new();
    site.write("games.pgn", content);
    site.json(&format!("stats games.pgn {flags}"))
}

fn counts(stats: &Value) -> Value {
    json!([stats["penta"], stats["unpaired_games"], stats["unfinished_games"]])
}

const OUT_OF_ORDER: &str = "2 old new 1-0 e4
    1 new old 1-0 e4
    3 new old = d4
    2 new old 0-1 e4
    4 new old 1-0 c4
    5 new old 1-0 d4
    3 old new 0-1 d4
    5 old new * d4
    1 old new 0-1 e4
    4 old new 0-1 b3";

#[test]
fn games_are_paired_by_round_and_opening_in_any_order() {
    let site = Site::new();
    site.write("games.pgn", pgn(OUT_OF_ORDER));
    let ours = site.json("stats games.pgn");
    assert_eq!(counts(&ours), json!([[1, 0, 0, 1, 1], 3, 1]));
    assert_eq!([&ours["wins"], &ours["losses"], &ours["draws"]], [3, 2, 1]);
    assert_eq!([&ours["dev"], &ours["base"]], ["new", "old"]);
    for (field, value) in site.json("stats --penta 1,0,0,1,1").as_object().unwrap() {
        assert_eq!(&ours[field], value, "{field}");
    }
    assert_eq!(site.json("stats games.pgn --dev o")["penta"], json!([1, 1, 0, 0, 1]));

    let piped = Process::start_with(&mut site.command("stats -"), |command| {
        command.stdin(File::open(site.path("games.pgn")).unwrap());
    });
    let said = piped.finish().exits(0);
    assert_mentions(&said.stdout, &["new", "3 [1, 0, 0, 1, 1]", "3 won, 2 lost, 1 drawn"]);
    assert_mentions(&said.stderr, &["1 unfinished game left out", "3 games left out"]);
}

#[test]
fn dev_is_who_has_white_first_even_if_the_first_round_ends_out_of_order() {
    let games = "1 b a = e4\n1 a b = e4\n2 a b = d4\n2 b a = d4\n3 a b = c4\n3 b a = c4";
    assert_eq!(stats(pgn(games), "")["dev"], "a");
    assert_eq!(stats(pgn("1.2 b a = e4\n1.1 a b = e4"), "")["dev"], "a");
}

#[test]
fn a_name_makes_dev_only_against_a_base() {
    for (first, second, dev) in [
        ("patch", "develop", "patch"),
        ("patch", "v2-dev", "patch"),
        ("base", "dev", "dev"),
        ("Base-5d6e7f8", "New-1a2b3c4", "New-1a2b3c4"),
        ("devil-base", "devil-dev", "devil-dev"),
    ] {
        let games = format!("1 {first} {second} = e4\n1 {second} {first} = e4");
        assert_eq!(stats(pgn(&games), "")["dev"], dev);
    }
}

#[test]
fn the_encoding_and_the_line_ends_make_no_difference() {
    let text = pgn(OUT_OF_ORDER).replace("new", "Réti");
    let expected = stats(&text, "");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        zstd::encode_all(windows.as_bytes(), 1).unwrap(),
        windows.into(),
        text.replace('\n', "\r").trim_end().into(),
        text.replace("\n\n", "\n").replace("[Event \"?\"]\n", "").into(),
        text.chars().map(|c| c as u8).collect(),
    ] {
        assert_eq!(stats(bytes, ""), expected);
    }
}

#[test]
fn cute_chess_may_put_all_games_in_one_round_or_each_in_its_own() {
    let games = ["a b 1-0 e4", "b a * e4", "a b 0-1 e4", "b a 1-0 e4", "a b = e4", "b a 0-1 e4"];
    for step in [0, 1] {
        let rounds = (0..).zip(games).map(|(at, game)| format!("{} {game}\n", 1 + at * step));
        assert_eq!(
            counts(&stats(pgn(&rounds.collect::<String>()), "")),
            json!([[1, 0, 0, 1, 0], 1, 1])
        );
    }
}

#[test]
fn games_of_one_round_and_opening_are_paired_in_the_order_of_their_start() {
    let numbered = pgn("1.1 a b 1-0 e4\n1.3 a b 0-1 e4\n1.2 b a 0-1 e4\n1.4 b a 1-0 e4");
    let timed = |time| {
        let tags = format!("[Round \"1\"]\n[GameStartTime \"2024-01-01T00:00:{time}");
        numbered.replace("[Round \"1.", &tags)
    };
    for text in [timed("0"), timed("00.00"), numbered.clone()] {
        assert_eq!(counts(&stats(&text, "")), json!([[1, 0, 0, 0, 1], 0, 0]), "{text}");
    }
    // Two matches ran at the same time, and their files were joined.
    let joined = timed("0").replace(":03", ":0x").replace(":02", ":03").replace(":0x", ":02");
    let games: Vec<_> = joined.split("[Event").collect();
    let joined = [0, 1, 3, 2, 4].map(|at| games[at]).join("[Event");
    assert_eq!(counts(&stats(joined, "")), json!([[1, 0, 0, 0, 1], 0, 0]));
}

#[test]
fn a_guess_at_dev_and_a_mix_of_time_controls_are_warned_of() {
    let site = Site::new();
    let warnings = |text: String, flags| {
        site.write("games.pgn", text);
        let said = site.run(&format!("stats games.pgn {flags}")).exits(0).stderr;
        ["dev is guessed", "different time controls"].map(|warning| said.contains(warning))
    };
    let at = |control, games| {
        pgn(games).replace("[Result", &format!("[TimeControl \"{control}\"]\n[Result"))
    };
    let pair = "1 a b = e4\n1 b a = e4";
    assert_eq!(warnings(at(10, pair), ""), [true, false]);
    assert_eq!(warnings(pgn("1 old new = e4\n1 new old = e4"), ""), [false, false]);
    assert_eq!(warnings(at(10, pair) + &at(60, pair), "--dev a"), [false, true]);
    assert_eq!(warnings(at(10, "1 a b = e4") + &at(20, "1 b a = e4"), "--dev a"), [false, false]);
}

#[test]
fn return_games_in_a_later_cycle_are_paired_in_any_order() {
    let mut games = [
        "1 a b 1-0 e4",
        "2 b c = d4",
        "3 c a 0-1 c4",
        "4 b a = e4",
        "5 c b = d4",
        "6 a c 1-0 c4",
        "7 a b 0-1 e4",
        "10 b a 1-0 e4",
    ];
    for _ in 0..2 {
        assert_eq!(
            counts(&stats(pgn(&games.join("\n")), "--dev a")),
            json!([[1, 0, 0, 1, 1], 0, 0])
        );
        games.reverse();
    }
}

#[test]
fn appended_matches_keep_their_own_pairs() {
    let in_event = |event, games| pgn(games).replace("Event \"?", &format!("Event \"{event}"));
    for (text, expected) in [
        // Each numbers its rounds in its own way.
        (pgn("1 a b 1-0 e4\n1 b a = e4\n1 a b = d4\n2 b a = d4"), json!([[0, 0, 1, 1, 0], 0, 0])),
        // One was killed in its second round, and started again.
        (
            pgn(
                "1 a b = e4\n1 b a = e4\n2 a b 0-1 d4\n1 a b = e4\n2 b a 0-1 d4\n1 b a = e4\n2 a b 1-0 d4",
            ),
            json!([[0, 0, 2, 0, 1], 1, 0]),
        ),
        (
            pgn("1 a b = e4\n1 b a = e4\n2 a b 0-1 d4")
                + &pgn("2 b a 0-1 d4\n2 a b 1-0 d4\n1 a b = e4\n1 b a = e4"),
            json!([[0, 0, 2, 0, 1], 1, 0]),
        ),
        // The second one was killed.
        (
            pgn("1 a b = e4\n1 b a = e4\n2 a b 1-0 d4\n2 b a 0-1 d4")
                + &pgn("1 a b = e4\n1 b a = e4\n2 a b 0-1 d4"),
            json!([[0, 0, 2, 0, 1], 1, 0]),
        ),
        // They number the same openings in different ways.
        (
            pgn("1 a b = e4\n1 b a = e4\n2 a b = d4\n2 b a = d4")
                + &pgn("1 a b 1-0 e4\n2 b a 0-1 e4\n3 a b 1-0 d4\n4 b a 0-1 d4"),
            json!([[0, 0, 2, 0, 2], 0, 0]),
        ),
        // Halves from two events, or from two rounds, are no pair.
        (
            in_event("short", "1 a b = e4\n1 b a = e4\n2 a b 1-0 d4")
                + &in_event("long", "2 b a 0-1 d4\n3 a b = c4\n3 b a = c4"),
            json!([[0, 0, 2, 0, 0], 2, 0]),
        ),
        (pgn("1 a b 1-0 e4\n2 b a 0-1 e4\n3 a b = e4\n3 b a = e4"), json!([[0, 0, 1, 0, 0], 2, 0])),
        // Some programs name each game.
        (
            in_event("1", "1 a b 1-0 e4") + &in_event("2", "1 b a = e4"),
            json!([[0, 0, 0, 1, 0], 0, 0]),
        ),
    ] {
        assert_eq!(counts(&stats(&text, "--dev a")), expected, "{text}");
    }
}

#[test]
fn matches_between_other_players_are_rated_apart() {
    let site = Site::new();
    let others = "1 a b = e4\n1 b a = e4\n2 a b 0-1 d4\n2 b a = d4";
    site.write("games.pgn", pgn(others) + &pgn("1 c d 1-0 e4\n1 d c = e4\n2 c d = d4\n2 d c = d4"));
    let named = site.json("stats games.pgn --dev c");
    assert_eq!(named["base"], "d");
    for (field, value) in site.json("stats --penta 0,0,1,1,0").as_object().unwrap() {
        assert_eq!(&named[field], value, "{field}");
    }
    let tables = site.ok("stats games.pgn");
    let rows = tables.lines().map(|line| line.split_whitespace().take(2).collect::<String>());
    let expected = ["PlayerElo", "b+44.3", "a-44.3", "", "PlayerElo", "c+44.3", "d-44.3"];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn positions_tell_openings_apart_and_repeated_pairs_are_reported() {
    let from =
        |fen: &str, games| pgn(games).replace("[Result", &format!("[FEN \"{fen}\"]\n[Result"));
    let [one, other] = ["k7/8/8/8/8/8/4P3/K7 w - - 0 1", "k7/8/8/8/8/8/4P3/1K6 w - - 0 1"];
    let apart = from(one, "1 a b 1-0 e4\n1 b a 1-0 e4\n2 a b = e4") + &from(other, "2 b a = e4");
    assert_eq!(counts(&stats(apart, "")), json!([[0, 0, 1, 0, 0], 2, 0]));
    let again = stats(pgn("1 a b 1-0 e4\n1 b a = e4") + &pgn("2 a b 1-0 e4\n2 b a = e4"), "");
    assert_eq!([&again["pairs"], &again["repeated_pairs"]], [2, 1]);
}

#[test]
fn a_game_that_breaks_off_does_not_count_or_swallow_the_next() {
    let (cut, whole) = (pgn("1 a b 1-0 e4\n1 b a 0-1 e4"), pgn("2 a b = d4\n2 b a = d4"));
    for end in ["[Round \"", "[Black \"", "[Result", "{bo", "0.1s", "2. a1"] {
        let cut = &cut[..cut.rfind(end).unwrap() + end.len()];
        for text in [format!("{whole}{cut}"), format!("{cut}\n{whole}"), format!("{cut}{whole}")] {
            assert_eq!(counts(&stats(&text, "")), json!([[0, 0, 1, 0, 0], 1, 1]), "{text}");
        }
    }
}

#[test]
fn more_than_two_players_get_a_rating_table() {
    let mut games = String::new();
    for (round, result) in (1..).zip(["1-0", "=", "=", "0-1", "1-0", "1-0"]) {
        for (strong, weak) in [("mid", "low"), ("top", "mid"), ("top", "low")] {
            games +=
                &format!("{round} {strong} {weak} {result} e4\n{round} {weak} {strong} = e4\n");
        }
    }
    let site = Site::new();
    site.write("games.pgn", pgn(&games));
    let table = site.ok("stats games.pgn");
    let names: Vec<_> = table.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["top", "mid", "low"]);
    let stats = site.json("stats games.pgn");
    let top = &stats["ratings"][0];
    assert_eq!([&top["pairs"], &top["wins"], &top["losses"]], [12, 6, 2]);
    assert!(top["elo"].as_f64().unwrap() > 0.0 && top["elo_margin"].as_f64().unwrap() > 0.0);
    assert!(stats["llr"].is_null() && stats["verdict"].is_null());
}

#[test]
fn a_recount_of_our_own_games_equals_the_run() {
    let site = Site::new();
    let run = site.play(&format!("match --pairs 6 {CLOSE}"));
    let recount = stats(site.ok("pgn 1"), "");
    for field in ["penta", "wins", "losses", "draws", "elo"] {
        assert_eq!(recount[field], run[field], "{field}");
    }
    assert_eq!(stats(pgn("1 base dev2 1-0 e4\n1 dev2 base = e4"), "")["dev"], "dev2");
}

#[test]
fn a_file_that_cannot_be_counted_is_refused_with_the_cause() {
    let site = Site::new();
    let pair = pgn("1 a b 1-0 e4\n1 b a = e4");
    for (content, cause) in [
        (String::new(), "no finished games"),
        ("\u{7f}ELF\u{2}\0".into(), "line 1: this is binary data"),
        ("PK\u{3}\u{4}\0".into(), "the archive cannot be unpacked"),
        (pgn("1 a b 1-0 e4\n1 b a = d4"), "no pair among its 2 finished games"),
        (pgn("1 a a 1-0 e4"), "line 1: the White and Black tags"),
        (pair.replace("a1 1/2-1/2", "a1 0-1"), "line 10: the Result tag is 1/2-1/2"),
        (pair.replace("\"a\"]", "\"a\"] x"), "line 3: a tag is written"),
        (pair.replace("a1", "a1 }"), "line 17: } closes nothing"),
    ] {
        site.write("games.pgn", content);
        site.run("stats games.pgn").fails(1, &["games.pgn: ", cause]);
    }
    site.write("games.pgn", pair);
    site.run("stats games.pgn --dev c").fails(2, &["[\"a\", \"b\"]"]);
    site.run("stats games.pgn --penta 1,2,3,4,5").exits(2);
}
