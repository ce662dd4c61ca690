//! Named sets, TOML files and the baseline.

use serde_json::json;

use crate::harness::*;

const TEST: &str = "sprt --nodes 150 --seed 1 --bounds 0,100 --promote";

#[test]
fn a_saved_set_is_listed_shown_and_compared_and_not_replaced_by_accident() {
    let site = Site::new();
    site.ok("params save rooks textbook --set material.rook.*=600");
    let sets = site.json("params sets");
    let names: Vec<_> = sets.as_array().unwrap().iter().map(|set| text(&set["name"])).collect();
    assert_eq!(names, ["default", "textbook", "baseline", "v0.1", "rooks"]);
    let change = |name| json!({"name": name, "from": 500, "to": 600});
    let changes = json!([change("material.rook.eg"), change("material.rook.mg")]);
    assert_eq!(site.json("params diff textbook rooks"), changes);
    assert_eq!(site.json("params list material.rook.*").as_array().unwrap().len(), 2);

    site.run("params save rooks default").fails(1, &["--force"]);
    site.run("params save default textbook").fails(2, &["built in"]);
    assert_eq!(site.json("params show rooks")["material.rook.eg"], 600);
}

#[test]
fn a_saved_set_may_take_the_name_of_the_released_one_as_it_always_could() {
    let site = Site::new();
    assert_eq!(site.json("params show v0.1")["material.knight.mg"], 272);
    site.ok("params save v0.1 textbook");
    assert_eq!(site.json("params diff v0.1 textbook"), json!([]));
    assert_eq!(site.json("params sets").as_array().unwrap().len(), 4);
}

#[test]
fn the_spec_of_the_largest_tournament_is_taken_with_all_its_values() {
    let server = Server::new();
    let field: String =
        (0..32).map(|at| format!(" --player p{at}=v0.1 --for p{at}:nodes={}", at + 1)).collect();
    let run = server.submit(&format!("tournament --pairs 1{field}"));
    server.write("field.toml", server.ok(&format!("spec {run}")));
    let again = server.submit("submit field.toml");
    assert_eq!(server.ok(&format!("spec {again}")), server.read("field.toml"));
}

#[test]
fn a_toml_file_plays_as_the_set_or_the_flags_that_it_spells() {
    let site = Site::new();
    site.write("whole.toml", site.ok("params show textbook"));
    site.play(&format!("match --pairs 3 {}", STRONGER.replace("textbook", "whole.toml")));
    site.assert_begins_as(1, STRONGER);

    site.write("part.toml", "[material.knight]\nmg = 200\n");
    site.play("match --pairs 3 --dev part.toml --nodes 150 --seed 1");
    site.assert_begins_as(2, CLOSE);
}

#[test]
fn parameter_spec_and_spsa_files_may_be_packed() {
    let site = Site::new();
    let pack = |name, text: &str| site.write(name, zstd::encode_all(text.as_bytes(), 1).unwrap());
    pack("part.toml.zst", "[material.knight]\nmg = 200\n");
    site.play("match --pairs 3 --dev ./part.toml.zst --nodes 150 --seed 1");
    site.assert_begins_as(1, CLOSE);
    site.run("params show part.toml.zst").fails(1, &["write `./part.toml.zst`"]);

    pack("spec.toml.zst", &site.ok("spec 1"));
    assert_eq!(site.play("submit spec.toml.zst")["penta"], site.show(1)["penta"]);

    pack("spsa.txt.zst", "material.queen.mg, 400, 300, 1800, 100, 0.02\n");
    let tune = site.play("tune --spsa-file spsa.txt.zst --pairs 12 --nodes 100 --seed 1");
    assert_eq!(tune["tune"]["parameters"][0]["name"], "material.queen.mg");
}

#[test]
fn a_spec_or_a_command_from_a_web_page_is_read_as_it_was_typed() {
    let site = Site::new();
    let spec = "name = “a – b”\n[match]\npairs\u{a0}= 3\n[games]\nnodes = 150\u{200b}\nseed = 1\n\
                priority = −1\n[dev]\nset.material.knight.mg\u{202f}=\u{a0}200";
    site.write("spec.toml", spec);
    assert_eq!(site.play("submit spec.toml")["name"], "a – b");
    site.assert_begins_as(1, CLOSE);
    let typed = site.json("stats --penta 1,2,3,4,5 --bounds -2,0");
    assert_eq!(site.json("stats --penta 1,2,3,4,5\u{200b} --bounds −2,0"), typed);
    site.run("stats --penta 1,2,3,4,5 –-bounds 0,5").fails(2, &["typographic dash, U+2013"]);
}

#[test]
fn an_accepted_dev_is_promoted_and_the_history_keeps_every_baseline() {
    let site = Site::new();
    assert_eq!(site.play(&format!("{TEST} --dev textbook"))["promotion"], json!(null));
    site.ok("params promote textbook");
    site.run(&format!("{TEST} --base default --dev textbook")).fails(2, &["current baseline"]);

    assert_mentions(&site.ok(&format!("{TEST} --dev default")), &["dev is the new baseline"]);
    assert_eq!(site.json("params diff default baseline"), json!([]));
    assert_eq!(site.json("params diff textbook baseline@2"), json!([]));
    let history = site.json("params history");
    let steps = history.as_array().unwrap().iter().map(|step| json!([step["label"], step["run"]]));
    let expected = json!([["default", null], ["textbook", null], ["default", 2]]);
    assert_eq!(steps.collect::<serde_json::Value>(), expected);
}

#[test]
fn a_dev_is_not_promoted_over_a_baseline_that_moved_meanwhile() {
    let server = Server::new();
    server.ok("params promote textbook");
    server.submit(&format!("{TEST} --dev default"));
    server.ok("params save newer --set material.rook.eg=600");
    server.ok("params promote newer");

    let _worker = server.start_worker("one");
    let run = server.wait(1);
    assert_eq!([&run["verdict"], &run["promotion"]], ["accepted", "baseline_moved"]);
    assert_mentions(&server.ok("show 1"), &["not promoted", "baseline moved"]);
    assert_eq!(server.json("params diff newer baseline"), json!([]));
}
