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
    /// Puts a shared test that has no pool yet into the one that has its base and conditions, or
    /// else into a new one. It takes that pool's seed, unless it must keep its own.
    pub(in crate::hub) fn join_pool(&mut self, row: &mut RunRow) -> Result<()> {
        let Some(keeps_seed) = row.keeps_seed.take() else { return Ok(()) };
        let (change, wanted) = (submit::change_of(&self.db, &row.spec)?, row.spec.own_pool());
        let found = self.pools_for(&row.user, &wanted, keeps_seed)?.into_iter().next();
        row.spec.seed = found.as_ref().map_or(row.spec.seed, |pool| pool.spec.seed);
        store::specs::update(&self.db, row)?;
        let pool = *row.pool.insert(self.pool_or_new(found, &wanted)?);
        self.enrol(pool, row.id, &row.spec, &change)
    }

    /// Starts a vetted test anew in a younger pool, so that it never comes back to one that it left.
    pub(super) fn transfer(&mut self, id: RunId, from: RunId) -> Result<()> {
        let row = store::runs::get(&self.db, id)?;
        let (change, wanted) = (submit::change_of(&self.db, &row.spec)?, row.spec.own_pool());
        let found = self.pools_for(&row.user, &wanted, true)?.into_iter().find(|it| it.id > from);
        let (pool, record) =
            (self.pool_or_new(found, &wanted)?, Record { is_vetted: true, ..Record::default() });
        store::members::vacate(&self.db, id)?;
        store::members::insert(&self.db, pool, id, &change, &record)?;
        self.start_anew(id, row.attached)
    }

    /// Plays a test that has left its pool from its first pair.
    pub(super) fn start_anew(&mut self, id: RunId, attached: bool) -> Result<()> {
        store::pairs::start_over(&self.db, id)?;
        self.forget_history(id)?;
        self.activate(store::runs::get(&self.db, id)?, attached).map(drop)
    }

    fn pool_or_new(&self, found: Option<RunRow>, wanted: &Spec) -> Result<RunId> {
        Ok(found.map_or_else(|| store::runs::insert(&self.db, NOBODY, "", wanted), Ok)?.id)
    }

    /// The open pools that play as `wanted` does, the active ones first.
    fn pools_for(&self, user: &str, wanted: &Spec, needs_seed: bool) -> Result<Vec<RunRow>> {
        let mut pools = store::members::open_pools(&self.db)?;
        pools.retain(|pool| {
            pool.spec.plays_as(wanted) && (!needs_seed || pool.spec.seed == wanted.seed)
        });
        // Users' own cores run nobody else's options, so with no other they would all stand still.
        if wanted.players[0].external().is_some()
            && !self.sessions.values().any(|it| it.serves_external)
        {
            let is_own = |it: &MemberRow| it.state.has_ended() || it.user.as_deref() == Some(user);
            let members = |pool: &RunRow| store::members::of_pool(&self.db, pool.id);
            pools.retain(|pool| members(pool).is_ok_and(|members| members.iter().all(is_own)));
        }
        pools.sort_by_key(|pool| !pool.state.is_active());
        Ok(pools)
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
