//! A run as it is stored.

use std::sync::LazyLock;

use rokade_arena::Digest;
use rokade_proto::v1;
use rokade_runs::{ClockScaling, Promotion, Reason, RunId, Spec, State, Verdict};
use rusqlite::Row;

use super::checks::{RUNS, crc32, damaged_run};
use super::columns::{case_at, message_at, now, optional_case_at};
use super::specs;
use crate::error::{Error, Result};

/// What [`RunRow::read`] takes.
pub(super) static COLUMNS: LazyLock<String> = LazyLock::new(|| {
    format!(
        "id, user, spec, reproducible, state, verdict, reason, error, promotion, attached, extended,
         pruned, issued, created_at, ended_at, openings, rewinds, successor, notice, saved, parent,
         scaling, changed_at, spec_crc, {}, (SELECT pool FROM members WHERE run = runs.id),
         unapproved, keeps_seed",
        RUNS.intact()
    )
});

#[derive(Clone, Debug)]
pub(crate) struct RunRow {
    pub id: RunId,
    pub user: String,
    /// A stand-in of an unknown kind if the run is `unreadable`.
    pub spec: Spec,
    /// Why this build cannot parse the stored spec. The run can still be listed and deleted.
    pub unreadable: Option<String>,
    /// It is not as it was stored, and all of this row is a stand-in for a run that has failed.
    pub damaged: bool,
    pub reproducible: bool,
    pub state: State,
    /// Its own, whatever its successor's.
    pub verdict: Option<Verdict>,
    pub reason: Option<Reason>,
    pub error: Option<String>,
    pub promotion: Option<Promotion>,
    /// It is paused when its client goes away.
    pub attached: bool,
    pub extended: bool,
    pub pruned: bool,
    /// No pair from this index on was handed out.
    pub issued: u64,
    pub created_at: i64,
    /// When it entered its state.
    pub changed_at: i64,
    pub ended_at: Option<i64>,
    /// Set once the book is known to give no more pairs than this.
    pub openings: Option<u64>,
    /// How often it went back to an earlier pair.
    pub rewinds: u64,
    /// Only [`links`](super::links) changes these two.
    pub parent: Option<RunId>,
    pub successor: Option<RunId>,
    /// The run that plays its pairs, if it is a shared test.
    pub pool: Option<RunId>,
    /// It brings code, and no worker may get it yet.
    pub unapproved: bool,
    /// Set while it is a shared test that has yet to join a pool: whether it must keep its seed.
    pub keeps_seed: Option<bool>,
    /// The values that it last saved as its result.
    pub saved: Option<Digest>,
    pub scaling: ClockScaling,
    /// What could not be done when it ended.
    pub notice: String,
}

impl RunRow {
    pub(super) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let stand_in = || {
            let user = row.get(1).unwrap_or_default();
            let stand_in =
                Self::stand_in(RunId(row.get(0)?), user, row.get(13).unwrap_or_default());
            Ok(Self { pool: row.get(25).ok().map(RunId), ..stand_in })
        };
        if !row.get::<_, bool>(24)? {
            return stand_in();
        }
        let stored = row.get_ref(2)?.as_blob().unwrap_or_default();
        let run_at = |column| row.get::<_, Option<u64>>(column).map(|id| id.map(RunId));
        let (spec, unreadable) = match specs::decode(stored) {
            Ok(_) if crc32(stored) != row.get::<_, i32>(23)? => return stand_in(),
            Ok(spec) => (spec, None),
            Err(error) => (specs::stand_in(), Some(format!("its spec cannot be read: {error}"))),
        };
        Ok(Self {
            id: RunId(row.get(0)?),
            user: row.get(1)?,
            spec,
            unreadable,
            damaged: false,
            reproducible: row.get(3)?,
            state: case_at::<v1::RunState, _>(row, 4)?,
            verdict: optional_case_at::<v1::Verdict, _>(row, 5)?,
            reason: optional_case_at::<v1::Reason, _>(row, 6)?,
            error: Some(row.get::<_, String>(7)?).filter(|error| !error.is_empty()),
            promotion: optional_case_at::<v1::Promotion, _>(row, 8)?,
            attached: row.get(9)?,
            extended: row.get(10)?,
            pruned: row.get(11)?,
            issued: row.get(12)?,
            created_at: row.get(13)?,
            ended_at: row.get(14)?,
            openings: row.get(15)?,
            rewinds: row.get(16)?,
            successor: run_at(17)?,
            notice: row.get(18)?,
            saved: row.get::<_, Option<[u8; 32]>>(19)?.map(Digest::from),
            parent: run_at(20)?,
            pool: run_at(25)?,
            unapproved: row.get(26)?,
            keeps_seed: row.get(27)?,
            scaling: message_at::<v1::ClockScaling>(row, 21)?.into(),
            changed_at: row.get(22)?,
        })
    }

    /// What is shown of a damaged run.
    pub fn stand_in(id: RunId, user: String, created_at: i64) -> Self {
        let cause = damaged_run(id, "its record").to_string();
        Self {
            id,
            user,
            spec: specs::stand_in(),
            unreadable: Some(cause.clone()),
            damaged: true,
            reproducible: false,
            state: State::Failed,
            verdict: None,
            reason: None,
            error: Some(cause),
            promotion: None,
            attached: false,
            extended: false,
            pruned: false,
            issued: 0,
            created_at,
            changed_at: created_at,
            ended_at: None,
            openings: None,
            rewinds: 0,
            parent: None,
            pool: None,
            unapproved: false,
            keeps_seed: None,
            successor: None,
            saved: None,
            scaling: ClockScaling::default(),
            notice: String::new(),
        }
    }

    pub fn check_intact(&self) -> Result<()> {
        if self.damaged { Err(damaged_run(self.id, "its record")) } else { Ok(()) }
    }

    /// Refuses a run whose spec is only a stand-in, or has settings of a later version.
    pub fn check_readable(&self) -> Result<()> {
        self.check_intact()?;
        self.spec.check_known()?;
        self.unreadable.as_ref().map_or(Ok(()), |cause| Err(Error::invalid(cause)))
    }

    /// Moves to a state, and forgets what belonged to the one before.
    pub fn enter(&mut self, state: State, reason: Option<Reason>) {
        (self.state, self.reason, self.verdict, self.error) = (state, reason, None, None);
        self.notice.clear();
        self.changed_at = now();
        self.ended_at = state.has_ended().then_some(self.changed_at);
    }
}
