//! What clients see of shared games.

use rokade_runs::{BatchReport, ChangeRow, RunId, Sharing};

use super::{Result, invalid};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl From<v1::Sharing> for Sharing {
    fn from(v1::Sharing { pool, in_batch, others, skipped_pairs }: v1::Sharing) -> Self {
        Self { pool: RunId(pool), is_in_batch: in_batch, others, skipped_pairs }
    }
}

#[doc(hidden)]
impl From<Sharing> for v1::Sharing {
    fn from(Sharing { pool, is_in_batch, others, skipped_pairs }: Sharing) -> Self {
        Self { pool: pool.0, in_batch: is_in_batch, others, skipped_pairs }
    }
}

#[doc(hidden)]
impl TryFrom<v1::BatchReport> for BatchReport {
    type Error = InvalidMessage;

    fn try_from(message: v1::BatchReport) -> Result<Self> {
        let v1::BatchReport { changes, ended, accepted, member_pairs, rows } = message;
        let row = |row: v1::ChangeRow| {
            Ok(ChangeRow {
                run: row.run.map(RunId),
                state: Option::from(row.state())
                    .ok_or_else(|| invalid("this version does not know a change's state"))?,
                verdict: row.verdict().into(),
                tally: row.tally.unwrap_or_default().into(),
                label: row.label,
            })
        };
        let rows = rows.into_iter().map(row).collect::<Result<_>>()?;
        Ok(Self { changes, ended, accepted, member_pairs, rows })
    }
}

#[doc(hidden)]
impl From<BatchReport> for v1::BatchReport {
    fn from(BatchReport { changes, ended, accepted, member_pairs, rows }: BatchReport) -> Self {
        let row = |ChangeRow { run, label, state, verdict, tally }| v1::ChangeRow {
            run: run.map(|id| id.0),
            label,
            state: v1::RunState::from(state).into(),
            verdict: v1::Verdict::from(verdict).into(),
            tally: Some(tally.into()),
        };
        Self { changes, ended, accepted, member_pairs, rows: rows.into_iter().map(row).collect() }
    }
}
