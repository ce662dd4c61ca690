//! Makes the members of pools: a shared test that is submitted, and the tests of a batch.

use rokade_runs::pool::Record;
use rokade_runs::{Change, RunId, Spec};

use crate::error::Result;
use crate::hub::HubState;
use crate::store::members::MemberRow;
use crate::store::{self, RunRow};
use crate::submit;

/// The owner of a pool. No user can have this name.
const NOBODY: &str = "(shared)";

impl HubState {
    /// Stores a shared test, in the pool that has its base and conditions or else in a new one. It
    /// takes that pool's seed, unless its user `gave_seed`.
    pub(in crate::hub) fn insert_shared(
        &mut self,
        (user, request_id): (&str, &str),
        mut spec: Spec,
        gave_seed: bool,
    ) -> Result<RunRow> {
        let (change, wanted) = (submit::change_of(&self.db, &spec)?, spec.own_pool());
        let mut pools = store::members::open_pools(&self.db)?;
        pools.retain(|pool| {
            pool.spec.plays_as(&wanted) && (!gave_seed || pool.spec.seed == spec.seed)
        });
        // Users' own cores run nobody else's options, so with no other they would all stand still.
        if spec.players[0].external().is_some()
            && !self.sessions.values().any(|it| it.serves_external)
        {
            let is_own = |it: &MemberRow| it.state.has_ended() || it.user.as_deref() == Some(user);
            let members = |pool: &RunRow| store::members::of_pool(&self.db, pool.id);
            pools.retain(|pool| members(pool).is_ok_and(|members| members.iter().all(is_own)));
        }
        let found = pools.into_iter().min_by_key(|pool| !pool.state.is_active());
        spec.seed = found.as_ref().map_or(spec.seed, |pool| pool.spec.seed);
        let id = store::runs::insert(&self.db, user, request_id, &spec)?.id;
        let pool = match found {
            Some(pool) => pool.id,
            None => store::runs::insert(&self.db, NOBODY, "", &wanted)?.id,
        };
        self.enrol(pool, id, &spec, &change)?;
        store::runs::get(&self.db, id)
    }

    /// Stores a test for each change, if the run is a batch.
    pub(in crate::hub) fn insert_tests(&mut self, row: &RunRow) -> Result<()> {
        let Some(batch) = row.spec.goal.batch() else { return Ok(()) };
        for change in &batch.changes {
            let spec = batch.test_of(change, &row.spec, |dev| submit::pin_player(&self.db, dev))?;
            let id = store::runs::insert(&self.db, &row.user, "", &spec)?.id;
            self.enrol(row.id, id, &spec, change)?;
        }
        Ok(())
    }

    fn enrol(&self, pool: RunId, id: RunId, spec: &Spec, change: &Change) -> Result<()> {
        // The embedded engine plays with any values that are within their ranges.
        let record =
            Record { is_vetted: spec.players[0].external().is_none(), ..Record::default() };
        store::members::insert(&self.db, pool, id, change, &record)
    }
}
