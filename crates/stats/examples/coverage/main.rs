//! Measures how often a finished test's intervals hold the truth, and how good plans are. It fails
//! unless the adjusted interval holds it in 93% to 97% of the tests of every row.

mod measure;
#[path = "../calibrate/simulation.rs"]
#[allow(dead_code, reason = "the error rates are the other example's")]
mod simulation;

use std::process::ExitCode;

use rokade_stats::Penta;

const TESTS: u32 = 4000;

fn main() -> ExitCode {
    println!(
        "| Pairs | Bounds | Truth | Limit | Held: plain, adjusted | Too high: plain, adjusted \
         | Passed (plan) | Pairs (plan) | Forecast held |\n|---|---|---|---|---|---|---|---|---|"
    );
    let (mut covered, mut seeds) = (true, 0..);
    let cases: Vec<_> = simulation::cases().collect();
    for (case, like) in [(&cases[0], [5, 24, 42, 24, 5]), (&cases[3], [1, 19, 160, 19, 1])] {
        let sprt = case.sprt;
        let unlimited = [-2.0, 0.0, 0.5, 1.0, 2.0].map(|widths| (widths, None));
        for (widths, limit) in unlimited.into_iter().chain([(0.5, Some(800))]) {
            let (truth, seed) = (widths * sprt.elo1(), seeds.next().unwrap_or(0));
            let found = measure::measure(case, truth, limit.unwrap_or(u64::MAX), TESTS, seed);
            let (plan, percent) = (sprt.plan(truth, &Penta::new(like)), |x| 100.0 * x);
            let planned = match limit {
                Some(_) => "| |".to_owned(),
                None => format!(
                    "{:.1}% ({:.1}%) | {:.0} ({:.0}) | {:.0}%",
                    percent(found.passed),
                    percent(plan.pass),
                    found.pairs,
                    plan.pairs,
                    percent(found.forecast)
                ),
            };
            println!(
                "| {} | 0,{} {} | {truth} | {} | {:.1}%, {:.1}% | {:.0}%, {:.0}% | {planned} |",
                case.name,
                sprt.elo1(),
                sprt.model().unit(),
                limit.map_or_else(String::new, |limit| limit.to_string()),
                percent(found.plain),
                percent(found.adjusted),
                percent(found.plain_above),
                percent(found.adjusted_above),
            );
            covered &= (0.93..=0.97).contains(&found.adjusted);
        }
    }
    if covered { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
