//! What the coordinator is told of the jobs.

use rokade_arena::EngineInfo;

use crate::failure::JobFailure;
use crate::slots::PairResult;

#[derive(Debug)]
pub(crate) enum Report {
    /// No more pairs than fit one message.
    Results { job: u64, ticket: Vec<u8>, pairs: Vec<PairResult> },
    /// The job is dropped.
    Failure { job: u64, failure: JobFailure },
    /// What an engine says of itself.
    Answer { inquiry: u64, found: Result<EngineInfo, JobFailure> },
}

/// A job that the worker still has when it connects.
pub(crate) struct Claim {
    pub job: u64,
    pub ticket: Vec<u8>,
    /// Those without a receipt.
    pub pairs: Vec<u64>,
}

/// What keeps a job's lease.
pub(crate) struct Progress {
    pub job: u64,
    /// Grows while the job is played or prepared.
    pub work: u64,
    /// None of its pairs is being played.
    pub queued: bool,
}
