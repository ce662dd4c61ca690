//! What a worker reports: results, progress and failures. Results come by the thousand a second.

use std::time::Duration;

use rokade_arena::Digest;
use rokade_proto::MAX_RESULT_PAIRS;
use rokade_proto::v1::{self, coordinator_message::Kind as Out};
use rokade_runs::kinds::MAX_AT_ONCE;
use rokade_runs::{ClockScaling, EncodedPair};
use rokade_scheduler::{JobId, JobProgress};
use tonic::Status;

use super::Session;
use crate::auth::Ticket;
use crate::error::{Error, Result};
use crate::hub::{PairsReceipt, ReportedPair};
use crate::play::RunContext;
use crate::store::pairs::CheckedPair;

const MAX_LINE_CHARS: usize = 2000;
const MAX_LOG_BYTES: usize = 16 << 10;

impl Session {
    pub(super) async fn take_results(&self, results: v1::Results) -> Result<(), Status> {
        let v1::Results { job, ticket, pairs, heartbeat } = results;
        if pairs.len() > MAX_RESULT_PAIRS {
            return Err(Status::invalid_argument(format!(
                "at most {MAX_RESULT_PAIRS} pairs a message"
            )));
        }
        let (id, shared) = (self.id, &self.services.shared);
        let find = |run| {
            let ready = shared.context(run).filter(|run| run.openings.behind().is_none());
            ready.map(|run| (run.identity, run))
        };
        let verified = shared.signer.verify(&ticket, id.worker, find);
        let Some((ticket, run)) = verified.filter(|(ticket, _)| ticket.job == job) else {
            let unwanted = pairs.iter().map(|pair| pair.index).collect();
            if let Some(heartbeat) = heartbeat {
                self.take_heartbeat(heartbeat).await?;
            }
            return self
                .send(Out::Receipt(v1::Receipt { job, stored: Vec::new(), unwanted }))
                .await;
        };
        let mut checked = Vec::with_capacity(pairs.len());
        for result in pairs {
            let v1::PairResult { index, elapsed_micros, first_bench, second_bench, .. } = result;
            let own_scale = run.conditions.engine_nps.map(|_| result.time_scale_permille);
            match check(&run, &ticket, result, own_scale).await {
                Ok(Ok(pair)) => checked.push(ReportedPair {
                    pair,
                    elapsed: Duration::from_micros(elapsed_micros),
                    benches: [first_bench, second_bench],
                    own_scale,
                }),
                Err(error @ Error::Unavailable(_)) => return Err(error.into()),
                Err(error) => return self.give_up(&run, &error).await,
                Ok(Err(cause)) => {
                    let fault = format!("its pair {index} of run {} is invalid: {cause}", run.id);
                    return Ok(self.reject(job, fault).await?);
                }
            }
        }
        let progress = heartbeat.map(progress);
        let receipt = self.services.hub.routine(move |hub| {
            progress.iter().for_each(|jobs| hub.heartbeat(id, jobs));
            hub.report(id, &ticket, run.identity, &checked)
        });
        let PairsReceipt { stored, unwanted } = receipt.await?;
        self.send(Out::Receipt(v1::Receipt { job, stored, unwanted })).await
    }

    pub(super) async fn take_heartbeat(&self, heartbeat: v1::Heartbeat) -> Result<()> {
        let (id, jobs) = (self.id, progress(heartbeat));
        let beat = self.services.hub.routine(move |hub| {
            hub.heartbeat(id, &jobs);
            Ok(())
        });
        beat.await
    }

    pub(super) async fn take_failure(&self, failure: v1::Failure) -> Result<()> {
        let (id, job) = (self.id, JobId(failure.job));
        let (error, log) = (one_line(&failure.error), tail(&failure.log));
        let patches = failure.patches.iter().take(MAX_AT_ONCE as usize);
        let patches = patches.filter_map(|digest| Digest::try_from(&digest[..]).ok()).collect();
        self.services.hub.call(move |hub| hub.job_failed(id, job, error, log, patches)).await
    }

    pub(super) async fn take_answer(&self, answer: v1::InquiryAnswer) -> Result<()> {
        let (session, v1::InquiryAnswer { id, description, error, log }) = (self.id, answer);
        let found = description.map(Into::into).ok_or_else(|| [one_line(&error), tail(&log)]);
        self.services.hub.call(move |hub| hub.answer_inquiry(session, id, found)).await
    }

    /// No sound worker of this build sends an invalid game. One of another build may, if its rules
    /// of adjudication differ, and so it is only kept from that run.
    async fn reject(&self, job: u64, fault: String) -> Result<()> {
        if !self.plays_as_we_do {
            return self
                .take_failure(v1::Failure { job, error: fault, ..Default::default() })
                .await;
        }
        let worker = self.id.worker;
        self.services.hub.call(move |hub| hub.quarantine(worker, fault)).await
    }
}

/// The inner error is the worker's fault, and the outer one ours.
async fn check(
    run: &RunContext,
    ticket: &Ticket,
    result: v1::PairResult,
    own_scale: Option<u32>,
) -> Result<Result<CheckedPair, String>> {
    if !ticket.pairs.contains(&result.index) {
        return Ok(Err("it was not given that pair".to_owned()));
    }
    if own_scale.is_some_and(|it| !ClockScaling::FACTORS.contains(&it)) {
        return Ok(Err("its clocks are scaled by more than ten times".to_owned()));
    }
    let scale = own_scale.unwrap_or(ticket.time_scale_permille);
    let mut assignment = run.openings.assignment(result.index, scale).await?;
    run.fold
        .seat(&mut assignment)
        .ok_or_else(|| Error::unavailable("its run is being reloaded"))?;
    let opened = run.take_opening((&result).try_into().ok(), &mut assignment);
    Ok(opened.and_then(|()| run.check(EncodedPair { assignment, games: result.games })))
}

fn progress(heartbeat: v1::Heartbeat) -> Vec<JobProgress> {
    let parse =
        |v1::JobProgress { job, work, queued }| JobProgress { job: JobId(job), work, queued };
    heartbeat.jobs.into_iter().map(parse).collect()
}

/// A caller's words, cut to length and made safe for a log line.
pub(crate) fn one_line(text: &str) -> String {
    text.chars().take(MAX_LINE_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The end of a log. It is escaped wherever it is shown.
fn tail(log: &str) -> String {
    log[log.ceil_char_boundary(log.len().saturating_sub(MAX_LOG_BYTES))..].to_owned()
}
