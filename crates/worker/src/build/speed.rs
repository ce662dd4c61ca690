//! Measures how fast an external engine is on this machine.

use std::thread;

use rokade_arena::UciEngine;
use rokade_engine::Control;

use super::{BENCH_TIME, Builder, Counted, bench, run_bench};
use crate::failure::{Context, JobFailure};

impl Builder {
    /// The mean speed that its `bench` reports while all cores run it, as they will when games are on.
    pub fn speed(&self, engine: &UciEngine, control: &Control) -> Result<u64, JobFailure> {
        let _counted = Counted::new(&self.building);
        let _held = self.cores.hold(usize::MAX, control)?;
        let one = || {
            let log = run_bench(engine, BENCH_TIME, control)?.log;
            let silent = "engine_nps needs a bench that prints a line like `1234 nodes 5678 nps`";
            bench::parse(&log)
                .nps
                .filter(|&nps| nps > 0)
                .ok_or_else(|| JobFailure::with_log(silent, log))
        };
        let cores = self.cores.count().max(1);
        let total = thread::scope(|scope| {
            let threads: Vec<_> =
                (0..cores).map(|_| thread::Builder::new().spawn_scoped(scope, one)).collect();
            threads.into_iter().try_fold(0_u64, |total, thread| {
                let ended = thread.context("cannot start a thread")?.join();
                Ok::<_, JobFailure>(
                    total.saturating_add(ended.map_err(|_| JobFailure::new("a bench was lost"))??),
                )
            })
        })?;
        let nps = total / cores as u64;
        tracing::info!(nps, "measured the engine's speed");
        Ok(nps)
    }
}
