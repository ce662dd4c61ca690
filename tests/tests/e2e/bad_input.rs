//! Bad input is refused before any game, with the cause and the place.

use crate::harness::*;

#[track_caller]
fn assert_refused(site: &Site, status: i32, cases: &[(&str, &[&str])]) {
    for (line, parts) in cases {
        site.run(line).fails(status, parts);
    }
    assert_eq!(site.json("runs"), serde_json::json!([]));
}

#[test]
fn wrong_flags_are_wrong_usage() {
    let cases: &[(&str, &[&str])] = &[
        ("sprt --set material.knigt.mg=300", &["--set", "did you mean `material.knight.mg`"]),
        ("sprt --base-set material.rook.eg=9999", &["--base-set", "rook.eg", "from", "9999"]),
        ("sprt --set material.rook.eg=heavy", &["--set", "`heavy` is not a whole number"]),
        ("sprt --set material.rook.eg", &["NAME=VALUE"]),
        ("sprt --set nothing.*=1", &["no parameter matches"]),
        ("sprt --dev textbook --bounds 5,0", &["5,0", "reversed"]),
        ("sprt --dev textbook --bounds 5", &["--bounds", "two numbers"]),
        ("sprt --dev textbook --bounds nan,5", &["bound"]),
        ("sprt --dev textbook --alpha 2", &["alpha"]),
        ("sprt --dev textbook --tc 10+x", &["--tc", "10+x", "not a time control"]),
        ("sprt --dev textbook --nodes 0", &["node limit"]),
        ("sprt --dev textbook --nodes 9 --depth 2", &["--nodes", "--depth"]),
        ("sprt --dev textbook --virtual-nps 9", &["--virtual-nps", "--tc"]),
        ("sprt --dev textbook --hash 0", &["hash"]),
        ("sprt --dev textbook --threads 2 --cores 1", &["--cores"]),
        ("sprt --dev textbook --resign 600", &["--resign"]),
        ("sprt --dev textbook --priority 101", &["priority", "100"]),
        ("sprt --dev textbook --seed 18446744073709551615", &["seed"]),
        ("sprt --dev textbook --detach", &["--detach", "rokade serve"]),
        ("match --dev textbook", &["--pairs"]),
        ("match --dev textbook --pairs 0", &["pairs"]),
        ("match --dev textbook --margin nan", &["margin"]),
        ("runs --server nowhere", &["--server", "http://"]),
        ("worker", &["--server"]),
        ("stats --penta 1,2,3", &["--penta"]),
        ("perft 1 --fen 8/8/8/8/8/8/8/8", &["--fen"]),
    ];
    assert_refused(&Site::new(), 2, cases);
}

#[test]
fn unusable_files_and_sets_are_failures() {
    let site = Site::new();
    site.write("illegal.pgn", "1. d4 d5 *\n\n1. e4 e5 2. Ka1 Nc6 *\n");
    site.write("kingless.epd", "4k3/8/8/8/8/8/4P3/4K3 w - -\n8/8/8/8/8/8/4P3/4K3 w - -\n");
    site.write("empty.epd", "");
    site.write("binary.epd", [0, 159, 146, 150, 0, 1, 2, 3]);
    site.write("misspelt.toml", "tempo.mg = 1\nmaterial.knigt.mg = 300\n");
    site.write("range.toml", "\n\nmaterial.knight.mg = 9999\n");
    site.write("spec.toml", "[match]\npairs = 2\nnodez = 3\n");
    let cases: &[(&str, &[&str])] = &[
        ("sprt --dev textbook --book missing.epd", &["missing.epd", "cannot be read"]),
        ("sprt --dev textbook --book illegal.pgn", &["illegal.pgn", "game 2", "move 2", "Ka1"]),
        ("sprt --dev textbook --book kingless.epd", &["kingless.epd", "line 2", "king"]),
        ("sprt --dev textbook --book empty.epd", &["empty.epd"]),
        ("sprt --dev textbook --book binary.epd", &["binary.epd"]),
        ("sprt --dev misspelt.toml", &["misspelt.toml", "line 2", "`material.knight.mg`"]),
        ("sprt --dev range.toml", &["range.toml", "line 3", "9999"]),
        ("sprt --dev missing.toml", &["missing.toml"]),
        ("sprt --dev textbok", &["textbok", "did you mean `textbook`"]),
        ("submit spec.toml", &["spec.toml", "line 3", "nodez"]),
        ("runs --data empty.epd", &["empty.epd"]),
    ];
    assert_refused(&site, 1, cases);
}

#[test]
fn a_database_of_a_newer_schema_is_refused_and_left_alone() {
    let site = Site::new();
    site.ok("runs");
    site.database().pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(site.path("data/rokade.db")).unwrap();
    for line in ["runs", "serve --listen 127.0.0.1:0"] {
        site.run(line).fails(1, &["rokade.db", "newer Rokade", "999"]);
    }
    assert!(std::fs::read(site.path("data/rokade.db")).unwrap() == before);
}

#[test]
fn an_empty_parameter_file_is_not_taken_for_the_defaults() {
    let site = Site::new();
    site.write("empty.toml", "\n");
    site.run("match --dev empty.toml --base textbook --pairs 1")
        .fails(1, &["empty.toml", "no parameter"]);
}
