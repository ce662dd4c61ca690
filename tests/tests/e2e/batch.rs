//! Batches and shared tests, as their users see them.

use std::collections::BTreeSet;
use std::fs::File;

use serde_json::{Value, json};

use crate::harness::*;

/// A base that gives its queen and its knights away.
pub const FOOL: &str = "--base-set material.queen.*=300 --base-set psqt.knight.*=-400";
pub const QUICK: &str = "--nodes 150 --seed 1 --bounds 0,100";
/// Two that cure it, and two that make it worse.
const CHANGES: [&str; 4] = [
    "material.queen.mg=1000,material.queen.eg=1000",
    "material.rook.*=166,psqt.rook.*=-400",
    "psqt.knight.*=0",
    "psqt.bishop.*=-400",
];

fn batch() -> String {
    format!("batch {FOOL} {QUICK} --change {}", CHANGES.join(" --change "))
}

/// One field of each object in a list.
pub fn column(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).cloned().unwrap()).collect()
}

/// The changes that a game's tags give to one colour.
fn changes_of(game: &Game, colour: &str) -> BTreeSet<String> {
    let tags = game.tags.iter().filter(|(name, _)| name.starts_with(&format!("{colour}Change")));
    tags.map(|(_, label)| label.clone()).collect()
}

#[test]
fn a_batch_gives_each_change_its_verdict_and_confirms_the_accepted_ones_together() {
    let site = Site::new();
    let run = site.play(&format!("{} --gate", batch()));
    let (changes, confirmation) = (&run["changes"], &run["verification"]);
    assert_eq!([&run["kind"], &run["verdict"]], ["batch", "accepted"]);
    assert_eq!(column(changes, "/players/0/label"), json!(CHANGES));
    assert_eq!(
        column(changes, "/verdict"),
        json!(["accepted", "rejected", "accepted", "rejected"])
    );
    assert_eq!(column(changes, "/shared/others"), json!([3, 3, 3, 3]));
    assert_eq!(column(&run["batch"]["rows"], "/llr"), column(changes, "/llr"));
    let mut alone = site.show(count(&changes[1]["id"]));
    for closer in ["by_worker", "forfeited_games"] {
        assert!(alone[closer].take().is_array());
    }
    assert_eq!(changes[1], alone);
    assert_eq!(json!([confirmation["verdict"], confirmation["shared"]]), json!(["accepted", null]));
    let differences = |run: &Value| run["differences"].as_array().unwrap().clone();
    assert_eq!(
        differences(confirmation),
        [differences(&changes[0]), differences(&changes[2])].concat()
    );
    assert_eq!([site.show(1), site.json("wait 1")], [run.clone(), run.clone()]);

    let sum: u64 = (2..=5).map(|id| site.pairs(id)).sum();
    let saving = format!("{} pairs, which its tests counted as {sum}", run["pairs"]);
    let shown = site.ok("show 1");
    assert!(
        count(&run["pairs"]) < sum && shown.lines().last().unwrap().contains(&saving),
        "{shown}"
    );
    assert_mentions(&shown, &["run 6 confirmed that", CHANGES[3]]);
    assert_mentions(
        &site.ok("show 2"),
        &["from shared games, with up to 3 other changes, in batch 1"],
    );
    assert_mentions(&site.ok("runs"), &["2 of 4 accepted"]);
    assert_mentions(&site.ok("runs --kind sprt"), &["rejected (shared with 3)"]);
    assert_eq!(column(&site.json("runs --kind batch"), "/id"), json!([1]));
    assert_mentions(&site.ok("watch 1"), &["Run 1 batch accepted", "4 changes to baseline"]);
    site.run("extend 1 --pairs 5").fails(1, &["batch"]);

    site.ok("delete 3");
    assert_eq!(site.show(1)["changes"], json!([changes[0], null, changes[2], changes[3]]));
    assert_mentions(&site.ok("show 1"), &["deleted"]);
}

#[test]
fn the_pgn_of_a_change_has_its_own_counts_and_names_the_others() {
    let site = Site::new();
    site.play(&format!("{} --no-verify", batch()));
    assert_mentions(&site.ok("show latest"), &["Batch", "the confirmation was skipped"]);
    assert_mentions(site.ok("pgn 1").split("\n\n").next().unwrap(), &CHANGES);
    assert_eq!(site.json("replay 1 1")["same"], true);

    for (id, own) in (2..).zip(CHANGES) {
        let (games, run) = (site.games(id), site.show(id));
        let [white, black] = ["White", "Black"].map(|colour| changes_of(&games[0], colour));
        assert!(white.is_disjoint(&black) && changes_of(&games[1], "Black") == white);
        assert_eq!(
            &white | &black,
            CHANGES.iter().filter(|&&it| it != own).map(|&it| it.into()).collect()
        );

        site.write("own.pgn", site.ok(&format!("pgn {id}")));
        let counted = site.json("stats own.pgn --bounds 0,100");
        assert_same_result(&counted, &run);
        assert_eq!(site.json(&format!("replay {id} {}", games.len() / 2 - 1))["same"], true);
    }
}

#[test]
fn a_batch_is_played_again_from_its_spec_and_under_other_conditions() {
    let (site, there) = (Site::new(), Site::new());
    let run = site.play(&format!("{} --at-once 3 --lag 4 --no-verify", batch()));
    there.write("batch.toml", site.ok("spec 1"));
    assert_eq!(there.play("submit batch.toml")["batch"], run["batch"]);
    assert_eq!(there.ok("spec 1"), site.ok("spec 1"));

    let again = site.play("rerun 1 --nodes 100");
    assert_eq!(column(&again["changes"], "/players/0/label"), json!(CHANGES));
    assert_eq!(
        json!([again["batch"]["at_once"], again["players"][0]["limit"]["nodes"]]),
        json!([3, 100])
    );

    let by_hand = "[batch]\nchanges = ['tempo.mg = 30', { label = 'both', set = ['tempo.*=5'] }]\n\
                   sprt.max_pairs = 2\n[games]\nnodes = 50\n";
    site.write("mine.toml", by_hand);
    let labels = column(&site.play("submit mine.toml")["changes"], "/players/0/label");
    assert_eq!(labels, json!(["tempo.mg=30", "both"]));
    site.write("mine.toml", format!("{by_hand}[dev]\nnodes = 5"));
    site.run("submit mine.toml").fails(1, &["with no [dev]"]);
}

#[test]
fn the_gate_and_the_baseline_follow_the_confirmation() {
    let site = Site::new();
    site.ok(&format!("params save fool {}", FOOL.replace("--base-set", "--set")));
    site.ok("params promote fool");
    let batch = |flags: &str| site.run(&format!("batch {QUICK} --cores 1 --gate {flags}"));
    let rejected = batch("--change psqt.rook.*=-400,psqt.bishop.*=-400 --promote").exits(3);
    assert_mentions(&rejected.stdout, &["none of its tests is accepted"]);
    batch("--change tempo.mg=30 --max-pairs 2").exits(4);
    batch("--change default --promote --no-verify").fails(2, &["--no-verify"]);

    let run = batch("--change default --promote --json").exits(0).json();
    assert_eq!(run["verification"]["promotion"], "promoted");
    batch("--change default").fails(2, &["it is the same as base"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let site = Site::new();
    std::fs::create_dir(site.path("ideas")).unwrap();
    site.write("ideas/lr=3.toml", "tempo.eg = 3");
    let line = "batch --nodes 50 --max-pairs 1 --cores 1 --json --changes";
    let saved =
        "Change;\r\n\"tempo.mg = 30\";material.pawn.mg=90\r\n;\r\n# why not\r\nlr=3.toml;\r\n";
    let utf16: Vec<_> =
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    site.write("ideas/list.csv", utf16);
    let from_file = site.run(&format!("{line} ideas/list.csv")).exits(0).json();
    let labels = column(&from_file["changes"], "/players/0/label");
    assert_eq!(labels, json!(["tempo.mg=30,material.pawn.mg=90", "lr=3.toml"]));

    site.write("piped", "tempo.mg=30,material.pawn.mg=90\nideas/lr=3.toml");
    let piped = Process::start_with(&mut site.command(&format!("{line} -")), |command| {
        command.stdin(File::open(site.path("piped")).unwrap());
    });
    let [piped, from_file] = [piped.finish().exits(0).json(), from_file];
    assert_eq!(
        column(&piped["changes"], "/differences"),
        column(&from_file["changes"], "/differences")
    );
}

#[test]
fn each_bad_line_is_named_before_any_game() {
    let site = Site::new();
    let many: String = (0..2001).map(|value| format!("tempo.mg={value}\n")).collect();
    let cases: &[(&str, &[&str])] = &[
        ("My ideas\ntempo.mg=30", &["list.txt: line 1 (\"My ideas\")", "put # before it"]),
        ("tempo.mg=30\n\ntempo.gm=3\ntempo.eg=x", &["line 3", "tempo.mg", "line 4", "`x` is not"]),
        ("tempo.mg=30\ntempo.eg=99999", &["line 2", "99999"]),
        ("tempo.mg=30\ntempo.eg", &["line 2", "write tempo.eg=VALUE"]),
        ("tempo.mg=30\nnosuchset\nno.toml", &["line 2", "nosuchset", "line 3", "cannot read"]),
        ("tempo.mg=30\ngit:.#patch", &["line 2", "cannot be another program"]),
        (
            "tempo.*=3\ntempo.eg=3, tempo.mg=3\nbaseline",
            &["repeats line 1", "line 3", "same as base"],
        ),
        ("# nothing yet\n", &["it has no changes"]),
        ("tempo.mg=30\0", &["binary"]),
        (&many, &["1 to 2000 changes, not 2001"]),
    ];
    for (text, parts) in cases {
        site.write("list.txt", text);
        site.run("batch --changes list.txt").fails(1, parts);
    }
    site.run("batch --change tempo.mg=30 --change=").fails(2, &["change 2 (\"\"): it is empty"]);
    site.run("batch --change tempo.mg=30 --at-once 0").fails(2, &["--at-once"]);
    site.run("batch --change tempo.mg=30 --dev-nodes 5").fails(2, &["--dev-nodes"]);
    assert_eq!(site.json("runs"), json!([]));
}

#[test]
#[cfg(unix)]
fn options_are_held_against_the_engine_and_then_played() {
    let site = Site::new();
    crate::external::bring_mock(&site);
    site.write("a.nnue", "weights");
    let line = "batch --base uci:./mock --nodes 10 --seed 1 --max-pairs 4 --changes list.txt";
    site.write("list.txt", "Gread=1\nGreed=101\nStyle=Tame\nGreed=50\nPonder=maybe");
    let faults =
        ["the nearest is \"Greed\"", "from 0 to 100", "one of Solid", "same as base", "line 5"];
    site.run(line).fails(1, &faults);
    site.write("list.txt", "Hash=32");
    site.run(line).fails(1, &["line 1", "hash size"]);
    site.write("list.txt", "EvalFile=a.nnue");
    site.run(line).fails(1, &["give --file a.nnue"]);

    site.write("list.txt", "Greed=50\nrandom seed = 7, Style = Very Wild\nEvalFile=a.nnue");
    let run = site.play(&format!("{line} --option Greed=10 --file a.nnue"));
    assert_eq!(column(&run["changes"], "/pairs"), json!([4, 4, 4]));
    let differences = &run["changes"][1]["option_differences"];
    assert_eq!(column(differences, "/dev"), json!(["7", "Very Wild"]));
    assert_eq!(site.json("replay 3 2")["same"], true);
    site.write("batch.toml", site.ok("spec 1"));
    let again = site.play("submit batch.toml");
    assert_eq!(column(&again["changes"], "/players/0"), column(&run["changes"], "/players/0"));
}

#[test]
fn shared_tests_say_with_how_many_others_they_played() {
    let server = Server::new();
    let test = |flags: &str| server.submit(&format!("sprt --share {FOOL} {QUICK} {flags}"));
    let confirmed = test("--set psqt.knight.*=-400");
    let unconfirmed = test("--set material.queen.*=300 --no-verify");
    let _worker = server.start_worker("one");
    let [run, other] = [confirmed, unconfirmed].map(|id| server.wait(id));
    assert_eq!(
        [&run["verdict"], &run["verification"]["verdict"], &other["verdict"]],
        ["accepted"; 3]
    );
    assert_eq!(json!([run["shared"]["others"], other["verification"]]), json!([1, null]));
    assert_mentions(
        &server.ok(&format!("show {confirmed}")),
        &["with 1 other change", "confirmed that"],
    );
    assert_mentions(&server.ok(&format!("show {unconfirmed}")), &["the confirmation was skipped"]);
    let pool = count(&run["shared"]["pool_id"]);
    assert_eq!(
        json!([server.show(pool)["kind"], other["shared"]["pool_id"]]),
        json!(["pool", pool])
    );
    server.run(&format!("spec {pool}")).fails(1, &["a pool only plays"]);

    let alone = Site::new();
    alone.write("test.toml", server.ok(&format!("spec {unconfirmed}")));
    let shared = &alone.play("submit test.toml")["shared"];
    assert_eq!(json!([shared["others"], shared["verify"]]), json!([0, false]));
    alone.run("sprt --set tempo.mg=30 --no-verify").fails(2, &["--share"]);
    alone.run("sprt --set tempo.mg=30 --share --dev-nodes 9").fails(2, &["on both sides"]);
}

#[test]
fn the_pages_the_metrics_and_the_webhook_tell_of_a_batch() {
    let receiver = crate::webhook::Receiver::new();
    let server = Server::with_pages(&receiver.flag());
    server.write("<b>\".toml", "tempo.mg = 30");
    let id = server.submit(&format!("{} --change <b>\".toml --max-pairs 3", batch()));
    assert_mentions(&server.page("/metrics"), &["rokade_run_changes{kind=\"batch\",run=\"1\","]);
    let _worker = server.start_worker("one");
    let run = server.wait(id);

    let page = server.page("/runs/latest");
    assert_mentions(&page, &["5 changes to", "<a href=\"../runs/6\">&lt;b&gt;&quot;.toml</a>"]);
    assert_mentions(
        &server.page("/runs/2"),
        &["<a href=\"../runs/1\">Its batch", "from shared games"],
    );
    assert_mentions(&server.page("/runs/2/games.pgn"), &["Change1 \"psqt."]);
    assert_mentions(&server.ok("pgn 1"), &[r#" "<b>\".toml"]"#]);
    assert_mentions(&server.page("/?kind=batch"), &["0 of 5 accepted"]);
    let mut told = std::iter::repeat_with(|| receiver.take(Some(200))["run"].take());
    assert_eq!(told.find(|run| run["id"] == id).unwrap()["batch"], run["batch"]);
}
