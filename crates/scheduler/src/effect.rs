//! What the scheduler asks of its host.

use std::fmt;

use crate::{Conclusion, JobId, PairIndex, RunId, SessionId, Tally, WorkerId};

/// Something to store or to send.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Effect {
    /// Send a job.
    Assign { session: SessionId, job: JobId, run: RunId, pairs: Vec<PairIndex> },
    /// Tell a worker to drop a job.
    Cancel { session: SessionId, job: JobId },
    /// Store a run's totals, and how many of its pairs were ever handed out.
    Progress { run: RunId, tally: Tally, issued: u64 },
    /// The run has ended at the totals last stored, and has left the scheduler.
    Conclude { run: RunId, conclusion: Conclusion },
    /// The run cannot be played, and has left the scheduler.
    Fail { run: RunId, error: String },
    /// Store that this pair needs no further audit.
    Audited { run: RunId, pair: PairIndex },
    /// Two workers disagree: play the pair, and answer with [`Scheduler::rule`] without fail, even
    /// if the run is paused meanwhile. The next one comes only after that.
    ///
    /// [`Scheduler::rule`]: crate::Scheduler::rule
    Referee { run: RunId, pair: PairIndex },
    /// Put the fault on record, and turn the worker away from now on.
    Quarantine { worker: WorkerId, fault: Fault },
    /// Delete the run's pairs from quarantined workers and reset its totals. Before any other
    /// event, hand what remains to [`Scheduler::refold`]. In a run with a lag, later pairs depend
    /// on those: delete them too, and [`Scheduler::activate`] the run anew.
    ///
    /// [`Scheduler::activate`]: crate::Scheduler::activate
    /// [`Scheduler::refold`]: crate::Scheduler::refold
    Refold { run: RunId },
}

/// Why a worker is quarantined. `Display` gives the reason for the record.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Fault {
    /// Its games were not what a replay gave.
    Mismatch { run: RunId, pair: PairIndex },
    /// It forfeits far more games than the rest. Each count is forfeits, then games.
    Forfeits { run: RunId, own: (u64, u64), others: (u64, u64) },
    /// Its mean score, from 0 to 1, is far from that of the rest.
    Score { run: RunId, pairs: u64, own: f64, others: f64 },
    /// The host found fault with it.
    Reported(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mismatch { run, pair } => {
                write!(f, "its games for pair {pair} of run {run} differ from a replay")
            }
            Self::Forfeits { run, own, others } => write!(
                f,
                "it forfeited {} of {} games in run {run}; the other workers {} of {}",
                own.0, own.1, others.0, others.1
            ),
            Self::Score { run, pairs, own, others } => write!(
                f,
                "dev scored {:.1}% over its {pairs} pairs in run {run}; on the other workers {:.1}%",
                own * 100.0,
                others * 100.0
            ),
            Self::Reported(reason) => f.write_str(reason),
        }
    }
}
