//! Compares the default SPSA constants with the classic ones on made-up engines.
//!
//! Takes the number of seeds, 20 by default. Fails unless the defaults lose at most 0.4 of what
//! the classic constants lose on quadratic surfaces, and no more than those from the optimum.

mod play;
mod surface;

use std::process::ExitCode;

use play::Rule;
use surface::{Shape, Surface};

const SHAPES: [(Shape, &str); 4] = [
    (Shape::Plain, "Quadratic"),
    (Shape::AtOptimum, "From the optimum"),
    (Shape::Lopsided, "Lopsided"),
    (Shape::Generous, "Generous range"),
];

fn main() -> ExitCode {
    let Ok(seeds @ 1..) = std::env::args().nth(1).map_or(Ok(20), |text| text.parse::<u64>()) else {
        eprintln!("usage: spsa [SEEDS]");
        return ExitCode::FAILURE;
    };
    let [plain, from_optimum, ..] = quadratic(seeds);
    material(seeds);
    noise(seeds);
    if plain <= 0.4 && from_optimum <= 1.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The mean final loss of the default and of the classic constants.
fn losses(surface: impl Fn(u64) -> Surface, pairs: u64, seeds: u64) -> [f64; 2] {
    [Rule::Default, Rule::Classic].map(|rule| {
        let loss = |seed| {
            let surface = surface(seed);
            play::final_loss(&surface, rule.plan(&surface, pairs, seed))
        };
        (0..seeds).map(loss).sum::<f64>() / seeds as f64
    })
}

/// Returns the geometric mean of the ratios for each shape.
fn quadratic(seeds: u64) -> [f64; SHAPES.len()] {
    println!("| Parameters | Elo | Pairs | {} |", SHAPES.map(|(_, name)| name).join(" | "));
    println!("|---|---|---|---|---|---|---|");
    let (mut products, mut cases) = ([1.0; SHAPES.len()], 0.0);
    for count in [5, 20, 100] {
        for (elo, pairs) in [(10.0, 10_000), (10.0, 50_000), (50.0, 10_000), (50.0, 50_000)] {
            print!("| {count} | {elo} | {pairs} |");
            for ((shape, _), product) in SHAPES.into_iter().zip(&mut products) {
                let surface = |seed| Surface::quadratic(count, elo, shape, seed);
                let [default, classic] = losses(surface, pairs, seeds);
                print!(" {default:.2} / {classic:.2} |");
                *product *= default / classic;
            }
            println!();
            cases += 1.0;
        }
    }
    let ratios = products.map(|product| product.powf(1.0 / cases));
    println!("| Ratio | | | {} |", ratios.map(|ratio| format!("{ratio:.2}")).join(" | "));
    ratios
}

fn material(seeds: u64) {
    println!("\n| Bishop and queen | Loss | At the start | Default | Classic |");
    println!("|---|---|---|---|---|");
    for percent in [30, 50, 100] {
        for (plateau, name) in [(false, "Keeps growing"), (true, "Levels off")] {
            let surface = |_| Surface::material(f64::from(percent) / 100.0, plateau);
            let [default, classic] = losses(surface, 10_000, seeds);
            let start = surface(0).starting_loss();
            println!("| {percent}% | {name} | {start:.0} | {default:.1} | {classic:.1} |");
        }
    }
}

fn noise(seeds: u64) {
    const IDLE: usize = 200;
    let mut moved = [0.0; 2];
    for seed in 0..seeds {
        let surface = Surface::material(0.5, false).with_idle(IDLE);
        let report = play::tune(&surface, Rule::Default.plan(&surface, 10_000, seed));
        for outcome in report.values.iter().rev().take(IDLE) {
            if (outcome.value - outcome.start).abs() > 2.0 * outcome.noise {
                moved[usize::from(outcome.start == 0.0)] +=
                    100.0 / (seeds * IDLE as u64 / 2) as f64;
            }
        }
    }
    let [middle, end] = moved;
    println!(
        "\nIdle parameters beyond twice their noise: {middle:.1}% from the middle of the range,"
    );
    println!("{end:.1}% from its end.");
}
