//! Measures the test's real error rates, and fails unless all are from 3% to 6%.

mod simulation;

use std::process::ExitCode;

use rokade_stats::Decision;

const TESTS: u32 = 10_000;

fn main() -> ExitCode {
    println!("| Pairs | Bounds | False accepts | False rejects | Mean pairs at elo0 | at elo1 |");
    println!("|---|---|---|---|---|---|");
    let mut calibrated = true;
    for (seed, case) in (0..).step_by(2).zip(simulation::cases()) {
        let at_elo0 = case.simulate(Decision::Reject, TESTS, seed);
        let at_elo1 = case.simulate(Decision::Accept, TESTS, seed + 1);
        println!(
            "| {} | {},{} {} | {:.2}% | {:.2}% | {:.0} | {:.0} |",
            case.name,
            case.sprt.elo0(),
            case.sprt.elo1(),
            case.sprt.model().unit(),
            100.0 * at_elo0.error_rate,
            100.0 * at_elo1.error_rate,
            at_elo0.mean_pairs,
            at_elo1.mean_pairs,
        );
        calibrated &= [at_elo0, at_elo1].iter().all(|t| (0.03..=0.06).contains(&t.error_rate));
    }
    if calibrated { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
