//! What it costs to count a pair for 16 members.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::simulation::bounds;
use crate::simulation::games::Dice;
use crate::simulation::table::{Table, default_batch};

const PAIRS: u32 = 1000;

/// The median of many rounds counts, so that a busy machine matters less.
pub fn print() -> bool {
    let (sprt, dice) = (bounds(5.0), &mut Dice::new(11));
    let mut table = Table::new(default_batch(sprt), sprt, &[0.0; 400], dice);
    let mut rounds = Vec::new();
    for _ in 0..100 {
        let pairs: Vec<_> = (0..PAIRS).map(|_| dice.pair(0.0)).collect();
        let (started, mut counted) = (Instant::now(), 0);
        for pair in &pairs {
            let _ = table.pool.count(pair, 0);
            counted += table.pool.take_changed().len();
        }
        rounds.push(started.elapsed().mul_f64(16.0 / counted as f64));
    }
    let exact = |_| {
        let started = Instant::now();
        for at in table.pool.present().take(16) {
            black_box(sprt.llr(&table.pool.members()[at].tally.penta));
        }
        started.elapsed()
    };
    let median = |mut times: Vec<Duration>| {
        times.sort();
        1e6 * times[times.len() / 2].as_secs_f64()
    };
    println!("| For 16 members | µs |\n|---|---|");
    println!("| Counting a pair | {:.1} |", median(rounds));
    println!("| Their exact LLRs | {:.1} |", median((0..100).map(exact).collect()));
    true
}
