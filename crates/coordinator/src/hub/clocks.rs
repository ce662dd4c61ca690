//! Scales a run's wall clocks to the speed of each worker.

use rokade_runs::{ClockScaling, RunId, WorkerId};

use super::HubState;
use crate::error::Result;
use crate::store::{self, RunRow};

/// By how many thousandths a worker's clocks are multiplied, which is put on record. Without a
/// reference speed, this worker's becomes it.
pub(super) fn scale(scaling: &mut ClockScaling, worker: WorkerId, nps: u64) -> u32 {
    if scaling.reference_nps == 0 {
        (scaling.reference_nps, scaling.reference_worker) = (nps, Some(worker));
    }
    // A bench is short, so on one machine another figure is more likely noise than a change.
    let is_reference = scaling.reference_worker == Some(worker);
    let permille =
        if is_reference { 1000 } else { ClockScaling::factor(scaling.reference_nps, nps) };
    scaling.note(permille);
    permille
}

impl HubState {
    /// Puts on record a factor that a worker has worked out itself.
    pub(super) fn note_scale(&mut self, id: RunId, permille: u32) -> Result<()> {
        let Some(run) = self.runs.get_mut(&id) else { return Ok(()) };
        let before = run.scaling;
        run.scaling.note(permille);
        match run.scaling {
            scaling if scaling == before => Ok(()),
            scaling => store::runs::update(
                &self.db,
                &RunRow { scaling, ..store::runs::get(&self.db, id)? },
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use rokade_arena::Limit;
    use rokade_runs::Assignment;

    use super::*;

    #[test]
    fn a_worker_of_half_the_reference_speed_gets_twice_the_clock_and_increment() {
        let clock = |text: &str| Limit::Clock(text.parse().unwrap());
        let mut scaling = ClockScaling::default();
        let mut scaled = |worker, nps| {
            let time_scale_permille = scale(&mut scaling, WorkerId(worker), nps);
            Assignment { time_scale_permille, ..Assignment::default() }.scale(clock("10+0.1"))
        };
        assert_eq!(scaled(1, 2_000_000), clock("10+0.1"));
        assert_eq!(scaled(2, 1_000_000), clock("20+0.2"));
        assert_eq!(scaled(2, 1_960_000), clock("10+0.1"));
        assert_eq!(scaled(2, 1), clock("100+1"));
        assert_eq!(scaled(1, 5_000_000), clock("10+0.1"));
        assert_eq!((scaling.least_permille, scaling.most_permille), (1000, 10_000));
    }
}
