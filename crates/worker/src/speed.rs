//! Measures the speed by which wall clocks are scaled.

use std::thread;
use std::time::{Duration, Instant};

use rokade_engine::{ParamSet, bench_with};

const DURATION: Duration = Duration::from_millis(400);
const DEPTH: u8 = 7;

/// Bench nodes a second on one core while all `cores` run it, as they will when games are on. The
/// released parameters give every version the same tree to search.
pub(crate) fn measure(cores: u32) -> Option<u64> {
    let started = Instant::now();
    let one_core = || {
        let (mut nodes, mut elapsed) = (0, Duration::ZERO);
        while elapsed.is_zero() || started.elapsed() < DURATION {
            let report = bench_with(&ParamSet::v0_1(), DEPTH).ok()?;
            (nodes, elapsed) = (nodes + report.nodes, elapsed + report.elapsed);
        }
        Some(nodes as f64 / elapsed.as_secs_f64())
    };
    let total: Option<f64> = thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(rokade_arena::Table::STACK_BYTES)
                .spawn_scoped(scope, one_core)
        };
        let threads: Vec<_> = (0..cores).map(spawn).collect();
        threads.into_iter().map(|thread| thread.ok()?.join().ok()?).sum()
    });
    Some(((total? / f64::from(cores)) as u64).max(1))
}
