//! A change to another engine's options or source plays a few games alone before it joins its pool.
//! For so long its test is an ordinary run, and whatever goes wrong fails that alone.

use rokade_runs::{RunId, State};
use rokade_scheduler::Goal;

use crate::error::Result;
use crate::hub::HubState;
use crate::store;

/// What ends a vetting.
pub(in crate::hub) const VETTING: Goal =
    Goal { sprt: None, margin: None, max_pairs: Some(2), extended: true };
/// One game may be bad luck. A change that breaks the engine less often is found in the pool.
const FAILING_GAMES: u64 = 2;
/// The changes of one pool that are vetted at a time.
const AT_A_TIME: usize = 64;

impl HubState {
    pub(super) fn vet_next(&mut self, pool: RunId) -> Result<()> {
        let due: Vec<_> =
            self.pool(pool).iter().flat_map(|it| it.unvetted()).take(AT_A_TIME).collect();
        for id in due {
            if !self.runs.contains_key(&id) {
                store::pairs::start_over(&self.db, id)?;
                self.reload(id)?;
            }
        }
        Ok(())
    }

    /// A test has played its pairs alone.
    pub(in crate::hub) fn judge_vetting(&mut self, id: RunId, pool: RunId) -> Result<()> {
        let tally = store::tallies::standing(&self.db, id)?;
        let [own, of_base] = tally.forfeits.map(|[_time, others @ ..]| others.iter().sum::<u64>());
        let games = 2 * tally.pairs();
        if of_base >= FAILING_GAMES {
            let error = format!(
                "base crashed, stalled or played an illegal move in {of_base} of {games} games"
            );
            return self.fail(id, &error);
        } else if own >= FAILING_GAMES {
            let error = format!(
                "its change makes the engine crash, stall or play illegal moves: alone against \
                 base it did in {own} of {games} games"
            );
            return self.fail(id, &error);
        }
        store::pairs::start_over(&self.db, id)?;
        let mut row = store::runs::get(&self.db, id)?;
        row.enter(State::Queued, None);
        self.withdraw(&row)?;
        if let Some(active) = self.pool(pool) {
            active.number_of(id).into_iter().for_each(|at| active.pool.vet(at));
        }
        self.tend_later(pool, Some(id));
        Ok(())
    }
}
