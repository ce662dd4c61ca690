//! Between the messages of a call and the worker's own values.

use rokade_proto::v1::{self, worker_message::Kind};
use rokade_runs::{Job, Machine, Player};

use crate::failure::JobFailure;
use crate::jobs::{Claim, Progress, Report};
use crate::slots::PairResult;

/// What a worker says first.
pub(crate) struct Hello<'a> {
    pub machine: Machine,
    /// Tells this process from others of the same worker.
    pub nonce: u64,
    pub more_runs: &'a [u64],
    pub claims: Vec<Claim>,
}

pub(super) fn of(kind: Kind) -> v1::WorkerMessage {
    v1::WorkerMessage { kind: Some(kind), answer: None }
}

pub(super) fn hello(Hello { machine, nonce, more_runs, claims }: Hello<'_>) -> Kind {
    let claim = |Claim { job, ticket, pairs }| v1::Claim { job, ticket, pairs };
    Kind::Hello(v1::Hello {
        nonce,
        claims: claims.into_iter().map(claim).collect(),
        more_runs: more_runs.to_vec(),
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

pub(super) fn parse_inquiry(inquiry: v1::Inquiry) -> Result<Player, JobFailure> {
    Ok(inquiry.player.unwrap_or_default().try_into()?)
}

pub(super) fn report(report: Report) -> v1::WorkerMessage {
    match report {
        Report::Results { job, ticket, pairs } => {
            let pair = |PairResult { index, played, elapsed, benches, time_scale_permille }| {
                v1::PairResult {
                    time_scale_permille,
                    index,
                    games: played.games,
                    elapsed_micros: elapsed.as_micros() as u64,
                    first_bench: benches[0],
                    second_bench: benches[1],
                    ..played.opening.map(Into::into).unwrap_or_default()
                }
            };
            let pairs = pairs.into_iter().map(pair).collect();
            of(Kind::Results(v1::Results { job, ticket, pairs, heartbeat: None }))
        }
        Report::Failure { job, failure: JobFailure { error, log, patches } } => {
            let patches = patches.iter().map(|digest| digest.to_vec()).collect();
            of(Kind::Failure(v1::Failure { job, error, log, patches }))
        }
        Report::Answer { inquiry: id, found } => {
            let (description, JobFailure { error, log, .. }) = match found {
                Ok(info) => (Some(info.into()), JobFailure::new("")),
                Err(failure) => (None, failure),
            };
            let answer = Some(v1::InquiryAnswer { id, description, error, log });
            v1::WorkerMessage { kind: None, answer }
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
        let Some(Kind::Failure(failure)) = report(parse_job(job).err()?).kind else {
            panic!("no failure")
        };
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
