//! Measures the error rates and the savings of shared games and races, and fails unless they are as
//! promised. Arguments name the parts to run: `errors`, `batches`, `races`, `fleets` and `cost`.

mod cost;
mod simulation;

use std::process::ExitCode;

use simulation::errors::{self, Company};
use simulation::fleet::Fleet;
use simulation::{bounds, savings};

const TESTS: u32 = 6000;
const BATCHES: u32 = 200;
const RACES: u32 = 1500;

/// Its name, and what prints its table and says whether the promise is kept.
type Part = (&'static str, fn() -> bool);

fn main() -> ExitCode {
    let parts: [Part; 5] = [
        ("errors", error_rates),
        ("batches", batches),
        ("races", races),
        ("fleets", fleets),
        ("cost", cost::print),
    ];
    let asked: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = asked.iter().find(|&it| parts.iter().all(|(name, _)| name != it)) {
        eprintln!("{unknown:?} is not one of {}", parts.map(|(name, _)| name).join(", "));
        return ExitCode::FAILURE;
    }
    let mut is_kept = true;
    for (name, part) in parts {
        if asked.is_empty() || asked.iter().any(|it| it == name) {
            is_kept &= part();
            println!();
        }
    }
    if is_kept { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn error_rates() -> bool {
    let (sprt, mut is_kept) = (bounds(10.0), true);
    println!("| {TESTS} tests at each of the bounds 0,10 | False accepts | False rejects |");
    println!("|---|---|---|");
    for (seed, (company, name)) in (1..).zip(Company::ALL) {
        let rates = company.error_rates(sprt, TESTS, seed);
        println!("| {name} | {} |", rates.map(percent).join(" | "));
        is_kept &= rates.iter().all(|rate| (0.03..=0.06).contains(rate));
    }
    let misled = errors::interactions(sprt, TESTS, 6);
    println!("| With a planted interaction, unconfirmed | {} | |", percent(misled.screen));
    println!("| The same, confirmed as by `sprt --share` | {} | |", percent(misled.own));
    println!("| The same, confirmed as by `batch` | {} | |", percent(misled.together));
    is_kept && misled.own.max(misled.together) <= 0.06
}

fn batches() -> bool {
    println!(
        "| Mean of {BATCHES} batches at 0,5 | Separate | Shared | Ratio | With confirmation |"
    );
    println!("|---|---|---|---|---|");
    let [_, queued] = [(16, 7), (64, 8)].map(|(changes, seed)| {
        let sum = savings::batches(bounds(5.0), changes, BATCHES, seed);
        let [separate, shared, confirming] =
            [sum.separate, sum.shared, sum.confirming].map(|it| it as f64 / f64::from(BATCHES));
        let (ratio, confirmed) = (separate / shared, separate / (shared + confirming));
        println!(
            "| {changes} changes | {separate:.0} | {shared:.0} | {ratio:.2} | {confirmed:.2} |"
        );
        ratio
    });
    queued >= 8.0
}

fn races() -> bool {
    println!(
        "| Mean of {RACES} ideas with 8 variants, at 0,5 | Pairs | nElo gained | Worse kept |"
    );
    println!("|---|---|---|---|");
    let [raced, separate] = savings::races(bounds(5.0), 8, RACES, 9);
    for (name, sum) in [("A race", &raced), ("Separate tests", &separate)] {
        let [pairs, gain, worse] =
            [sum.pairs as f64, sum.gain, sum.worse.into()].map(|it| it / f64::from(RACES));
        println!("| {name} | {pairs:.0} | {gain:.2} | {} |", percent(worse));
    }
    let (pairs, gain) = (raced.pairs as f64 / separate.pairs as f64, raced.gain / separate.gain);
    println!("| Ratio | {pairs:.3} | {gain:.3} | |");
    pairs <= 0.35 && gain >= 0.9
}

fn fleets() -> bool {
    println!("| 1000 cores on a batch of 64 at 0,5 | Busy |\n|---|---|");
    let shares = [(1000, 1), (250, 4), (50, 20)].map(|(workers, cores)| {
        let busy = Fleet { workers, cores, is_reliable: true }.busy_share(bounds(5.0), 10);
        println!("| {workers} workers of {cores} | {} |", percent(busy));
        busy
    });
    shares.iter().all(|&busy| busy >= 0.9)
}
