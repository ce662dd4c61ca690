//! Exit statuses, and the names of the parameters.

use super::Facts;
use crate::harness::*;

#[test]
fn every_outcome_has_the_same_exit_status() {
    let (site, mut facts) = (Site::new(), Facts::default());
    for (outcome, line) in [
        ("accepted, with --gate", format!("sprt {STRONGER} --bounds 0,100 --cores 1 --gate")),
        ("rejected, with --gate", format!("sprt {WEAKER} --bounds 0,100 --cores 1 --gate")),
        ("inconclusive, with --gate", format!("sprt {CLOSE} --max-pairs 1 --cores 1 --gate")),
        ("rejected", "wait 2".to_owned()),
        ("rejected, from wait --gate", "wait 2 --gate".to_owned()),
        ("an unknown command", "frobnicate".to_owned()),
        ("an unknown flag", "runs --frobnicate".to_owned()),
        ("an unknown parameter", "sprt --set frobnicate=1".to_owned()),
        ("bounds in the wrong order", format!("sprt {CLOSE} --bounds 5,0")),
        ("--detach with no server", format!("sprt {CLOSE} --detach")),
        ("a missing run", "show 99".to_owned()),
        ("a missing pair", "replay 1 9999".to_owned()),
        ("a missing book", format!("sprt {CLOSE} --book missing.epd")),
        ("a missing spec file", "submit missing.toml".to_owned()),
        ("a missing set", "params show missing".to_owned()),
        ("pausing a finished run", "pause 1".to_owned()),
    ] {
        facts.add(outcome, site.run(&line).status.code());
    }
    let mut playing = site.start_run(&format!("sprt {CLOSE} --bounds 0,0.01"));
    playing.signal(libc::SIGINT);
    facts.add("interrupted", playing.finish().status.code());
    site.ok("stop latest");
    facts.add("stopped, from wait --gate", site.run("wait latest --gate").status.code());
    facts.assert_keep("statuses");
}

#[test]
fn every_parameter_keeps_its_name() {
    let mut facts = Facts::default();
    for parameter in Site::new().json("params list").as_array().unwrap() {
        let (group, name) = text(&parameter["name"]).split_once('.').unwrap();
        facts.add(group, [name]);
    }
    facts.assert_keep("parameters");
}
