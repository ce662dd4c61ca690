//! A small run of the `calibrate` example.

#[path = "../examples/calibrate/simulation.rs"]
mod simulation;

use rokade_stats::Decision;

#[test]
fn wrong_verdicts_are_about_as_rare_as_promised() {
    let mut rates = Vec::new();
    for case in simulation::cases() {
        for right in [Decision::Reject, Decision::Accept] {
            let tally = case.simulate(right, 400, rates.len() as u64);
            let context = format!("{}, {}, {right:?}", case.name, case.sprt.model());
            // Three standard errors either side of 4.6%.
            assert!((0.015..0.078).contains(&tally.error_rate), "{context}: {}", tally.error_rate);
            assert!((600.0..1200.0).contains(&tally.mean_pairs), "{context}: {}", tally.mean_pairs);
            rates.push(tally.error_rate);
        }
    }
    let overall = rates.iter().sum::<f64>() / rates.len() as f64;
    assert!((0.03..0.06).contains(&overall), "{overall}");
}
