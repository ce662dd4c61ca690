//! Between the messages of a call and the worker's own values.

use rokade_proto::v1::{self, worker_message::Kind};
use rokade_runs::{Job, Machine};

use crate::failure::JobFailure;
use crate::jobs::{Claim, Progress, Report};
use crate::slots::PairResult;

pub(super) fn hello(machine: Machine, nonce: u64, claims: Vec<Claim>) -> Kind {
    let claim = |Claim { job, ticket, pairs }| v1::Claim { job, ticket, pairs };
    Kind::Hello(v1::Hello {
        nonce,
        claims: claims.into_iter().map(claim).collect(),
        ..machine.into()
    })
}

/// The job, or else the answer to it.
pub(super) fn parse_job(message: v1::Job) -> Result<Job, Report> {
    let (job, run) = (message.id, message.run);
    Job::try_from(message).map_err(|error| {
        tracing::warn!(run, error = ?error.to_string(), "cannot read a job");
        Report::Failure { job, failure: error.into() }
    })
}

pub(super) fn report(report: Report) -> Kind {
    match report {
        Report::Results { job, ticket, pairs } => {
            let pair = |PairResult { index, games, elapsed }| v1::PairResult {
                index,
                games,
                elapsed_micros: elapsed.as_micros() as u64,
            };
            let pairs = pairs.into_iter().map(pair).collect();
            Kind::Results(v1::Results { job, ticket, pairs, heartbeat: None })
        }
        Report::Failure { job, failure: JobFailure { error, log } } => {
            Kind::Failure(v1::Failure { job, error, log })
        }
    }
}

/// `None` if there is no job to report on.
pub(super) fn heartbeat(jobs: Vec<Progress>) -> Option<v1::Heartbeat> {
    let progress = |Progress { job, work, queued }| v1::JobProgress { job, work, queued };
    (!jobs.is_empty()).then(|| v1::Heartbeat { jobs: jobs.into_iter().map(progress).collect() })
}

#[cfg(test)]
mod tests {
    use rokade_arena::Limit;
    use rokade_proto::v1::external_engine::Program;

    use super::*;

    /// What the worker answers at once to a job whose program has this name.
    fn answer(name: &str, engine_is_known: bool) -> Option<v1::Failure> {
        let file = Some(v1::File { digest: vec![0; 32], name: name.to_owned() });
        let program = Some(Program::Binary(v1::Binary { file, platform: String::new() }));
        let engine =
            v1::player::Engine::External(v1::ExternalEngine { program, ..Default::default() });
        let (engine, limit) = (engine_is_known.then_some(engine), Some(Limit::Depth(1).into()));
        let players = vec![v1::Player { engine, limit, ..Default::default() }];
        let job = v1::Job { id: 7, players, book: vec![0; 32], ..Default::default() };
        let Kind::Failure(failure) = report(parse_job(job).err()?) else { panic!("no failure") };
        Some(failure)
    }

    #[test]
    fn a_job_that_cannot_be_parsed_is_answered_with_a_failure() {
        assert_eq!(answer("engine", true), None);
        let failure = answer("engine", false).unwrap();
        assert_eq!(
            (failure.job, &*failure.error),
            (7, "a player has no engine that this version knows")
        );
    }

    #[test]
    fn a_name_that_leads_out_of_the_folder_is_refused() {
        let failure = answer("../../../../out", true).unwrap();
        assert!(failure.error.contains("is not the name of a file"), "{failure:?}");
    }
}
